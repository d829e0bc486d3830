"""The long lists of a record: its spans and its tokens.

Each is an iterator of dicts. An export reads it as JSON or as columns instead, and makes no dicts.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import orjson

from hmmcore.analysis.json_values import json_of
from hmmcore.analysis.spans import Span
from hmmcore.native.templates import HOLES, fill

Row = dict[str, Any]
Item = TypeVar("Item")

_BATCH = 1_000


def _template(names: Iterable[str], holes: Iterable[bytes]) -> bytes:
    fields = (json_of(name) + b":" + hole for name, hole in zip(names, holes, strict=False))
    return b"{%s}" % b",".join(fields)


_SPAN = _template(Span._fields, HOLES)


@lru_cache
def _token_template(states: tuple[str, ...]) -> bytes:
    holes = HOLES[0], HOLES[0], HOLES[1], _template(states, repeat(HOLES[2]))
    return _template(("start", "end", "state", "probabilities"), holes)


class SpanBatch(NamedTuple):
    spans: Sequence[tuple[Any, ...]]
    offset: int

    def dicts(self) -> list[Row]:
        """Spells each dict out, which is twice as quick as `_asdict`."""
        offset = self.offset
        return [
            {
                "start": start + offset,
                "end": end + offset,
                "text": text,
                "label": label,
                "probability": probability,
                "source": source,
            }
            for start, end, text, label, probability, source in self.spans
        ]

    def json(self) -> bytes:
        return fill(_SPAN, len(self.spans), *map(json_of, self.columns().values()))

    def columns(self) -> dict[str, Sequence[Any]]:
        starts, ends, *rest = zip(*self.spans, strict=True)
        shifted = (
            tuple(map(self.offset.__add__, each)) if self.offset else each
            for each in (starts, ends)
        )
        return dict(zip(Span._fields, (*shifted, *rest), strict=True))


class TokenBatch(NamedTuple):
    states: Sequence[str]
    offsets: np.ndarray
    path: np.ndarray
    posteriors: np.ndarray
    offset: int

    def dicts(self) -> list[Row]:
        states, (starts, ends) = self.states, (self.offsets + self.offset).T.tolist()
        shares = map(dict, map(zip, repeat(states), self.posteriors.tolist()))
        columns = zip(starts, ends, self.path.tolist(), shares, strict=True)
        return [
            {"start": start, "end": end, "state": states[state], "probabilities": row}
            for start, end, state, row in columns
        ]

    def json(self) -> bytes:
        states, offsets, path, posteriors, offset = self
        best = json_of([states[state] for state in path.tolist()])
        columns = _numbers(offsets + offset if offset else offsets), best, _numbers(posteriors)
        return fill(_token_template(tuple(states)), len(path), *columns)


def _numbers(array: np.ndarray) -> bytes:
    return orjson.dumps(array.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)


class Rows(chain[Row]):
    """An iterator of dicts, which makes them a batch at a time."""

    unread: list[Iterable[Any]]
    """Holds the batches, until they are taken or the first dict is read."""

    @classmethod
    def of(cls, batches: Iterable[Any]) -> "Rows":
        """Chains the dicts of some batches, of which none may be empty."""
        unread = [batches]

        def dicts() -> Iterator[list[Row]]:
            for batch in unread.pop() if unread else ():
                yield batch.dicts()

        rows = cast(Rows, cls.from_iterable(dicts()))
        rows.unread = unread
        return rows


def unread_batches(rows: object) -> Iterable[Any] | None:
    """Takes the batches out of `Rows` from which nothing has been read, or else gives None."""
    return rows.unread.pop() if type(rows) is Rows and rows.unread else None


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Groups items: enough to spread the cost of a call or a write, and few enough to be small."""
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def span_batches(spans: Iterable[tuple[Any, ...]], offset: int = 0) -> Iterator[SpanBatch]:
    for batch in batches(spans):
        yield SpanBatch(batch, offset)


def span_rows(spans: Iterable[tuple[Any, ...]], offset: int = 0) -> Rows:
    """Returns spans as a record has them, moved on by `offset`."""
    return Rows.of(span_batches(spans, offset))
