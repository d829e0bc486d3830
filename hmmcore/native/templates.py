"""Writes JSON for many rows of one shape, from columns that orjson has written.

Putting the names between the values makes an export twice as quick as a dict for each row does.
"""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.native.arena import empty, shared_arena
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.integers import lowest_bit, signed
from hmmcore.native.objects import bytes_object
from hmmcore.native.vectors import load, store

HOLES = [bytes([column]) for column in range(1, 7)]
"""In a template, each stands for the next value of that column. JSON has no such bytes."""

_AT_ONCE, _PARTS = 32, len(HOLES) + 1
_QUOTE, _BACKSLASH, _COMMA, _OPEN, _CLOSE = b'"\\,[]'


def fill(template: bytes, count: int, *columns: bytes) -> bytes:
    """Returns `count` rows, with commas between. A column is an array of JSON's plain values."""
    return _fill(b"\0".join((template + b",", *columns, bytes(_AT_ONCE))), len(columns), count)


@holding_gil
def _fill(whole: Any, columns: int, count: int) -> Any:
    """Fills the template that `whole` starts with. A zero byte ends it, and each column."""
    arena, at = shared_arena(), 0
    cursors = empty(arena, (_PARTS, 2), np.int64)
    for part in range(columns + 1):
        cursors[part, 0] = at
        while not load(whole, at, _AT_ONCE) == 0:  # noqa: SIM201
            at += _AT_ONCE
        cursors[part, 1] = at = at + signed(lowest_bit(load(whole, at, _AT_ONCE) == 0))
        at += 1
    rows = empty(arena, len(whole) + count * cursors[0, 1], np.uint8)
    return bytes_object(rows[: max(_write(whole, cursors, count, rows) - 1, 0)])


@inlined
def _write(whole: Any, cursors: Any, count: int, rows: Any) -> int:
    """Returns the length written. `cursors` say where each column is being read, and ends."""
    written = at = 0
    while count:
        piece = load(whole, at, _AT_ONCE)
        store(rows, written, piece)
        length = min(signed(lowest_bit(piece < _PARTS)), _AT_ONCE)
        written, at = written + length, at + length
        if length == _AT_ONCE:
            continue
        column, at = uintp(whole[uintp(at)]), at + 1
        if not column:
            count, at = count - 1, 0
            continue
        start = cursors[column, 0]
        while whole[uintp(start)] in (_COMMA, _OPEN, _CLOSE):
            start += 1
        if start >= cursors[column, 1]:
            raise ValueError("A row has too few values.")
        cursors[column, 0] = end = _end_of_value(whole, start)
        for k in range(0, end - start, _AT_ONCE):
            store(rows, written + k, load(whole, start + k, _AT_ONCE))
        written += end - start
    return written


@inlined
def _end_of_value(whole: Any, start: int) -> int:
    if whole[uintp(start)] != _QUOTE:
        piece = load(whole, start, _AT_ONCE)  # No number is longer.
        return start + signed(lowest_bit((piece == _COMMA) | (piece == _CLOSE)))
    end = start + 1
    while True:
        piece = load(whole, end, _AT_ONCE)
        length = min(signed(lowest_bit((piece == _QUOTE) | (piece == _BACKSLASH))), _AT_ONCE)
        end += length
        if length < _AT_ONCE:
            if whole[uintp(end)] == _QUOTE:
                return end + 1
            end += 2
