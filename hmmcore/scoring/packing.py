"""A table of terms, repacked for speed, and the loop that adds it up.

Each position has a row of 16-bit lanes, four to a 64-bit word, so that one addition serves four
scores. Packing merges the streams, and turns each key's terms into the few words that they touch.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.compiled import inlined, kernel, prefetch
from hmmcore.inference.lattice import Floats
from hmmcore.scoring.hashing import Pilots, bucket_of, slot_of
from hmmcore.scoring.tables import NO_KEY, REACH, Layout, Table, extend_key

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
    table: Table, layout: Layout, spread: Integers, factors: Floats, fixed: Integers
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
    table: Table, order: Integers, starts: Integers, lanes: Integers, factors: Floats, words: int
) -> tuple[Integers, np.ndarray]:
    width, most = len(starts) - 1, 0
    for entry in table.entries:
        most += starts[entry.cell % width + 1] - starts[entry.cell % width]
    slots = np.zeros((len(order), 1 + len(factors)), np.int64)
    addends, count = np.empty(most * len(factors), _ADDEND), 0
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
    return slots, addends[:count].copy()


@kernel
def sum_rows(packed: Packed, style: int, views: Integers, length: int) -> Lanes:
    """The lanes of the first `length` positions. Beyond `views` is padding, which is seen as 0."""
    words = packed.constants.shape[1]
    # The rows around those of the positions take the addends that miss them.
    sums = np.empty((length + 4 * REACH, words), np.int64)
    wanted = np.empty(((length + 2 * REACH) * len(packed.templates), 3), np.int64)
    count = _ask_for_slots(packed, views, length, wanted)
    for t in range(length):
        for word in range(words):
            sums[uintp(t + 2 * REACH), word] = packed.constants[uintp(style), word]
    _add_addends(packed, style, wanted, count, words, sums.reshape(-1))
    return sums[2 * REACH : length + 2 * REACH].view(np.uint16)


@inlined
def _ask_for_slots(packed: Packed, views: Integers, length: int, wanted: Integers) -> uintp:
    """Lists each look-up's position, key and slot. The waits for memory overlap."""
    templates, count = packed.templates, uintp(0)
    for template in range(len(templates)):
        first, end = templates[template, 0], length + templates[template, 1]
        for t in range(first, end):
            wanted[count + uintp(t - first), 0], wanted[count + uintp(t - first), 1] = t, NO_KEY
        for column in range(templates[template, 2]):
            view, back = templates[template, 3 + 2 * column], templates[template, 4 + 2 * column]
            for t in range(first, end):
                seen = views[uintp(t - back), uintp(view)] if 0 <= t - back < len(views) else 0
                own = count + uintp(t - first)
                wanted[own, 1] = extend_key(wanted[own, 1], view, back, seen)
        count += uintp(end - first)
    for at in range(count):
        prefetch(packed.pilots, (bucket_of(packed.pilots, wanted[at, 1]),))
    for at in range(count):
        wanted[at, 2] = slot_of(packed.pilots, len(packed.slots), wanted[at, 1])
        prefetch(packed.slots, (wanted[at, 2], 0))
    return count


@inlined
def _add_addends(
    packed: Packed, style: int, wanted: Integers, count: uintp, words: int, sums: Integers
) -> None:
    found = uintp(0)
    for at in range(count):
        slot = uintp(wanted[at, 2])
        extent, seen = packed.slots[slot, uintp(1 + style)], packed.slots[slot, 0] == wanted[at, 1]
        wanted[found, 0], wanted[found, 1] = wanted[at, 0], extent
        extent *= seen
        for number in extent >> 32, (extent >> 32) + 5, (extent & 0xFFFFFFFF) - 1:
            prefetch(packed.addends, (number,))
        found += uintp(seen)
    for at in range(found):
        base, extent = uintp((wanted[at, 0] + REACH) * words), wanted[at, 1]
        for number in range(uintp(extent >> 32), uintp(extent & 0xFFFFFFFF)):
            addend = packed.addends[number]
            sums[base + addend.word] += addend.lanes
