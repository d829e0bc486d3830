import io
import json
import re
import sqlite3
from html import unescape
from pathlib import Path

import numpy as np
import pytest

import hmmcore
from hmmcore.dictionary.findings import Finding
from hmmcore.explanation import explain
from hmmweb.explain.panels import main_reason
from hmmweb.store import user_models

HTMX = {"HX-Request": "true"}
PANELS = ["why", "readings", "trellis", "correct"]
BRIDGE = "南京市长江大桥"
NEWS = "Angela Merkel met Jordan officials in Washington."


def panel(client, name, text=BRIDGE, url="", **form):
    return client.post(f"/explain/{name}{url}", data={"text": text, **form}, headers=HTMX)


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def pins_of(response, button_id):
    return re.search(rf"""id="{button_id}"[^>]*name="pin" value='([^']*)'""", response.text)[1]


def identities(spans):
    return [(span["start"], span["end"], span["label"]) for span in spans]


@pytest.mark.parametrize("name", PANELS)
@pytest.mark.parametrize(
    "query",
    [
        {"text": "结婚的 和尚未结婚的。𠮷野家 iPhone15 很好👍🏽", "start": 1, "end": 1},
        {"text": "好", "start": 0, "end": 0},
        {"text": " 你好。 \n 再见 ", "start": 4, "end": 99},
        {"text": BRIDGE, "start": -5, "end": -9, "model": "zh-words-textbook"},
        {"text": "哈" * 4500, "start": 4100},
        {"text": f"他来到北京。{NEWS}", "task": "entities", "start": 6, "end": 19},
        {"text": "他来到了北京", "task": "tags"},
        {"text": BRIDGE, "dictionary": "市长\n江大桥 90", "pins": '[[1, 1, "cut"]]'},
    ],
)
def test_every_panel_opens_on_any_place_of_any_result(client, name, query):
    response = panel(client, name, **query)
    assert response.status_code == 200
    assert re.search(rf'id="panel-{name}"[^>]*aria-current', response.text)
    assert not re.search(r"\bnan\b|\bNone\b", plain(response.text))


@pytest.mark.parametrize("text", ["结婚的和尚未结婚的", NEWS])
def test_the_terms_on_the_page_add_up_to_the_odds(client, text):
    page = panel(client, "why", text)
    *terms, total = map(float, re.findall(r'<data value="([^"]+)"', page.text))
    assert sum(terms) == pytest.approx(total, abs=1e-4)
    assert len(terms) <= 6 and total >= 0
    assert re.search(r"seen [\d,]+ of [\d,]+ times", page.text)


@pytest.mark.parametrize(
    ("name", "text"),
    [("zh-resume", "王晓华，女，汉族，中国国籍。"), ("en-news", "Apple opened in Zzyzx.")],
)
def test_no_two_factors_of_a_place_have_the_same_words(name, text):
    model = hmmcore.load(name)
    for start in range(len(text)):
        found = hmmcore.explain(model, text, start, start + 1)
        rows = [(t.start, str(t.best.description), str(t.rival.description)) for t in found.terms]
        assert len(set(rows)) == len(rows)
        assert all(chosen != rival for _, chosen, rival in rows)
        assert sum(t.difference for t in found.terms) == pytest.approx(found.log_odds, abs=1e-4)


def test_chinese_panels_name_states_and_labels_in_chinese(client):
    client.get("/lab?lang=zh")
    query = {"text": "王晓华，女，汉族，中国国籍。", "model": "zh-resume", "start": 0, "end": 3}
    trellis = panel(client, "trellis", go="viterbi....1.0", **query).text
    assert "NAME 后的 O" in trellis and "O after" not in trellis
    assert "NAME（人名）" in panel(client, "why", **query).text
    reasons = "".join(
        panel(client, "why", **query | {"start": at, "end": at + 1}).text for at in range(12)
    )
    assert "后的 O" in reasons and "O after" not in reasons
    assert "DATE 日期" in plain(panel(client, "correct", model="zh-news").text)
    assert "ns 地名" in plain(panel(client, "correct", task="tags").text)


