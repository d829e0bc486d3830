import gzip
import io
import os
import re
import time

import pytest

from tests.drills.corpus import entities_corpus, words_corpus
from tests.web.training import cut, train, upload, wait_for


@pytest.fixture
def stalled(make_app):
    """A client of a server that runs no job, so that what is queued stays queued."""
    return make_app(max_running_jobs=0, max_waiting_jobs=2).test_client()


def test_a_client_with_no_cookie_trains_and_owns_by_its_token(make_app):
    curl = make_app().test_client(use_cookies=False)
    made = upload(curl).json
    assert wait_for(curl, made["id"])["status"] == "ready"
    assert curl.delete(made["url"]).status_code == 403

    curl = make_app().test_client(use_cookies=False)  # After a restart.
    assert cut(curl, made["id"]) == ["我们", "学习", "语言"]
    token = {"Authorization": f"Bearer {made['owner_token']}"}
    again = upload(curl, headers=token).json
    assert (again["id"], again["status"]) == (made["id"], "ready")
    assert curl.patch(made["url"], json={"name": "新"}, headers=token).json["name"] == "新"
    assert curl.delete(made["url"], headers=token).status_code == 204
    assert curl.get(made["url"]).status_code == 404
    assert curl.post("/api/analyze", json={"text": "好", "model": made["id"]}).status_code == 400


def test_other_options_or_another_owner_get_another_model(make_app):
    app = make_app(max_running_jobs=0)
    first, second = app.test_client(), app.test_client()
    ids = [upload(first).json["id"], upload(first, kind="textbook").json["id"]]
    ids.append(upload(second).json["id"])
    assert len(set(ids)) == 3
    assert [model["id"] for model in second.get("/api/models").json["models"]] == ids[2:]
    assert ids[0] not in second.get("/models").text


@pytest.mark.parametrize(
    ("corpus", "fields", "cause"),
    [
        (b"", {}, "empty"),
        ("他 来到\n了 ".encode() + b"\xff", {"encoding": "utf-8"}, "Line 2"),
        (None, {"kind": "deep"}, "context, textbook"),
        (None, {"base": "../../model.npz"}, "no such model"),
    ],
    ids=["empty", "damaged", "kind", "path"],
)
def test_a_bad_upload_is_refused_with_its_cause_and_not_kept(
    client, tmp_path, corpus, fields, cause
):
    reply = upload(client, corpus, **fields)
    assert reply.status_code == 400
    assert cause in reply.json["error"]
    assert client.get("/api/models").json["models"] == []
    assert not list(tmp_path.glob("data/models/*"))


def test_corpus_limits_are_named(make_app):
    client = make_app(max_corpus_bytes=2**20, max_entity_types=1).test_client()
    large = "他 来\n".encode() * 2**18
    for corpus, limit in (
        (large, "1.031 MB"),
        (gzip.compress(large), "1 MB"),
        (entities_corpus(), "is 1"),
    ):
        reply = upload(client, corpus)
        assert reply.status_code == 413
        assert limit in reply.json["error"]


def test_a_full_queue_refuses_until_a_job_is_cancelled(stalled):
    first, second = (upload(stalled, words_corpus(seed=seed)).json for seed in (1, 2))
    assert (second["status"], second["job"]["ahead"]) == ("queued", 1)
    assert "Jobs ahead of yours: 1" in stalled.get(second["page"]).text
    refused = upload(stalled)
    assert refused.status_code == 429
    assert "2 waiting" in refused.json["error"]
    assert stalled.post(f"{first['url']}/cancel").json["status"] == "cancelled"
    assert stalled.get(second["url"]).json["job"]["ahead"] == 0
    assert stalled.post(f"{first['url']}/retry").json["status"] == "queued"


def test_a_retry_that_finds_the_same_model_says_so_and_removes_nothing(stalled):
    first = upload(stalled).json
    stalled.post(f"{first['url']}/cancel")
    twin = upload(stalled).json
    reply = stalled.post(f"{first['page']}/retry", follow_redirects=True)
    assert reply.request.path.endswith(twin["id"]) and "same corpus and options" in reply.text
    assert stalled.get(first["url"]).json["status"] == "cancelled"


def test_waiting_jobs_all_run_after_a_restart(stalled, make_app):
    ids = [upload(stalled, words_corpus(seed=seed)).json["id"] for seed in (1, 2)]
    client = make_app().test_client()
    assert [wait_for(client, model_id)["status"] for model_id in ids] == ["ready", "ready"]


def test_a_running_job_can_be_cancelled_and_the_next_one_runs(client):
    slow = upload(client, words_corpus(20_000)).json
    wait_for(client, slow["id"], lambda model: model["status"] != "queued")
    assert client.post(f"{slow['url']}/cancel").json["status"] == "cancelled"
    train(client)
    assert client.get(slow["url"]).json["status"] == "cancelled"
    assert client.get(f"{slow['page']}/model.npz").status_code == 404


