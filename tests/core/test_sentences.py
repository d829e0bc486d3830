import textwrap

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmcore.text.addresses import ADDRESS
from hmmcore.text.english import token_finder, tokenize
from hmmcore.text.sentences import language_of, split_sentences

PIECES = [*"aZ1 \n\r\t.!?。”\"'’-$北\u3000\x00\x1c\u2028", "Dr.", "e\u0301", "👍🏽", "🇨🇳", "👨‍👩‍👧"]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def tokens(text):
    return [text[start:end] for start, end in tokenize(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "他来了。|你呢？|“好！”|他说。",
        "《谁动了我的奶酪？》是卡尔.马克思没读过的书。",
        "真的吗?!|太好了!|走吧",
        "I love Paris.|我爱北京。|So do I. |Then we left.",
        "Dr. O'Brien's team left St. Louis, Mo. for the U.S. Navy. |It rained.",
        "DR. SMITH LEFT ST. LOUIS, MO. FOR PARIS. |HE STAYED.",
        "george w. bush met mr. smith. |they talked.",
        "She moved to the U.S. |The rest stayed.",
        "It is No. 5 on the list. |He said no. |Smith agreed.",
        '"Why?" he asked. |Yahoo! is old.',
        "It was John's. |Mary knew.",
        "1. Pay $3.50 at www.example.org/a?b=1. |Done.",
        "Mr . Smith said “ no . ” |He left .",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("width", range(30, 100, 3))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_hard_wrapped_paragraph_has_the_same_sentences(width, newline):
    paragraph = (
        "The company was founded in a garage by Steve Jobs and Steve Wozniak, who had met in "
        "Santa Clara County. Its first order came from Paul Terrell of the Byte Shop in "
        "Mountain View. Nobody in New York noticed."
    )
    wrapped = newline.join(textwrap.wrap(paragraph, width))
    assert [" ".join(each.split()) for each in sentences(wrapped)] == sentences(paragraph)


@pytest.mark.parametrize(
    "lines",
    [
        ["Angela Merkel", "Barack Obama", "Paris"],
        ["angela merkel visited paris today", "barack obama went home to chicago"],
        ["Markets rally as the Fed holds rates", "Storm closes the airport in Sydney"],
        ["Apple Unveils New Phone In Cupertino", "Tim Cook said that it was good."],
        ["- first call the office in London", "- then write to the bank in Paris."],
        ["第一行没有句号但是写得很长很长很长很长很长很长很长很长", "第二行也是这样。"],
    ],
)
def test_items_on_lines_of_their_own_stay_apart(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("我用iPhone", "zh"),
        ("He visited 北京 last week", "en"),
        ("详见https://example.org/a/b/c/d", "zh"),
        ("café", "en"),
        ("", "en"),
    ],
)
def test_language_follows_the_script_of_most_words(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. O'Brien's team didn't.", "Dr. O'Brien 's team did n't ."),
        ("O’Brien’s CEO’S", "O’Brien ’s CEO ’S"),
        ("US$1.2bn, up 5%", "US $ 1.2 bn , up 5 %"),
        ("at 3:30 p.m. or 4pm", "at 3:30 p.m. or 4 pm"),
        ("Jean-Louis of London-based AT&T", "Jean-Louis of London - based AT&T"),
        ("an anti-NATO 40-hectare camp", "an anti - NATO 40 - hectare camp"),
        ("US-China talks", "US - China talks"),
        ("the 21st, the 1980s, COVID-19, 5G", "the 21st , the 1980s , COVID-19 , 5G"),
        ("(see https://a.org/x_(y)?z=1).", "( see https://a.org/x_(y)?z=1 ) ."),
        ("ask li.na@example.org.", "ask li.na@example.org ."),
        ("Poke\u0301mon👨‍👩‍👧‍👦🇨🇳🇺🇸1️⃣", "Poke\u0301mon 👨‍👩‍👧‍👦 🇨🇳 🇺🇸 1️⃣"),
    ],
)
def test_english_tokens(text, expected):
    assert tokens(text) == expected.split()


def test_tokens_of_a_part_keep_the_offsets_of_the_whole():
    assert tokenize("Go on. Then stop.", 7, 16) == [(7, 11), (12, 16)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("详见https://example.org/a?b=1&c=2，或写信", ["https://example.org/a?b=1&c=2"]),
        ("写信到li.na@example.org。", ["li.na@example.org"]),
        ("(WWW.EXAMPLE.ORG), then", ["WWW.EXAMPLE.ORG"]),
        ("awww.no @home a@b http://", []),
    ],
)
def test_addresses_leave_out_the_punctuation_around_them(text, found):
    assert ADDRESS.findall(text) == found


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts)
@pytest.mark.parametrize("split", [split_sentences, tokenize])
def test_pieces_cover_all_but_whitespace_and_split_no_cluster(split, text):
    edges = {0} | {cluster.end() for cluster in regex.finditer(r"\X", text)}
    position = 0
    for start, end in split(text):
        assert position <= start < end
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        assert {start, end} <= edges
        position = end
    assert not text[position:].strip()


@pytest.mark.parametrize(("unit", "count"), [("a", 1), ("哈", 1), ("🇨🇳", 200_000)])
def test_an_endless_run_is_one_sentence(unit, count):
    text = unit * 200_000
    assert split_sentences(text) == [(0, len(text))]
    assert len(tokenize(text)) == count


IRREGULAR = (
    *'aZ5.,;:!?“”"()[]-$’@/é京😀\u0301\n\xa0',
    *"cat Mr MRS No Ill ill messrs approxi www http US Rs 2024 n't 's th com".split(),  # noqa: SIM905
    *" " * 12,
    *(". ", ". 5", " No. 5 ", " pp. "),
)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.lists(st.sampled_from(IRREGULAR), max_size=14).map("".join))
def test_plain_words_are_cut_as_the_pattern_would_cut_them(text):
    assert [text[start:end] for start, end in tokenize(text)] == token_finder()(text)


def test_a_mark_that_joins_what_follows_takes_no_space():
    assert tokenize("\u0600 .. \u0600\xa0a") == [(0, 1), (2, 4), (5, 6), (7, 8)]
