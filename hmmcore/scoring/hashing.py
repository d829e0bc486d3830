"""Hash tables over plain arrays, which compiled loops can read and a file can hold.

Keys are 64-bit hashes and are trusted not to collide.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, empty, full
from hmmcore.native.cache import return_freed_memory
from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.integers import scrambled, signed, unsigned
from hmmcore.native.prefetching import prefetch
from hmmcore.native.vectors import load, store

Keys = NDArray[np.int64]
Pilots = NDArray[np.uint32]

AT_ONCE = 8
"""The number of keys in one vector."""
_KEYS_A_BUCKET, _SLOTS_A_KEY = 3, 1.06
_CHUNK, _MANY, _AHEAD = 1 << 15, 1 << 21, 16


class HashTable(NamedTuple):
    """A perfect hash: a key can be in one slot only, so finding it takes no branch or probing.

    Keys fall into buckets, and each bucket's pilot was chosen to send its keys to free slots.
    A pilot's upper half has a bit set for each of them, which turns most absent keys away
    without a wait for a slot's memory.
    """

    pilots: Pilots
    slots: NDArray[np.int64]
    """Rows of (key, value). An empty slot holds zeros."""

    @classmethod
    def of(cls, keys: Keys, values: NDArray[np.integer]) -> "HashTable":
        """Builds a table. The `keys` must be distinct results of `mix`."""
        pilots = np.zeros(len(keys) // _KEYS_A_BUCKET + 1, np.uint32)
        slots = np.zeros((int(len(keys) * _SLOTS_A_KEY) + 16, 2), np.int64)
        order, starts = order_by(_buckets(pilots, keys), len(pilots))
        largest_first = np.argsort(-np.diff(starts).astype(np.int8), kind="stable")
        keys, taken = keys[order], np.zeros(len(slots), np.bool_)
        places = _place(keys, starts.astype(np.int64), largest_first, pilots, taken)
        slots[places, 0], slots[places, 1] = keys, values[order]
        return cls(pilots, slots)

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], name: str) -> "HashTable":
        return cls(arrays[f"{name}_pilots"], arrays[f"{name}_slots"])

    def named(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_pilots": self.pilots, f"{name}_slots": self.slots}


@inlined
def mix(key: int, value: int) -> int:
    """Hashes a sequence, given the hash of all but its last value. The result is never 0."""
    key = scrambled(key ^ 0x5BD1E995, value)
    return (key ^ (key >> 32)) | 1 << 62


@inlined
def slot_of(pilots: Pilots, slots: int, key: int) -> int:
    """Returns the slot that holds `key`, if any does."""
    pilot = pilots[bucket_of(pilots, key)]
    return _slot(key, pilot & 0xFFFF, slots) & unsigned(0 - (pilot >> _presence_bit(key) & 1))


@inlined
def find(index: HashTable, key: int) -> int:
    """Returns the value under `key`, or 0."""
    return value_in(index, slot_of(index.pilots, len(index.slots), key), key)


@inlined
def value_in(index: HashTable, slot: int, key: int) -> int:
    return index.slots[slot, 1] * (index.slots[slot, 0] == key)


@inlined
def ask_for_slots(index: HashTable, keys: Keys, slots: Keys, count: int) -> None:
    """Fills in the slots of the first `count` keys. Both arrays have AT_ONCE places more.

    The waits for memory overlap, as none is read yet.
    """
    for i in range(0, count, AT_ONCE):
        store(slots, i, signed(slot_of(index.pilots, len(index.slots), load(keys, i, AT_ONCE))))
    for i in range(count):
        prefetch(index.slots, (slots[i], 0))


def group(keys: Keys) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Numbers the distinct keys. Returns each key's number, and where each number first occurs."""
    _make_room(len(keys))
    slots = np.full(1 << (len(keys) * 5 // 4 + 1).bit_length(), -1, np.int32)
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    count = _group(keys, slots, numbers, firsts)
    del slots
    return numbers, firsts[:count].copy()


def hash_rows(*columns: NDArray[np.int64]) -> Keys:
    """Gives each row of some columns of numbers a key."""
    return reduce(mix_all, columns, np.zeros(len(columns[0]), np.int64))


def chunks(length: int) -> Iterator[slice]:
    """Parts a long array, so that arithmetic on it needs no copies of the whole."""
    return (slice(start, start + _CHUNK) for start in range(0, length, _CHUNK))


def sums_by(groups: NDArray[np.int32], values: np.ndarray, count: int) -> NDArray[np.float64]:
    """Adds up the values of each group, as `np.bincount` does after copying both arrays."""
    _make_room(len(groups))
    sums = np.zeros(count)
    for part in chunks(len(groups)):
        np.add.at(sums, groups[part], values[part].astype(np.float64, copy=False))
    return sums


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """Copies whole numbers, none of them negative, into the fewest bytes that hold them."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))), order="C")


def _make_room(length: int) -> None:
    """Keeps the holes that large arrays leave in the heap from adding to the peak of memory."""
    if length > _MANY:
        return_freed_memory()


@kernel
def order_by(groups: NDArray[np.int32], count: int) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
    """Sorts indices stably by their groups, in linear time.

    It also returns where each of the `count` groups starts, and then where the last one ends.
    """
    order, starts = empty(HEAP, len(groups), np.int32), full(HEAP, count + 2, 0, np.uint32)
    for number in groups:
        starts[number + 2] += 1
    for number in range(count):
        starts[number + 2] += starts[number + 1]
    for i in range(len(groups)):
        order[starts[groups[i] + 1]] = i
        starts[groups[i] + 1] += 1
    return order, starts[:-1]


@kernel
def mix_all(keys: Keys, values: NDArray[np.int64]) -> Keys:
    mixed = empty(HEAP, len(keys), np.int64)
    for i in range(len(keys)):
        mixed[i] = mix(keys[i], values[i])
    return mixed


@inlined
def _presence_bit(key: int) -> int:
    return 16 + (key >> 40 & 15)


@inlined
def bucket_of(pilots: Pilots, key: int) -> Any:
    return unsigned(key & 0xFFFFFFFF) * unsigned(len(pilots)) >> unsigned(32)


@inlined
def _slot(key: int, pilot: int, slots: int) -> Any:
    shaken = unsigned(scrambled(key ^ scrambled(pilot)))
    return (shaken >> unsigned(32)) * unsigned(slots) >> unsigned(32)


@kernel
def _buckets(pilots: Pilots, keys: Keys) -> NDArray[np.int32]:
    buckets = empty(HEAP, len(keys), np.int32)
    for i in range(len(keys)):
        buckets[i] = bucket_of(pilots, keys[i])
    return buckets


@kernel
def _place(
    keys: Keys, starts: Keys, buckets: Keys, pilots: Pilots, taken: NDArray[np.bool_]
) -> Keys:
    """Chooses each bucket's pilot in turn. `keys` are in order of bucket; returns their slots."""
    places, slots = empty(HEAP, len(keys), np.int64), len(taken)
    for bucket in buckets:
        first = placed = starts[bucket]
        while placed < starts[bucket + 1]:
            places[placed] = _slot(keys[placed], pilots[bucket], slots)
            if not taken[places[placed]]:
                taken[places[placed]] = True
                placed += 1
                continue
            while placed > first:
                placed -= 1
                taken[places[placed]] = False
            pilots[bucket] += 1
            if pilots[bucket] > 0xFFFF:
                raise ValueError("the keys are not distinct")
        for i in range(first, placed):
            pilots[bucket] |= 1 << _presence_bit(keys[i])
    return places


@inlined
def _group(
    keys: Keys, slots: NDArray[np.int32], numbers: NDArray[np.int32], firsts: NDArray[np.int32]
) -> int:
    count, mask = 0, len(slots) - 1
    for i in range(len(keys)):
        if i + 2 * _AHEAD < len(keys):
            prefetch(slots, (keys[i + 2 * _AHEAD] & mask,))
            prefetch(keys, (np.int64(slots[keys[i + _AHEAD] & mask]),))
        slot = keys[i] & mask
        while slots[slot] >= 0 and keys[slots[slot]] != keys[i]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], firsts[count], numbers[i] = i, i, count
            count += 1
        else:
            numbers[i] = numbers[slots[slot]]
    return count
