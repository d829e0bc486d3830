"""Hash tables over plain arrays, which compiled loops can read and a file can hold.

Keys are 64-bit hashes and are trusted not to collide.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.compiled import inlined, kernel, prefetch

Keys = NDArray[np.int64]
Index = NDArray[np.int64]
"""Rows of (key, value), a power of two of them and at most half used. An empty row is zeros."""


@inlined
def mix(key: int, value: int) -> int:
    """The hash of a sequence, from that of all but its last value."""
    key = (key + value + 1) * 0x2545F4914F6CDD1D
    return (key ^ (key >> 32)) | 1 << 62


@inlined
def slot_of(index: Index, key: int) -> int:
    """The row that holds `key`, or the empty one where it would go."""
    mask = len(index) - 1
    slot = key & mask
    while index[np.uintp(slot), 0] != key and index[np.uintp(slot), 0] != 0:
        slot = (slot + 1) & mask
    return np.uintp(slot)


@inlined
def find(index: Index, key: int) -> int:
    """The value under `key`, or 0."""
    return index[slot_of(index, key), 1]


@inlined
def expect(index: Index, key: int) -> None:
    """Makes a later `find` of `key` quick."""
    prefetch(index, key & (len(index) - 1))


def index_of(keys: Keys, values: NDArray[np.integer]) -> Index:
    """`keys` are distinct results of `mix`."""
    index = _empty_index(len(keys))
    _insert(index, keys, values.astype(np.int64))
    return index


def group(keys: Keys) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Numbers the distinct keys: each key's number, and where each number first occurs."""
    slots = np.full(len(_empty_index(len(keys))), -1, np.int32)
    numbers, firsts = np.empty((2, len(keys)), np.int32)
    return numbers, firsts[: _group(keys, slots, numbers, firsts)].copy()


@kernel
def mix_all(keys: Keys, values: NDArray[np.int64]) -> Keys:
    mixed = np.empty_like(keys)
    for i in range(len(keys)):
        mixed[i] = mix(keys[i], values[i])
    return mixed


def _empty_index(size: int) -> Index:
    return np.zeros((2 << size.bit_length(), 2), np.int64)


@inlined
def _insert(index: Index, keys: Keys, values: NDArray[np.int64]) -> None:
    for i in range(len(keys)):
        slot = slot_of(index, keys[i])
        index[slot, 0], index[slot, 1] = keys[i], values[i]


@inlined
def _group(
    keys: Keys, slots: NDArray[np.int32], numbers: NDArray[np.int32], firsts: NDArray[np.int32]
) -> int:
    count, mask = 0, len(slots) - 1
    for i in range(len(keys)):
        slot = keys[i] & mask
        while slots[slot] >= 0 and keys[slots[slot]] != keys[i]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], firsts[count], numbers[i] = i, i, count
            count += 1
        else:
            numbers[i] = numbers[slots[slot]]
    return count
