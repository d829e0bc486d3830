"""Turns stretches of a text into `Span`s."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.analysis import Span
from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.binding import Fixed, Unpacked, contents
from hmmcore.native.compiled import holding_gil, subroutine
from hmmcore.native.objects import INTERNED, SpanParts, list_spans
from hmmcore.scoring.tags import Spans
from hmmcore.text.tokens import Offsets, Tokens


class Stretches(NamedTuple):
    firsts: Offsets
    ends: Offsets
    labels: Offsets
    """Indices into a model's labels. For words this is empty."""


def span_parts(labels: tuple[str, ...]) -> SpanParts:
    return SpanParts(INTERNED, Span, list(labels) or [None], [*Span._field_defaults.values()])


def listed_spans(
    labels: tuple[str, ...], text: str, tokens: Tokens, rows: Spans, probabilities: Floats
) -> list[Span]:
    """Returns a span for each row. `probabilities` may be empty."""
    return _listed_spans(_unpacked_parts(labels), id(text), tokens, rows, probabilities)


@cache
def _unpacked_parts(labels: tuple[str, ...]) -> Unpacked:
    return Unpacked(span_parts(labels))


@holding_gil
def _listed_spans(
    fixed: Fixed, text: int, tokens: Tokens, rows: Spans, probabilities: Floats
) -> Any:
    codes, stretches = tokens.codes, stretches_of(rows, tokens.offsets, HEAP)
    return list_spans(contents(fixed), text, codes, stretches, probabilities, 0)


@subroutine
def stretches_of(rows: Spans, offsets: Offsets, arena: Arena) -> Stretches:
    """Returns where in the text each row of (first token, one past the last, label) lies."""
    columns = empty(arena, (3, len(rows)), np.int64)
    for k in range(len(rows)):
        first, last = uintp(rows[k, 0]), uintp(rows[k, 1] - 1)
        columns[0, k] = offsets[first, 0]
        columns[1, k] = offsets[last, 1]
        columns[2, k] = rows[k, 2]
    return Stretches(columns[0], columns[1], columns[2])
