"""Makes the Python objects that compiled loops return. No other package makes any.

Making them is half the work of `cut`, and numba has no quick way to. Each public loop here returns
a new object, or raises `MemoryError`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.native import c_api
from hmmcore.native.c_api import as_object, hold, new_float, new_instance, new_integer, release
from hmmcore.native.compiled import inlined, subroutine
from hmmcore.native.integers import scrambled
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.prefetching import prefetch, prefetch_address
from hmmcore.native.strings import Codes, Integers, item_of

_SLOT_BITS, _LONGEST_INTERNED = 15, 3
_TOO_LONG, _BATCH = -1, 64
INTERNED = np.zeros(((1 << _SLOT_BITS) + _BATCH, 2), np.int64)
"""The short strings that were made last, so that a book's words take a quarter of the memory.

A slot has a string's code points and its address, and owns a reference to it. After the slots comes
room for a batch of spellings and their slots.
"""


class SpanParts(NamedTuple):
    """The objects from which `list_spans` makes named tuples."""

    interned: Integers
    kind: type
    labels: list[str | None]
    defaults: list[str | None]
    """The probability of a span that has none, and the source of every span."""


@inlined
def text_object(codes: Codes) -> Any:
    width, start = np.intc(codes.itemsize), np.intp(codes.ctypes.data)
    return as_object(_required(c_api.new_string(width, start, len(codes))))


@inlined
def bytes_object(data: np.ndarray) -> Any:
    return as_object(_required(c_api.new_bytes(np.intp(data.ctypes.data), len(data))))


@inlined
def list_items(things: int, indices: np.ndarray) -> Any:
    """Lists the items at `indices` of another list."""
    listed, items, was_collecting = _begin_list(len(indices))
    for k in range(len(indices)):
        write_word(items, k, _held(item_of(things, indices[k])))
    return _end_list(listed, listed, was_collecting)


@subroutine
def list_pieces(
    interned: Integers, text: int, codes: Codes, firsts: Integers, ends: Integers
) -> Any:
    """Lists `text[first:end]` for each pair of `firsts` and `ends`. No piece may be empty."""
    listed, items, was_collecting = _begin_list(len(firsts))
    count, asked = uintp(len(firsts)), uintp(1 << _SLOT_BITS)
    for batch in range(uintp(0), count, uintp(_BATCH)):
        size = min(uintp(_BATCH), count - batch)
        # The waits for the slots overlap, and then those for their strings.
        for k in range(size):
            spelling = _spelling(codes, firsts[batch + k], ends[batch + k])
            slot = uintp(scrambled(spelling)) >> uintp(64 - _SLOT_BITS)
            interned[asked + k, 0], interned[asked + k, 1] = spelling, slot
            prefetch(interned, (slot, 0))
        for k in range(size):
            prefetch_address(interned[uintp(interned[asked + k, 1]), 1])
        for k in range(size):
            spelling, slot = interned[asked + k, 0], uintp(interned[asked + k, 1])
            piece = interned[slot, 1]
            if interned[slot, 0] == spelling:
                hold(piece)
            else:
                evicted, piece = piece, c_api.substring(text, firsts[batch + k], ends[batch + k])
                if not piece:
                    return _end_list(listed, piece, was_collecting)
                if spelling != _TOO_LONG:
                    interned[slot, 0], interned[slot, 1] = spelling, _held(piece)
                    release(evicted)
            write_word(items, batch + k, piece)
    return _end_list(listed, listed, was_collecting)


@subroutine
def list_spans(
    parts: SpanParts, text: int, codes: Codes, stretches: Any, probabilities: np.ndarray, shift: int
) -> Any:
    """Lists a span for each of the (firsts, ends, labels) of `stretches`, moved on by `shift`.

    The labels and the probabilities may be empty.
    """
    firsts, ends, labels = stretches
    listed = list_pieces(parts.interned, text, codes, firsts, ends)
    items, made, was_collecting = read_word(listed, c_api.LIST_ITEMS), 1, c_api.stop_collecting()
    unknown, source = item_of(parts.defaults, 0), item_of(parts.defaults, 1)
    for k in range(uintp(len(firsts))):
        fields = (
            new_integer(firsts[k] + shift),
            new_integer(ends[k] + shift),
            read_word(items, k),
            _held(item_of(parts.labels, labels[k] if len(labels) else 0)),
            new_float(probabilities[k]) if len(probabilities) else _held(unknown),
            _held(source),
        )
        made = _new_tuple(parts.kind, fields)
        if not made:
            break
        write_word(items, k, made)
    return _end_list(listed, made, was_collecting)


@inlined
def list_weighted(
    kind: int, words: int, chosen: Integers, weights: np.ndarray, counts: Integers
) -> Any:
    """Lists a named tuple of (word, weight, count) for each index of `words` that is `chosen`."""
    (listed, items, was_collecting), made = _begin_list(len(chosen)), 1
    for k in range(len(chosen)):
        fields = _held(item_of(words, chosen[k])), new_float(weights[k]), new_integer(counts[k])
        made = _new_tuple(kind, fields)
        if not made:
            break
        write_word(items, k, made)
    return _end_list(listed, made, was_collecting)


@inlined
def list_pairs(kind: int, slots: tuple[int, int], words: int, flags: int, chosen: Integers) -> Any:
    """Lists an object for each word. Its two `slot_word`s hold that, and a `chosen` flag."""
    (listed, items, was_collecting), made = _begin_list(len(chosen)), 1
    for k in range(len(chosen)):
        made = new_instance(kind)
        if not made:
            break
        write_word(made, slots[0], _held(item_of(words, k)))
        write_word(made, slots[1], _held(item_of(flags, chosen[k])))
        write_word(items, k, made)
    return _end_list(listed, made, was_collecting)


@inlined
def _begin_list(length: int) -> tuple[int, int, int]:
    """Returns a new list, the address of its items, and whether the garbage collector was on.

    The collector is off until `_end_list`, since code that it runs could take the shared arena.
    """
    was_collecting = c_api.stop_collecting()
    listed = c_api.new_list(length)
    if not listed:
        _end_list(listed, listed, was_collecting)
    return listed, read_word(listed, c_api.LIST_ITEMS), was_collecting


@inlined
def _end_list(listed: int, last_made: int, was_collecting: int) -> Any:
    if was_collecting:
        c_api.start_collecting()
    if not last_made:
        release(listed)
    _required(last_made)
    return as_object(listed)


@inlined
def _new_tuple(kind: int, items: tuple[int, ...]) -> int:
    """Makes a named tuple that takes over the references in `items`, or returns 0.

    The items must be strings, numbers or None, as the collector is not told of it.
    """
    made = c_api.new_with_items(kind, len(items))
    if not made:
        return 0
    if c_api.TUPLE_HASH < c_api.TUPLE_ITEMS:
        write_word(made, c_api.TUPLE_HASH, c_api.NO_HASH)
    for index in range(len(items)):
        if not items[index]:
            return 0
        write_word(made, c_api.TUPLE_ITEMS + index, items[index])
    return made


@inlined
def _held(thing: int) -> int:
    hold(thing)
    return thing


@inlined
def _required(made: int) -> int:
    if not made:
        raise MemoryError
    return made


@inlined
def _spelling(codes: Codes, start: int, end: int) -> int:
    """Packs a short piece in one number, with no branch on its length, which is hard to predict."""
    length, last = end - start, end - 1
    first, second = codes[uintp(start)] + 1, codes[uintp(min(start + 1, last))] + 1
    three = first << 42 | second << 21 | codes[uintp(last)] + 1
    return three >> (21 * (_LONGEST_INTERNED - length) & 63) | -(length > _LONGEST_INTERNED)
