"""Long numbers are told from dates and amounts, and no built-in model reads them as either."""

import pytest

from hmmcore import Corpus, load, train
from hmmcore.corpus import Sentence
from hmmcore.text.characters import codes_of
from hmmcore.text.identifiers import IDENTIFIER, numbers_in

IDENTIFIERS = [
    *(
        "139-2468-1357",
        "139 2468 1357",
        "１３９２４６８１３５７",
        "010-62751234",
        "(+86) 139 2468 1357",
    ),
    *("(415) 555-2671", "+41 (0)96 471 07 95", "1-800-555-1234", "03.93.92.16.85", "853-37-1694"),
    *("4111 1111 1111 1111", "6222 0212 3456 7890 123", "110101199003071234", "192.168.1.20"),
]


def identifiers(text):
    rows = numbers_in(codes_of(text)).tolist()
    return [text[start:end] for start, end, _, verdict in rows if verdict == IDENTIFIER]


@pytest.mark.parametrize("number", IDENTIFIERS)
def test_an_identifier_is_read_whole_and_no_further(number):
    for before, after in ("", ""), ("2024-03-01 ", " 2024-03-01"), ("打", " 3 次"), ("(", ") 9:30"):
        assert identifiers(before + number + after) == [number]


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-09 12:20:39", "2020.1.1-2020.3.1", "1998 1999 2000", "1990-1995", "10000-20000"),
        *("1 200 000 000", "1,234,567,890", "1200000000", "$4111111111", "123456789元"),
        *("USD 123456789", "123456789 dollars", "3.14159265358", "100.25-200.50", "6-4 6-3 7-5"),
        "10 12 14 16 18",
    ],
)
def test_dates_amounts_and_scores_are_no_identifiers(text):
    assert identifiers(text) == []


@pytest.mark.parametrize(
    "frame", ["On 3 May he gave {} and paid $40.", "5月3日他留下{}，付了40元。"]
)
def test_an_identifier_is_in_no_entity(frame):
    model = load("auto")
    for number in IDENTIFIERS:
        text = frame.format(number)
        stepwise = model.readings(text, 1)[0].spans
        for spans in model.spans(text), model.analyze(text).spans, stepwise:
            assert [span.label for span in spans] == ["DATE", "MONEY"], text


def test_hyphens_do_not_cut_an_identifier():
    words = load("zh-words").cut("打139-2468-1357或010-62751234，1990-1995年")
    assert words[:4] == ["打", "139-2468-1357", "或", "010-62751234"]
    assert "1990" in words


def test_a_pin_may_label_an_identifier():
    [span] = load("en-news").spans("Ring 415-555-2671 now", pins=[(5, 17, "MISC")])
    assert span.text == "415-555-2671"


def test_a_model_with_labels_of_its_own_may_label_an_identifier():
    sentences = [
        Sentence(["ring", f"415-555-26{n}", "now"], [(1, 2, "TEL")]) for n in range(10, 40)
    ]
    model = train(Corpus.from_sentences("entities", sentences))
    assert [span.label for span in model.spans("ring 415-555-2671 now")] == ["TEL"]
