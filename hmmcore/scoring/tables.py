"""Every smoothed term of a model's streams, in one table keyed by the tokens that it applies to.

A position has a row of cells, one for each combination of hidden facets that some stream tells
apart. A look-up of the tokens ending at a position gives entries to add to the cells nearby.
Explanations read this table, which keeps the streams apart; decoding reads it packed.

A *stream* is one source of evidence, such as P(word ends | three characters). A *facet* is
something hidden that a move decides, such as the state before. A *term* is what one smoothing level
adds to a log probability. The architecture page works through one look-up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import inlined
from hmmcore.scoring.hashing import (
    HashTable,
    Keys,
    Pilots,
    chunks,
    group,
    mix,
    mix_all,
    order_by,
    slot_of,
    sums_by,
)
from hmmcore.scoring.smoothing import Events, Level, Terms, kneser_ney
from hmmcore.scoring.streams import Stream, ViewAt

Integers = NDArray[np.integer]

UNIT = 1 / 256
"""Scores are whole multiples of this, so they add up exactly in any order."""
REACH = 2
"""How far from the last token of a look-up its entries can land."""
NO_KEY = 1 << 62
"""The key of the entries that depend on no token."""
ENTRY = np.dtype([("cell", np.uint32), ("part", np.uint16), ("value", np.int16)])
_NARROW_ENTRY = np.dtype([("cell", np.uint16), ("part", np.uint8), ("value", np.int16)])
"""A smaller form of ENTRY, which holds a model with a usual number of labels."""
_LARGE_COUNT = 255


class TermTable(NamedTuple):
    """The pilots and the two columns of a hash table, and the entries that its values point to."""

    pilots: Pilots
    keys: Keys
    extents: NDArray[np.int64]
    """A slot's extent is its first entry × 2³² + one past its last."""
    entries: np.ndarray

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], keys: Keys) -> "TermTable":
        return cls(arrays["pilots"], keys, arrays["extents"], arrays["entries"])


def stored_counts(counts: NDArray[np.uint32]) -> dict[str, np.ndarray]:
    """Stores each entry's count in a byte, and lists apart the few that need more."""
    large = np.flatnonzero(counts >= _LARGE_COUNT).astype(np.uint32)
    small = counts.clip(max=_LARGE_COUNT).astype(np.uint8)
    return {"small_counts": small, "large_counts": np.array([large, counts[large]])}


def count_of(arrays: Mapping[str, np.ndarray], entry: int) -> int:
    if (small := arrays["small_counts"][entry]) < _LARGE_COUNT:
        return int(small)
    entries, counts = arrays["large_counts"]
    return int(counts[entries.searchsorted(np.uint32(entry))])


class Part(NamedTuple):
    """The outcomes, or the contexts, of one level of one stream."""

    stream: int
    columns: tuple[ViewAt, ...]
    hidden: tuple[str, ...]

    @property
    def last(self) -> int:
        """Where the last token that it reads is, from the token that it scores."""
        return max((column.offset for column in self.columns), default=0)

    @property
    def template(self) -> tuple[tuple[int, int], ...]:
        return tuple(sorted((view, self.last - offset) for view, offset in self.columns))


class Evidence(NamedTuple):
    """The training events of one stream."""

    events: Events
    times: np.ndarray
    observed: Callable[[ViewAt, Events], NDArray[np.int64]]
    hidden: Integers
    """Each event's index into the facets."""
    base: Callable[[Events], Floats] | None = None
    """The probability that ends the chain; None for an even share."""
    dull: Callable[[Events], Any] = lambda events: False
    """Which events are not worth a place in the table if they were seen only once."""


@dataclass(frozen=True, eq=False)
class TermLayout:
    streams: Sequence[Stream]
    parts: list[Part]
    """Each stream has its even share here, then its outcomes and contexts level by level."""
    templates: list[tuple[tuple[int, int], ...]]
    cells: dict[tuple[str, ...], NDArray[np.int64]]
    """This gives the cell of each edge, for each combination of facets."""
    width: int

    @classmethod
    def of(cls, streams: Sequence[Stream], facets: Mapping[str, Integers]) -> "TermLayout":
        parts = []
        for number, stream in enumerate(streams):
            parts.append(Part(number, (), ()))
            for given in stream.levels:
                for names in (*given, stream.outcome), given:
                    columns = tuple(name for name in names if isinstance(name, ViewAt))
                    hidden = tuple(sorted(name for name in names if isinstance(name, str)))
                    parts.append(Part(number, columns, hidden))
        cells, width, edges = {}, 0, len(facets["type"])
        for hidden in dict.fromkeys(part.hidden for part in parts):
            key = np.zeros(edges, np.int64)
            for name in reversed(hidden):
                key = key << 16 | facets[name] + 1
            distinct, numbers = np.unique(key, return_inverse=True)
            cells[hidden], width = numbers + width, width + len(distinct)
        templates = sorted({part.template for part in parts}, key=lambda t: (len(t), t))
        return cls(streams, parts, templates, cells, width)

    def parts_of(self, stream: int) -> list[int]:
        return [number for number, part in enumerate(self.parts) if part.stream == stream]

    def keys(self, part: Part, evidence: Evidence, events: Events) -> Keys:
        keys = np.full(len(events), NO_KEY)
        for view, back in part.template:
            seen = evidence.observed(ViewAt(view, part.last - back), events)
            keys = mix_all(keys, seen ^ _column_code(view, back))
        return keys

    def entry_cells(self, part: Part, edges: Integers) -> NDArray[np.int64]:
        return self.cells[part.hidden][edges] + (REACH - part.last) * self.width


