"""A record's lists give the same file as JSON or columns as they do as dicts."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore import Span, exports
from hmmcore.analysis import filled, span_rows
from hmmcore.analysis.rows import Rows, TokenBatch
from hmmcore.errors import InputError

seeded = settings(derandomize=True, deadline=None, max_examples=150)
texts = st.text('京a1 ,"\\[]{}:=%\0\1\4\n\u2028😀', max_size=70)
places = st.integers(0, 10**12)
chances = st.floats(0, 1)
spans = st.builds(Span, places, places, texts, st.none() | texts, st.none() | chances)


@seeded
@given(st.lists(spans, max_size=5), st.sampled_from([0, 1, 9, 99_999, 10**15]))
def test_spans(spans, offset):
    def record():
        return {"text": "", "spans": span_rows(spans, offset)}

    assert "".join(exports.stream_json(record())) == exports.json_line(filled(record()))
    assert exports.spans_csv(record()) == exports.spans_csv(filled(record()))


@seeded
@given(st.lists(texts, min_size=1, max_size=4, unique=True), chances, places)
def test_tokens(states, chance, offset):
    path, posteriors = np.arange(3) % len(states), np.full((len(states), 3), chance).T
    batch = TokenBatch(states, np.arange(6).reshape(3, 2), path, posteriors, offset)
    written = "".join(exports.stream_json({"tokens": Rows.of([batch, batch])}))
    assert written == exports.json_line({"tokens": batch.dicts() * 2})


def test_a_long_record_comes_in_pieces():
    analysis = hmmcore.load("zh-pos").analyze("他说：“好。”" * 2000)
    pieces = list(exports.stream_json(analysis.to_lazy_dict()))
    assert len(pieces) > 5 and "".join(pieces) == exports.json_line(analysis.to_dict())


def test_rows_that_were_read_are_not_written_again():
    rows = span_rows([Span(at, at + 1, "京", None) for at in range(3)])
    assert iter(rows) is rows and next(rows)["start"] == 0
    written = json.loads("".join(exports.stream_json({"spans": rows})))
    assert [span["start"] for span in written["spans"]] == [1, 2]
    assert list(rows) == []


def test_what_is_no_row_is_refused():
    with pytest.raises(ValueError, match="shorter"):
        list(exports.stream_json({"spans": span_rows([(0, 1, "京")])}))
    with pytest.raises(InputError, match="JSON"):
        list(exports.stream_json({"spans": span_rows([Span(0, 1, "\ud800", None)])}))


def test_a_name_that_json_cannot_hold_is_refused():
    with pytest.raises(InputError, match="JSON"):
        list(exports.stream_json({1: 2}))
