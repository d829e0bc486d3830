import csv
import io

import pytest

import hmmcore
from hmmweb.factory import create_app
from hmmweb.settings import Settings
from hmmweb.store.catalog import built_in_models
from tests.drills.corpus import entities_corpus
from tests.web.training import train, upload, wait_for


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    return create_app(Settings(data=tmp_path_factory.mktemp("data"))).test_client()


@pytest.fixture(scope="module")
def model(owner):
    return train(owner, entities_corpus().replace(b"-LOC", b"-=SUM").replace("忙".encode(), b"="))


def test_the_report_shows_the_scores_and_says_what_was_scored(owner, model):
    page = owner.get(model["page"]).text
    report = model["report"]
    assert report["training"]["sentences"] == 200
    assert f"Scored on {report['scored']['sentences']} sentences held out" in page
    for scores in report["scores"], report["scores"]["labels"]["PER"], report["beside"]["textbook"]:
        cells = (
            f'<td class="number">{scores[key]:.1%}</td>' for key in ("precision", "recall", "f1")
        )
        assert "".join(cells) in "".join(map(str.strip, page.splitlines()))
    assert page.count('class="point"') == len(report["scores"]["calibration"])


def test_errors_are_filtered_by_kind_and_by_cell(owner, model):
    def errors(**filters):
        return owner.get(f"{model['url']}/errors", query_string=filters).json["errors"]

    for kind, count in model["report"]["error_counts"].items():
        assert [error["kind"] for error in errors(kind=kind)] == [kind] * count
    in_cell = errors(gold="=SUM", predicted="PER")
    assert 0 < len(in_cell) < len(errors())
    assert all(["=SUM", "PER"] in error["cells"] for error in in_cell)


def test_errors_download_as_a_csv_with_no_formula(owner, model):
    data = owner.get(f"{model['page']}/errors.csv").data
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert header[3:5] == ["gold", "predicted"]
    assert len(rows) == sum(model["report"]["error_counts"].values())
    assert any("=" in cell[:2] for row in rows for cell in row)
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_a_learning_curve_comes_on_request(owner, model):
    assert model["curve"] is None
    assert owner.post(f"{model['url']}/curve").json["status"] == "ready"
    points = wait_for(owner, model["id"])["curve"]["points"]
    assert points[-1]["f1"] == pytest.approx(model["report"]["scores"]["f1"])
    assert "The last doubling" in owner.get(model["page"]).text


def test_the_link_grants_use_but_neither_change_nor_the_corpus(owner, model):
    stranger = owner.application.test_client()
    analysis = stranger.post(
        "/api/analyze", json={"text": "李华在图书馆看北京老师很忙", "model": model["id"]}
    )
    assert analysis.json["spans"][0]["text"] == "李华"
    assert model["id"] not in analysis.text
    assert "图书馆" in owner.get(f"{model['url']}/errors").text
    assert "check" in model and "check" not in stranger.get(model["url"]).json
    for url in model["url"], model["page"]:
        reply = stranger.get(url)
        assert reply.status_code == 200
        assert "图书馆" not in reply.text
        assert stranger.get(f"{url}/errors").status_code == 403
    for action in "open", "rename", "delete", "cancel", "retry", "curve":
        assert stranger.post(f"{model['page']}/{action}", data={"name": "x"}).status_code == 403
    assert stranger.patch(model["url"], json={"name": "x"}).status_code == 403
    assert stranger.get(f"/train/{model['id']}").status_code == 403


def test_its_counts_are_the_owners_until_the_owner_opens_them(owner, model):
    stranger = owner.application.test_client()
    draft = upload(stranger, entities_corpus(), "/train").location

    def statuses():
        paths = "model.npz", "inside", "inside/emissions.csv"
        return [
            *(stranger.get(f"{model['page']}/{path}").status_code for path in paths),
            stranger.post(f"{model['page']}/inside/share").status_code,
            stranger.post(draft, data={"base": model["id"]}).status_code,
        ]

    assert statuses() == [403] * 5
    assert upload(stranger, entities_corpus(), base=model["id"]).status_code == 403
    assert "model.npz" not in stranger.get(model["page"]).text
    owner.post(f"{model['page']}/open")
    assert statuses() == [200, 200, 200, 303, 303]
    assert owner.patch(model["url"], json={"open": False}).json["open"] is False
    assert stranger.get(model["download"]).status_code == 403
    assert stranger.post(draft, data={"base": model["id"], "train": ""}).status_code == 403


