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

from collections.abc import Callable, Mapping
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
from hmmcore.scoring.hashing import AT_ONCE, HashTable, Pilots, ask_for_slots, mix, slot_of
from hmmcore.scoring.tables import NO_KEY, REACH, TermLayout, TermTable, extend_key

Integers = NDArray[np.int64]
Lanes = NDArray[np.uint16]
Words = NDArray[np.uint32]
LanesOf = Callable[[tuple[str, ...]], np.ndarray | None]
"""Gives each edge's lane for the terms that tell these facets apart, or None to leave them out."""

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
    table: TermTable, layout: TermLayout, lanes_of: LanesOf, factors: Floats, fixed: Integers
) -> Packed:
    """Packs a table. In each style, `factors` scale the parts and `fixed` adds to the lanes."""
    fixed = np.pad(fixed, ((0, 0), (0, -fixed.shape[1] % (2 * _LINE))))
    words = fixed.shape[1] // 2
    # The commonest keys have the most entries. Their addends go together, to stay in the cache.
    order = np.argsort(~np.diff(table.starts).clip(max=255).astype(np.uint8), kind="stable")
    slots, addends = _pack(
        table._replace(cells=table.cells.astype(np.uint32)),
        order,
        *_lanes_by_cell(layout, lanes_of, fixed.shape[1]),
        factors.repeat(np.diff(layout.first_cells), axis=1),
        words,
    )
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


def _lanes_by_cell(layout: TermLayout, lanes_of: LanesOf, width: int) -> tuple[Integers, Integers]:
    """Returns `starts` and `lanes`, such that cell c adds to `lanes[starts[c]:starts[c + 1]]`.

    The lanes count on through the rows of all the positions within REACH, each `width` long.
    """
    pairs = {
        hidden: np.empty(0, np.int64) if lanes is None else np.unique(cells << 32 | lanes)
        for hidden, cells in layout.cells.items()
        for lanes in [lanes_of(hidden)]
    }
    every = np.concatenate(
        [
            pairs[part.hidden] + (first << 32) + (REACH - part.last) * width
            for part, first in zip(layout.parts, layout.first_cells, strict=False)
        ]
    )
    return every.searchsorted(np.arange(layout.first_cells[-1] + 1) << 32), every & _LOW


@kernel
def _pack(
    table: TermTable,
    order: Integers,
    starts: Integers,
    lanes: Integers,
    factors: Floats,
    words: int,
) -> tuple[Integers, np.ndarray]:
    """Returns the `slots` and `addends` of a `Packed`. A position's row is `words` long."""
    most = 0
    for cell in table.cells:
        most += starts[cell + 1] - starts[cell]
    slots = empty(HEAP, (len(order), 1 + len(factors)), np.int64)
    addends, count = empty(HEAP, most * len(factors) * (_LINE // _DENSE_FROM + 1), np.uint32), 0
    sums = full(HEAP, (2 * REACH + 1) * words, 0, np.uint32)
    touched, owner = empty(HEAP, len(sums), np.int64), full(HEAP, len(sums), -1, np.int64)
    filled = full(HEAP, len(sums) // _LINE, 0, np.int64)
    # Many rare keys have equal addends, and share them. This has pairs of a hash and an extent.
    written = full(HEAP, 2 * len(order), 0, np.int64)
    for style in range(len(factors)):
        for slot in order:
            size, turn = 0, style * len(order) + slot
            for entry in range(table.starts[slot], table.starts[slot + 1]):
                cell = table.cells[entry]
                value = np.int64(np.rint(table.terms[entry] * factors[style, cell]))
                for k in range(starts[cell], starts[cell + 1] if value else 0):
                    word = lanes[k] >> 1
                    if owner[word] != turn:
                        owner[word], touched[size] = turn, word
                        size += 1
                    sums[word] += value << 16 * (lanes[k] & 1)
            extent, end = _write_addends(sums, touched[:size], filled, addends, count)
            digest = mix(0, extent & _LOW)
            for at in range(count, end):
                digest = mix(digest, np.int64(addends[at]))
            place = 2 * ((digest & _LOW) * len(order) >> 32)
            if written[place] != digest:
                written[place], written[place + 1], count = digest, extent, end
            slots[slot, 0], slots[slot, 1 + style] = table.keys[slot], written[place + 1]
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
