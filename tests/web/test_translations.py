"""The Chinese catalogue against the messages in the source, and how a language is chosen.

Run this after adding a message: it lists each that needs an entry in hmmweb/translations/zh/.
"""

import json
import re
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

ROOT = Path(__file__).parents[2]
KEYWORDS = DEFAULT_KEYWORDS | dict.fromkeys(["Message", "InputError", "LimitError", "add_notice"])
KEYWORDS["require_at_most"] = (3,)
METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
OPTIONS = {"**.html": {"trimmed": "true", "silent": "false"}}
CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}


def source_messages():
    """Each message, as a string or as (singular, plural), with the first place that has it."""
    places = {}
    for folder in "hmmcore", "hmmweb", "models", "templates":
        for name, line, message, *_ in extract_from_dir(ROOT / folder, METHODS, OPTIONS, KEYWORDS):
            places.setdefault(message, f"{folder}/{name}:{line}")
    for path in sorted((ROOT / "models").rglob("*.json")):
        for message in card_prose(json.loads(path.read_text("utf-8"))):
            places.setdefault(message, f"models/{path.name}:1")
    return places


def card_prose(card):
    """A bare name of a corpus or of its makers is left as it is."""
    rows = [("labels", "meaning"), ("scores", "measure"), ("corpora", "terms")]
    cells = [row[column] for table, column in rows for row in card[table]]
    for kind in card, card["textbook"]:
        cells += [kind["summary"], *kind["weaknesses"]]
        cells += [row["corpus"] for row in kind["scores"] if " " in row["corpus"]]
    for row in card["corpora"]:
        if re.match("Written for|Made from", row["credit"]):
            cells += [row["name"], row["credit"]]
        elif re.search("model-labelled|as a teacher", row["name"]):
            cells.append(row["name"])
    return filter(None, cells)


@pytest.fixture(scope="module")
def messages():
    return source_messages()


@pytest.fixture(scope="module")
def catalogue():
    areas = sorted(ROOT.glob("hmmweb/translations/zh/*.po"))
    entries = [entry for area in areas for entry in read_po(BytesIO(area.read_bytes()))]
    entries = [entry for entry in entries if entry.id and not entry.fuzzy]
    return {entry.id: entry.string[0] if entry.pluralizable else entry.string for entry in entries}


def test_every_message_is_translated(messages, catalogue):
    assert len(messages) > 100
    assert [(place, text) for text, place in messages.items() if not catalogue.get(text)] == []


def test_no_translation_is_left_over(messages, catalogue):
    assert catalogue.keys() - messages.keys() == set()


def test_translations_keep_their_slots(catalogue):
    def slots(text):
        return set(re.findall(r"%(?:\(\w+\)[.\d]*\w|%|)", text))

    for source, translation in catalogue.items():
        assert slots(translation) == slots(source[-1] if isinstance(source, tuple) else source)


@pytest.mark.parametrize(
    ("accepted", "tag"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-Hans"),
        ("zh-TW", "zh-Hans"),
        ("fr,zh;q=0.5", "zh-Hans"),
        ("en-GB,zh;q=0.9", "en"),
        ("fr", "en"),
        ("", "en"),
    ],
)
def test_the_language_follows_the_browser(client, accepted, tag):
    assert f'<html lang="{tag}">' in client.get("/", headers={"Accept-Language": accepted}).text


def test_the_switch_outranks_the_browser_and_is_remembered(client):
    assert "状态概率" in client.get("/", headers=CHINESE).text
    client.get("/?lang=en", headers=CHINESE)
    assert "State probabilities" in client.get("/", headers=CHINESE).text


@pytest.mark.parametrize(
    "body",
    [{"text": 1}, {"text": "北京", "model": "none"}, {"text": "北京", "pins": [[0, 9, None]]}],
)
def test_errors_of_the_app_and_of_the_library_come_in_chinese(client, body):
    error = client.post("/api/analyze", json=body, headers=CHINESE).json["error"]
    assert len(re.findall(r"[\u4e00-\u9fff]", error)) > 5
