"""Which of the entries found in a text count, and what they do to the gaps between characters."""

import numpy as np
from numpy import uintp

from hmmcore.dictionary.rivals import breaks_a_surer_word, is_inside_a_word
from hmmcore.dictionary.trie import (
    FORCED,
    LONG,
    MAX_COST,
    ROOT,
    WEIGHED,
    Integers,
    Slots,
    cost_of,
    parent_of,
    search,
)
from hmmcore.native.arena import Arena, empty, full, mark_of, rewind
from hmmcore.native.compiled import allocating, inlined, kernel
from hmmcore.scoring.hashing import HashTable
from hmmcore.text.characters import CLUSTERING, DIGIT, UPPER, Codes, folded, kind_of
from hmmcore.text.gaps import CUT, JOIN, Gaps

_JOINER, _POINT, _NEWLINE = 0x200D, ord("."), ord("\n")
_BLOCK = 256
_NEVER = 1 << 56
_LENGTH_BITS = 8
_LENGTH_MASK = (1 << _LENGTH_BITS) - 1

COSTS_PER_NAT = 64
OF_A_LIST = 1
"""The bit of a cost that tells an entry in a list of terms from one in a general lexicon."""
NAME, PERSONAL_NAME = MAX_COST - 1, MAX_COST
"""In place of a cost, these mark a labelled entry."""
_BEFORE_A_GIVEN_NAME = -3.0

Matcher = tuple[Slots, bool, Integers, Gaps, float]
"""The trie, whether any entry is forced, the bars, the strength of each cost, and the cost among
the model's words of an entry that costs 0 here. That is -inf if no entry gives way to them."""


@inlined
def _may_part(table: Codes, codes: Codes, gaps: Gaps, gap: int) -> bool:
    """Tells whether an entry may end at a gap. It may split no Latin word, number or emoji."""
    if gaps[gap] != JOIN:
        return True
    before, after = codes[gap - 1], codes[gap]
    left, right = kind_of(table, before), kind_of(table, after)
    if CLUSTERING in (left, right) or before == _JOINER:
        return False
    if (left == DIGIT and folded(table, after) == _POINT) or (
        right == DIGIT and folded(table, before) == _POINT
    ):
        return False
    return not (DIGIT <= left <= UPPER and DIGIT <= right <= UPPER)


@kernel
def choose_forced(slots: Slots, table: Codes, codes: Codes, gaps: Gaps, arena: Arena) -> Integers:
    """Returns rows of (start, end, node). Of two that overlap, the longer wins, then the left."""
    nodes, lengths, length = search(slots, table, codes, FORCED, arena)
    chosen, count = empty(arena, (len(codes), 3), np.int64), 0
    taken, rivals = empty(arena, len(codes), np.bool_), empty(arena, len(codes) + 1, np.int64)
    found = uintp(0)
    for start in range(uintp(len(codes) if length else 0)):
        rivals[found], taken[start] = start, False
        found += uintp(lengths[start] != 0)
    while length:
        for start in rivals[:found]:
            if lengths[start] != length:
                continue
            end, node = start + length, nodes[min(length, LONG) - 1, start]
            # Nothing taken so far is shorter, so it would cover one of these two ends.
            if taken[start] or not _may_part(table, codes, gaps, start):
                continue
            if not taken[end - 1] and _may_part(table, codes, gaps, end):
                for position in range(start, end):
                    taken[position] = True
                chosen[count, 0], chosen[count, 1], chosen[count, 2] = start, end, node
                count += 1
                continue
            # A shorter entry may still fit here. It waits for its own turn.
            node, shorter = parent_of(slots, node), length - 1
            while node != ROOT and not slots[node] & FORCED:
                node, shorter = parent_of(slots, node), shorter - 1
            nodes[min(max(shorter, 1), LONG) - 1, start], lengths[start] = node, shorter
        length -= 1
    return chosen[:count]


