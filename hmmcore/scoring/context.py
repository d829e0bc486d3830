"""Scores of the context kind, laid on a lattice.

A position's lanes are: one for each move, one for each state's emission, and one for leaving each
state, which serves all the moves out of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats, Indices
from hmmcore.native.cache import Arrays
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.graph import Graph, open_sequence
from hmmcore.scoring.lexicon import Lexicon, Spellings
from hmmcore.scoring.observing import Observed, observe
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, Packed, pack, sum_rows
from hmmcore.scoring.streams import Family
from hmmcore.scoring.tables import UNIT, TermLayout, TermTable
from hmmcore.scoring.tags import BEGIN, SINGLE, Tags, has_place, label_of
from hmmcore.scoring.word_marks import Segmenter
from hmmcore.text.characters import character_table
from hmmcore.text.tokens import Offsets, Tokens


class Scores(NamedTuple):
    packed: Packed
    spelling_weights: Floats
    """One a style."""
    types: Indices
    """Each state's column of the spellings."""
    sources: Indices
    """The state that each edge leaves."""
    opening_edges: Tags


@dataclass(frozen=True, eq=False)
class ContextScorer:
    family: Family
    graph: Graph
    arrays: Arrays
    """What `derive` returned."""
    segmenter: Segmenter | None
    cached: Callable[[str, Callable[[], Arrays]], Arrays]

    @cached_property
    def layout(self) -> TermLayout:
        return TermLayout.of(self.family.streams, self.graph.facets())

    @cached_property
    def table(self) -> TermTable:
        return TermTable.among(self.arrays, "table")

    @property
    def is_pruned(self) -> bool:
        """Whether its table is large enough that some terms may have been left out."""
        return len(self.table.extents.slots) > (self.family.most_keys or np.inf)

    @cached_property
    def lexicon(self) -> Lexicon | None:
        return Lexicon.among(self.arrays) if self.family.reads_words else None

    @cached_property
    def factors(self) -> Floats:
        """For each style, what scales each part of the table, which holds the ordinary weights."""
        ratios = self.family.weights / [stream.weight for stream in self.family.streams]
        return ratios.take([part.stream for part in self.layout.parts], axis=1)

    @cached_property
    def span_scores(self) -> Offsets:
        """For each style and state, what starting a span there scores, in multiples of UNIT."""
        costs = np.rint(self.family.span_costs / UNIT).astype(np.int64)
        return np.outer(-costs, has_place(self.graph.tags, BEGIN, SINGLE))

    @cached_property
    def scores(self) -> Scores:
        def derive() -> Arrays:
            return self.pack(self.factors, self.span_scores).named("packed")

        return self.weighted(
            Packed.among(self.cached("packed", derive), "packed"), self.family.weights
        )

    def observe(self, tokens: Tokens) -> Observed:
        return observe(character_table(), self.segmenter, self.lexicon, tokens)

    def lattice(self, tokens: Tokens, scores: Scores | None = None) -> Lattice:
        moves, emissions = _in_logarithms(
            scores or self.scores, self.observe(tokens), tokens.bounds
        )
        return self.graph.lattice(moves, emissions, tokens.bounds)

    def weighted(self, packed: Packed, weights: Floats) -> Scores:
        graph = self.graph
        return Scores(
            packed,
            weights @ [stream.spelled for stream in self.family.streams],
            (label_of(graph.tags) + 1).astype(np.uint32),
            graph.ends[0].astype(np.uint32),
            graph.opening_edges,
        )

    def pack(self, factors: Floats, span_scores: Offsets) -> Packed:
        sources, targets = self.graph.ends
        edges, states = len(sources), len(self.graph.tags)
        pairs = []
        for hidden, cells in self.layout.cells.items():
            # What no facet tells apart is the same for every path.
            if not hidden:
                continue
            looks_back = [name.startswith("previous") for name in hidden]
            if not any(looks_back):
                lanes = edges + targets
            else:
                lanes = edges + states + sources if all(looks_back) else np.arange(edges)
            pairs.append(np.column_stack([cells, lanes]))
        fixed = np.pad(span_scores, ((0, 0), (edges, states)))
        return pack(
            self.table, self.layout, np.unique(np.concatenate(pairs), axis=0), factors, fixed
        )


@kernel
def _in_logarithms(scores: Scores, observed: Observed, bounds: Offsets) -> tuple[Floats, Floats]:
    edges, states = len(scores.sources), len(scores.types)
    moves, emissions = np.empty((bounds[-1], edges)), np.empty((bounds[-1], states))
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        style = np.int64(observed.styles[first])
        lanes = sum_rows(scores.packed, style, observed.views[first:end], end - first)
        write_emissions(scores, style, lanes, observed.spellings[first:end], emissions[first:end])
        for t in range(end - first):
            for j in range(states):
                emissions[first + t, j] *= UNIT
            for edge in range(edges):
                leaving = lanes[t, uintp(edges + states) + scores.sources[edge]]
                moves[uintp(first + t), edge] = UNIT * (
                    np.int32(lanes[t, edge] + leaving) - 2 * LANE_ZERO
                )
        open_sequence(scores.opening_edges, moves, emissions, first)
    return moves, emissions


@inlined
def write_emissions(
    scores: Scores, style: int, lanes: Lanes, spellings: Spellings, emissions: np.ndarray
) -> None:
    """Fills in each state's own lane and its spelling score, as whole multiples of UNIT."""
    edges, weight = uintp(len(scores.sources)), scores.spelling_weights[style]
    for t in range(len(lanes)):
        for j in range(len(scores.types)):
            emissions[t, j] = np.int32(lanes[t, edges + uintp(j)]) - LANE_ZERO
        for j in range(len(scores.types) if spellings.shape[1] else 0):
            emissions[t, j] += np.int32(weight * spellings[t, scores.types[j]])
