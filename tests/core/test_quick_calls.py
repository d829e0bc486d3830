"""Every call that is one compiled loop, against the general steps."""

import gc
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.jieba import posseg
from hmmcore.model.miniature import miniature
from hmmcore.native.dispatchers import Loop
from hmmcore.pipeline.reader import Reader
from hmmcore.pipeline.word_reader import WordReader

PIECES = [
    *"南京市长王明的了。！？，”a1.% \n😀★@",
    "2026/3/9",
    "Paris",
    "Mr. ",
    "www.a.org",
    "\u0301",
]


CHARACTERS = "山水风云天地日月星河林石花草鸟鱼"
QUICK_LOOPS = "cut_short", "analyze_short", "label_"
SENTENCE = "记者王小明昨天在北京大学采访了来自上海的专家。"


def assert_as_general(model, text):
    assert model.spans(text) == Reader.spans(model.reader, text)
    spans, offsets, path, posteriors = Reader.analyze(
        model.reader, text, None, (), model.temperature
    )
    analysis = model.analyze(text)
    assert [span[:4] for span in analysis.spans] == [span[:4] for span in spans]
    assert [s.probability for s in analysis.spans] == pytest.approx([s.probability for s in spans])
    assert (analysis.offsets == offsets).all() and (analysis.path == path).all()
    assert analysis.posteriors == pytest.approx(posteriors)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
@pytest.mark.parametrize("name", ["zh-words", "zh-news", "zh-pos", "en-news"])
def test_a_quick_call_gives_what_the_general_steps_do(name, text):
    model = hmmcore.load(name)
    assert_as_general(model, text)
    if model.task == "words":
        assert model.cut_for_search(text) == model.cut_for_search(text, hmmcore.Dictionary([]))


def muddled(task, labels):
    """A model that saw every label in many places, so that it has close calls and ties."""
    draw, sentences = random.Random(labels), []
    for number in range(labels * 6):
        tokens, spans, at = draw.choices(CHARACTERS, k=12), [], 0
        while (end := at + (1 if task == "tags" else draw.randint(1, 3))) <= len(tokens):
            spans.append((at, end, f"T{(number + at * draw.randrange(3)) % labels}"))
            at = end + (0 if task == "tags" else draw.randrange(3))
        sentences.append(Sentence(tokens, spans))
    model = hmmcore.train(Corpus.from_sentences(task, sentences))
    assert len(model.labels) == labels
    return model


# A vector holds 8 types or 64 tags.
@pytest.mark.parametrize(
    ("task", "labels"),
    [("entities", n) for n in (1, 2, 3, 8, 9, 17)] + [("tags", n) for n in (1, 2, 17, 64, 65, 130)],
)
def test_so_it_does_for_any_number_of_labels(task, labels):
    model, draw = muddled(task, labels), random.Random(0)
    texts = ["".join(draw.choices(CHARACTERS + "新", k=length)) for length in range(1, 40)]
    for text in texts:
        assert_as_general(model, text)
    assert len({span.label for text in texts for span in model.spans(text)}) >= min(labels, 2)


@pytest.mark.parametrize("name", ["zh-words", "zh-news", "zh-pos"])
@pytest.mark.parametrize("times", [40, 400])
def test_so_it_does_for_a_sentence_too_long_for_the_arena(name, times):
    assert_as_general(hmmcore.load(name), SENTENCE[:-1] * times)


@pytest.mark.parametrize("temperature", [0.01, 0.2, 5])
def test_so_it_does_where_the_sums_underflow(temperature):
    assert_as_general(replace(hmmcore.load("zh-news"), temperature=temperature), SENTENCE * 2)


def every_call(text):
    words, names, tags = map(hmmcore.load, ("zh-words", "zh-news", "zh-pos"))
    return words.cut(text), tags.spans(text), names.analyze(text).to_dict(), posseg.lcut(text)


def test_threads_do_not_disturb_each_other():
    texts = [SENTENCE[start:] * times for start in range(20) for times in (1, 9)] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(every_call, texts)) == list(map(every_call, texts))


def test_nor_does_a_call_from_the_garbage_collector():
    expected, thresholds, inner = every_call(SENTENCE), gc.get_threshold(), []

    def interrupt(phase, info):
        inner.append(hmmcore.load("zh-pos").spans(CHARACTERS * 3))

    gc.callbacks.append(interrupt)
    gc.set_threshold(1, 10**6)
    try:
        found = every_call(SENTENCE)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(interrupt)
    assert inner and found == expected and gc.isenabled()


@pytest.mark.parametrize("name", ["zh-words", "zh-news", "zh-pos", "en-news"])
def test_a_miniature_runs_the_loops_that_its_model_does(name):
    model = hmmcore.load(name)
    small = miniature(model)
    model.spans("a"), model.analyze("a")
    before = set(Loop.files_used)
    assert [span.text for span in small.analyze("a").spans] == [s.text for s in small.spans("a")]
    shared = ("_decode", "weigh_tags") if model.scorers.segmenter else QUICK_LOOPS
    assert not {file for file in Loop.files_used - before if file.startswith(shared)}


@pytest.mark.parametrize("name", ["zh-words", "zh-news", "zh-pos", "en-news"])
def test_the_quick_loops_take_ordinary_text(name, monkeypatch):
    model = hmmcore.load(name)
    text = "Mr. Li flew to São Paulo on 3 May." if name == "en-news" else SENTENCE * 2
    if model.task == "words":  # A date and a range have hyphens, as an identifier does.
        text += "2026-03-09起，每次3-5人参加活动，总共12000人。"
    tokens = model.reader.read(text).tokens.strings()

    def general(*_):
        pytest.fail("A quick loop declined an ordinary text.")

    for reader, step in (Reader, "read"), (Reader, "read_tokens"), (WordReader, "_listed"):
        monkeypatch.setattr(reader, step, general)
    assert model.spans(text) and model.analyze(text).spans
    if model.task == "words":
        assert model.cut(text) and model.cut_for_search(text) and posseg.lcut(text + "  a")
        assert model.cut(text, hmmcore.Dictionary(["北京大学"]))
    else:
        assert model.tag(tokens) and model.spans(f"{text}\n\n{text}")
    if model.language == "zh" and model.task != "words":
        assert model.analyze(f"{text} www.example.org").spans


def test_names_are_split_only_once():
    split = hmmcore.load("zh-words").with_names(False)
    assert split.with_names(False).scorers is split.scorers


def test_a_span_from_a_compiled_loop_is_like_any_other():
    (made,) = hmmcore.load("zh-words").spans("北京")
    assert {made} == {hmmcore.Span(0, 2, "北京", None)}
    assert made._replace(end=1).end == 1