def test_the_check_step_shows_the_reading_and_takes_corrections(stalled):
    corpus = "北 B-LOC\n京 I-LOC\n很\n好 O\n\n我们 O\n在 O\n中国 B-LOC\n".encode("gbk")
    url = upload(stalled, corpus, url="/train").location
    page = stalled.get(url).text
    assert "gb18030 (automatic)" in page
    assert "语料.txt:3" in page
    assert re.search(r"<mark[^>]*>北京<small>LOC", page)

    wrong = stalled.post(url, data={"encoding": "utf-8", "train": ""}, follow_redirects=True)
    assert "Line 1 is not valid UTF-8" in wrong.text
    assert stalled.get("/api/models").json["models"] == []
    assert url in stalled.get("/train").text

    started = stalled.post(url, data={"encoding": "gbk", "name": "<b>{{7*7}}", "train": ""})
    assert "&lt;b&gt;{{7*7}}" in stalled.get(started.location).text
    assert stalled.get("/api/models").json["models"][0]["status"] == "queued"


def test_the_form_finds_the_model_of_a_corpus_pasted_before(stalled):
    first, second = (stalled.post("/train", data={"corpus": words_corpus().decode()}) for _ in "12")
    pages = [
        stalled.post(draft.location, data={"train": ""}, follow_redirects=True).request.path
        for draft in (first, first, second, second)  # Each is pressed twice.
    ]
    assert set(pages) == {first.location.replace("/train", "/models")}
    assert len(stalled.get("/api/models").json["models"]) == 1


def test_one_sentence_improves_a_base_model_and_is_too_little_to_evaluate(client):
    model = train(client, "云门的弟 子 下山 了 。".encode(), base="zh-words")
    assert cut(client, model["id"], "他来到了北京") == ["他", "来到", "了", "北京"]
    assert cut(client, model["id"], "云门的弟子") != cut(client, "zh-words", "云门的弟子")
    page = client.get(model["page"]).text
    assert "It started from zh-words" in page
    assert "too little to evaluate" in page
    assert "data-names-whole" not in client.get(f"/?model={model['id']}").text


def test_a_test_file_is_what_gets_scored(client):
    model = train(client, test=(io.BytesIO(words_corpus(7, seed=5)), "test.txt"))
    assert "your test file of 7 sentences" in client.get(model["page"]).text
    # Its corpus marks no surnames, so the page hides the option that cuts them off.
    assert "data-names-whole" in client.get(f"/?model={model['id']}").text


def test_the_check_step_shows_the_test_file_and_catches_another_language(stalled):
    def checked(test, **form):
        url = upload(
            stalled, entities_corpus(), "/train", test=(io.BytesIO(test), "t.txt")
        ).location
        return stalled.post(url, data=form, follow_redirects=True).text

    page = checked("鲁 B-PER\n迅 I-PER\n来 O\n".encode())
    assert re.search(r"t\.txt.*<mark[^>]*>鲁迅<small>PER", page, re.DOTALL)
    assert "the test file is in English" in checked(b"Ann B-PER\nleft O\n", train="")
    assert "reads English" in checked(entities_corpus(), base="en-news", train="")
    assert stalled.get("/api/models").json["models"] == []


def test_refused_and_abandoned_uploads_are_not_listed_and_expire(make_app, tmp_path):
    client = make_app(max_entity_types=1).test_client()

    def kept_after(hours):
        for folder in tmp_path.glob("data/models/*"):
            os.utime(folder, (time.time() - hours * 3600,) * 2)
        client.application.config["NEXT_SWEEP"] = 0
        assert client.get("/api/models").json["models"] == []
        return {f"/train/{folder.name}" for folder in tmp_path.glob("data/models/*")}

    assert upload(client, entities_corpus(), "/train").status_code == 413
    _, abandoned, refused = (upload(client, each, "/train").location for each in (b"?", None, b"?"))
    assert kept_after(0) == {abandoned, refused}
    assert kept_after(2) == {abandoned}
    assert kept_after(25) == set()


def test_models_of_one_file_name_are_told_apart(stalled):
    for seed, name in (1, ""), (2, "语料"):
        upload(stalled, words_corpus(seed=seed), name=name)
    assert [each["name"] for each in stalled.get("/api/models").json["models"]] == [
        "语料 (2)",
        "语料",
    ]


@pytest.mark.parametrize(("count", "status"), [(1_001, 202), (2_001, 413), (5_000, 413)])
def test_many_small_files_meet_the_limit_on_files(stalled, count, status):
    part = '--x\r\nContent-Disposition: form-data; name="corpus"; filename="a"\r\n\r\n他 来\r\n'
    body = (part * count + "--x--\r\n").encode()
    reply = stalled.post("/api/models", data=body, content_type="multipart/form-data; boundary=x")
    assert reply.status_code == status
    assert status == 202 or "2000 files" in reply.json["error"]


def test_a_corpus_is_limited_by_the_size_of_its_model(make_app):
    client = make_app(max_model_trigrams=100, max_running_jobs=0).test_client()
    assert upload(client, "他 来 了\n".encode() * 500).status_code == 202
    assert "100 different runs" in upload(client).json["error"]
    many_words = "".join(f"word{number} B-X\n" for number in range(20))
    assert upload(client, many_words.encode()).status_code == 413


def test_uploads_can_be_turned_off(make_app):
    client = make_app(uploads=False).test_client()
    for url in "/train", "/api/models", "/models/import", "/api/models/import":
        assert upload(client, url=url).status_code == 403
    assert 'type="file"' not in client.get("/train").text + client.get("/models").text
