import gzip
import io
import re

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
    for corpus, limit in (large, "MB"), (gzip.compress(large), "1 MB"), (entities_corpus(), "is 1"):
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
    corpus = "北 B-LOC\n京 I-LOC\n很\n好 O\n\n上 B-LOC\n海 I-LOC\n好 O\n".encode("gbk")
    url = upload(stalled, corpus, url="/train").location
    page = stalled.get(url).text
    assert "gb18030 (automatic)" in page
    assert "语料.txt:3" in page
    assert re.search(r"<mark[^>]*>北京<small>LOC", page)

    wrong = stalled.post(url, data={"encoding": "utf-8", "train": ""}, follow_redirects=True)
    assert "Line 1 is not valid UTF-8" in wrong.text
    assert stalled.get("/api/models").json["models"][0]["status"] == "draft"

    started = stalled.post(url, data={"encoding": "gbk", "name": "<b>{{7*7}}", "train": ""})
    assert "&lt;b&gt;{{7*7}}" in stalled.get(started.location).text
    assert stalled.get("/api/models").json["models"][0]["status"] == "queued"


def test_the_form_finds_the_model_of_a_corpus_pasted_before(stalled):
    def paste():
        url = stalled.post("/train", data={"corpus": words_corpus().decode()}).location
        return stalled.post(url, data={"train": ""}).location

    assert paste() == paste()
    assert len(stalled.get("/api/models").json["models"]) == 1


def test_one_sentence_improves_a_base_model_and_is_too_little_to_evaluate(client):
    model = train(client, "青云门 的 弟子 下山 了 。".encode(), base="zh-words")
    assert cut(client, model["id"], "他来到了北京") == cut(client, "zh-words", "他来到了北京")
    page = client.get(model["page"]).text
    assert "It started from zh-words" in page
    assert "too little to evaluate" in page


def test_a_test_file_is_what_gets_scored(client):
    model = train(client, test=(io.BytesIO(words_corpus(7, seed=5)), "test.txt"))
    assert "your test file of 7 sentences" in client.get(model["page"]).text


def test_uploads_can_be_turned_off(make_app):
    client = make_app(uploads=False).test_client()
    for url in "/train", "/api/models", "/models/import", "/api/models/import":
        assert upload(client, url=url).status_code == 403
    assert 'type="file"' not in client.get("/train").text + client.get("/models").text
