"""The long lists of a record. They are read as dicts, or as JSON or columns without making any."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import orjson

from hmmcore.analysis.json_values import json_of
from hmmcore.analysis.spans import Span
from hmmcore.native.templates import FIRST, SECOND, SHIFTED, THIRD, fill

Row = dict[str, Any]
Item = TypeVar("Item")

_BATCH = 1_000


def _template(names: Iterable[str], holes: Iterable[bytes]) -> bytes:
    fields = (json_of(name) + b":" + hole for name, hole in zip(names, holes, strict=False))
    return b"{%s}" % b",".join(fields)


_SPAN = _template(Span._fields, chain([SHIFTED] * 2, repeat(FIRST)))


@lru_cache
def _token_template(states: tuple[str, ...]) -> bytes:
    holes = SHIFTED, SHIFTED, SECOND, _template(states, repeat(THIRD))
    return _template(("start", "end", "state", "probabilities"), holes)


class SpanBatch(NamedTuple):
    spans: Sequence[tuple[Any, ...]]
    offset: int

    def dicts(self) -> list[Row]:
        """Twice as quick as `_asdict`."""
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
        return fill(_SPAN, len(self.spans), self.offset, json_of(self.spans))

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
        return fill(
            _token_template(tuple(states)),
            len(path),
            offset,
            _numbers(offsets),
            best,
            _numbers(posteriors),
        )


def _numbers(array: np.ndarray) -> bytes:
    return orjson.dumps(array.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)


class Rows(chain[Row]):
    unread: list[Iterable[Any]]
    """Holds its batches, until they are taken or the first dict is read."""

    @classmethod
    def of(cls, batches: Iterable[Any]) -> "Rows":
        """None of them is empty."""
        unread = [batches]

        def dicts() -> Iterator[list[Row]]:
            for batch in unread.pop() if unread else ():
                yield batch.dicts()

        rows = cast(Rows, cls.from_iterable(dicts()))
        rows.unread = unread
        return rows


def unread_batches(rows: object) -> Iterable[Any] | None:
    """Those of `Rows`, which this uses up, if nothing has been read from them."""
    return rows.unread.pop() if type(rows) is Rows and rows.unread else None


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Enough at a time to spread the cost of a call or a write, and few enough to stay small."""
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def span_batches(spans: Iterable[tuple[Any, ...]], offset: int = 0) -> Iterator[SpanBatch]:
    for batch in batches(spans):
        yield SpanBatch(batch, offset)


def span_rows(spans: Iterable[tuple[Any, ...]], offset: int = 0) -> Rows:
    """Spans as a record has them, moved on by `offset`."""
    return Rows.of(span_batches(spans, offset))