def build_table(
    layout: TermLayout, evidence_for: Callable[[Stream], Evidence], most_keys: int | None = None
) -> tuple[TermTable, NDArray[np.uint32]]:
    """Builds the table, and returns it with the training count behind each of its entries.

    Past `most_keys`, the keys whose terms are the smallest are left out.
    """
    is_narrow = (2 * REACH + 1) * layout.width <= 1 << 16 and len(layout.parts) <= 1 << 8
    # Unlike a list of arrays, these grow in place, and need not be joined.
    keys, entries, counts = bytearray(), bytearray(), bytearray()
    entry = _NARROW_ENTRY if is_narrow else ENTRY
    for number, stream in enumerate(layout.streams):
        evidence = evidence_for(stream)
        for part_number, terms in _smooth(layout, number, evidence):
            part = layout.parts[part_number]
            for chunk in chunks(len(terms.events)):
                values = np.rint(terms.values[chunk] * (stream.weight / UNIT)).clip(-32767, 32767)
                events = terms.events[chunk][values != 0]
                found = np.empty(len(events), entry)
                found["cell"] = layout.entry_cells(part, evidence.hidden[events])
                found["part"], found["value"] = part_number, values[values != 0]
                entries += found.tobytes()
                keys += layout.keys(part, evidence, events).tobytes()
                times = terms.counts[chunk][values != 0].clip(max=2**32 - 1)
                counts += times.astype(np.uint32).tobytes()
            del terms
        del evidence

    # These arrays are the peak of a training's memory, so each is let go as soon as it can be.
    rows, firsts = group(np.frombuffer(keys, np.int64))
    all_keys = np.frombuffer(keys, np.int64)[firsts]
    del keys, firsts
    sizes = sums_by(rows, np.broadcast_to(1, len(rows)), len(all_keys)).astype(np.int32)
    order, packed = order_by(rows, np.cumsum(sizes) - sizes), np.frombuffer(entries, entry)
    if most_keys and len(sizes) > most_keys:
        kept = _largest(sums_by(rows, np.abs(packed["value"]), len(sizes)), most_keys)
        order, all_keys, sizes = order[np.repeat(kept, sizes)], all_keys[kept], sizes[kept]
    del rows
    packed, counts_in_order = packed.take(order), np.frombuffer(counts, np.uint32)[order]
    extents = np.cumsum(sizes)
    extents |= (extents - sizes) << 32
    del order, sizes, entries, counts
    pilots, slots = HashTable.of(all_keys, extents)
    return TermTable(pilots, slots[:, 0].copy(), slots[:, 1].copy(), packed), counts_in_order


def _largest(values: np.ndarray, most: int) -> NDArray[np.bool_]:
    """Flags the `most` largest values. Ties are left out together, so no order decides."""
    return values > np.partition(values, -most - 1)[-most - 1]


def _smooth(layout: TermLayout, number: int, evidence: Evidence) -> Iterator[tuple[int, Terms]]:
    if not len(evidence.events):
        return
    stream, (even, *parts) = layout.streams[number], layout.parts_of(number)

    def identify(part_number: int, events: Events) -> Keys:
        part = layout.parts[part_number]
        keys = np.empty(len(events), np.int64)
        for chunk in chunks(len(events)):
            cells = layout.cells[part.hidden][evidence.hidden[events[chunk]]]
            keys[chunk] = mix_all(layout.keys(part, evidence, events[chunk]), cells)
        return keys

    found = []

    def even_share(events: Events) -> Floats:
        if isinstance(stream.outcome, ViewAt):
            outcomes = len(np.unique(evidence.observed(stream.outcome, events))) + 1
        else:
            outcomes = 2 if stream.outcome == "closes" else len(np.unique(layout.cells["state",]))
        found.append((even, Terms(events[:1], -np.log([outcomes]), np.zeros(1))))
        return np.full(len(events), 1 / outcomes)

    pairs = list(zip(parts[::2], parts[1::2], strict=True))

    def discounts(depth: int, events: Events, counts: Floats) -> Floats:
        forgotten = depth == 0 and (stream.forgets or evidence.dull(events) & (counts == 1))
        return np.where(np.broadcast_to(forgotten, counts.shape), 1.0, stream.discount)

    levels = [
        Level(
            partial(identify, outcomes),
            partial(identify, contexts),
            partial(discounts, depth),
            stream.prior,
        )
        for depth, (outcomes, contexts) in enumerate(pairs)
    ]
    smoothed = kneser_ney(levels, evidence.events, evidence.times, evidence.base or even_share)
    for pair in reversed(pairs):
        for part_number in pair:
            found.append((part_number, next(smoothed)))  # The first also finds the even share.
            while found:
                yield found.pop(0)


def entries_under(table: TermTable, key: int) -> slice:
    slot = slot_of(table.pilots, len(table.keys), key)
    return slice(*divmod(int(table.extents[slot]) if table.keys[slot] == key else 0, 1 << 32))


@inlined
def extend_key(key: int, view: int, back: int, seen: int) -> int:
    return mix(key, seen ^ _column_code(view, back))


@inlined
def _column_code(view: int, back: int) -> int:
    return (8 * view + back + 1) << 32


def key_at(part: Part, views: NDArray[np.int64], t: int) -> int:
    """Returns the key of a part's terms for position t. Any view beyond `views` counts as 0."""
    key = NO_KEY
    for view, back in part.template:
        at = t + part.last - back
        key = extend_key(key, view, back, int(views[at, view]) if 0 <= at < len(views) else 0)
    return key
