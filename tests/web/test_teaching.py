"""What the pages say of a model that was taught, and of a project's downloads."""

import io

import hmmcore
from hmmcore.corpus import check_corpus
from tests.web.labelling import HTMX, no_learner, notes, start  # noqa: F401
from tests.web.training import wait_for


def test_terms_show_a_sample_first_and_download_as_a_corpus_that_keeps_them(app, client):
    terms = "aspirin, Pain killer\ninsulin, Pain killer\ngout, DISEASE\nasthma, DISEASE"
    project = start(client, "\n\n".join(notes(120)), labels="Pain killer, DISEASE", terms=terms)
    assert "corpus.txt" not in client.get(f"{project}/progress").text
    assert "would be empty" in client.get(f"{project}/corpus.txt").text
    assert "Train a model first" in client.get(f"{project}/model-labelled.txt").text

    page = client.post(f"{project}/train").location
    wait_for(client, page.rpartition("/")[2])
    shown = client.get(page).text
    assert shown.index("heparin") < shown.index("Try it")
    stranger = app.test_client()
    assert "heparin" not in stranger.get(page).text + stranger.get(f"/api{page}").text

    corpus = check_corpus([("all.txt", client.get(f"{project}/model-labelled.txt").data)]).corpus
    spans = hmmcore.train(corpus).spans("She takes heparin for her gout.")
    assert [span.label for span in spans] == ["Pain killer", "DISEASE"]


def test_a_correction_that_cannot_be_learned_says_so(client):
    form = {"text": "我买了iPhone15手机", "pins": "[[3, 9, null]]"}
    reply = client.post("/corrections", data=form, headers=HTMX).text
    assert "cannot learn “iPhone | 15”" in reply and "Kept." not in reply


def test_an_opened_model_is_told_apart_and_can_be_started_from(app, client):
    corpus = check_corpus([("words.txt", "他 来到 了 北京\n".encode() * 3)]).corpus
    content, stranger = hmmcore.train(corpus).to_bytes(), app.test_client()
    theirs, own = (
        each.post("/api/models/import", data={"model": (io.BytesIO(content), "m.npz")}).json["id"]
        for each in (client, stranger)
    )
    compared = stranger.get(f"/models/compare?first={own}&second={theirs}").text
    assert "Only in m:" in compared and "Only in m (2):" in compared

    assert stranger.get(f"/train?base={theirs}").status_code == 403
    client.post(f"/models/{theirs}/open")
    assert f"/train?base={theirs}" in stranger.get(f"/models/{theirs}").text
    assert f'name="base" value="{theirs}"' in stranger.get(f"/train?base={theirs}").text
    assert f'"{theirs}" selected' in stranger.get(f"/label?base={theirs}").text
    draft = stranger.post("/train", data={"corpus": "我们 学习 语言", "base": theirs}).location
    assert f'"{theirs}" selected' in stranger.get(draft).text
