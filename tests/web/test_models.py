import csv
import io

import pytest

import hmmcore
from hmmweb.factory import create_app
from hmmweb.settings import Settings
from hmmweb.store.catalog import built_in_models
from tests.drills.corpus import entities_corpus
from tests.web.training import train, wait_for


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
        assert f"{scores['f1']:.1%}" in page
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
    for url in model["url"], model["page"]:
        reply = stranger.get(url)
        assert reply.status_code == 200
        assert "王" not in reply.text
        assert stranger.get(f"{url}/errors").status_code == 403
    for action in "rename", "delete", "cancel", "retry", "curve":
        assert stranger.post(f"{model['page']}/{action}", data={"name": "x"}).status_code == 403
    assert stranger.patch(model["url"], json={"name": "x"}).status_code == 403
    assert stranger.get(f"/train/{model['id']}").status_code == 403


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
