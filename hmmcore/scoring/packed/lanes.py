"""A table of terms, repacked for speed, and the loop that adds it up.

Each position has a row of 16-bit lanes, four to a 64-bit word, so that one addition serves four
scores. Packing merges the streams, and turns each key's terms into the few words that they touch.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import Arena, empty
from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.prefetching import prefetch
from hmmcore.scoring.hashing import AT_ONCE, Index, Pilots, ask_for_slots, slot_of
from hmmcore.scoring.tables import NO_KEY, REACH, TermLayout, TermTable, extend_key

Integers = NDArray[np.int64]
Lanes = NDArray[np.uint16]

LANE_ZERO = 3 << 13
"""What a lane holds for the score 0. Sums stay positive, so no lane borrows from the next."""
_ADDEND = np.dtype([("word", np.uint32), ("lanes", np.int64)])


class Packed(NamedTuple):
    """Holds one version of the scores for each style of sentence."""

    pilots: Pilots
    slots: Integers
    """A key, then for each style its first addend × 2³² + one past its last."""
    addends: np.ndarray
    constants: Integers
    """For each style, the row that every position starts from."""
    templates: Integers
    """The least and greatest `Part.last`, the number of columns, then each (view, tokens back)."""

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Packed":
        return cls(*(arrays[f"{name}_{field}"] for field in cls._fields))

    def named(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_{field}": array for field, array in self._asdict().items()}


def pack(
    table: TermTable, layout: TermLayout, spread: Integers, factors: Floats, fixed: Integers
) -> Packed:
    """`spread` has rows of (cell, a lane that it adds to), in order.

    For each style, `factors` scale each part and `fixed` is added to each lane.
    """
    fixed = np.pad(fixed, ((0, 0), (0, -fixed.shape[1] % 4)))
    words, lanes = fixed.shape[1] // 4, spread[:, 1].copy()
    starts = np.searchsorted(spread[:, 0], np.arange(layout.width + 1))
    slots, addends = _pack(
        table, np.argsort(table.extents.slots[:, 1]), starts, lanes, factors, words
    )
    constants = in_lanes(fixed + LANE_ZERO)
    for style, extent in enumerate(slots[slot_of(table.extents.pilots, len(slots), NO_KEY), 1:]):
        own = addends[extent >> 32 : extent & 0xFFFFFFFF]
        constants[style, own["word"] - REACH * words] += own["lanes"]
    templates = np.zeros((len(layout.templates) - 1, 3 + 2 * len(layout.templates[-1])), np.int64)
    for row, template in zip(templates, layout.templates[1:], strict=True):
        lasts = [part.last for part in layout.parts if part.template == template]
        row[: 3 + 2 * len(template)] = min(lasts), max(lasts), len(template), *np.ravel(template)
    return Packed(table.extents.pilots, slots, addends, constants, templates)


def in_lanes(scores: Integers) -> Integers:
    return scores.reshape(*scores.shape[:-1], -1, 4) @ (1 << np.arange(0, 64, 16))


@kernel
def _pack(
    table: TermTable,
    order: Integers,
    starts: Integers,
    lanes: Integers,
    factors: Floats,
    words: int,
) -> tuple[Integers, np.ndarray]:
    width, most = len(starts) - 1, 0
    for entry in table.entries:
        most += starts[entry.cell % width + 1] - starts[entry.cell % width]
    slots = np.zeros((len(order), 1 + len(factors)), np.int64)
    addends, count = np.empty(most * len(factors) + 1, _ADDEND), 0
    sums = np.zeros((2 * REACH + 1) * words, np.int64)
    owner = np.full(len(sums), -1)
    for style in range(len(factors)):
        for slot in order:
            first, extent = count, table.extents.slots[slot, 1]
            for number in range(extent >> 32, extent & 0xFFFFFFFF):
                entry = table.entries[number]
                value = np.int64(np.rint(entry.value * factors[style, entry.part]))
                row, cell = divmod(entry.cell, np.uint32(width))
                for k in range(starts[cell], starts[cell + 1] if value else 0):
                    word = row * words + (lanes[k] >> 2)
                    if owner[word] != first:
                        owner[word], sums[word], addends[count].word = first, 0, word
                        count += 1
                    sums[word] += value << 16 * (lanes[k] & 3)
            for number in range(first, count):
                addends[number].lanes = sums[addends[number].word]
            slots[slot, 0], slots[slot, 1 + style] = (
                table.extents.slots[slot, 0],
                first << 32 | count,
            )
    addends[count].word = 0  # A spare one, as they are read two at a time.
    return slots, addends[: count + 1].copy()


@kernel
def sum_rows(packed: Packed, style: int, views: Integers, length: int, arena: Arena) -> Lanes:
    """The lanes of the first `length` positions. Beyond `views` is padding, which is seen as 0."""
    words = packed.constants.shape[1]
    # The rows around those of the positions take the addends that miss them.
    sums = empty(arena, (length + 4 * REACH, words), np.int64)
    wanted = empty(arena, (3, (length + 4 * REACH) * len(packed.templates) + AT_ONCE), np.int64)
    _add_up(packed, style, views, length, wanted, sums.ravel())
    return sums[2 * REACH : length + 2 * REACH].view(np.uint16)


@inlined
def _add_up(
    packed: Packed, style: int, views: Integers, length: int, wanted: Integers, sums: Integers
) -> None:
    bases, keys, slots, words = wanted[0], wanted[1], wanted[2], packed.constants.shape[1]
    count = _list_keys(packed, views, length, bases, keys)
    ask_for_slots(Index(packed.pilots, packed.slots), keys, slots, count)
    for t in range(length):
        row = sums[(t + 2 * REACH) * words :]
        for word in range(words):
            row[word] = packed.constants[uintp(style), word]
    found = _find_extents(packed, style, bases, keys[:count], slots)
    _add_addends(packed.addends, bases, keys[:found], sums)


@inlined
def _list_keys(
    packed: Packed, views: Integers, length: int, bases: Integers, keys: Integers
) -> int:
    """Each look-up's key, and the word of the sums that its addends count from."""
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


@inlined
def _find_extents(
    packed: Packed, style: int, bases: Integers, keys: Integers, slots: Integers
) -> uintp:
    """Keeps the look-ups that find something, with the extent of its addends in the key's place."""
    found = uintp(0)
    for at in range(len(keys)):
        slot = uintp(slots[at])
        extent, seen = packed.slots[slot, uintp(1 + style)], packed.slots[slot, 0] == keys[at]
        bases[found], keys[found] = bases[at], extent
        prefetch(packed.addends, (seen * extent >> 32,))
        found += uintp(seen)
    return found


@inlined
def _add_addends(addends: np.ndarray, bases: Integers, extents: Integers, sums: Integers) -> None:
    """Two at a time, asking meanwhile for those of a later look-up."""
    for at in range(len(extents)):
        base, first, end = uintp(bases[at]), uintp(extents[at] >> 32), extents[at] & 0xFFFFFFFF
        later = uintp(extents[uintp(min(at + 4, len(extents) - 1))] >> 32) - first
        number, following = first, first + uintp(1)
        while number < uintp(end):
            prefetch(addends, (number + later,))
            one, two = addends[number], addends[following]
            sums[base + one.word] += one.lanes
            sums[base + two.word] += two.lanes * (following < uintp(end))
            number, following = number + uintp(2), following + uintp(2)
