"""Between Python's strings and compiled loops, through CPython's stable C API.

numba has no quick way to return a list of strings, and making them is half the work of `cut`.
An object is passed as its `id`, so the caller must keep it alive, and the loop must hold the GIL.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core.typing import signature
from numba.extending import intrinsic
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.compiled import holding_gil, inlined, scrambled
from hmmcore.native.prefetching import prefetch, prefetch_address

Codes = NDArray[np.uint32]

OBJECT = types.Object(object)
"""The type of an argument or a result that numba passes on as it is."""


def _c_function(name: str, result: types.Type, *arguments: types.Type) -> Any:
    return types.ExternalFunction(name, signature(result, *arguments))


_ID = _ADDRESS = _SIZE = types.intp
_copy_codes = _c_function("PyUnicode_AsUCS4", _ADDRESS, _ID, _ADDRESS, _SIZE, types.intc)
_length = _c_function("PyUnicode_GetLength", _SIZE, _ID)
_substring = _c_function("PyUnicode_Substring", _ID, _ID, _SIZE, _SIZE)
_new_list = _c_function("PyList_New", _ID, _SIZE)
_count_items = _c_function("PyList_Size", _SIZE, _ID)
_get_item = _c_function("PyList_GetItem", _ID, _ID, _SIZE)
_give_item = _c_function("PyList_SetItem", types.intc, _ID, _SIZE, _ID)
_hold = _c_function("Py_IncRef", types.void, _ID)
_release = _c_function("Py_DecRef", types.void, _ID)

# Short strings are interned, as CPython does for Latin characters: a book's words then take a
# quarter of the memory. Each slot has the code points and the id of the string made last, which
# the list keeps alive.
_SLOT_BITS, _LONGEST_INTERNED = 14, 3
_TOO_LONG, _BATCH = -1, 64
_strings = [""] * (1 << _SLOT_BITS)
INTERNED = np.zeros((len(_strings), 2), np.int64), id(_strings)


def _address(_: Any, thing: Any) -> Any:
    """The `id` of an OBJECT."""
    return _ID(OBJECT), lambda context, builder, _, values: builder.ptrtoint(
        values[0], context.get_value_type(_ID)
    )


def _as_object(_: Any, number: Any) -> Any:
    """The OBJECT with this `id`. Returning it hands a reference to the caller."""
    return OBJECT(_ID), lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(OBJECT)
    )


address: Any = intrinsic(_address)
as_object: Any = intrinsic(_as_object)


def codes_of(text: str) -> Codes:
    if not issubclass(type(text), str):  # The C API would not check.
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return read_codes(id(text))


def split_at(text: str, codes: Codes, starts: NDArray[np.bool_]) -> list[str]:
    """`starts` flags each character that starts a piece, and ends with one more True."""
    return _split_at(*INTERNED, id(text), codes, starts)


@holding_gil
def _split_at(
    interned: NDArray[np.int64], strings: int, text: int, codes: Codes, starts: NDArray[np.bool_]
) -> list[str]:
    return as_object(list_pieces(interned, strings, text, codes, starts))


@holding_gil
def read_codes(text: int) -> Codes:
    codes = np.empty(_length(text), np.uint32)
    _copy_codes(text, np.intp(codes.ctypes.data), len(codes), np.intc(0))
    return codes


@holding_gil
def read_offsets(strings: int) -> NDArray[np.int64]:
    """Where each of a list of strings starts and ends, once they are joined."""
    offsets, at = np.empty((_count_items(strings), 2), np.int64), 0
    for index in range(len(offsets)):
        offsets[index, 0] = at
        at += _length(_get_item(strings, index))
        offsets[index, 1] = at
    return offsets


@holding_gil
def new_list(length: int) -> int:
    made = _new_list(length)
    if not made:
        raise MemoryError
    return made


@holding_gil
def take_items(items: int, indices: NDArray[np.int32]) -> int:
    """A new list."""
    taken = new_list(len(indices))
    for k in range(len(indices)):
        item = _get_item(items, indices[k])
        _hold(item)
        _give_item(taken, k, item)
    return taken


@holding_gil
def list_pieces(
    interned: NDArray[np.int64], strings: int, text: int, codes: Codes, starts: NDArray[np.bool_]
) -> int:
    """A new list."""
    # Listed first: a test at each character would be mispredicted half the time.
    edges, count = np.empty(len(starts) + _BATCH, np.int64), uintp(0)
    for i in range(len(starts)):
        edges[count] = i
        count += uintp(starts[i])
    pieces, spellings = new_list(np.int64(count) - 1), edges[len(starts) :]
    for first in range(0, np.int64(count) - 1, _BATCH):
        own = edges[first : min(first + _BATCH + 1, np.int64(count))]
        _ask_for_strings(interned, codes, own, spellings)
        for k in range(uintp(len(own) - 1)):
            spelling = spellings[k]
            slot = _slot_of(spelling)
            known = interned[slot, 0] == spelling
            piece = interned[slot, 1] if known else _substring(text, own[k], own[k + uintp(1)])
            if not piece:
                _release(pieces)
                raise MemoryError
            if spelling != _TOO_LONG:
                _hold(piece)
                if not known:
                    _give_item(strings, np.intp(slot), piece)
                    interned[slot, 0], interned[slot, 1] = spelling, piece
            _give_item(pieces, first + np.int64(k), piece)
    return pieces


@inlined
def _ask_for_strings(
    interned: NDArray[np.int64],
    codes: Codes,
    edges: NDArray[np.int64],
    spellings: NDArray[np.int64],
) -> None:
    """Spells each piece as one number. The waits for the slots and their strings overlap."""
    for k in range(uintp(len(edges) - 1)):
        start, end, spelling = edges[k], edges[k + uintp(1)], 0
        for i in range(_LONGEST_INTERNED):
            code = codes[uintp(min(start + i, end - 1))]
            spelling = spelling << 21 | (code + 1) * (start + i < end)
        spellings[k] = spelling | _TOO_LONG * (end - start > _LONGEST_INTERNED)
        prefetch(interned, (_slot_of(spellings[k]), 0))
    for k in range(uintp(len(edges) - 1)):
        prefetch_address(interned[_slot_of(spellings[k]), 1])


@inlined
def _slot_of(spelling: int) -> Any:
    return uintp(scrambled(spelling)) >> uintp(64 - _SLOT_BITS)
