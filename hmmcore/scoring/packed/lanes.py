"""Repacks a table of terms for speed, and adds up its terms for each position of a sentence.

Each position has a row of 16-bit lanes, two to a 32-bit word. Packing merges the streams, and turns
each key's terms into addends: whole cache lines where the terms are dense, and single words
where they are not.

A *lane* sums the score of one move or one state. A *key* is the hash of what a look-up reads, such
as two characters in a row. An *addend* is a run of words to add, stored after the place to add it.
A *style* is ordinary or caseless: a sentence whose case tells nothing has its own weights.
A *template* says which views a key hashes. An *extent* is one number that says where a key's
addends start, and how many lines and single words they are.

For example, the terms -281 for lane 2 and 40 for lane 3 become one addend: the number of the word
that holds both lanes, 1, and then -281 + 40 × 2¹⁶. One addition then adds both terms.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP, Arena, empty, full, mark_of, rewind
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.native.integers import either
from hmmcore.native.prefetching import prefetch
from hmmcore.native.vectors import CACHE_LINE, load, store
from hmmcore.scoring.hashing import AT_ONCE, HashTable, Pilots, ask_for_slots, slot_of
from hmmcore.scoring.tables import NO_KEY, REACH, TermLayout, TermTable, extend_key

Integers = NDArray[np.int64]
Lanes = NDArray[np.uint16]
Words = NDArray[np.uint32]

LANE_ZERO = 3 << 13
"""What a lane holds for the score 0. Sums stay positive, so no lane borrows from the next."""
_LINE, _DENSE_FROM = CACHE_LINE // 4, 4
"""Words in a cache line, and how many of them must hold a term for it to be added whole."""
_LINE_BITS = 8
_MOST_LINES, _LOW = (1 << _LINE_BITS) - 1, 0xFFFFFFFF
_LISTED, _AHEAD = 16, 96
_IN_TURN = np.arange(_LISTED)


class Packed(NamedTuple):
    """A packed table holds each key's addends, once for each style of sentence."""

    pilots: Pilots
    slots: Integers
    """A slot holds a key, then each style's extent: first addend × 2³² + singles × 2⁸ + lines."""
    addends: Words
    """A key's lines come first, then its single words. Each follows the number of its target."""
    constants: Words
    """Every position starts from this row of lanes. Each style has one."""
    templates: Integers
    """A row has the least and greatest `Part.last`, a count of views, then each (view, back)."""

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Packed":
        """Takes the table that `named` put among other arrays under `name`."""
        return cls(*(arrays[f"{name}_{field}"] for field in cls._fields))

    def named(self, name: str) -> dict[str, np.ndarray]:
        """Returns the table's arrays, to be saved, under keys that start with `name`."""
        return {f"{name}_{field}": array for field, array in self._asdict().items()}


def pack(
    table: TermTable, layout: TermLayout, spread: Integers, factors: Floats, fixed: Integers
) -> Packed:
    """Packs a table. `spread` has sorted rows of (a cell, a lane that the cell adds to).

    For each style, `factors` scale each part and `fixed` is added to each lane.
    """
    fixed = np.pad(fixed, ((0, 0), (0, -fixed.shape[1] % (2 * _LINE))))
    words, lanes = fixed.shape[1] // 2, spread[:, 1].copy()
    starts = np.searchsorted(spread[:, 0], np.arange(layout.width + 1))
    order = np.argsort(table.extents)
    slots, addends = _pack(table, order, starts, lanes, factors, words)
    constants = (fixed + LANE_ZERO).astype(np.uint16).view(np.uint32)
    for row, extent in zip(
        constants, slots[slot_of(table.pilots, len(slots), NO_KEY), 1:], strict=True
    ):
        _add_addends(addends, np.array([-REACH * words]), np.array([extent]), row[None], HEAP)
    templates = np.zeros((len(layout.templates) - 1, 3 + 2 * len(layout.templates[-1])), np.int64)
    for row, template in zip(templates, layout.templates[1:], strict=True):
        lasts = [part.last for part in layout.parts if part.template == template]
        row[: 3 + 2 * len(template)] = min(lasts), max(lasts), len(template), *np.ravel(template)
    return Packed(table.pilots, slots, addends.copy(), constants, templates)


