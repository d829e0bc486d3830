"""Lays the scores of a model of the context kind on a lattice.

A position's lanes are: one for each move, one for each state's emission, and one for leaving each
state, which serves all the moves out of it. Where no move depends on the tokens, the moves are kept
once, and a position has only the lanes of its emissions.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats, Indices
from hmmcore.native.arena import HEAP, empty
from hmmcore.native.cache import Arrays
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.graph import Graph, open_sequence
from hmmcore.scoring.lexicon import Lexicon, Spellings
from hmmcore.scoring.observing import Observed, observe
from hmmcore.scoring.packed.cutter import keys_of_rows, pack_rows
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, LanesOf, Packed, pack, sum_rows
from hmmcore.scoring.streams import Family
from hmmcore.scoring.tables import UNIT, TermLayout, TermTable
from hmmcore.scoring.tags import BEGIN, SINGLE, Tags, has_place, label_of
from hmmcore.scoring.word_marks import Segmenter
from hmmcore.text.characters import character_table
from hmmcore.text.tokens import Offsets, Tokens


class Scores(NamedTuple):
    packed: Packed
    spelling_weights: Floats
    """The weight of the spelling model in each style of sentence: ordinary, then caseless."""
    types: Indices
    """Each state's column of the spellings."""
    sources: Indices
    """The state that each edge leaves."""
    places: Indices
    """Each edge's lane, where the moves depend on the tokens."""
    opening_edges: Tags
    fixed_moves: Lanes
    """This has each edge's score in each style, or no rows if they depend on the tokens."""


@dataclass(frozen=True, eq=False)
class ContextScorer:
    family: Family
    graph: Graph
    arrays: Arrays
    """What `derive` returned, or what `with_packed` made of that."""
    segmenter: Segmenter | None = None

    @cached_property
    def layout(self) -> TermLayout:
        return TermLayout.of(self.family.streams, self.graph.facets())

    @cached_property
    def table(self) -> TermTable:
        """The table of terms. Once it is packed, it reads its keys from the packed form."""
        if "keys" in self.arrays:
            return TermTable.among(self.arrays, self.arrays["keys"])
        if "rows" in self.arrays:
            return TermTable.among(self.arrays, keys_of_rows(self.arrays["rows"]))
        return TermTable.among(self.arrays, self.arrays["packed_slots"][:, 0])

    def with_packed(self, as_rows: bool) -> Arrays:
        """Adds to `arrays` the form that decoding reads: a `Cutter`'s rows, or else `Packed`."""
        if as_rows:
            arrays = self.arrays | {
                "rows": pack_rows(self.table, self.layout, self.family.span_cost)
            }
        else:
            arrays = self.arrays | self.pack(self.factors, self.span_scores)
            del arrays["packed_pilots"]
        del arrays["keys"]
        return arrays

    @property
    def is_pruned(self) -> bool:
        """Whether some terms may have been left out of its table."""
        family = self.family
        return family.negligible > 0 or len(self.table.keys) > (family.most_keys or np.inf)

    @cached_property
    def lexicon(self) -> Lexicon | None:
        return (
            Lexicon.among(self.arrays, self.family.reads_case) if self.family.reads_words else None
        )

    @cached_property
    def factors(self) -> Floats:
        """Returns what scales each part in each style. The table holds the ordinary weights."""
        ratios = self.family.weights / [stream.weight for stream in self.family.streams]
        return ratios.take([part.stream for part in self.layout.parts], axis=1)

    @cached_property
    def span_scores(self) -> Offsets:
        """Returns the score of starting a span, by style and state, in multiples of UNIT."""
        costs = np.rint(self.family.span_costs / UNIT).astype(np.int64)
        return np.outer(-costs, has_place(self.graph.tags, BEGIN, SINGLE))

    @cached_property
    def scores(self) -> Scores:
        if "packed_slots" not in self.arrays:  # Only tools ask a word model for these.
            return self.weighted(self.pack(self.factors, self.span_scores), self.family.weights)
        packed = self.arrays | {"packed_pilots": self.arrays["pilots"]}
        return self.weighted(packed, self.family.weights)

    @cached_property
    def moves_vary(self) -> bool:
        return any(part.columns and _looks_back(part.hidden) for part in self.layout.parts)

    @cached_property
    def places(self) -> Indices:
        ring = self.graph.entity_ring if self.moves_vary else None
        return ring.places if ring else np.arange(self.graph.first_edge[-1], dtype=np.uint32)

    def observe(self, tokens: Tokens) -> Observed:
        return observe(character_table(), self.segmenter, self.lexicon, tokens, HEAP)

    def lattice(self, tokens: Tokens, scores: Scores | None = None) -> Lattice:
        observed = self.observe(tokens)
        moves, emissions = _in_logarithms(scores or self.scores, observed, tokens.bounds)
        lattice = self.graph.lattice(moves, emissions, tokens.bounds)
        return (
            lattice if self.moves_vary else lattice._replace(rows=observed.styles.astype(np.uint32))
        )

    def weighted(self, arrays: Arrays, weights: Floats) -> Scores:
        """Returns the scores for the `arrays` that `pack` gave, and the streams' `weights`."""
        graph = self.graph
        return Scores(
            Packed.among(arrays, "packed"),
            weights @ [stream.spelled for stream in self.family.streams],
            (label_of(graph.tags) + 1).astype(np.uint32),
            graph.ends[0].astype(np.uint32),
            self.places,
            graph.opening_edges,
            arrays["fixed_moves"],
        )

    def pack(self, factors: Floats, span_scores: Offsets) -> Arrays:
        sources, targets = self.graph.ends
        edges, states = len(sources), len(self.graph.tags)

        def packed(lanes_of: LanesOf, fixed: Offsets) -> Packed:
            def of_facets(hidden: tuple[str, ...]) -> np.ndarray | None:
                return lanes_of(hidden) if hidden else None  # Or it is the same for every path.

            return pack(self.table, self.layout, of_facets, factors, fixed)

        def lanes_among_all(hidden: tuple[str, ...]) -> np.ndarray:
            if not _looks_back(hidden):
                return edges + targets
            only_back = all(name.startswith("previous") for name in hidden)
            return edges + states + sources if only_back else self.places

        if self.moves_vary:
            rows = packed(lanes_among_all, np.pad(span_scores, ((0, 0), (edges, states))))
            return rows.named("packed") | {"fixed_moves": np.empty((0, edges), np.uint16)}
        rows = packed(lambda hidden: None if _looks_back(hidden) else targets, span_scores)
        nothing = np.zeros((len(factors), edges), np.int64)
        moves = packed(lambda hidden: np.arange(edges) if _looks_back(hidden) else None, nothing)
        fixed_moves = moves.constants.view(np.uint16)[:, :edges].copy()
        return rows.named("packed") | {"fixed_moves": fixed_moves}


