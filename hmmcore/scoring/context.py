"""Scores of the context kind: derived from counts as `streams` declares, and laid on a lattice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.cache import Arrays
from hmmcore.compiled import inlined, kernel
from hmmcore.counts import Counts
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats, Indices
from hmmcore.scoring.graph import Graph
from hmmcore.scoring.hashing import Index, find, group, mix_all
from hmmcore.scoring.spelling import Speller, learn_spelling, spell_words
from hmmcore.scoring.streams import WORDS, Column, Family, Stream
from hmmcore.scoring.tables import REACH, UNIT, Evidence, Layout, Table, add_terms, build_table
from hmmcore.scoring.views import (
    CASE,
    CASELESS,
    LIST_BITS,
    ROW_SHIFT,
    SMALL_LETTERS,
    SYMBOL,
    Marks,
    Views,
    character_views,
    word_views,
)
from hmmcore.tags import BEGIN, SINGLE, Tags, has_place, label_of
from hmmcore.text.characters import character_table
from hmmcore.tokens import Offsets, Tokens

# Sightings in small letters at which a word counts as known, usual and common.
_COMMON_FROM = (3, 15, 63)


class Mixture(NamedTuple):
    """How much each stream counts: one row for ordinary sentences, one for caseless ones."""

    factors: Floats
    constants: Floats
    state_scores: Floats
    spelling: Floats


class Spread(NamedTuple):
    """Which cells of a position's row add up to each move and each emission."""

    to_moves: Indices
    to_emissions: Indices
    types: Indices
    opening_edges: Tags


@dataclass(frozen=True, eq=False)
class ContextScorer:
    family: Family
    graph: Graph
    arrays: Arrays
    """What `derive` returned."""

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.family.streams, self.graph.facets())

    @cached_property
    def table(self) -> Table:
        return Table.among(self.arrays, "table")

    def views(self, tokens: Tokens, marks: Marks) -> Views:
        return _views(self.family, tokens, marks, self._lexicon)

    def lattice(self, tokens: Tokens, marks: Marks, mixture: Mixture | None = None) -> Lattice:
        views, graph = self.views(tokens, marks), self.graph
        if _reads_words(self.family):
            rows = _known_rows(views, self._lexicon)
            known = self.arrays["spelled"]
            spelled = spell_words(self._speller, tokens, character_table(), rows, known)
        else:
            spelled, marks = np.empty((len(marks), 0), np.float32), np.zeros_like(marks)
        moves, emissions = _score(
            self.table, mixture or self._whole, self.spread, views, marks, spelled, tokens.bounds
        )
        positions = np.arange(len(marks), dtype=np.uint32)
        return Lattice(
            graph.first_source,
            graph.first_edge,
            graph.start,
            graph.stop,
            moves,
            positions,
            emissions,
            positions,
            tokens.bounds,
        )

    def mixture(self, shares: Floats) -> Mixture:
        """From a share for each stream, then one for the span cost. The model's own are all 1."""
        family = self.family
        ratios = [1.0 if s.caseless is None else s.caseless / s.weight for s in family.streams]
        by_stream = np.array([np.ones(len(ratios)), ratios]) * shares[:-1]
        factors = UNIT * by_stream.take([part.stream for part in self.layout.parts], axis=1)
        costs = np.rint(np.array([family.span_cost, family.caseless_span_cost]) / UNIT) * UNIT
        return Mixture(
            factors,
            np.array([self.layout.constants(self.table, row) for row in factors]),
            np.outer(-costs * shares[-1], has_place(self.graph.tags, BEGIN, SINGLE)),
            by_stream @ [stream.weight * stream.spelled for stream in family.streams],
        )

    @cached_property
    def spread(self) -> Spread:
        graph, to_moves, to_emissions = self.graph, [], []
        for hidden, cells in self.layout.cells.items():
            if any(name.startswith("previous") for name in hidden):
                to_moves.append(cells)
            else:
                to_emissions.append(cells[graph.first_edge[:-1]])
        return Spread(
            np.array(to_moves, np.uint32),
            np.array(to_emissions, np.uint32),
            (label_of(graph.tags) + 1).astype(np.uint32),
            graph.opening_edges,
        )

    @cached_property
    def _whole(self) -> Mixture:
        return self.mixture(np.ones(len(self.family.streams) + 1))

    @cached_property
    def _lexicon(self) -> Index | None:
        return _lexicon_among(self.arrays)

    @cached_property
    def _speller(self) -> Speller:
        table = Table.among(self.arrays, "spelling")
        return Speller.of(table, self.arrays["spelled"].shape[1])