def test_a_base_is_matched_up_not_scored_on_its_own_corpus_and_may_be_deleted(owner, model):
    content = io.BytesIO(owner.get(model["download"]).data)
    base = owner.post("/api/models/import", data={"model": (content, "base.npz")}).json
    seen = entities_corpus().replace("忙".encode(), b"=").replace(b"-PER", b"-person")
    draft = upload(owner, seen, "/train").location
    page = owner.post(draft, data={"base": base["id"], "train": ""}, follow_redirects=True).text
    for words in "press Train again", "Same as person (automatic)", "cannot be scored":
        assert words in page

    corpus = seen + "\n".join(f"{n} B-person\n号 I-person\n来 O\n" for n in range(40)).encode()
    heir = train(owner, corpus, base=base["id"], map="LOC=place")
    assert heir["report"]["base_labels"] == {"=SUM": "place", "PER": "person"}
    assert heir["report"]["scored"]["sentences"] == 8
    assert "sentences that the starting model has seen" in owner.get(heir["page"]).text
    owner.delete(base["url"])
    owner.post(f"{heir['url']}/curve")
    assert (
        wait_for(owner, heir["id"])["curve"]["points"][-1]["f1"] == heir["report"]["scores"]["f1"]
    )


def test_a_downloaded_model_imports_with_the_same_results(owner, model, client):
    content = owner.get(model["download"]).data
    imported = client.post("/api/models/import", data={"model": (io.BytesIO(content), "名.npz")})
    assert (imported.status_code, imported.json["name"]) == (201, "名")
    assert client.get(imported.json["page"]).status_code == 200
    spans = [
        user.post("/api/analyze", json={"text": "张伟在南京", "model": model_id}).json["spans"]
        for user, model_id in [(owner, model["id"]), (client, imported.json["id"])]
    ]
    assert spans[0] == spans[1] != []


def test_a_cut_off_or_oversized_model_is_refused(owner, model, make_app):
    content = owner.get(model["download"]).data
    client = make_app(max_model_bytes=len(content)).test_client()
    for data, status in (content[:-200], 400), (content, 413):  # It unpacks to more than its size.
        reply = client.post("/api/models/import", data={"model": (io.BytesIO(data), "m.npz")})
        assert reply.status_code == status
        assert "/" not in reply.json["error"]
    assert client.get("/api/models").json["models"] == []


def test_comparison_marks_what_only_one_model_finds(client):
    text, names = "南京市长江大桥于一九六八年建成通车。", ["zh-words", "zh-words-textbook"]
    body = {"text": text, "first": names[0], "second": names[1]}
    sides = client.post("/api/models/compare", json=body).json["sides"]
    found = [{span[:2] for span in hmmcore.load(name).spans(text)} for name in names]
    differing = [{(s["start"], s["end"]) for s in side["spans"] if s["differs"]} for side in sides]
    assert found[0] != found[1]
    assert differing == [found[0] - found[1], found[1] - found[0]]
    assert client.post("/models/compare", data=body).text.count("marked") == len(
        found[0] ^ found[1]
    )
    assert client.post("/api/models/compare", json=body | {"second": "en-news"}).status_code == 400


def test_every_built_in_model_is_listed_truly_and_has_a_card(client):
    assert {listed.id for listed in built_in_models()} == set(hmmcore.BUILT_IN)
    for listed in built_in_models():
        model = hmmcore.load(listed.id)
        assert (listed.task, listed.kind, listed.language) == (
            model.task,
            model.kind,
            model.language,
        )
        assert client.get(f"/models/{listed.id}").text.count("<tr>") == 3 + sum(
            len(model.card[part]) for part in ("scores", "labels", "corpora")
        )
