import io
import json
import re

import pytest

import hmmcore
from tests.web.labelling import (
    HTMX,
    Shown,
    labelled,
    learn,
    no_learner,  # noqa: F401
    notes,
    projects_of,
    right_marks,
    start,
)
from tests.web.training import wait_for

NOTE = "She takes aspirin for her gout."
ITS_SPANS = [("aspirin", "DRUG"), ("gout", "DISEASE")]


def label_some(app, client, project, count):
    shown = Shown.at(client, project)
    for _ in range(count):
        shown = shown.accept()
        learn(app)
    return Shown.at(client, project)


def whole(client, project):
    return json.loads(client.get(f"{project}/project.json").data)


def import_file(client, content):
    file = io.BytesIO(json.dumps(content).encode()), "project.json"
    return client.post("/label/import", data={"project": file})


def test_the_model_learns_and_the_curve_shows_it(app, client):
    project = start(client)
    assert Shown.at(client, project).marks == []
    shown = label_some(app, client, project, 20)
    assert shown.marks == right_marks(shown.text)
    first, second = re.findall(
        r"<title>Up to sentence \d+: (\d+)%", client.get(f"{project}/progress").text
    )
    assert int(first) < int(second)


def test_it_asks_for_the_sentence_that_it_doubts(app, client):
    strange = "Zoledronate eased Paget gout, but aspirin codeine did not."
    project = start(client, "\n\n".join([*notes(40), strange]))
    for number in range(1, 26):
        Shown.at(client, f"{project}/sentences/{number}").accept()
    learn(app)
    assert Shown.at(client, project).text == strange


def test_a_correction_shows_in_the_next_sentence_before_any_training(client):
    project = start(client, f"{NOTE}\n\nNo aspirins, only aspirin.")
    assert Shown.at(client, project).accept().marks == [[18, 25, "DRUG"]]


def test_a_sentence_chosen_from_the_list_gets_its_suggestion(app, client, monkeypatch):
    monkeypatch.setattr("hmmweb.labelling.lessons.SUGGESTIONS", 1)
    project = start(
        client, terms="aspirin,DRUG", text=f"{NOTE}\n\nWe like aspirin.\n\nSo aspirin it is."
    )
    learn(app)
    urls = (f"{project}/sentences/{number}" for number in (1, 2, 3))
    url = next(url for url in urls if "still reading" in client.get(url).text)
    assert client.get(f"{url}?awaited").status_code == 204
    learn(app)
    assert "DRUG" in [key for _, _, key in Shown.at(client, f"{url}?awaited").marks]


def test_a_slip_is_the_first_disagreement(app, client):
    project = start(client, "\n\n".join([NOTE, *notes(60)]))
    shown = Shown.at(client, project).accept([[10, 17, "DISEASE"], [26, 30, "DISEASE"]])
    while shown.text:
        shown = shown.accept()
    learn(app)
    disputed = client.get(f"{project}/progress").text.partition('class="disputed"')[2]
    assert re.search(r'href="(\S+)"', disputed)[1] == f"{project}/sentences/1"


def test_skip_and_undo_step_back_and_keep_the_marks(client):
    project = start(client, f"{NOTE}\n\nTwo.\n\nThree.")
    third = Shown.at(client, project).accept().press(skip="on")
    assert third.text == "Three."
    second = third.undo()
    assert second.text == "Two." and labelled(client, project) == {NOTE: ITS_SPANS}
    third.undo()  # Sent again, it undoes nothing more.
    assert labelled(client, project)
    first = second.undo()
    assert (first.text, first.marks) == (NOTE, right_marks(NOTE))
    assert labelled(client, project) == {}


def test_two_tabs_never_overwrite_each_other_unseen(client):
    project = start(client, f"{NOTE}\n\nTwo.")
    one, other = Shown.at(client, project), Shown.at(client, project)
    assert one.accept().text == one.accept().text == "Two."  # As after a lost reply.
    other.press(skip="on")
    warned = other.accept([[10, 17, "DRUG"]])
    assert warned.status == 409 and warned.marks == [[10, 17, "DRUG"]]
    assert labelled(client, project) == {NOTE: ITS_SPANS}
    warned.accept(warned.marks)
    assert labelled(client, project) == {NOTE: ITS_SPANS[:1]}


def test_labels_are_added_renamed_merged_and_removed_under_an_open_tab(client):
    project = start(client, NOTE)
    shown = Shown.at(client, project).press([[10, 17, "DRUG"]], new_label="who")
    assert shown.marks == [[10, 17, "DRUG"]]

    def change(**form):
        assert client.post(f"{project}/labels", data=form).status_code == 303
        return [label for _, label in labelled(client, project).get(NOTE, [])]

    change(key="DRUG", name="药物")
    shown.accept([[0, 3, "who"], *right_marks(NOTE)])
    assert change(name="DRUG") == ["who", "药物", "DISEASE"]
    assert change(key="DISEASE", name="药物", merge="on") == ["who", "药物", "药物"]
    assert change(key="DRUG", name="drug", merge="on") == ["who", "DRUG", "DRUG"]
    assert change(key="who", remove="on") == ["DRUG", "DRUG"]


@pytest.mark.parametrize(
    "marks",
    [[[0, 99, "DRUG"]], [[0, 4, "DRUG"]], [[0, 3, "X"]], [[0, 9, "DRUG"], [4, 9, "DRUG"]], {}, [1]],
)
def test_marks_that_do_not_fit_are_refused(client, marks):
    project = start(client, NOTE)
    assert Shown.at(client, project).accept(marks).status == 400
    assert labelled(client, project) == {}