def derive(family: Family, graph: Graph, counts: Counts) -> Arrays:
    """All the arrays that a `ContextScorer` reads."""
    words, marks, tags = counts.items.T
    vocabulary = Tokens.of_strings(counts.vocabulary)
    items = Tokens(vocabulary.codes, vocabulary.offsets[words], np.arange(len(words) + 1))
    marks = marks.astype(np.uint8)
    arrays: Arrays = {}
    spelling = None
    if _reads_words(family):
        arrays, spelling = _derive_lexicon(counts, items, int(label_of(graph.tags).max()) + 2)
    views = _views(family, items, marks, _lexicon_among(arrays)).T.copy()

    def evidence_for(stream: Stream) -> Evidence:
        place = 2 - stream.ahead
        scored = counts.trigrams[place]
        wanted = scored != 0
        if stream.caseless == 0:
            wanted &= marks[scored] != CASELESS
        events = np.flatnonzero(wanted).astype(np.int32)

        def observed(column: Column, events: NDArray[np.integer]) -> NDArray[np.int64]:
            return views[column.view][counts.trigrams[place + column.offset][events]]

        base: Callable[[NDArray[np.integer]], Floats] | None = None
        if stream.spelled and spelling is not None:
            base = lambda events: spelling[scored[events]]  # noqa: E731
        return Evidence(events, counts.times[events].astype(float), observed, edges[place], base)

    edges = _edges_by_place(graph, tags[counts.trigrams])
    table, entry_counts = build_table(Layout.of(family.streams, graph.facets()), evidence_for)
    return arrays | table.named("table") | {"entry_counts": entry_counts}


def _edges_by_place(graph: Graph, tags: Tags) -> list[Tags]:
    """The edge into each of a trigram's tokens; for the first two, one with the right tags."""
    some_state = np.full(len(graph.state_after), graph.origin, np.int32)
    some_state[graph.tags[::-1]] = np.arange(len(graph.tags))[::-1]
    first = some_state[tags[0]]
    second = graph.state_after[tags[0], tags[1]]
    second = np.where(second < 0, graph.origin, second)
    third = graph.state_after[tags[1], tags[2]]
    return [graph.first_edge[first], graph.edges(first, second), graph.edges(second, third)]


def _derive_lexicon(counts: Counts, items: Tokens, types: int) -> tuple[Arrays, Floats]:
    """The spelling model and the known words' look-up; and P(spelling | type) for each item."""
    table, nothing = character_table(), Index.of(*np.empty((2, 0), np.int64))

    def view_of(tokens: Tokens, view: int = SYMBOL) -> NDArray[np.int64]:
        marks = np.zeros(len(tokens.offsets), np.uint8)
        return word_views(tokens, marks, table, nothing)[:, view].copy()

    symbols, item_types = view_of(items), (label_of(counts.items[:, 2]) + 1).astype(np.int64)
    examples = group(mix_all(symbols, item_types))[1][1:]
    spelling_table = learn_spelling(
        items._replace(offsets=items.offsets[examples]), item_types[examples], types
    )
    rows, firsts = group(symbols)
    spelled = spell_words(
        Speller.of(spelling_table, types),
        items._replace(offsets=items.offsets[firsts]),
        table,
        np.zeros(len(firsts), np.int64),
        np.empty((0, types), np.float32),
    )
    in_small_letters = np.bincount(
        rows, counts.item_times() * (view_of(items, CASE) == SMALL_LETTERS)
    )
    known = (
        np.arange(1, len(firsts) + 1) << ROW_SHIFT
        | np.digitize(in_small_letters, _COMMON_FROM) << LIST_BITS
    )
    keys, values = [symbols[firsts[1:]]], [known[1:]]
    for bit, name in enumerate(sorted(counts.lists)[:LIST_BITS]):
        keys.append(np.unique(view_of(Tokens.of_strings(list(counts.lists[name])))))
        values.append(np.full(len(keys[-1]), 1 << bit))
    numbers, firsts = group(np.concatenate(keys))
    lexicon = Index.of(np.concatenate(keys)[firsts], np.bincount(numbers, np.concatenate(values)))
    by_item = np.exp(spelled[rows, item_types].clip(min=-600), dtype=np.float64)
    return spelling_table.named("spelling") | lexicon.named("lexicon") | {
        "spelled": spelled
    }, by_item


