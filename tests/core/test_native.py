"""What compiled loops assume of CPython: its objects' layouts, its counts, and its interrupts."""

import ctypes
import gc
import subprocess
import sys

import pytest

import hmmcore
from hmmcore import Span
from hmmcore.jieba import posseg
from hmmcore.native import c_api

SENTENCE = "记者王小明昨天在北京大学采访了来自上海的专家。"
WORD = ctypes.sizeof(ctypes.c_ssize_t)


def word_at(address, index):
    return ctypes.c_ssize_t.from_address(address + index * WORD).value


def test_the_layout_of_a_list():
    things = [object(), object()]
    items = word_at(id(things), c_api.LIST_ITEMS)
    assert [word_at(items, 0), word_at(items, 1)] == list(map(id, things))


def test_the_layout_of_a_named_tuple():
    span = Span(1000, 1002, "北京", None)
    assert [word_at(id(span), c_api.TUPLE_ITEMS + k) for k in range(6)] == list(map(id, span))
    assert Span.__basicsize__ == tuple.__basicsize__


def test_a_tuple_keeps_nothing_but_its_hash_before_its_items():
    span = Span(1000, 1002, "北京", None)

    def header():
        return [word_at(id(span), k) for k in range(c_api.TUPLE_HASH, c_api.TUPLE_ITEMS)]

    assert header() in ([], [c_api.NO_HASH])
    expected = hash(span)
    assert header() in ([], [expected])


def test_the_layout_of_an_object_with_slots():
    pair = posseg.pair("北京", "ns")
    words = [c_api.slot_word(posseg.pair, name) for name in ("word", "flag")]
    assert [word_at(id(pair), word) for word in words] == [id(pair.word), id(pair.flag)]


def test_made_objects_are_like_those_that_python_makes():
    (span,), (pair,) = hmmcore.load("zh-words").spans("北京"), posseg.lcut("北京")
    (keyword,) = hmmcore.keywords("北京")
    for made in span, pair, keyword:
        twin = type(made)(*made)
        assert (made, hash(made), repr(made)) == (twin, hash(twin), repr(twin))
    assert (pair.word, pair.flag) == ("北京", "ns")


def test_every_reference_is_counted():
    words, tags = hmmcore.load("zh-words"), hmmcore.load("zh-pos")

    def results():
        spans = words.spans("北京"), tags.spans("北京"), tags.analyze("北京").spans
        return words.cut("北京"), posseg.lcut("北京"), hmmcore.keywords("北京"), spans

    (word,), (pair,), _, (_, (tagged,), _) = results()
    # From Python 3.12 on, None and the source are immortal, and their counts must not move.
    things = word, pair.flag, tagged.label, tagged.source, Span, type(pair), None

    def counts():
        gc.collect()
        return list(map(sys.getrefcount, things))

    before = counts()
    kept = [results() for _ in range(200)]
    assert counts()[0] == before[0] + 200 * 6
    del kept
    assert counts()[:-1] == before[:-1] and abs(counts()[-1] - before[-1]) < 100


INTERRUPTED = """
import gc, signal, sys, time
import hmmcore
from hmmcore import exports
from hmmcore.jieba import posseg

words, names, tags, english = map(hmmcore.load, ("zh-words", "zh-news", "zh-pos", "en-news"))
hmm = hmmcore.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], [[0.6, 0.4], [0.3, 0.7]])
entries = hmmcore.Dictionary(["北京大学"])
line = sys.argv[1]
calls = [
    lambda: words.analyze(line * 900).spans,
    lambda: words.analyze(line * 9).spans,
    lambda: words.analyze(line * 9, entries).spans,
    lambda: words.cut(line * 900),
    lambda: words.readings(line),
    lambda: names.analyze(line * 9).spans,
    lambda: names.spans(line * 9, entries),
    lambda: tags.analyze(line * 9).spans,
    lambda: english.analyze("Ada flew to London. " * 9).spans,
    lambda: posseg.lcut(line * 9),
    lambda: hmmcore.keywords(line * 9),
    lambda: hmm.posteriors([0, 1] * 500).tolist(),
    lambda: "".join(exports.stream_json(words.analyze(line * 9).to_lazy_dict())),
]
gc.disable()  # Python itself drops an interrupt that lands in some garbage's `__del__`.
signal.signal(signal.SIGALRM, signal.default_int_handler)
for call in calls:
    expected = call()
    for turn in range(20):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.0002 + turn * 0.00013)
            deadline = time.monotonic() + 20
            while time.monotonic() < deadline:
                call()
            sys.exit("An interrupt was lost.")
        except KeyboardInterrupt:
            pass
    assert call() == expected
print("done")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no interval timer.")
def test_an_interrupt_is_raised_from_every_call_which_then_works():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED, SENTENCE], capture_output=True)
    assert (done.returncode, done.stdout.split()) == (0, [b"done"]), done.stderr


def test_an_interrupt_inside_the_compiler_is_raised_after_it(tmp_path, monkeypatch):
    (tmp_path / "loop.py").write_text(
        """
import signal
from numba.core.codegen import JITCodeLibrary
from hmmcore.native.compiled import kernel

@kernel
def twice(n):
    return 2 * n

@kernel
def half(n):
    return n // 2

def interrupt(library):  # LLVM's callbacks read this, and would lose an exception.
    if not sent:
        sent.append(True)
        signal.raise_signal(signal.SIGINT)
    return True

half(2)
sent = []
signal.signal(signal.SIGINT, signal.default_int_handler)
JITCodeLibrary._object_caching_enabled = property(interrupt, lambda *_: None)
try:
    twice(1)
except KeyboardInterrupt:
    print(twice(21))
"""
    )
    monkeypatch.setenv("TRELLIS_CACHE", str(tmp_path))
    done = subprocess.run([sys.executable, tmp_path / "loop.py"], capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"42"], b"")