def test_the_caption_of_the_trellis_says_what_its_cells_hold(client):
    def caption_and_cell(**cursor):
        page = panel(client, "trellis", model="zh-words-textbook", **cursor).text
        cell = re.search(r'id="cell-0-\d"[^>]*on-path[^>]*>([^<]+)', page)[1]
        return re.search(r'"narration">([^<]+)', page)[1], float(cell.replace("−", "-"))

    caption, probability = caption_and_cell()
    assert "holds the probability" in caption
    caption, logarithm = caption_and_cell(go="viterbi....0.1")
    assert "holds the natural logarithm" in caption
    assert logarithm == pytest.approx(np.log(probability), abs=0.01)
    weighted = plain(panel(client, "trellis").text)
    assert "holds the score" in weighted and "shown as natural logarithms" in weighted


def test_a_copy_of_a_shared_panel_has_its_dictionary(client, make_app):
    data = {"text": f"你好。{BRIDGE}", "dictionary": "江大桥\n别的词", "start": 7, "end": 10}
    url = client.post("/explain/why/share", data=data).location
    stranger = make_app().test_client()
    address = re.search(r'href="([^"]+)">Edit a copy', stranger.get(url).text)[1]
    copy = stranger.get(unescape(address)).text
    assert re.search(r'name="dictionary"[^>]*>\s*江大桥</textarea>', copy)
    assert "Why is “江大桥” one word?" in copy
    assert "别的词" not in copy


def test_a_place_with_no_rival_says_so(client):
    page = panel(client, "why", "版本v2.10.3", start=4, end=4)
    assert "No other reading is possible here" in page.text


def test_only_the_chosen_sentence_is_explained(client):
    text = "今天天气很好。" * 1000 + BRIDGE
    page = panel(client, "why", text, start=7003, end=7003)
    assert "between “市” and “长”" in page.text
    assert "天气" not in page.text


@pytest.mark.parametrize("query", [{"text": BRIDGE}, {"text": NEWS, "model": "en-news"}])
def test_using_another_reading_pins_its_differences(client, query):
    readings = client.post("/api/readings", json=query).json["readings"]
    page = panel(client, "readings", **query)
    assert len(readings) == 5
    for number, reading in enumerate(readings[1:], 2):
        pins = json.loads(pins_of(page, f"use-reading-{number}"))
        pinned = client.post("/api/analyze", json=query | {"pins": pins}).json
        assert identities(pinned["spans"]) == identities(reading["spans"])


def test_the_trellis_of_an_entity_model_shows_the_likely_states_until_asked(client):
    states = len(hmmcore.load("en-news").graph.names)
    few = panel(client, "trellis", NEWS)
    assert few.text.count('<th scope="row"') < 16 < states
    assert f"Show all {states} states" in few.text
    assert (
        panel(client, "trellis", NEWS, go="viterbi....1.1").text.count('<th scope="row"') == states
    )


def test_markup_in_the_text_is_shown_as_typed(client):
    for name in PANELS:
        page = panel(client, name, "<b>x</b> {{7*7}} 你好", start=0, end=3)
        # Each sign is a word in an element of its own, so a bare one would stand before a tag.
        assert page.status_code == 200 and "&lt;" in page.text
        assert not re.search(r"<b>x|<[<\s]", page.text)


def test_without_javascript_the_whole_page_comes_back_with_the_panel_open(client):
    page = client.post("/?panel=readings", data={"text": BRIDGE})
    assert "<textarea" in page.text and "likeliest readings" in page.text


@pytest.mark.parametrize("name", PANELS)
def test_a_shared_panel_outlives_its_private_model_and_does_not_name_it(app, make_app, name):
    client, model_id = app.test_client(), _import_model(app)
    data = {"text": "我们学习语言", "model": model_id, "start": 2, "end": 2}
    url = client.post(f"/explain/{name}/share", data=data).location
    before = make_app().test_client().get(url).text
    with sqlite3.connect(app.config["SETTINGS"].data / "trellis.db") as database:
        database.execute("DELETE FROM models")
    stranger = make_app().test_client()
    assert stranger.get(url).text == before
    assert stranger.get(url + ".json").json["text"] == data["text"]
    assert model_id not in before + stranger.get(url + ".json").text


def _import_model(app):
    model = hmmcore.train(hmmcore.read_corpus(Path(app.static_folder, "samples", "words.txt")))
    files = {user_models.MODEL_FILE: io.BytesIO(model.to_bytes())}
    with app.app_context():
        return user_models.create(files, "mine", owner="someone", status="ready").id