def _looks_back(hidden: tuple[str, ...]) -> bool:
    return any(name.startswith("previous") for name in hidden)


@kernel
def _in_logarithms(scores: Scores, observed: Observed, bounds: Offsets) -> tuple[Floats, Floats]:
    edges, states, fixed = len(scores.sources), len(scores.types), scores.fixed_moves
    moves = empty(HEAP, (len(fixed) or bounds[-1], edges), np.float64)
    emissions = empty(HEAP, (bounds[-1], states), np.float64)
    for row in range(len(fixed)):
        for edge in range(edges):
            moves[row, edge] = UNIT * (np.int32(fixed[row, edge]) - LANE_ZERO)
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        style = np.int64(observed.styles[first])
        lanes = sum_rows(scores.packed, style, observed.views[first:end], end - first, HEAP)
        write_emissions(scores, style, lanes, observed.spellings[first:end], emissions[first:end])
        for t in range(end - first):
            for j in range(states):
                emissions[first + t, j] *= UNIT
            for edge in range(0 if len(fixed) else edges):
                leaving = lanes[t, uintp(edges + states) + scores.sources[edge]]
                moves[uintp(first + t), edge] = UNIT * (
                    np.int32(lanes[t, scores.places[edge]] + leaving) - 2 * LANE_ZERO
                )
        open_sequence(scores.opening_edges, moves[style if len(fixed) else first], emissions[first])
    return moves, emissions


@inlined
def write_emissions(
    scores: Scores, style: int, lanes: Lanes, spellings: Spellings, emissions: np.ndarray
) -> None:
    """Fills in each state's own lane and its spelling score, as whole multiples of UNIT."""
    edges = uintp(0 if len(scores.fixed_moves) else len(scores.sources))
    states, weight = uintp(len(scores.types)), scores.spelling_weights[style]
    # A model of tags has a state for each type but O, in order, which needs no look-up.
    in_order = spellings.shape[1] == states + 1
    for t in range(uintp(len(lanes))):
        for j in range(states):
            emissions[t, j] = np.int32(lanes[t, edges + j]) - np.int32(LANE_ZERO)
        if in_order:
            for j in range(states):
                emissions[t, j] += np.int32(weight * spellings[t, j + uintp(1)])
        elif spellings.shape[1]:
            for j in range(states):
                emissions[t, j] += np.int32(weight * spellings[t, scores.types[j]])