@allocating
def _force(
    slots: Slots,
    costs: HashTable,
    table: Codes,
    codes: Codes,
    bars: Integers,
    gaps: Gaps,
    arena: Arena,
) -> None:
    """Writes the forced entries into `gaps`. `bars` is a sorted row of nodes over their offsets."""
    chosen = choose_forced(slots, table, codes, gaps, arena)
    for index in range(len(chosen)):
        start, end, node = chosen[index, 0], chosen[index, 1], chosen[index, 2]
        mark, opening = cost_of(slots, node), CUT
        if mark >= NAME and is_inside_a_word(costs, table, codes, gaps, start, end):
            continue
        # A surname may come before a person's name.
        if mark == PERSONAL_NAME and gaps[start] == 0:
            opening = _BEFORE_A_GIVEN_NAME
        for gap in range(start + 1, end):
            gaps[gap] = JOIN
        bar = np.searchsorted(bars[0], node) if bars.size else 0
        # An entry with a bar leaves its ends to the model: 中|将 must allow 其中 将.
        if bar == bars.shape[1] or bars[0, bar] != node:
            gaps[start], gaps[end] = opening, CUT
        while bar < bars.shape[1] and bars[0, bar] == node:
            gaps[start + bars[1, bar]] = CUT
            bar += 1


@allocating
def _weigh(
    matcher: Matcher, costs: HashTable, table: Codes, codes: Codes, gaps: Gaps, arena: Arena
) -> None:
    """Finds the cheapest way to spell the text in weighed entries, and leans `gaps` towards it.

    `strengths[cost]` is the evidence that an entry gives. The last cost is that of a character
    that is in no entry.
    """
    slots, _, _, strengths, least_cost = matcher
    nodes, longest, any_found = search(slots, table, codes, WEIGHED, arena)
    if not any_found:
        return
    for start in range(len(codes) if least_cost > -np.inf else 0):
        for row in range(1, min(longest[start], LONG)):
            node, end = nodes[row, start], start + (row + 1 if row + 1 < LONG else longest[start])
            cost = least_cost + cost_of(slots, node) / COSTS_PER_NAT
            if cost_of(slots, node) & OF_A_LIST and breaks_a_surer_word(
                costs, table, codes, gaps, start, end, cost
            ):
                nodes[row, start] = ROOT
    # The cost of the rest of the text from each position, with its first word's length below it.
    cheapest = full(arena, len(codes) + LONG, 0, np.int64)
    unlisted = (len(strengths) - 1) << _LENGTH_BITS | 1
    for back in range(len(codes)):
        at = uintp(len(codes) - 1 - back)
        best = (cheapest[at + uintp(1)] & ~_LENGTH_MASK) + unlisted
        for row in range(LONG):
            node, length = nodes[row, at], row + 1 if row + 1 < LONG else longest[at]
            word = cost_of(slots, node) << _LENGTH_BITS | length | _NEVER * (node == ROOT)
            best = min(best, (cheapest[at + uintp(length)] & ~_LENGTH_MASK) + word)
        cheapest[at] = best
    # Arithmetic in place of branches again: each word's length is hard to predict.
    end, strength = 0, 0.0
    for gap in range(len(codes)):
        opens, length = gap == end, cheapest[uintp(gap)] & _LENGTH_MASK
        node = nodes[uintp(min(length, LONG) - 1), uintp(gap)]
        counts = (length > 1) & (gaps[uintp(gap)] != JOIN) & (gaps[uintp(gap + length)] != JOIN)
        next_strength = strengths[uintp(cost_of(slots, node))] * counts
        gaps[uintp(gap)] += -strength - next_strength if opens else strength
        end, strength = end + opens * length, next_strength if opens else strength


@kernel
def weigh_gaps(
    matcher: Matcher, costs: HashTable, table: Codes, codes: Codes, gaps: Gaps, arena: Arena
) -> None:
    """Writes the entries' effects into `gaps`, a few lines at a time to stay in the cache."""
    slots, forces, bars, strengths, _ = matcher
    start, mark = 0, mark_of(arena)
    while start < len(codes):
        end = min(start + _BLOCK, len(codes))
        while end < len(codes) and codes[end - 1] != _NEWLINE:
            end += 1
        if forces:
            _force(slots, costs, table, codes[start:end], bars, gaps[start : end + 1], arena)
        if len(strengths):
            _weigh(matcher, costs, table, codes[start:end], gaps[start : end + 1], arena)
        rewind(arena, mark)
        start = end
