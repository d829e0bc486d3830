"""A dictionary's entries are kept in a trie, whose nodes are the slots of one hash table.

A node is the index of its slot. A slot holds, from the top: the parent's index and the character,
which are its key; a cost; and three flags. So each step of a walk reads one word of memory.
"""

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.errors import require_at_most
from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.native.integers import scrambled
from hmmcore.native.prefetching import prefetch
from hmmcore.native.vectors import load, store
from hmmcore.text.characters import UPPER, Codes, character_table, codes_of, folded, kind_of

Slots = NDArray[np.int64]
Integers = NDArray[np.int64]

HAS_CHILDREN, WEIGHED, FORCED = 1, 2, 4
COST_SHIFT, KEY_SHIFT, PARENT_SHIFT = 3, 15, 22
MAX_COST = (1 << (KEY_SHIFT - COST_SHIFT)) - 1
ROOT, NOWHERE = 0, -1
_DIRECT_BITS = 16
DIRECT = 1 << _DIRECT_BITS
"""A key below this, as that of nearly any first character is, is the index of its own slot."""
LONG = 5
"""A search keeps, at each place, only the longest entry of this many characters or more."""

MAX_CHARACTERS = 30_000_000

_CAPITAL, _CLEARED = 1 << 21, 32
_ROOTS = np.full(_CLEARED, ROOT, np.int32)


def build(words: list[str]) -> tuple[Slots, Integers]:
    """Builds the trie of some words. Returns its slots, and each word's node."""
    ends = np.cumsum(np.fromiter(map(len, words), np.int64))
    characters = int(ends[-1]) if words else 0
    require_at_most(
        characters,
        MAX_CHARACTERS,
        "The dictionary is too large: the limit is %(limit)s characters.",
    )
    # A small table is kept almost empty, so that a character in no entry costs one look.
    slots = np.zeros(DIRECT + characters * 3 // 2 + min(8 * characters, DIRECT) + 4096, np.int64)
    return slots, _insert(slots, character_table(), codes_of("".join(words)), ends)


@inlined
def _symbol(table: Codes, code: int) -> int:
    """Returns a character as the trie sees it: width and script are folded, but US is not us."""
    return (folded(table, code) + 1) | _CAPITAL * (kind_of(table, code) == UPPER)


@inlined
def _home(slots: Slots, key: int) -> int:
    share = scrambled(key) >> 32 & 0xFFFFFFFF
    return key if key < DIRECT else DIRECT + (share * (len(slots) - DIRECT - 1) >> 32)


@inlined
def _probe(slots: Slots, key: int, node: int) -> int:
    """Searches on from slot `node` for the slot with this key, or the empty one it would take."""
    while True:
        # Two slots a turn, chosen between by arithmetic: a branch here is hard to predict.
        node += min(slots[uintp(node)], slots[uintp(node)] >> KEY_SHIFT ^ key) != 0
        if min(slots[uintp(node)], slots[uintp(node)] >> KEY_SHIFT ^ key) == 0:
            return node
        node = node + 1 if node + 2 < len(slots) else DIRECT


@inlined
def parent_of(slots: Slots, node: int) -> int:
    return slots[node] >> (KEY_SHIFT + PARENT_SHIFT)


@inlined
def cost_of(slots: Slots, node: int) -> int:
    return slots[uintp(node)] >> COST_SHIFT & MAX_COST


@inlined
def child(slots: Slots, table: Codes, node: int, code: int) -> int:
    """Returns the node one character further on, or NOWHERE."""
    key = node << PARENT_SHIFT | _symbol(table, code)
    node = _probe(slots, key, _home(slots, key))
    return node if slots[uintp(node)] else NOWHERE


@kernel
def _insert(slots: Slots, table: Codes, codes: Codes, ends: Integers) -> Integers:
    """Adds the words that end at `ends` in `codes`, and returns the node of each."""
    nodes = empty(HEAP, len(ends), np.int64)
    start = 0
    for word, end in enumerate(ends):
        node = ROOT
        for position in range(start, end):
            slots[node] |= HAS_CHILDREN
            key = node << PARENT_SHIFT | _symbol(table, codes[position])
            node = _probe(slots, key, _home(slots, key))
            slots[node] |= key << KEY_SHIFT
        nodes[word], start = node, end
    return nodes


@kernel
def find(slots: Slots, table: Codes, codes: Codes) -> int:
    """Returns the node of a whole word, or ROOT if the trie has none."""
    node = ROOT
    for code in codes:
        node = child(slots, table, node, code)
        if node == NOWHERE:
            return ROOT
    return node


@subroutine
def search(
    slots: Slots, table: Codes, codes: Codes, flag: int, arena: Arena
) -> tuple[NDArray[np.int32], NDArray[np.uint8], int]:
    """Returns the entries with `flag` at each position, the longest's length there, and overall.

    `nodes[min(length, LONG) - 1, start]` is an entry's node, or ROOT. All the walks take each step
    together, so that the processor can wait for many slots at once.
    """
    nodes, longest = empty(arena, (LONG, len(codes)), np.int32), empty(arena, len(codes), np.uint8)
    work = empty(arena, (4, len(codes) + 1), np.int64)
    size, symbols, starts, keys, homes = len(codes), work[0], work[1], work[2], work[3]
    symbols[size], walking, length, most = 0, uintp(0), 0, 0
    for i in range(uintp(size)):
        symbols[i] = symbol = _symbol(table, codes[i])
        starts[walking], keys[walking], longest[i] = i, symbol, 0
        # A character that starts no entry needs no walk.
        walking += uintp(slots[uintp(min(symbol, DIRECT))] | symbol >> _DIRECT_BITS != 0)
    for at in range(0, nodes.size, _CLEARED):
        store(nodes, at, load(_ROOTS, 0, _CLEARED))
    while walking:
        for walk in range(walking):
            homes[walk] = _home(slots, keys[walk])
            prefetch(slots, (homes[walk],))
        length += 1
        found, going_on = nodes[min(length, LONG) - 1], uintp(0)
        for walk in range(walking):
            start, node = uintp(starts[walk]), _probe(slots, keys[walk], homes[walk])
            slot, following = slots[uintp(node)], symbols[start + uintp(length)]
            is_entry = slot & flag != 0
            found[start] += is_entry * (node - found[start])
            longest[start] = max(longest[start], is_entry * length)
            most = max(most, is_entry * length)
            starts[going_on], keys[going_on] = start, node << PARENT_SHIFT | following
            going_on += uintp(slot & HAS_CHILDREN & (following != 0))
        walking = going_on
    return nodes, longest, most
