import csv
import io
import json

import pytest

import hmmcore
from hmmcore import exports
from hmmcore.dictionary import Dictionary

CHINESE = "王小明来到了北京大学。他说 OK！\n\n上海很大"
ENGLISH = "Steve Jobs's firm paid $5 million. He left\nSt. Louis on Monday."


def record(model, text, *entries):
    return hmmcore.load(model).analyze(text, Dictionary(entries)).to_dict()


def unspaced(pairs):
    return [("".join(text.split()), label) for text, label in pairs]


@pytest.mark.parametrize(
    ("model", "text", "export"),
    [
        *[("zh-words", CHINESE, name) for name in ("segmented_text", "conll", "json_lines")],
        *[("zh-pos", CHINESE, name) for name in ("segmented_text", "conll", "json_lines")],
        *[("zh-news", CHINESE, name) for name in ("conll", "json_lines")],
        *[("en-news", ENGLISH, name) for name in ("conll", "json_lines")],
    ],
)
def test_an_export_reads_back_to_the_same_spans(tmp_path, model, text, export):
    result, path = record(model, text), tmp_path / "export.txt"
    path.write_text(getattr(exports, export)(result), encoding="utf-8")
    corpus = hmmcore.read_corpus(path, task=result["task"])
    read = [("".join(tokens[a:b]), label) for tokens, spans, _ in corpus for a, b, label in spans]
    assert len(read) > 2
    assert unspaced(read) == unspaced((span["text"], span["label"]) for span in result["spans"])


def test_segmented_text_keeps_the_lines():
    text = exports.segmented_text(record("zh-words", "\n北京  很大\r\n\n上海\n"), "/")
    assert text == "\n北京/很/大\n\n上海\n"


def by_hand(text, *spans):
    rows = [{"start": a, "end": b, "text": text[a:b], "label": label} for a, b, label in spans]
    return {"text": text, "model": "mine", "task": "entities", "spans": rows}


def test_entities_are_bracketed_in_the_text():
    assert exports.segmented_text(by_hand("去北京吧", (1, 3, "LOC"))) == "去[北京/LOC]吧"


def test_a_span_may_end_inside_a_token_or_run_over_a_full_stop():
    result = by_hand("Sino-French Wham! Bam won. Good.", (0, 4, "MISC"), (12, 21, "ORG"))
    assert exports.conll(result).split("\n\n")[0].splitlines()[:5] == [
        "Sino\tB-MISC",
        "-French\tO",
        "Wham\tB-ORG",
        "!\tI-ORG",
        "Bam\tI-ORG",
    ]
    lines = [json.loads(line) for line in exports.json_lines(result).splitlines()]
    assert [(line["offset"], len(line["spans"])) for line in lines] == [(0, 2), (27, 0)]


def test_a_json_line_is_one_line_to_any_reader():
    assert len(exports.json_line({"text": "甲\u2028乙\x85\n"}).splitlines()) == 1


def test_a_spreadsheet_gets_chinese_intact_and_no_formula():
    data = exports.spans_csv(by_hand('=1+1 北京,"市"', (0, 4, "@x"), (5, 11, "LOC")))
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [(row["text"], row["label"]) for row in rows] == [("'=1+1", "'@x"), ('北京,"市"', "LOC")]


def test_a_notebook_shows_marked_spans_and_escapes_the_text():
    html = hmmcore.load("en-news").analyze("<b>x</b> Angela Merkel visited Paris.")._repr_html_()
    assert "<b>x" not in html
    assert "Paris <b" in html
    assert ">LOC</b>" in html


def test_a_notebook_shows_only_the_start_of_a_book():
    assert (
        "2,000 more characters" in hmmcore.load("zh-words").analyze("北京。" * 4000)._repr_html_()
    )


def test_json_lines_have_the_labels_that_doccano_imports():
    lines = exports.json_lines(by_hand("好。去北京吧。", (3, 5, "LOC"))).splitlines()
    assert [json.loads(line)["label"] for line in lines] == [[], [[1, 3, "LOC"]]]
