"""A trie in one hash table, and the loops that match a text against it.

A node is the index of its slot. A slot holds, from the top: the parent's index and the character,
which are its key; a cost; and three flags. So each step of a walk reads one word of memory.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.compiled import inlined, kernel

Codes = NDArray[np.uint32]
Slots = NDArray[np.int64]
Integers = NDArray[np.int64]

HAS_CHILDREN, WEIGHED, FORCED = 1, 2, 4
COST_SHIFT, KEY_SHIFT, PARENT_SHIFT = 3, 15, 21
MAX_COST = (1 << (KEY_SHIFT - COST_SHIFT)) - 1
COSTS_PER_NAT = 64
ROOT = 0


@inlined
def _fold(code: int) -> int:
    """Full-width letters and digits match their plain twins, as do curly apostrophes."""
    if 0xFF01 <= code <= 0xFF5E:
        return code - 0xFEE0
    if code == 0xA0 or code == 0x3000:
        return 0x20
    return 0x27 if code == 0x2019 else code


@inlined
def _key(parent: int, code: int) -> int:
    return (parent << PARENT_SHIFT | _fold(np.int64(code))) + 1


@inlined
def _child(slots: Slots, parent: int, code: int) -> int:
    """The slot of that node, or else the empty slot where it belongs."""
    key = _key(parent, code)
    scrambled = (key * 0x1E3779B97F4A7C15 >> 32) & 0xFFFFFFFF
    node = 1 + (scrambled * (len(slots) - 1) >> 32)
    while slots[node] != 0 and slots[node] >> KEY_SHIFT != key:
        node = node + 1 if node + 1 < len(slots) else 1
    return node


@kernel
def insert(slots: Slots, codes: Codes, ends: Integers) -> Integers:
    """Add the words that end at `ends` in `codes`, and give the node of each."""
    nodes = np.empty(len(ends), np.int64)
    start = 0
    for word, end in enumerate(ends):
        node = ROOT
        for position in range(start, end):
            parent, node = node, _child(slots, node, codes[position])
            slots[parent] |= HAS_CHILDREN
            slots[node] |= _key(parent, codes[position]) << KEY_SHIFT
        nodes[word], start = node, end
    return nodes


@kernel
def find(slots: Slots, codes: Codes) -> int:
    """The node of a whole word, or -1."""
    node = ROOT
    for code in codes:
        node = _child(slots, node, code)
        if slots[node] == 0:
            return -1
    return node


@inlined
def _is_alphabetic(code: int) -> bool:
    """A digit, or a Latin, Greek or Cyrillic letter or accent."""
    if code < 0x80:
        return 0x30 <= code <= 0x39 or 0x61 <= code | 0x20 <= 0x7A
    return (0xC0 <= code <= 0x52F and code != 0xD7 and code != 0xF7) or 0x1E00 <= code <= 0x1FFF


@inlined
def _may_part(codes: Codes, gap: int) -> bool:
    """False inside a Latin word, a decimal number or a grapheme cluster."""
    if gap == 0 or gap == len(codes):
        return True
    before, after = _fold(codes[gap - 1]), _fold(codes[gap])
    if 0x300 <= after <= 0x36F or 0xFE00 <= after <= 0xFE0F or 0x1F3FB <= after <= 0x1F3FF:
        return False
    if before == 0x200D or after == 0x200D:
        return False
    if before == 0x2E and gap > 1 and 0x30 <= after <= 0x39:
        return not 0x30 <= _fold(codes[gap - 2]) <= 0x39
    if after == 0x2E and gap + 1 < len(codes) and 0x30 <= before <= 0x39:
        return not 0x30 <= _fold(codes[gap + 1]) <= 0x39
    return not (_is_alphabetic(before) and _is_alphabetic(after))


@inlined
def _longest_forced(slots: Slots, codes: Codes, start: int, limit: int) -> tuple[int, int]:
    """The length and node of the longest forced entry in `codes[start:limit]`, from its start."""
    node, length, found = ROOT, 0, ROOT
    for position in range(start, limit):
        node = _child(slots, node, codes[position])
        if slots[node] & FORCED and _may_part(codes, position + 1):
            length, found = position + 1 - start, node
        if not slots[node] & HAS_CHILDREN:
            break
    return length, found


@kernel
def match_forced(slots: Slots, codes: Codes) -> Integers:
    """Rows of (start, end, node), in order. Of two that overlap the longer wins, then the left."""
    matches = np.empty((len(codes), 3), np.int64)
    count = longest = 0
    for start in range(len(codes)):
        length, node = _longest_forced(slots, codes, start, len(codes))
        if length and _may_part(codes, start):
            matches[count] = start, start + length, node
            count, longest = count + 1, max(longest, length)
    taken = np.zeros(len(codes), np.bool_)
    for length in range(longest, 0, -1):
        for index in range(count):
            start, end = matches[index, 0], matches[index, 1]
            if end - start != length:
                continue
            free = start
            while free < end and not taken[free]:
                free += 1
            if free == end:
                taken[start:end] = True
            else:
                # A shorter entry may still fit before the rival. It waits for its own turn.
                shorter, node = _longest_forced(slots, codes, start, free)
                matches[index] = start, start + shorter, node
    kept = 0
    for index in range(count):
        if matches[index, 1] > matches[index, 0]:
            matches[kept] = matches[index, 0], matches[index, 1], matches[index, 2]
            kept += 1
    return matches[:kept]


@kernel
def force_gaps(
    slots: Slots,
    codes: Codes,
    cut_nodes: Integers,
    cut_offsets: Integers,
    gaps: NDArray[np.float32],
) -> None:
    """Write the forced entries into `gaps`. `cut_nodes` is sorted, with a row for each bar."""
    matches = match_forced(slots, codes)
    for index in range(len(matches)):
        start, end, node = matches[index]
        gaps[start + 1 : end] = np.inf
        bar = np.searchsorted(cut_nodes, node)
        if bar == len(cut_nodes) or cut_nodes[bar] != node:
            gaps[start] = gaps[end] = -np.inf
        while bar < len(cut_nodes) and cut_nodes[bar] == node:
            gaps[start + cut_offsets[bar]] = -np.inf
            bar += 1


@kernel
def weigh_gaps(
    slots: Slots, codes: Codes, strengths: NDArray[np.float32], gaps: NDArray[np.float32]
) -> None:
    """Find the cheapest way to spell the text in weighed entries, and lean `gaps` towards it.

    `strengths[cost]` is the evidence that an entry gives. The last cost is that of a character
    that is in no entry.
    """
    cheapest = np.zeros(len(codes) + 1, np.int64)
    steps = np.empty(len(codes), np.int64)
    unlisted = len(strengths) - 1
    for start in range(len(codes) - 1, -1, -1):
        total, step = cheapest[start + 1] + unlisted, 1 << KEY_SHIFT
        node, end = ROOT, start
        while gaps[start] != np.inf:
            node = _child(slots, node, codes[end])
            slot, end = slots[node], end + 1
            cost = slot >> COST_SHIFT & MAX_COST
            if (slot & WEIGHED != 0) & (gaps[end] != np.inf) & (cheapest[end] + cost < total):
                total, step = cheapest[end] + cost, (end - start) << KEY_SHIFT | cost
            if not slot & HAS_CHILDREN or end == len(codes) or gaps[end] == -np.inf:
                break
        cheapest[start], steps[start] = total, step
    start = 0
    while start < len(codes):
        end = start + (steps[start] >> KEY_SHIFT)
        if end - start > 1:
            strength = strengths[steps[start] & MAX_COST]
            gaps[start] -= strength
            gaps[end] -= strength
            for gap in range(start + 1, end):
                gaps[gap] += strength
        start = end
