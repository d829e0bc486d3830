"""Every smoothed term of a model's streams, in one table keyed by the tokens that it applies to.

A look-up of the tokens that end at a position gives entries. Each is a term and its *cell*, which
says what part of a stream the term belongs to, and which of a nearby position's moves it scores.
Explanations read this table, which keeps the streams apart; decoding reads it packed.

A *stream* is one source of evidence, such as P(word ends | three characters). A *facet* is
something hidden that a move decides, such as the state before. A *term* is what one smoothing level
adds to a log probability. The architecture page works through one look-up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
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
_LARGE_COUNT = 255


class TermTable(NamedTuple):
    """The pilots and the keys of a hash table, and the entries of its slots, one after another."""

    pilots: Pilots
    keys: Keys
    starts: NDArray[np.uint32]
    """Where each slot's entries start, and then where the last one's end."""
    cells: Integers
    terms: NDArray[np.int16]

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], keys: Keys) -> "TermTable":
        return cls(arrays["pilots"], keys, arrays["starts"], arrays["cells"], arrays["terms"])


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


@dataclass(frozen=True)
class Part:
    """The outcomes, or the contexts, of one level of one stream."""

    stream: int
    columns: tuple[ViewAt, ...]
    hidden: tuple[str, ...]

    @cached_property
    def last(self) -> int:
        """Where the last token that it reads is, from the token that it scores."""
        return max((column.offset for column in self.columns), default=0)

    @cached_property
    def template(self) -> tuple[tuple[int, int], ...]:
        return tuple(sorted((view, self.last - offset) for view, offset in self.columns))


class Evidence(NamedTuple):
    """The training events of one stream."""

    events: Events
    times: np.ndarray
    """How often each event was seen, indexed by the event."""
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
    """For each set of facets, this says which of a part's cells each edge is in."""
    first_cells: NDArray[np.int64]
    """Cells are numbered part by part. This has each part's first, and then their count."""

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
        cells, edges = {}, len(facets["type"])
        for hidden in dict.fromkeys(part.hidden for part in parts):
            key = np.zeros(edges, np.int64)
            for name in reversed(hidden):
                key = key << 16 | facets[name] + 1
            cells[hidden] = np.unique(key, return_inverse=True)[1]
        first_cells = np.cumsum([0, *(cells[part.hidden].max() + 1 for part in parts)])
        templates = sorted({part.template for part in parts}, key=lambda t: (len(t), t))
        return cls(streams, parts, templates, cells, first_cells)

    def parts_of(self, stream: int) -> list[int]:
        return [number for number, part in enumerate(self.parts) if part.stream == stream]

    def keys(self, part: Part, evidence: Evidence, events: Events) -> Keys:
        keys = np.full(len(events), NO_KEY)
        for view, back in part.template:
            seen = evidence.observed(ViewAt(view, part.last - back), events)
            keys = mix_all(keys, seen ^ _column_code(view, back))
        return keys

    def cells_of(self, part: int, edges: Integers) -> NDArray[np.int64]:
        return self.cells[self.parts[part].hidden].take(edges) + self.first_cells[part]


def build_table(
    layout: TermLayout,
    evidence_for: Callable[[Stream], Evidence],
    most_keys: int | None = None,
    negligible: float = 0.0,
) -> tuple[TermTable, NDArray[np.uint32]]:
    """Builds the table, and returns it with the training count behind each of its entries.

    Past `most_keys`, the keys with the smallest terms are left out. So is any `negligible` term.
    """
    # Unlike a list of arrays, these grow in place, and need not be joined.
    keys, cells, values, counts = (bytearray() for _ in range(4))
    cell_type = np.min_scalar_type(layout.first_cells[-1])
    for number, stream in enumerate(layout.streams):
        evidence = evidence_for(stream)
        for part_number, terms in _smooth(layout, number, evidence):
            for chunk in chunks(len(terms.events)):
                units = np.rint(terms.values[chunk] * (stream.weight / UNIT))
                kept = np.flatnonzero(np.abs(units) > negligible / UNIT)
                events = terms.events[chunk][kept]
                keys += layout.keys(layout.parts[part_number], evidence, events).data
                cells += (
                    layout.cells_of(part_number, evidence.hidden[events]).astype(cell_type).data
                )
                values += units[kept].clip(-32767, 32767).astype(np.int16).data
                counts += np.minimum(terms.counts[chunk][kept], 2.0**32 - 1).astype(np.uint32).data
            del terms
        del evidence

    # These arrays are the peak of a training's memory, so each is let go as soon as it can be.
    rows, firsts = group(np.frombuffer(keys, np.int64))
    all_keys = np.frombuffer(keys, np.int64)[firsts]
    del keys, firsts
    kept, units = np.arange(len(all_keys)), np.frombuffer(values, np.int16)
    if most_keys and len(kept) > most_keys:
        kept = kept[_largest(sums_by(rows, np.abs(units), len(kept)), most_keys)]
    pilots, slots = HashTable.of(all_keys[kept], kept + 1)
    # The entries of a key that is left out go after those of the last slot, and are cut off.
    slot_of_row = np.full(len(all_keys) + 1, len(slots), np.int32)
    slot_of_row[slots[:, 1]] = np.arange(len(slots))
    rows = slot_of_row[1:][rows]
    del all_keys, kept, slot_of_row
    order, starts = order_by(rows, len(slots) + 1)
    order, starts = order[: starts[-2]], starts[:-1]
    in_order = np.frombuffer(cells, cell_type)[order], units[order]
    table = TermTable(pilots, slots[:, 0].copy(), starts, *in_order)
    return table, np.frombuffer(counts, np.uint32)[order]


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
            some = events[chunk].astype(np.intp)
            cells = layout.cells[part.hidden].take(evidence.hidden[some])
            keys[chunk] = mix_all(layout.keys(part, evidence, some), cells)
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
    return (
        slice(*table.starts[slot : slot + 2].tolist()) if table.keys[slot] == key else slice(0, 0)
    )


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