def _lexicon_among(arrays: Arrays) -> Index | None:
    return Index.among(arrays, "lexicon") if "spelled" in arrays else None


def _reads_words(family: Family) -> bool:
    return any(stream.spelled for stream in family.streams)


def _views(family: Family, tokens: Tokens, marks: Marks, lexicon: Index | None) -> Views:
    if lexicon is not None:
        return word_views(tokens, marks, character_table(), lexicon)
    return character_views(tokens, marks, character_table(), family is WORDS)


@kernel
def _known_rows(views: Views, lexicon: Index) -> Offsets:
    rows = np.empty(len(views), np.int64)
    for t in range(len(views)):
        rows[t] = find(lexicon, views[t, SYMBOL]) >> ROW_SHIFT
    return rows


@kernel
def _score(
    table: Table,
    mixture: Mixture,
    spread: Spread,
    views: Views,
    caseless: Marks,
    spelled: NDArray[np.float32],
    bounds: Offsets,
) -> tuple[Floats, Floats]:
    width = mixture.constants.shape[1]
    moves = np.empty((len(views), spread.to_moves.shape[1]))
    emissions = np.empty((len(views), len(spread.types)))
    cells = np.empty((np.diff(bounds).max() + 4 * REACH) * width)
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        style, own_views = caseless[first], views[first:end]
        factors, constants = mixture.factors[style], mixture.constants[style]
        # Row 2 × REACH is the first token's; those around it take entries that miss the sequence.
        for row in range(end - first + 4 * REACH):
            for cell in range(width):
                cells[np.uintp(row * width + cell)] = constants[cell]
        for t in range(-REACH, end - first + REACH):
            add_terms(table, own_views, t, factors, cells, (t + REACH) * width)
        for t in range(first, end):
            base = np.uintp((t - first + 2 * REACH) * width)
            _gather(cells, base, spread.to_moves, moves, t)
            _gather(cells, base, spread.to_emissions, emissions, t)
            for j in range(len(spread.types)):
                emissions[t, j] += mixture.state_scores[style, j]
                if spelled.shape[1]:
                    emissions[t, j] += mixture.spelling[style] * spelled[t, spread.types[j]]
        open_sequence(spread.opening_edges, moves, emissions, first)
    return moves, emissions


@inlined
def _gather(cells: Floats, base: int, sources: Indices, totals: Floats, t: int) -> None:
    for k in range(sources.shape[1]):
        totals[np.uintp(t), k] = cells[base + sources[0, k]]
    for block in range(1, len(sources)):
        for k in range(sources.shape[1]):
            totals[np.uintp(t), k] += cells[base + sources[block, k]]


@inlined
def open_sequence(opening_edges: Tags, moves: Floats, emissions: Floats, first: int) -> None:
    """A lattice has no move into a first token, so the move from the origin joins its emission."""
    for j in range(len(opening_edges)):
        if opening_edges[j] >= 0:
            emissions[first, j] += moves[first, opening_edges[j]]
