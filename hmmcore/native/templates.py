"""JSON for many rows of one shape, from arrays that orjson has written.

Putting the names between the values is far quicker than making a dict for each row.
"""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.native.arena import SHARED, Arena, empty, opened
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.integers import lowest_bit, signed
from hmmcore.native.strings import ID, as_object, c_function
from hmmcore.native.vectors import load, store

FIRST, SECOND, THIRD, SHIFTED = b"\1", b"\2", b"\3", b"\4"
"""A template's holes: for the next value of that array, or for the first's next, plus a shift.
JSON has no such byte."""

_SHIFTED, _AT_ONCE, _LONGEST_NUMBER = SHIFTED[0], 32, 20
_QUOTE, _BACKSLASH, _COMMA, _OPEN, _CLOSE, _ZERO = b'"\\,[]0'
_AFTER_HOLES, _END = _SHIFTED + 1, b"\0" * _AT_ONCE
_new_bytes = c_function("PyBytes_FromStringAndSize", ID, ID, ID)


def fill(
    template: bytes, count: int, shift: int, first: bytes, second: bytes = b"", third: bytes = b""
) -> bytes:
    """`count` rows, with commas between. The arrays hold strings, numbers, null and arrays."""
    whole = b"".join((template, b",\0", first, second, third, _END))
    return _fill(whole, len(template) + 2, len(first), len(second), count, shift, SHARED)


@holding_gil
def _fill(
    whole: Any, size: int, first: int, second: int, count: int, shift: int, arena: Arena
) -> Any:
    cursors = empty(opened(arena), (_SHIFTED, 2), np.int64)
    edges = size, size + first, size + first + second, len(whole) - _AT_ONCE
    for array in range(1, _SHIFTED):
        cursors[array, 0], cursors[array, 1] = edges[array - 1], edges[array]
    holes = 0
    for at in range(size):
        holes += whole[at] == _SHIFTED
    rows = empty(arena, len(whole) + count * (size + holes * _LONGEST_NUMBER), np.uint8)
    made = _new_bytes(
        np.intp(rows.ctypes.data), max(_write(whole, cursors, count, shift, rows) - 1, 0)
    )
    if not made:
        raise MemoryError
    return as_object(made)


@inlined
def _write(whole: Any, cursors: Any, count: int, shift: int, rows: Any) -> int:
    """`cursors` has, for each array, where it is being read and where it ends."""
    written = at = 0
    while count:
        piece = load(whole, at, _AT_ONCE)
        store(rows, written, piece)
        length = min(signed(lowest_bit(piece < _AFTER_HOLES)), _AT_ONCE)
        written, at = written + length, at + length
        if length == _AT_ONCE:
            continue
        hole, at = whole[uintp(at)], at + 1
        if not hole:
            count, at = count - 1, 0
            continue
        array = uintp(1 if hole == _SHIFTED else hole)
        start = cursors[array, 0]
        while whole[uintp(start)] in (_COMMA, _OPEN, _CLOSE):
            start += 1
        if start >= cursors[array, 1]:
            raise ValueError("A row has too few values.")
        cursors[array, 0] = end = _end_of_value(whole, start)
        if hole == _SHIFTED and shift:
            written = _write_shifted(whole, start, end, shift, rows, written)
        else:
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


@inlined
def _write_shifted(whole: Any, start: int, end: int, shift: int, rows: Any, written: int) -> int:
    """Neither the integer nor its sum is negative."""
    number = 0
    for at in range(start, end):
        number = 10 * number + whole[uintp(at)] - _ZERO
    rest = probe = uintp(number + shift)
    written += 1
    while probe >= uintp(10):
        probe, written = probe // uintp(10), written + 1
    at = written
    while True:
        at -= 1
        rows[uintp(at)], rest = uintp(_ZERO) + rest % uintp(10), rest // uintp(10)
        if not rest:
            return written
