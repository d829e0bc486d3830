"""Pins outlast edits, and whatever they decided says so."""

import csv
import io
import json

import pytest

from hmmweb.workspace.pin_tracking import moved_pins
from tests.web.first_page import Visit, post, reading

TEXT = "他来到了北京"
JOINED = {"text": TEXT, "pin": '[4, 4, "join"]'}


@pytest.fixture
def visit(client):
    visit = Visit(client)
    visit.send(text=TEXT)
    return visit


def test_a_pin_replaces_those_in_its_way(visit):
    assert reading(visit.send(pin="[0, 2, null]")).startswith("他来|")
    assert reading(visit.send(pin="[[1, 4, null], [4, 5, null]]")) == "他|来到了|北|京"
    assert reading(visit.press("Remove the pin 北")) == "他|来到了|北京"


def test_pins_follow_the_text_and_outlast_another_task(visit):
    visit.send(pin="[1, 4, null]")
    assert reading(visit.send(text=f"好。\r\n{TEXT}")).endswith("\n他|来到了|北京")
    visit.send(task="entities")
    assert not visit.texts(".pin")
    visit.send(text=f"{TEXT}。")
    assert reading(visit.send(task="words")) == "他|来到了|北京|。"
    visit.send(text="他来过了北京。")
    assert not visit.texts(".pin")


@pytest.mark.parametrize(
    ("old", "pin", "new", "expected"),
    [
        ("甲乙丙丁", (1, 3, None), "子甲乙丙丁丑", (2, 4, None)),
        ("甲乙丙丁", (1, 3, None), "甲乙丙子丁", (1, 3, None)),
        ("甲乙丙丁", (1, 3, None), "甲乙子丙丁", None),
        ("甲乙丙丁", (2, 2, "cut"), "乙丙丁", (1, 1, "cut")),
        ("甲乙丙丁", (2, 2, "cut"), "甲乙", None),
        ("甲乙丙丁", (2, 2, "join"), "甲乙 丙丁", None),
        ("I saw Ann", (6, 9, "PER"), "I saw Ann go", (6, 9, "PER")),
        ("I saw Ann", (6, 9, "PER"), "I saw Anna", None),
        ("甲乙丙丁", (1, 3, None), "", None),
    ],
)
def test_only_a_pin_whose_own_text_was_edited_lapses(old, pin, new, expected):
    assert moved_pins([pin], old, new) == ((expected,) if expected else ())


def test_what_a_pin_decided_says_so_on_the_page_the_link_and_the_copy(client):
    assert "了北" not in reading(post(client, text=TEXT))
    url = client.post("/share", data=JOINED).location
    live = Visit(client)
    live.send(text=TEXT)
    live.send(**JOINED)
    for visit in live, Visit(client, url), Visit(client, f"/?copy={url.rpartition('/')[2]}"):
        assert any("了北" in word for word in visit.texts("#reading [title='Decided by a pin']"))
        assert {"了", "北"} <= set(visit.texts(".staves .pinned"))
        assert "他" not in visit.texts(".staves .pinned")
        assert "了‿北" in visit.texts(".pins")[0] and "as given" in visit.texts(".pins")[0]
    assert client.get(f"{url}.json").json["pins"] == [[4, 4, "join"]]


def test_exports_say_so_too(client):
    table, lines, page = (
        client.post(f"/export/{name}", data=JOINED).text for name in ("csv", "jsonl", "html")
    )
    for spans in csv.DictReader(io.StringIO(table)), json.loads(lines)["spans"]:
        assert [span["source"] for span in spans if "了北" in span["text"]] == ["pin"]
    assert "Decided by a pin" in page and "take the pin as given" in page


def test_a_link_shows_a_pin_that_left_no_entity(client):
    form = {"text": "She flew to Paris.", "pin": "[12, 17, null]"}
    visit = Visit(client, client.post("/share", data=form).location)
    assert not visit.texts("#reading mark")
    assert visit.texts(".pins .badge") == ["Paris (no entity)"]


@pytest.mark.parametrize("panel", ["why", "readings", "trellis"])
def test_a_panel_says_when_its_figures_rest_on_a_pin(client, panel):
    url = f"/explain/{panel}?start=0&end=1"
    assert "take the pin as given" in post(client, url, **JOINED).text
    assert "take the pin as given" not in post(client, url, text=TEXT).text


@pytest.mark.parametrize(
    ("task", "entry", "marked", "figures"),
    [
        ("entities", "冷香丸 DRUG", ["冷", "香", "丸"], "DRUG 100.00%"),
        ("words", "喜|欢", ["喜", "欢"], "M 0.00%"),
        ("tags", "冷香丸", ["冷香丸"], "%"),
        ("tags", "喜|欢", ["喜", "欢"], "%"),
    ],
)
def test_what_the_dictionary_decided_says_so_too(visit, task, entry, marked, figures):
    visit.send(text="她喜欢冷香丸。", task=task, dictionary=entry)
    assert visit.texts(".staves .pinned b") == marked
    assert visit.texts("#reading [title$='From the dictionary']")
    assert visit.texts(f".staves [aria-label*='{figures}'][aria-label$='given the dictionary']")
