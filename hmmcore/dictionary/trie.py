"""A trie in one hash table.

A node is the index of its slot. A slot holds, from the top: the parent's index and the character,
which are its key; a cost; and three flags. So each step of a walk reads one word of memory.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.compiled import inlined, kernel, prefetch
from hmmcore.text.characters import UPPER, Codes, folded, kind_of

Slots = NDArray[np.int64]
Integers = NDArray[np.int64]

HAS_CHILDREN, WEIGHED, FORCED = 1, 2, 4
COST_SHIFT, KEY_SHIFT, PARENT_SHIFT = 3, 15, 22
MAX_COST = (1 << (KEY_SHIFT - COST_SHIFT)) - 1
ROOT = 0
LONG = 5
"""Of the entries with this many characters or more, a search keeps the longest at each place."""

_CAPITAL = 1 << 21


@inlined
def _symbol(table: Codes, code: int) -> int:
    """Width and script are folded, but not case: US is not us."""
    return (folded(table, code) + 1) | _CAPITAL * (kind_of(table, code) == UPPER)


@inlined
def _home(slots: Slots, key: int) -> int:
    scrambled = (key * 0x1E3779B97F4A7C15 >> 32) & 0xFFFFFFFF
    return 1 + (scrambled * (len(slots) - 2) >> 32)


@inlined
def _child(slots: Slots, key: int) -> int:
    """The slot of the node with this key, or else the empty slot where it belongs."""
    node = _home(slots, key)
    while True:
        # Two slots a turn, chosen between by arithmetic: a branch here is hard to predict.
        node += (slots[node] != 0) & (slots[node] >> KEY_SHIFT != key)
        if min(slots[node], slots[node] >> KEY_SHIFT ^ key) == 0:
            return node
        node = node + 1 if node + 2 < len(slots) else 1


@inlined
def parent_of(slots: Slots, node: int) -> int:
    return slots[node] >> (KEY_SHIFT + PARENT_SHIFT)


@inlined
def cost_of(slots: Slots, node: int) -> int:
    return slots[node] >> COST_SHIFT & MAX_COST


@kernel
def insert(slots: Slots, table: Codes, codes: Codes, ends: Integers) -> Integers:
    """Add the words that end at `ends` in `codes`, and give the node of each."""
    nodes = np.empty(len(ends), np.int64)
    start = 0
    for word, end in enumerate(ends):
        node = ROOT
        for position in range(start, end):
            slots[node] |= HAS_CHILDREN
            key = node << PARENT_SHIFT | _symbol(table, codes[position])
            node = _child(slots, key)
            slots[node] |= key << KEY_SHIFT
        nodes[word], start = node, end
    return nodes


@kernel
def find(slots: Slots, table: Codes, codes: Codes) -> int:
    """The node of a whole word, or ROOT if the trie has none."""
    node = ROOT
    for code in codes:
        node = _child(slots, node << PARENT_SHIFT | _symbol(table, code))
        if slots[node] == 0:
            return ROOT
    return node


@kernel
def search(
    slots: Slots, table: Codes, codes: Codes, flag: int
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """The entries with `flag` that start at each position, and the length of the longest.

    `nodes[min(length, LONG) - 1, start]` is an entry's node, or ROOT. All the walks take each step
    together, so that the processor can wait for many slots at once.
    """
    nodes, longest = np.zeros((LONG, len(codes)), np.int32), np.zeros(len(codes), np.uint8)
    starts, reached = np.arange(len(codes)), np.zeros(len(codes), np.int64)
    keys, rows = np.empty(len(codes), np.int64), slots.reshape(-1, 1)
    walking, length = len(codes), 0
    while walking:
        length += 1
        row, going_on = nodes[min(length, LONG) - 1], 0
        for walk in range(walking):
            symbol = _symbol(table, codes[starts[walk] + length - 1])
            keys[walk] = reached[walk] << PARENT_SHIFT | symbol
            prefetch(rows, _home(slots, keys[walk]), 0)
        for walk in range(walking):
            start, node = np.uint64(starts[walk]), _child(slots, keys[walk])
            is_entry = slots[node] & flag != 0
            row[start] += is_entry * (node - row[start])
            longest[start] = max(longest[start], is_entry * length)
            starts[going_on], reached[going_on] = start, node
            going_on += slots[node] & HAS_CHILDREN & (starts[going_on] + length < len(codes))
        walking = going_on
    return nodes, longest
