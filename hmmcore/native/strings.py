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

from hmmcore.native.compiled import borrowing, holding_gil, inlined, scrambled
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
_new_list = c_function("PyList_New", ID, _SIZE)
_stop_collecting = c_function("PyGC_Disable", types.intc)
_start_collecting = c_function("PyGC_Enable", types.intc)
_count_items = c_function("PyList_Size", _SIZE, ID)
give_item = c_function("PyList_SetItem", types.intc, ID, _SIZE, ID)
_type_flags = c_function("PyType_GetFlags", types.ulong, ID)
look_up = c_function("PyDict_GetItem", ID, ID, ID)
character_at = c_function("PyUnicode_ReadChar", types.uint32, ID, _SIZE)
release = c_function("Py_DecRef", types.void, ID)
_IS_A_STRING = 1 << 28
# The words of an object that the C API's own macros read and write in place.
_REFERENCES, _TYPE, _ITEMS = 0, 1, 3

# Short strings are interned, as CPython does for Latin characters: a book's words then take a
# quarter of the memory. Each slot has the code points and the id of the string made last, which
# the list keeps alive. After the slots comes room for a batch of spellings.
_SLOT_BITS, _LONGEST_INTERNED = 15, 3
_TOO_LONG, _BATCH = -1, 64
_strings = [""] * (1 << _SLOT_BITS)
INTERNED = np.zeros((len(_strings) + _BATCH, 2), np.int64), id(_strings)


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


def _word_at(context: Any, builder: Any, values: Any) -> Any:
    return builder.gep(
        builder.inttoptr(values[0], context.get_value_type(ID).as_pointer()), [values[1]]
    )


def _read_word(_: Any, thing: Any, index: Any) -> Any:
    return ID(ID, _SIZE), lambda context, builder, _, values: builder.load(
        _word_at(context, builder, values)
    )


def _write_word(_: Any, thing: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _word_at(context, builder, values))

    return types.void(ID, _SIZE, ID), generate


read_word: Any = intrinsic(_read_word)
write_word: Any = intrinsic(_write_word)
address: Any = intrinsic(_address)
as_object: Any = intrinsic(_as_object)


def codes_of(text: str) -> Codes:
    if not issubclass(type(text), str):  # The C API would not check.
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return read_codes(id(text))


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
def read_codes(text: int) -> Codes:
    codes = np.empty(length_of(text), np.uint32)
    copy_codes(text, codes)
    return codes


@inlined
def copy_codes(text: int, codes: Codes) -> None:
    """`codes` is as long as the text."""
    _copy_codes(text, np.intp(codes.ctypes.data), len(codes), np.intc(0))


@holding_gil
def read_offsets(strings: int) -> NDArray[np.int64]:
    """Where each of a list of strings starts and ends, once they are joined."""
    offsets, at = np.empty((_count_items(strings), 2), np.int64), 0
    for index in range(len(offsets)):
        offsets[index, 0] = at
        at += length_of(read_word(items_of(strings), index))
        offsets[index, 1] = at
    return offsets


@borrowing
def new_list(length: int) -> int:
    """The collector is held off, since the code that it may run could take a loop's scratch."""
    was_collecting = _stop_collecting()
    made = _new_list(length)
    if was_collecting:
        _start_collecting()
    if not made:
        raise MemoryError
    return made


@borrowing
def take_items(items: int, indices: NDArray[np.int32]) -> int:
    """A new list."""
    taken = new_list(len(indices))
    for k in range(len(indices)):
        write_word(items_of(taken), k, held(read_word(items_of(items), indices[k])))
    return taken


@borrowing
def list_pieces(
    interned: Integers, strings: int, text: int, codes: Codes, firsts: Integers, ends: Integers
) -> int:
    """A new list of `text[first:end]`."""
    pieces = new_list(len(firsts))
    items, spellings = items_of(pieces), interned[-_BATCH:, 0]
    for batch in range(0, len(firsts), _BATCH):
        own_firsts, own_ends = firsts[batch : batch + _BATCH], ends[batch : batch + _BATCH]
        _ask_for_strings(interned, codes, own_firsts, own_ends, spellings)
        for k in range(uintp(len(own_firsts))):
            spelling = spellings[k]
            slot = _slot_of(spelling)
            known = interned[slot, 0] == spelling
            piece = interned[slot, 1] if known else _substring(text, own_firsts[k], own_ends[k])
            if not piece:
                release(pieces)
                raise MemoryError
            if spelling != _TOO_LONG:
                held(piece)
                if not known:
                    give_item(strings, np.intp(slot), piece)
                    interned[slot, 0], interned[slot, 1] = spelling, piece
            write_word(items, batch + np.int64(k), piece)
    return pieces


@inlined
def _ask_for_strings(
    interned: Integers, codes: Codes, firsts: Integers, ends: Integers, spellings: Integers
) -> None:
    """Spells each piece as one number. The waits for the slots and their strings overlap."""
    for k in range(uintp(len(firsts))):
        start, end, spelling = firsts[k], ends[k], 0
        for i in range(_LONGEST_INTERNED):
            code = codes[uintp(min(start + i, end - 1))]
            spelling = spelling << 21 | (code + 1) * (start + i < end)
        spellings[k] = spelling | _TOO_LONG * (end - start > _LONGEST_INTERNED)
        prefetch(interned, (_slot_of(spellings[k]), 0))
    for k in range(uintp(len(firsts))):
        prefetch_address(interned[_slot_of(spellings[k]), 1])


@inlined
def _slot_of(spelling: int) -> Any:
    return uintp(scrambled(spelling)) >> uintp(64 - _SLOT_BITS)
