"""A long text is analysed in parts and written in batches, and neither may show in the result."""

import json
from itertools import pairwise

import pytest

import hmmcore
from hmmcore import exports
from hmmcore.collection import outline
from hmmweb.explain.focus import Focus
from hmmweb.views import records
from hmmweb.workspace.query import Query

CHINESE = "王小明来到了北京大学。他说：“上海很大。”李华笑了！\n\n  好。图书馆在南京 OK？是的\n"
ENGLISH = "Angela Merkel visited Paris.\n1998\n$5\nShe met the head of\nSiemens there. It rained.\n"
ODD = "好。\u0301是 \u0301的。\n\u200d见 http://a.cn/北京。再见👍🏽。\u3000完。"
WRAPPED = "The committee met on Monday and it agreed on a plan for the year. Angela\nMerkel left."
UNJOINED = (
    "The committee met on Monday and it agreed on a plan for the coming year.\n"
    "Its chair is Angela\nMerkel, who lives in Berlin.\n"
)
QUERIES = [
    {"text": CHINESE * 3},
    {"text": CHINESE * 3, "whole_names": False, "split_names": "on", "search": True},
    {"text": CHINESE * 3, "task": "entities", "discover": True},
    {"text": CHINESE * 3, "dictionary": ["好。图书"]},
    {"text": CHINESE * 3, "task": "entities"},
    {"text": CHINESE * 3, "task": "tags"},
    {"text": CHINESE * 3 + ENGLISH * 2, "task": "entities"},
    {"text": ODD * 2},
    {"text": WRAPPED + "\n\n" + UNJOINED, "task": "entities"},
]


def in_small_pieces(monkeypatch):
    for module in "parts", "texts":
        monkeypatch.setattr(f"hmmcore.collection.{module}.PART_CHARACTERS", 1)
    monkeypatch.setattr("hmmcore.analysis.rows._BATCH", 2)


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def test_a_long_text_is_parted_between_sentences_but_not_inside_an_entry(app, monkeypatch):
    in_small_pieces(monkeypatch)
    with app.test_request_context():
        query = Query("他来了。好。图书馆。", entries="好。图书")
        found = [(start, part.analysis.text) for start, part in query.parts()]
    assert found == [(0, "他来了。"), (4, "好。图书馆。")]


@pytest.mark.parametrize(
    "body",
    [
        *QUERIES,
        {"text": CHINESE * 3, "keywords": 3, "pins": [[9, 13, None], [50, 52, None]]},
        {"text": CHINESE * 3, "pins": [[11, 11, "join"]]},
        {"text": CHINESE * 3, "pins": [[500, 502, None]]},
        {"text": CHINESE * 3, "pins": [[0, 0, "cut"]]},
    ],
)
def test_the_record_is_that_of_the_whole_text(client, monkeypatch, body):
    monkeypatch.setattr(records, "TOKENS_PER_PAGE", 20)
    whole = client.post("/api/analyze", json=body | {"page": 2}).text
    is_faulty = body.get("pins") in ([[500, 502, None]], [[0, 0, "cut"]])
    assert ("error" in json.loads(whole)) == is_faulty
    in_small_pieces(monkeypatch)
    assert rounded(client.post("/api/analyze", json=body | {"page": 2}).text) == rounded(whole)


@pytest.mark.parametrize("body", QUERIES)
def test_exports_and_the_index_are_those_of_the_whole_text(client, monkeypatch, body):
    urls = "/export/txt", "/export/conll", "/export/html", "/?view=index", "/?view=keywords"
    whole = [client.post(url, data=body).text for url in urls]
    record = client.post("/api/analyze", json=body).json
    assert whole[:2] == [exports.segmented_text(record), exports.conll(record)]
    in_small_pieces(monkeypatch)
    assert [client.post(url, data=body).text for url in urls] == whole


@pytest.mark.parametrize("extension", ["txt", "csv"])
@pytest.mark.parametrize(
    "pins",
    [
        [[100, 103, None], [101, 104, None]],
        # A join beside a space is found only when its own part is read.
        [[(CHINESE * 3).rindex("OK")] * 2 + ["join"]],
    ],
)
def test_a_fault_in_a_late_part_is_an_error_and_not_half_a_file(
    client, monkeypatch, extension, pins
):
    in_small_pieces(monkeypatch)
    form = {"text": CHINESE * 3, "pins": json.dumps(pins)}
    assert client.post(f"/export/{extension}", data=form).status_code == 400


@pytest.mark.parametrize("text", ["", CHINESE + "\u2028"])
def test_streamed_json_is_the_line_of_the_whole_record(monkeypatch, text):
    in_small_pieces(monkeypatch)
    analysis = hmmcore.load("zh-words").analyze(text)
    streamed = "".join(exports.stream_json(analysis.to_lazy_dict()))
    assert streamed == exports.json_line(analysis.to_dict())


@pytest.mark.parametrize(
    "text", [WRAPPED, UNJOINED, CHINESE * 2 + "It is fine.\n\n2024\n\nIt is fine."]
)
@pytest.mark.parametrize("size", [75, 80, 90])
def test_pages_and_panels_read_as_the_whole_text_does(app, monkeypatch, text, size):
    monkeypatch.setattr(outline, "PAGE_CHARACTERS", size)
    expected = [span[:4] for span in hmmcore.load("auto").spans(text)]
    with app.test_request_context():
        query = Query(text, chosen_task="entities")
        pages = pairwise(outline.page_edges(text))
        on_pages = [
            s.shifted(a)[:4] for a, b in pages for s in query.excerpt(a, b).snapshot.analysis.spans
        ]
        panels = [Focus.find(query, a, a, 1) for a, _ in query.prose.sentences]
        in_panels = [s.shifted(p.offset)[:4] for p in panels for s in p.analysis.spans]
    assert expected and on_pages == in_panels == expected
