"""Readings, pins, span probabilities and explanations of real models, against every path."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore.corpus import Sentence
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.errors import InputError
from hmmcore.native.arena import HEAP
from hmmcore.pipeline.decoding import lattice_for, text_spans
from hmmcore.scoring.tags import read_spans

seeded = settings(derandomize=True, deadline=None, max_examples=25)

CHINESE = st.text("南京市长江大桥的和尚未王。 1a", min_size=1, max_size=7).filter(str.strip)
ENGLISH = st.lists(
    st.sampled_from(["Paris", "may", "Zorblat", "5", "Bank"]), min_size=1, max_size=3
)
CASES = st.one_of(
    st.tuples(st.sampled_from(["zh-words", "zh-words-textbook"]), CHINESE),
    st.tuples(
        st.sampled_from(["zh-news", "zh-resume-textbook"]), CHINESE.map(lambda t: t.strip()[:3])
    ),
    st.tuples(st.sampled_from(["en-news", "en-news-textbook"]), ENGLISH.map(" ".join)),
)


def outline(spans):
    return tuple((span.start, span.end, span.label) for span in spans)


def every_reading(model, text):
    """The probability of each reading, by walking every path of the lattice."""
    passage = model.reader.read(text)
    lattice = lattice_for(model.scorers, passage).tempered(model.temperature)
    emissions, paths = lattice.emission_table(), {(): 0.0}
    for first, end in pairwise(lattice.bounds):
        for t in range(first, end):
            moves, ending = lattice.moves_into(t), lattice.stop if t == end - 1 else 0
            grown = {}
            for path, score in paths.items():
                steps = (lattice.start if t == first else moves[path[-1]]) + emissions[t] + ending
                grown |= {(*path, j): score + steps[j] for j in np.flatnonzero(steps > -np.inf)}
            paths = grown
    total = np.logaddexp.reduce(list(paths.values()))
    readings = {}
    for path, score in paths.items():
        spans = text_spans(
            model.scorers, text, passage, read_spans(model.graph.tags[list(path)], HEAP)
        )
        readings[outline(spans)] = math.exp(score - total)
    assert len(readings) == len(paths), "two paths gave one reading"
    return readings


@seeded
@given(CASES)
def test_readings_are_the_likeliest_and_differ(case):
    model, text = hmmcore.load(case[0]), case[1]
    expected, found = every_reading(model, text), model.readings(text, n=6)
    assert [r.probability for r in found] == pytest.approx(sorted(expected.values())[::-1][:6])
    assert len({outline(r.spans) for r in found}) == len(found)
    for reading in found:
        assert reading.probability == pytest.approx(expected[outline(reading.spans)])


@seeded
@given(CASES)
def test_a_span_is_as_likely_as_the_readings_that_hold_it(case):
    model, text = hmmcore.load(case[0]), case[1]
    expected, analysis = every_reading(model, text), model.analyze(text)
    assert expected[outline(analysis.spans)] == pytest.approx(max(expected.values()))
    assert outline(model.spans(text)) == outline(analysis.spans)
    for span, place in zip(analysis.spans, outline(analysis.spans), strict=True):
        share = sum(p for reading, p in expected.items() if place in reading)
        assert span.probability == pytest.approx(share)
    assert analysis.posteriors.sum(axis=1) == pytest.approx(1.0)


@seeded
@given(CASES, st.randoms(use_true_random=False))
def test_a_pin_gives_the_best_reading_that_holds_it(case, random):
    model, text = hmmcore.load(case[0]), case[1]
    expected = every_reading(model, text)
    pin = random.choice(sorted({span for reading in expected for span in reading}))
    holding = {reading: p for reading, p in expected.items() if pin in reading}
    (best,) = model.readings(text, n=1, pins=[pin])
    assert holding[outline(best.spans)] == pytest.approx(max(holding.values()))
    assert best.probability == pytest.approx(max(holding.values()) / sum(holding.values()))


@seeded
@given(CASES, st.randoms(use_true_random=False))
def test_an_explanation_names_the_best_rival_and_adds_up(case, random):
    model, text = hmmcore.load(case[0]), case[1]
    expected, spans = every_reading(model, text), model.spans(text)
    if not spans:
        return
    chosen = random.choice(outline(spans))
    found = hmmcore.explain(model, text, *chosen[:2])
    rivals = [p for reading, p in expected.items() if chosen not in reading]
    assert (found.rival is None) == (not rivals)
    if rivals:
        assert chosen not in outline(found.rival.spans)
        assert found.log_odds == pytest.approx(
            math.log(max(expected.values()) / max(rivals)), abs=1e-9
        )
        assert sum(term.difference for term in found.terms) == pytest.approx(
            found.log_odds, abs=1e-9
        )


def test_a_gap_is_explained_by_the_reading_that_treats_it_otherwise():
    words, text = hmmcore.load("zh-words"), "你好。南京市长江大桥"
    for gap in range(4, len(text)):
        found = hmmcore.explain(words, text, gap, gap)
        cuts = [gap in {span.start for span in r.spans} for r in (found.best, found.rival)]
        assert cuts[0] != cuts[1]
        assert found.sentence == (3, len(text))


def test_a_dictionarys_frequency_is_a_term_of_the_explanation():
    words, dictionary = hmmcore.load("zh-words"), hmmcore.Dictionary(["大桥下 5 n"])
    found = hmmcore.explain(words, "他在大桥下等", 2, 5, dictionary)
    assert "evidence" in {term.kind for term in found.terms}
    assert sum(term.difference for term in found.terms) == pytest.approx(found.log_odds)


def test_an_explanation_quotes_the_counts_of_training():
    lines = [["研究", "生命"]] * 7 + [["研究生", "来"]] * 2
    sentences = [
        Sentence("".join(line), [(0, len(line[0]), None), (len(line[0]), 4, None)])
        for line in lines
    ]
    model = hmmcore.train(hmmcore.Corpus.from_sentences("words", sentences))
    quoted = {
        (str(factor.description), factor.count, factor.total)
        for term in hmmcore.explain(model, "研究生命", 2, 2).terms
        for factor in (term.best, term.rival)
    }
    assert ("the word ends after “|研究”", 7, 9) in quoted
    assert ("the word goes on after “|研究”", 2, 9) in quoted


def test_pins_outrank_the_dictionary_which_outranks_a_url():
    words, text = hmmcore.load("zh-words"), "见https://example.org/a吧"
    dictionary = hmmcore.Dictionary(["example.org"])
    assert "example.org" in [span.text for span in words.spans(text, dictionary)]
    pinned = words.spans(text, dictionary, [(9, 13, None)])
    assert [(span.text, span.source) for span in pinned if span.start == 9] == [("exam", "pin")]


def test_a_pin_may_split_a_token_or_cross_a_sentence():
    news, text = hmmcore.load("en-news"), "We left Springfield. Then Bob came."
    assert (8, 14, "LOC") in outline(news.spans(text, pins=[(8, 14, "LOC")]))
    assert (8, 25, "MISC") in outline(news.spans(text, pins=[(8, 25, "MISC")]))
    assert (26, 29, "PER") in outline(news.spans(text))
    assert (26, 29, "PER") not in outline(news.spans(text, pins=[(26, 29, None)]))


@pytest.mark.parametrize(
    ("name", "pins", "cause"),
    [
        ("zh-words", [(0, 9, None)], "not within"),
        ("zh-words", [(0, 2, None), (1, 3, None)], "contradict"),
        ("zh-words", [(0, 2, None), (1, 1, "cut")], "contradict"),
        ("zh-words", [(1, 1, "cut"), (1, 1, "join")], "contradict"),
        ("zh-words", [(0, 0, "cut")], "between two characters"),
        ("zh-words", [(0, 2, "PER")], "no label"),
        ("zh-news", [(0, 2, "LOC"), (1, 1, "cut")], "contradict"),
        ("zh-news", [(0, 2, None), (1, 1, "join")], "contradict"),
    ],
)
def test_impossible_pins_are_refused(name, pins, cause):
    with pytest.raises(InputError, match=cause):
        hmmcore.load(name).analyze("南京市长", pins=pins)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("南京市长江大桥的和尚未𠮷。，“ \n\0a1.%😀\u0301", max_size=40))
def test_cut_gives_the_words_of_analyze(text):
    words = hmmcore.load("zh-words")
    pieces = words.cut(text)
    assert "".join(pieces) == text
    assert [piece for piece in pieces if piece.strip()] == [
        s.text for s in words.analyze(text).spans
    ]


@pytest.mark.parametrize(
    ("name", "alphabet"),
    [
        ("zh-news", [*"南京市长江大桥王李在12年a。 @", "北京"]),
        ("en-news", ["New", "York", "in", "5", "May", "$", "Zorblat", "paris", ".", "a b"]),
        ("zh-pos", ["我", "爱", "北京", "发展", "12", "𩸽"]),
    ],
)
def test_tag_gives_the_spans_of_predict(name, alphabet):
    model, random = hmmcore.load(name), np.random.default_rng(0)
    for length in [*random.integers(1, 9, 120), 2500]:
        tokens = random.choice(alphabet, length).tolist()
        corpus = hmmcore.Corpus.from_sentences(model.task, [Sentence(tokens, [])])
        spans = [(a, b, model.labels[k]) for a, b, k in model.predict(corpus).spans.tolist()]
        assert model.tag(tokens) == tags_from_spans(spans, length, model.scheme)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("的确实在理吗。?!”“.a ", min_size=1, max_size=24))
def test_a_sentence_reads_the_same_alone_as_in_its_text(text):
    words = hmmcore.load("zh-words")
    whole = words.analyze(text)
    alone = [s.shifted(a) for a, b in whole.sentences for s in words.analyze(text[a:b]).spans]
    assert outline(alone) == outline(whole.spans)
    assert [s.probability for s in alone] == pytest.approx([s.probability for s in whole.spans])


def test_auto_gives_readings_and_explanations_in_both_languages():
    auto, text = hmmcore.load("auto"), "王小明在北京工作。Steve Jobs lived in Cupertino."
    first, *others = auto.readings(text, n=4)
    assert outline(first.spans) == outline(auto.spans(text))
    assert len({outline(reading.spans) for reading in others}) == 3
    assert all(reading.probability <= first.probability for reading in others)
    assert hmmcore.explain(auto, text, 9, 19).best.spans[0].text == "Steve Jobs"


def test_what_needs_one_whole_lattice_has_a_limit():
    news, text = hmmcore.load("zh-news"), "他来到了北京。" * 6000
    assert len(news.spans(text)) == 6000
    for ask in (
        lambda: news.readings(text),
        lambda: hmmcore.explain(news, text, 0, len(text)),
        lambda: news.analyze(text, pins=[(0, len(text), "PER")]),
    ):
        with pytest.raises(InputError, match="at most"):
            ask()


def test_whatever_a_pin_decided_says_so():
    words, text = hmmcore.load("zh-words"), "今天很好。他们研究生命。"
    assert {span.source for span in words.spans(text)} == {"model"}
    pins = [(9, 9, "join")]
    for spans in words.spans(text, pins=pins), words.readings(text, 1, pins=pins)[0].spans:
        changed = set(outline(spans)) - set(outline(words.spans(text)))
        assert changed == {span.place for span in spans if span.source == "pin"} != set()