@kernel
def _pack(
    table: TermTable,
    order: Integers,
    starts: Integers,
    lanes: Integers,
    factors: Floats,
    words: int,
) -> tuple[Integers, np.ndarray]:
    """Returns the `slots` and `addends` of a `Packed`.

    Cell c adds to `lanes[starts[c]:starts[c + 1]]`. A position's row is `words` long.
    """
    width, most = len(starts) - 1, 0
    for entry in table.entries:
        most += starts[entry.cell % width + 1] - starts[entry.cell % width]
    slots = empty(HEAP, (len(order), 1 + len(factors)), np.int64)
    addends, count = empty(HEAP, most * len(factors) * (_LINE // _DENSE_FROM + 1), np.uint32), 0
    sums = full(HEAP, (2 * REACH + 1) * words, 0, np.uint32)
    touched, owner = empty(HEAP, len(sums), np.int64), full(HEAP, len(sums), -1, np.int64)
    filled = full(HEAP, len(sums) // _LINE, 0, np.int64)
    for style in range(len(factors)):
        for slot in order:
            size, extent, turn = 0, table.extents[slot], style * len(order) + slot
            for number in range(extent >> 32, extent & _LOW):
                entry = table.entries[number]
                value = np.int64(np.rint(entry.value * factors[style, entry.part]))
                row, cell = divmod(entry.cell, np.uint32(width))
                for k in range(starts[cell], starts[cell + 1] if value else 0):
                    word = row * words + (lanes[k] >> 1)
                    if owner[word] != turn:
                        owner[word], touched[size] = turn, word
                        size += 1
                    sums[word] += value << 16 * (lanes[k] & 1)
            slots[slot, 0] = table.keys[slot]
            slots[slot, 1 + style], count = _write_addends(
                sums, touched[:size], filled, addends, count
            )
    return slots, addends[:count]


@inlined
def _write_addends(
    sums: Words, touched: Integers, filled: Integers, addends: Words, first: int
) -> tuple[int, int]:
    """Moves one key's `sums` to `addends`. Returns the key's extent, and where its addends end."""
    at, lines, singles = first, 0, 0
    for word in touched:
        line = word // _LINE
        filled[line] += 1
        if filled[line] == _DENSE_FROM and lines < _MOST_LINES:
            addends[at] = line * _LINE
            for k in range(_LINE):
                addends[at + 1 + k], sums[line * _LINE + k] = sums[line * _LINE + k], 0
            at, lines = at + 1 + _LINE, lines + 1
    for word in touched:
        filled[word // _LINE] = 0
        if sums[word]:
            addends[at], addends[at + 1], sums[word] = word, sums[word], 0
            at, singles = at + 2, singles + 1
    return first << 32 | singles << _LINE_BITS | lines, at


@subroutine
def sum_rows(packed: Packed, style: int, views: Integers, length: int, arena: Arena) -> Lanes:
    """Returns the lanes of the first `length` positions. A token outside `views` is seen as 0."""
    words = packed.constants.shape[1]
    # The rows around those of the positions take the addends that miss them.
    sums = empty(arena, (length + 4 * REACH, words), np.uint32)
    mark = mark_of(arena)
    wanted = empty(arena, (3, len(sums) * len(packed.templates) + AT_ONCE), np.int64)
    bases, keys, slots = wanted[0], wanted[1], wanted[2]
    count = _list_keys(packed, views, length, bases, keys)
    ask_for_slots(HashTable(packed.pilots, packed.slots), keys, slots, count)
    for word in range(0, words, _LINE):
        line = load(packed.constants, style * words + word, _LINE)
        for t in range(length):
            store(sums, (t + 2 * REACH) * words + word, line)
    for at in range(count):
        slot = uintp(slots[at])
        keys[at] = either(
            packed.slots[slot, 0] == keys[at], packed.slots[slot, uintp(1 + style)], 0
        )
        prefetch(packed.addends, (keys[at] >> 32,))
    _add_addends(packed.addends, bases, keys[:count], sums, arena)
    rewind(arena, mark)
    return sums[2 * REACH : length + 2 * REACH].view(np.uint16)


@inlined
def _list_keys(
    packed: Packed, views: Integers, length: int, bases: Integers, keys: Integers
) -> int:
    """Lists each look-up's key, and the word of the sums that its addends count from."""
    templates, count = packed.templates, 0
    for template in range(len(templates)):
        first, end = templates[template, 0], length + templates[template, 1]
        own_bases, own_keys = bases[count:], keys[count : count + end - first]
        for i in range(len(own_keys)):
            own_bases[i], own_keys[i] = (first + i + REACH) * packed.constants.shape[1], NO_KEY
        for column in range(templates[template, 2]):
            view, back = templates[template, 3 + 2 * column], templates[template, 4 + 2 * column]
            for i in range(len(own_keys)):
                t = uintp(first + i - back)
                seen = views[t, uintp(view)] if t < uintp(len(views)) else 0
                own_keys[i] = extend_key(own_keys[i], view, back, seen)
        count += len(own_keys)
    return count


@kernel
def _add_addends(
    addends: Words, bases: Integers, extents: Integers, sums: Words, arena: Arena
) -> None:
    """Adds the addends of some keys to `sums`.

    It lists them all first, since the processor would mispredict the end of a loop for each key.
    """
    lines = singles = 0
    for at in range(len(extents)):
        lines = lines + (extents[at] & _MOST_LINES)
        singles = singles + ((extents[at] & _LOW) >> _LINE_BITS)
    dense, sparse = empty(arena, lines + _AHEAD, np.int64), empty(arena, singles + _AHEAD, np.int64)
    lines = singles = 0
    for at in range(len(extents)):
        first, own_lines = (bases[at] << 32) + (extents[at] >> 32), extents[at] & _MOST_LINES
        lines = _list_in_steps(first, 1 + _LINE, own_lines, dense, lines)
        first += own_lines * (1 + _LINE)
        singles = _list_in_steps(first, 2, (extents[at] & _LOW) >> _LINE_BITS, sparse, singles)
    for job in range(lines):
        prefetch(addends, ((dense[uintp(job + _AHEAD // 2)] & _LOW) + _LINE,))
        addend = dense[job] & _LOW
        word = (dense[job] >> 32) + addends[uintp(addend)]
        store(sums, word, load(sums, word, _LINE) + load(addends, addend + 1, _LINE))
    for job in range(singles):
        prefetch(addends, (sparse[uintp(job + _AHEAD)] & _LOW,))
        addend = sparse[job] & _LOW
        word = (sparse[job] >> 32) + addends[uintp(addend)]
        store(sums, word, load(sums, word, 1) + load(addends, addend + 1, 1))


@inlined
def _list_in_steps(first: int, step: int, count: int, jobs: Integers, listed: int) -> int:
    """Writes `first`, `first + step` and so on at `jobs[listed]`, and returns the new length.

    Only `count` of them are kept. Writing a whole vector even for none saves a branch.
    """
    steps, done = load(_IN_TURN, 0, _LISTED) * step + first, 0
    while True:
        store(jobs, listed + done, steps + done * step)
        done += _LISTED
        if done >= count:
            return listed + count
