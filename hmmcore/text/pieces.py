"""Between Python's strings and compiled loops, through CPython's stable C API.

numba has no quick way to return a list of strings, and making them is half the work of `cut`.
An object is passed as its `id`, so the caller must keep it alive, and the loop must hold the GIL.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core.typing import signature
from numpy.typing import NDArray

from hmmcore.compiled import holding_gil, scrambled

Codes = NDArray[np.uint32]


def _c_function(name: str, result: types.Type, *arguments: types.Type) -> Any:
    return types.ExternalFunction(name, signature(result, *arguments))


_OBJECT = _ADDRESS = _SIZE = types.intp
_copy_codes = _c_function("PyUnicode_AsUCS4", _ADDRESS, _OBJECT, _ADDRESS, _SIZE, types.intc)
_length = _c_function("PyUnicode_GetLength", _SIZE, _OBJECT)
_substring = _c_function("PyUnicode_Substring", _OBJECT, _OBJECT, _SIZE, _SIZE)
_append = _c_function("PyList_Append", types.intc, _OBJECT, _OBJECT)
_get_item = _c_function("PyList_GetItem", _OBJECT, _OBJECT, _SIZE)
_give_item = _c_function("PyList_SetItem", types.intc, _OBJECT, _SIZE, _OBJECT)
_release = _c_function("Py_DecRef", types.void, _OBJECT)

# Short strings are interned, as CPython does for Latin characters: a book's words then take a
# quarter of the memory. Each slot holds the string made last, and its code points.
_SLOT_BITS, _LONGEST_INTERNED = 14, 3
_strings = [""] * (1 << _SLOT_BITS)
INTERNED = np.zeros(len(_strings), np.int64), id(_strings)


def codes_of(text: str) -> Codes:
    return read_codes(id(text), str.__len__(text))


def split_at(text: str, codes: Codes, starts: NDArray[np.bool_]) -> list[str]:
    """`starts` flags each character that starts a piece, and ends with one more True."""
    pieces: list[str] = []
    append_pieces(*INTERNED, id(text), codes, starts, id(pieces))
    return pieces


@holding_gil
def read_codes(text: int, length: int) -> Codes:
    codes = np.empty(length, np.uint32)
    _copy_codes(text, np.intp(codes.ctypes.data), length, np.intc(0))
    return codes


@holding_gil
def read_offsets(strings: int, count: int) -> NDArray[np.int64]:
    """Where each of a list of strings starts and ends, once they are joined."""
    offsets, at = np.empty((count, 2), np.int64), 0
    for index in range(count):
        offsets[index, 0] = at
        at += _length(_get_item(strings, index))
        offsets[index, 1] = at
    return offsets


@holding_gil
def append_pieces(
    spellings: NDArray[np.int64],
    strings: int,
    text: int,
    codes: Codes,
    starts: NDArray[np.bool_],
    pieces: int,
) -> None:
    # Listed first: a test at each character would be mispredicted half the time.
    edges, count = np.empty(len(starts), np.int64), np.uintp(0)
    for i in range(len(starts)):
        edges[count] = i
        count += np.uintp(starts[i])
    for k in range(np.int64(count) - 1):
        start, end, spelling = edges[k], edges[k + 1], 0
        for i in range(_LONGEST_INTERNED):
            spelling = spelling << 21 | (codes[np.uintp(min(start + i, end - 1))] + 1) * (
                start + i < end
            )
        slot = scrambled(spelling) >> 64 - _SLOT_BITS & (1 << _SLOT_BITS) - 1
        is_short = end - start <= _LONGEST_INTERNED
        known = is_short and spellings[slot] == spelling
        piece = _get_item(strings, slot) if known else _substring(text, start, end)
        failed = piece == 0 or _append(pieces, piece) < 0
        if piece and is_short and not known:
            _give_item(strings, slot, piece)
            spellings[slot] = spelling
        elif not known:
            _release(piece)
        if failed:
            raise MemoryError
