"""Reads Python's strings, and lists of them, into the arrays that compiled loops work on."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.c_api import LIST_ITEMS, clear_error, copy_codes, count_items, length_of
from hmmcore.native.compiled import allocating, inlined
from hmmcore.native.memory import read_word

Codes = NDArray[np.uint32]
Integers = NDArray[np.int64]


def codes_of(text: str) -> Codes:
    """Returns the code points of a text."""
    if not issubclass(type(text), str):  # The C API would not check.
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return read_codes(id(text), HEAP)


@inlined
def is_text(thing: int, limit: int) -> bool:
    """Tells whether an object is a string of fewer than `limit` characters."""
    length = length_of(thing)
    if length < 0:
        clear_error()
    return 0 <= length < limit


@allocating
def read_codes(text: int, arena: Arena) -> Codes:
    codes = empty(arena, length_of(text), np.uint32)
    copy_codes(text, np.intp(codes.ctypes.data), len(codes), np.intc(0))
    return codes


@allocating
def read_offsets(strings: int, arena: Arena) -> Integers:
    """Returns where each of a list of strings starts and ends, once they are joined."""
    offsets, at = empty(arena, (count_items(strings), 2), np.int64), 0
    for index in range(len(offsets)):
        offsets[index, 0] = at
        at += length_of(item_of(strings, index))
        offsets[index, 1] = at
    return offsets


@inlined
def item_of(things: int, index: int) -> int:
    """Returns an item of a list, without a reference of its own."""
    return read_word(read_word(things, LIST_ITEMS), index)
