"""Between Python's strings and compiled loops, through CPython's C API.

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

from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import borrowing, holding_gil, inlined
from hmmcore.native.integers import scrambled
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.prefetching import prefetch, prefetch_address

Codes = NDArray[np.uint32]
Integers = NDArray[np.int64]

OBJECT = types.Object(object)
"""The type of an argument or a result that numba passes on as it is."""


def c_function(name: str, result: types.Type, *arguments: types.Type) -> Any:
    return types.ExternalFunction(name, signature(result, *arguments))


ID = _ADDRESS = _SIZE = types.intp
_copy_codes = c_function("PyUnicode_AsUCS4", _ADDRESS, ID, _ADDRESS, _SIZE, types.intc)
length_of = c_function("PyUnicode_GetLength", _SIZE, ID)
_substring = c_function("PyUnicode_Substring", ID, ID, _SIZE, _SIZE)
_from_codes = c_function("PyUnicode_FromKindAndData", ID, types.intc, _ADDRESS, _SIZE)
_new_list = c_function("PyList_New", ID, _SIZE)
stop_collecting = c_function("PyGC_Disable", types.intc)
_start_collecting = c_function("PyGC_Enable", types.intc)
_count_items = c_function("PyList_Size", _SIZE, ID)
give_item = c_function("PyList_SetItem", types.intc, ID, _SIZE, ID)
_type_flags = c_function("PyType_GetFlags", types.ulong, ID)
look_up = c_function("PyDict_GetItem", ID, ID, ID)
release = c_function("Py_DecRef", types.void, ID)
_IS_A_STRING = 1 << 28
# The words of an object that the C API's own macros read and write in place.
_REFERENCES, _TYPE, _ITEMS = 0, 1, 3

# Short strings are interned, as CPython does for Latin characters: a book's words then take a
# quarter of the memory. Each slot has the code points and the id of the string made last, of
# which it owns a reference. After the slots comes room for a batch of spellings and their slots.
_SLOT_BITS, _LONGEST_INTERNED = 15, 3
_TOO_LONG, _BATCH = -1, 64
INTERNED = np.zeros(((1 << _SLOT_BITS) + _BATCH, 2), np.int64)


def _address(_: Any, thing: Any) -> Any:
    """The `id` of an OBJECT."""
    return ID(OBJECT), lambda context, builder, _, values: builder.ptrtoint(
        values[0], context.get_value_type(ID)
    )


def _as_object(_: Any, number: Any) -> Any:
    """The OBJECT with this `id`. Returning it hands a reference to the caller."""
    return OBJECT(ID), lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(OBJECT)
    )


address: Any = intrinsic(_address)
as_object: Any = intrinsic(_as_object)


def codes_of(text: str) -> Codes:
    if not issubclass(type(text), str):  # The C API would not check.
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return read_codes(id(text), HEAP)


@inlined
def is_text(thing: int) -> bool:
    return _type_flags(read_word(thing, _TYPE)) & _IS_A_STRING != 0


@inlined
def held(thing: int) -> int:
    """With one more reference, which whoever takes it owns."""
    write_word(thing, _REFERENCES, read_word(thing, _REFERENCES) + 1)
    return thing


@inlined
def items_of(things: int) -> int:
    """Where a list keeps its items, for `read_word` and `write_word`."""
    return read_word(things, _ITEMS)


@holding_gil
def read_codes(text: int, arena: Arena) -> Codes:
    codes = empty(arena, length_of(text), np.uint32)
    _copy_codes(text, np.intp(codes.ctypes.data), len(codes), np.intc(0))
    return codes


@inlined
def new_text(codes: Codes) -> int:
    text = _from_codes(np.intc(codes.itemsize), np.intp(codes.ctypes.data), len(codes))
    if not text:
        raise MemoryError
    return text


@holding_gil
def read_offsets(strings: int, arena: Arena) -> NDArray[np.int64]:
    """Where each of a list of strings starts and ends, once they are joined."""
    offsets, at = empty(arena, (_count_items(strings), 2), np.int64), 0
    for index in range(len(offsets)):
        offsets[index, 0] = at
        at += length_of(read_word(items_of(strings), index))
        offsets[index, 1] = at
    return offsets


@inlined
def new_list(length: int) -> int:
    """The collector is held off, since the code that it may run could take the shared arena."""
    was_collecting = stop_collecting()
    made = _new_list(length)
    return resume_collecting(made, made, was_collecting)


@inlined
def resume_collecting(items: int, last_made: int, was_collecting: int) -> int:
    """After `stop_collecting`. Gives the list, or drops it and raises if `last_made` is 0."""
    if was_collecting:
        _start_collecting()
    if not last_made:
        release(items)
        raise MemoryError
    return items


@borrowing
def take_items(items: int, indices: NDArray[np.int32]) -> int:
    """A new list."""
    taken = new_list(len(indices))
    for k in range(len(indices)):
        write_word(items_of(taken), k, held(read_word(items_of(items), indices[k])))
    return taken


@borrowing
def list_pieces(
    interned: Integers, text: int, codes: Codes, firsts: Integers, ends: Integers
) -> int:
    """A new list of `text[first:end]`. None of them may be empty."""
    pieces, count = new_list(len(firsts)), uintp(len(firsts))
    items, asked = items_of(pieces), uintp(1 << _SLOT_BITS)
    for batch in range(uintp(0), count, uintp(_BATCH)):
        size = min(uintp(_BATCH), count - batch)
        # The waits for the slots overlap, and then those for their strings.
        for k in range(size):
            spelling = _spelling(codes, firsts[batch + k], ends[batch + k])
            slot = _slot_of(spelling)
            interned[asked + k, 0], interned[asked + k, 1] = spelling, slot
            prefetch(interned, (slot, 0))
        for k in range(size):
            prefetch_address(interned[uintp(interned[asked + k, 1]), 1])
        for k in range(size):
            spelling, slot = interned[asked + k, 0], uintp(interned[asked + k, 1])
            piece = interned[slot, 1]
            if interned[slot, 0] == spelling:
                held(piece)
            else:
                evicted, piece = piece, _substring(text, firsts[batch + k], ends[batch + k])
                if not piece:
                    release(pieces)
                    raise MemoryError
                if spelling != _TOO_LONG:
                    interned[slot, 0], interned[slot, 1] = spelling, held(piece)
                    release(evicted)
            write_word(items, batch + k, piece)
    return pieces


@inlined
def _spelling(codes: Codes, start: int, end: int) -> int:
    """A short piece as one number, with no branch on its length, which is hard to predict."""
    length, last = end - start, end - 1
    first, second = codes[uintp(start)] + 1, codes[uintp(min(start + 1, last))] + 1
    three = first << 42 | second << 21 | codes[uintp(last)] + 1
    return three >> (21 * (_LONGEST_INTERNED - length) & 63) | -(length > _LONGEST_INTERNED)


@inlined
def _slot_of(spelling: int) -> Any:
    return uintp(scrambled(spelling)) >> uintp(64 - _SLOT_BITS)