def test_a_shared_trellis_can_still_be_stepped_through(client):
    url = client.post("/explain/trellis/share?go=forward.2...0.1", data={"text": BRIDGE}).location
    assert "Step 3 of 7" in client.get(url).text
    assert "Step 9 of 14" in client.get(url, query_string={"go": "viterbi.8...0.1"}).text
    posteriors = np.array(client.get(url + ".json").json["log_tables"]["posterior"], float)
    assert np.nansum(np.exp(posteriors), axis=1) == pytest.approx(1)


def test_the_api_gives_the_same_readings_and_explanation_as_python(client):
    model = hmmcore.load("zh-words")
    answer = client.post("/api/readings", json={"text": BRIDGE, "n": 3}).json
    assert answer["readings"] == [reading.to_dict() for reading in model.readings(BRIDGE, 3)]
    answer = client.post("/api/explain", json={"text": BRIDGE, "start": 3, "end": 3}).json
    assert answer.items() >= hmmcore.explain(model, BRIDGE, 3, 3).to_dict().items()


def test_the_api_explains_each_sentence_by_the_model_of_its_script(client):
    body = {"text": f"他来到北京。{NEWS}", "model": "auto"}
    for start, name in (3, "zh-news"), (6, "en-news"):
        place = {"start": start, "end": start + 2}
        assert client.post("/api/explain", json=body | place).json["model"] == name


@pytest.mark.parametrize(
    ("route", "fields", "status", "message"),
    [
        ("readings", {"n": 101}, 413, "limit is 100"),
        ("readings", {"n": 0}, 400, "at least"),
        ("readings", {"n": "5"}, 400, "integer"),
        ("readings", {"n": 100, "text": "哈" * 60_000}, 413, "limit"),
        ("explain", {}, 400, "“start” and “end”"),
        ("explain", {"start": 3, "end": 99}, 400, "within the text"),
        ("explain", {"start": 0, "end": 0, "text": ""}, 400, "within the text"),
    ],
)
def test_the_api_refuses_by_name(client, route, fields, status, message):
    response = client.post(f"/api/{route}", json={"text": BRIDGE} | fields)
    assert response.status_code == status
    assert message in response.json["error"]


@pytest.mark.parametrize("name", ["zh-words", "zh-words-textbook", "zh-news"])
def test_counts_that_are_given_as_the_reason_favour_the_chosen_reading(name):
    text, reasons = "结婚的和尚未结婚的青年昨天都在南京市长江大桥上等待研究生命起源的王教授", []
    for start in range(len(text)):
        terms = explain(hmmcore.load(name), text, start, start + 1).to_dict()["terms"]
        if (reason := main_reason(terms)) and reason["best"]["total"] and reason["rival"]["total"]:
            reasons.append(
                [reason[side]["count"] / reason[side]["total"] for side in ("best", "rival")]
            )
    assert len(reasons) > len(text) / 2
    assert all(chosen >= rival for chosen, rival in reasons)


def test_a_documents_evidence_is_one_term_and_can_be_the_main_reason():
    words, found = hmmcore.load("zh-words"), [Finding("猫桌", None, 30, 1.0, 30.0)]
    dictionary = hmmcore.Dictionary([]).with_findings(found)
    terms = explain(words, "我的猫桌很大", 3, 3, dictionary).to_dict()["terms"]
    (evidence,) = [term for term in terms if term["kind"] == "evidence"]
    assert (evidence["start"], evidence["end"]) == (2, 4)
    assert main_reason(terms) is evidence


def test_with_surnames_cut_off_the_trellis_links_to_the_tables_that_it_used(client):
    shown = panel(client, "trellis", "王小明来了", model="zh-words-textbook", split_names="on")
    address = re.search(r'href="(/models/[^"]*inside[^"]*)"', shown.text)[1]
    table = re.search(r'href="([^"]*start.csv[^"]*)"', client.get(address).text)[1]
    split = hmmcore.load("zh-words-textbook").with_names(False).scorers.textbook.start
    rows = client.get(table).text.splitlines()[1:]
    assert sorted(float(row.split(",")[1]) for row in rows) == pytest.approx(sorted(split))