def test_a_phrase_is_marked_without_javascript(client):
    project = start(client, "南京市长江大桥", task="words", words_base="")
    shown = Shown.at(client, project).press([[0, 3, None], [3, 7, None]], mark="", phrase="市长")
    assert shown.marks == [[0, 2, None], [2, 4, None], [4, 7, None]]
    assert shown.accept(shown.marks[:2]).status == 400
    shown.accept(shown.marks)
    assert client.get(f"{project}/corpus.txt").text == "南京 市长 江大桥\n"


def test_text_comes_from_documents_and_from_a_column(client):
    table = "编号,备注,主诉\n1,这一列其实写得更长一些,头痛三天。发热。\n2,无,头痛三天。\n".encode(
        "gbk"
    )
    files = [(io.BytesIO(table), "病历.csv"), (io.BytesIO("<html><p>咳嗽。".encode()), "a.html")]
    project = whole(client, start(client, files, column="主诉", labels="症状 药物"))
    assert [s["text"] for s in project["sentences"]] == ["咳嗽。", "头痛三天。", "发热。"]
    assert (project["name"], project["language"], [*project["labels"]]) == (
        "病历",
        "zh",
        ["症状", "药物"],
    )


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"labels": ""}, "at least one label"),
        ({"labels": "O"}, "outside any entity"),
        ({"entities_base": "zh-news"}, "not in the language"),
        ({"entities_base": "zh-words"}, "another task"),
        ({"task": "words"}, "Only Chinese"),
        ({"terms": "aspirin"}, "has no label"),
        ({"terms": "codeine,DRUG", "train": "on"}, "terms that occur"),
        ({"text": f"{NOTE} Two. Three."}, "at most 2 sentences"),
    ],
)
def test_a_refused_start_says_why_and_keeps_the_text(make_app, form, message):
    client = make_app(max_project_sentences=2).test_client()
    reply = client.post("/label", data={"text": NOTE, "labels": "DRUG, DISEASE", **form})
    assert reply.status_code in (400, 413) and message in reply.text and NOTE in reply.text
    assert projects_of(client) == []


def test_training_is_refused_until_something_is_marked(client):
    project = start(client, NOTE)
    Shown.at(client, project).accept([])
    assert "nothing to train on" in client.post(f"{project}/train").text
    assert client.get("/api/models").json["models"] == []


def test_a_project_is_private_and_can_be_deleted(app, client):
    project = start(client, NOTE)
    stranger = app.test_client()
    assert projects_of(stranger) == []
    for path in "", "/sentences", "/sentences/1", "/progress", "/settings", "/project.json":
        assert client.get(project + path, follow_redirects=True).status_code == 200
        assert stranger.get(project + path).status_code == 404
    for path in "/delete", "/train", "/undo", "/labels", "/sentences/1", "/sentences/1/delete":
        assert stranger.post(project + path).status_code == 404
    client.post(f"{project}/delete")
    assert b"aspirin" not in (app.config["SETTINGS"].data / "trellis.db").read_bytes()


def test_the_corpus_reads_back_and_counts_as_doccano_does(client, tmp_path):
    text = f"💊💊 {NOTE}"
    project = start(client, text)
    Shown.at(client, project).accept()
    record = json.loads(client.get(f"{project}/corpus.jsonl").data)
    assert record["label"] == [[15, 22, "DRUG"], [31, 35, "DISEASE"]]
    for name in "corpus.jsonl", "corpus.txt":
        (tmp_path / name).write_bytes(client.get(f"{project}/{name}").data)
        ((tokens, spans, _),) = hmmcore.read_corpus(tmp_path / name)
        assert [(tokens[first], label) for first, _, label in spans] == ITS_SPANS


def test_a_project_is_imported_whole_or_not_at_all(app, client):
    project = start(client, terms="aspirin,DRUG")
    label_some(app, client, project, 2).press(skip="on")
    client.post(f"{project}/labels", data={"key": "DRUG", "name": "MEDICINE"})
    saved, other = whole(client, project), app.test_client()
    sentence = saved["sentences"][0]
    for damage in [
        {"format": "other"},
        {"version": 2},
        {"task": "words"},
        {"labels": ["DRUG"]},
        {"base": "zh-words"},
        {"name": None},
        {"terms": {"aspirin": "NONE"}},
        {"sentences": [sentence | {"marks": [[0, 999, "DRUG"]]}]},
        {"sentences": [sentence | {"text": 1}]},
    ]:
        assert import_file(other, saved | damage).status_code == 400, damage
    assert projects_of(other) == []
    assert whole(other, import_file(other, saved).location) == saved


def test_terms_alone_train_a_model_that_finds_other_names(client):
    terms = "aspirin drug\ninsulin drug\ncodeine drug\ngout disease\nasthma disease\nangina disease"
    form = {
        "text": "\n\n".join(notes(120)),
        "labels": "DRUG, DISEASE",
        "terms": terms,
        "train": "on",
    }
    page = client.post("/label", data=form, headers=HTMX).headers["HX-Redirect"]
    model = wait_for(client, page.rpartition("/")[2])
    assert "6 of your 6 terms occur" in client.get(page).text
    asked = {"text": "She takes heparin for her eczema.", "model": model["id"]}
    spans = client.post("/api/analyze", json=asked).json["spans"]
    assert [(s["text"], s["label"]) for s in spans] == [("heparin", "DRUG"), ("eczema", "DISEASE")]
