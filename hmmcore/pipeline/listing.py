"""Stretches of a text as Python's strings or `Span`s."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.analysis import Span
from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import SHARED, Arena, empty
from hmmcore.native.compiled import borrowing, holding_gil, kernel
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.strings import (
    INTERNED,
    as_object,
    held,
    items_of,
    list_pieces,
    resume_collecting,
    stop_collecting,
)
from hmmcore.native.tuples import new_float, new_integer, new_tuple
from hmmcore.scoring.tags import Spans
from hmmcore.text.characters import Codes
from hmmcore.text.tokens import Offsets

_BY_THE_MODEL = Span._field_defaults["source"]


class Lister(NamedTuple):
    """What a loop needs to make results: the interned strings, its arena, and objects by `id`."""

    interned: Offsets
    arena: Arena
    span: int
    labels: int
    source: int
    none: int

    @classmethod
    def of(cls, labels: tuple[str, ...]) -> "Lister":
        return cls(INTERNED, SHARED, *map(id, (Span, _kept(labels), _BY_THE_MODEL, None)))


class Stretches(NamedTuple):
    firsts: Offsets
    ends: Offsets
    labels: Offsets
    """Empty for words."""


@cache
def _kept(labels: tuple[str, ...]) -> Sequence[str | None]:
    """For ever, since a loop knows it only by its `id`."""
    return list(labels) or [None]


def listed_spans(
    labels: tuple[str, ...], text: str, codes: Codes, stretches: Stretches, probabilities: Floats
) -> list[Span]:
    return _listed_spans(Lister.of(labels), id(text), codes, stretches, probabilities)


@holding_gil
def _listed_spans(
    lister: Lister, text: int, codes: Codes, stretches: Stretches, probabilities: Floats
) -> Any:
    return as_object(list_spans(lister, text, codes, stretches, probabilities, np.int64(0)))


@borrowing
def list_spans(
    lister: Lister, text: int, codes: Codes, stretches: Stretches, probabilities: Floats, shift: int
) -> int:
    """A new list. `probabilities` may be empty, and `shift` is added to each offset."""
    firsts, ends, labels = stretches
    spans = list_pieces(lister.interned, text, codes, firsts, ends)
    items, names, made = items_of(spans), items_of(lister.labels), spans
    was_collecting = stop_collecting()  # As in `new_list`.
    for k in range(uintp(len(firsts))):
        fields = (
            new_integer(firsts[k] + shift),
            new_integer(ends[k] + shift),
            read_word(items, k),
            held(read_word(names, labels[k] if len(labels) else 0)),
            new_float(probabilities[k]) if len(probabilities) else held(lister.none),
            held(lister.source),
        )
        made = new_tuple(lister.span, fields)
        if not made:
            break
        write_word(items, k, made)
    return resume_collecting(spans, made, was_collecting)


@kernel
def stretches_of(rows: Spans, offsets: Offsets, arena: Arena) -> Stretches:
    """From rows of (first token, one past the last, label)."""
    columns = empty(arena, (3, len(rows)), np.int64)
    for k in range(len(rows)):
        first, last = uintp(rows[k, 0]), uintp(rows[k, 1] - 1)
        columns[0, k], columns[1, k], columns[2, k] = (
            offsets[first, 0],
            offsets[last, 1],
            rows[k, 2],
        )
    return Stretches(columns[0], columns[1], columns[2])
