"""Text as people type it, through the built-in models."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore.errors import InputError
from hmmcore.text.encodings import decode

MODELS = ["zh-words", "zh-words-textbook", "zh-news", "en-news", "zh-pos", "auto"]
PIECES = [*"北京a1 \t\n\r\u3000\x00。.@'", "𠮷", "e\u0301", "👍🏽", "http://a.b", "Paris"]


def cut(text):
    return hmmcore.load("zh-words").cut(text)


def entities(model, text):
    return [(span.text, span.label) for span in hmmcore.load(model).analyze(text).spans]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@pytest.mark.parametrize("model", MODELS)
def test_offsets_are_exact_for_any_string(model, text):
    assert "".join(cut(text)) == text
    analysis = hmmcore.load(model).analyze(text)
    assert all(text[s.start : s.end] == s.text == s.text.strip() != "" for s in analysis.spans)
    assert np.allclose(analysis.posteriors.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (
            "详见https://example.org/a?b=1&c=2，或写信到li.na@example.org。",
            ["https://example.org/a?b=1&c=2", "li.na@example.org"],
        ),
        ("详见www.example.org/a(1).然后回来", ["www.example.org/a(1)"]),
        (
            "收入48,512元，增长0.75%，版本v2.10.3，时间08:30",
            ["48,512", "0.75%", "v2.10.3", "08:30"],
        ),
        (
            "我用ｉＰｈｏｎｅ１５在café看Poke\u0301mon",
            ["ｉＰｈｏｎｅ１５", "café", "Poke\u0301mon"],
        ),
        ("好👨‍👩‍👧‍👦开心🇨🇳👍🏽", ["👨‍👩‍👧‍👦", "开心", "🇨🇳", "👍🏽"]),
    ],
)
def test_addresses_numbers_latin_words_and_clusters_are_whole(text, whole):
    assert [word for word in cut(text) if word in whole] == whole


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["", " ", " / "])
)
def test_segment_joins_the_words_of_each_line(text, separator):
    lines = [separator.join(filter(str.strip, cut(line))) for line in text.split("\n")]
    assert hmmcore.load("zh-words").segment(text, separator) == "\n".join(lines)


def test_characters_past_the_basic_plane_are_one_token_each():
    text = "𠮷野家的𩸽很好吃"
    tokens = hmmcore.load("zh-words").analyze(text).tokens
    assert [text[token.start : token.end] for token in tokens] == list(text)


def test_traditional_text_is_cut_like_its_simplified_twin():
    traditional = "我們在臺灣學習自然語言處理"
    assert "".join(cut(traditional)) == traditional
    assert list(map(len, cut(traditional))) == list(map(len, cut("我们在台湾学习自然语言处理")))


@pytest.mark.parametrize("model", ["zh-words", "zh-news", "en-news"])
@pytest.mark.parametrize("unit", ["哈", "a", "the cat ", "𪚥𩸽ꙮ"])
def test_endless_or_unseen_text_has_probabilities(model, unit):
    analysis = hmmcore.load(model).analyze(unit * (30_000 // len(unit)))
    assert len(analysis.posteriors)
    assert np.allclose(analysis.posteriors.sum(axis=1), 1)
    assert all(0 <= span.probability <= 1 for span in analysis.spans)


def test_markup_is_only_text():
    text = "<b>x</b> {{7*7}} &amp;"
    assert "".join(cut(text)) == hmmcore.load("auto").analyze(text).to_dict()["text"] == text


def test_abbreviations_and_either_kind_of_quote():
    straight = "Dr. O'Brien's team left St. Louis, Mo. for the U.S. Navy."
    one, other = map(hmmcore.load("en-news").analyze, [straight, straight.replace("'", "’")])
    assert one.sentences == [(0, len(straight))]
    assert (one.spans[0].end, one.spans[0].label) == (straight.index("'s"), "PER")
    assert one.spans[1][2:4] == ("St. Louis", "LOC")
    assert [(s.start, s.end, s.label) for s in one.spans] == [
        (s.start, s.end, s.label) for s in other.spans
    ]


def test_a_name_is_found_across_a_wrapped_line():
    text = "The company was founded in a garage by Steve\nJobs, who lived in California."
    assert ("Steve\nJobs", "PER") in entities("en-news", text)


def test_mixed_text_has_entities_in_both_languages():
    found = entities("auto", "Angela Merkel visited Paris. 王小明来到了北京。")
    assert {("Angela Merkel", "PER"), ("北京", "LOC")} <= set(found)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Angela Merkel’s office in Paris isn’t big.", "cp1252"),
        ("Müller B-PER\nleft O\nZürich B-LOC\n", "cp1252"),
        ("甲城多云9℃／18℃\n乙城晴－5℃／4℃\n丙城阴8℃／12℃\n" * 10, "gb18030"),
    ],
)
def test_western_text_and_chinese_full_of_symbols_are_decoded(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


def test_damaged_utf8_is_not_taken_for_western_text():
    with pytest.raises(InputError, match="Line 2 is not valid UTF-8"):
        decode(("It isn’t a big office, but it will do. " * 9).encode() + b"\nIt isn\xe2\x80 t.")


@pytest.mark.parametrize("date", ["2026/3/9", "2026-03-21", "21/3/2026", "２０２６／１２／１"])
def test_a_typed_date_is_one_word(date):
    words = hmmcore.load("zh-words")
    assert date in words.cut(f"活动从{date}开始")
    assert words.cut(date) == [date]


@pytest.mark.parametrize("digits", ["10-655-99", "12026-3-21", "2026-3-211", "2026/3-9"])
def test_other_numbers_with_marks_between_are_not_dates(digits):
    assert len(hmmcore.load("zh-words").cut(digits)) > 1


def test_a_row_of_flags_is_parted_in_pairs():
    flags = ["🇨🇳", "🇫🇷\ufe0f", "🇯🇵"] * 3
    assert hmmcore.load("zh-words").cut("".join(["好", *flags, "🇨"])) == ["好", *flags, "🇨"]


def test_a_range_holds_no_negative_number_and_markup_stands_apart():
    words = hmmcore.load("zh-words")
    assert words.cut("60-70年代")[:3] == ["60", "-", "70"]
    assert words.cut("2019-2020年")[:2] == ["2019", "-"]
    assert words.cut("失望<b>")[:2] == ["失望", "<"]
