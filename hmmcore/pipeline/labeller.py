"""Finds tokens' labels, and how sure they are, on the packed integers of a context model."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats, Indices
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.scaling import sum_weighted
from hmmcore.inference.semirings import (
    NEVER,
    SMALLEST_SCALED,
    BestInIntegers,
    BestOverEntities,
    Scaled,
    ScaledOverEntities,
    Semiring,
)
from hmmcore.inference.shapes.fixed_moves import over_fixed_moves
from hmmcore.native.arena import HEAP, Arena, empty, mark_of, rewind
from hmmcore.native.binding import Fixed, Unpacked, contents
from hmmcore.native.compiled import allocating, inlined, subroutine
from hmmcore.native.vectors import load, store
from hmmcore.pipeline.decoding import WeighedPath, constrain, read_sums
from hmmcore.pipeline.label_tokens import (
    Constraints,
)
from hmmcore.scoring.context import ContextScorer, Scores, write_emissions
from hmmcore.scoring.graph import open_sequence
from hmmcore.scoring.observing import Observed, observe
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, sum_rows
from hmmcore.scoring.tables import UNIT
from hmmcore.scoring.tags import Tags, mark_neighbours
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.tokens import Offsets, Tokens

_FILLED = 16
_NEVERS = np.full(_FILLED, NEVER, np.int32)


class Labeller(NamedTuple):
    """A model's graph and scores, in the form that the loops here decode."""

    first_source: Indices
    first_edge: Indices
    start: Tags
    stop: Tags
    tags: Tags
    continues: NDArray[np.bool_]
    scores: Scores
    opening_lanes: Offsets
    ring: Semiring
    sum_ring: Semiring
    columns: int
    """How many columns of emissions `ring` needs."""
    ends: tuple[Floats, Floats]
    """The graph's `start` and `stop` scores, in logarithms."""
    shown: Tags
    shown_count: int

    @classmethod
    def of(cls, scorer: ContextScorer) -> "Labeller":
        graph = scorer.graph
        start, stop = np.maximum([graph.start, graph.stop], NEVER).astype(np.int32)
        ring: Semiring = BestInIntegers()
        columns, fixed_moves = len(graph.tags), scorer.scores.fixed_moves
        if scorer.moves_vary:
            ring = graph.entity_ring or ring
        elif len(fixed_moves) == 1 and graph.first_edge[-1] == columns**2:
            ring = over_fixed_moves(fixed_moves.reshape(columns, -1).T.astype(np.int32))
            columns = ring.outgoing.shape[1]
        opening = np.where(
            graph.opening_edges >= 0, scorer.places[graph.opening_edges].astype(int), -1
        )
        return cls(
            graph.first_source,
            graph.first_edge,
            start,
            stop,
            graph.tags,
            graph.continues,
            scorer.scores,
            opening,
            ring,
            ScaledOverEntities(*ring) if isinstance(ring, BestOverEntities) else Scaled(),
            columns,
            (graph.start, graph.stop),
            graph.shown,
            len(graph.shown_names),
        )


class Tagger(NamedTuple):
    """All that a loop needs to go from tokens to tags."""

    labeller: Unpacked
    """It is unpacked by itself, so that models which observe differently share its loops."""
    observers: tuple[Any, ...]
    """The arguments that `observe` takes between the table and the tokens."""
    table: Codes
    longest: int
    """The most tokens in one sequence."""

    @classmethod
    def of(cls, scorer: ContextScorer, longest: int) -> "Tagger":
        observers = scorer.segmenter, scorer.lexicon
        return cls(Unpacked(Labeller.of(scorer)), observers, character_table(), longest)


Tempering = tuple[float, Floats]
"""A temperature, and at it the weight of each value of a lane: a look-up is quicker than `exp`."""


@lru_cache(maxsize=16)
def tempering_at(temperature: float) -> Tempering:
    with np.errstate(over="ignore"):
        return float(temperature), np.exp((np.arange(1 << 16) - LANE_ZERO) * UNIT / temperature)


@allocating
def observed_by(tagger: Tagger, tokens: Tokens, arena: Arena) -> Observed:
    return observe(tagger.table, *tagger.observers, tokens, arena)


@allocating
def tag_ready(
    tagger: Tagger, codes: Codes, offsets: Offsets, constraints: Constraints, arena: Arena
) -> Tags:
    """Tags any number of ready tokens, and numbers the tags as `mark_neighbours` does."""
    bounds = empty(arena, (len(offsets) + tagger.longest - 1) // tagger.longest + 1, np.int64)
    for sequence in range(len(bounds)):
        bounds[sequence] = min(sequence * tagger.longest, len(offsets))
    observed = observed_by(tagger, Tokens(codes, offsets, bounds), arena)
    return mark_neighbours(find_tags(tagger.labeller, observed, bounds, constraints, arena))


@subroutine
def find_tags(
    fixed: Fixed, observed: Observed, bounds: Offsets, constraints: Constraints, arena: Arena
) -> Tags:
    """Returns each token's tag on the best path. `fixed` holds a `Labeller`."""
    tags, tag_of_state = empty(arena, bounds[-1], np.int32), contents(fixed).tags
    (views, styles, spellings), (gaps, glued, given), mark = observed, constraints, mark_of(arena)
    for sequence in range(len(bounds) - 1):
        own = slice(bounds[sequence], bounds[sequence + 1])
        part = Observed(views[own], styles[own], spellings[own])
        _decode(fixed, part, (gaps[own], glued[own], given[own]), tags[own], arena)
        rewind(arena, mark)
    for t in range(len(tags)):
        tags[t] = tag_of_state[uintp(tags[t])]
    return tags


@subroutine
def weigh_tags(
    fixed: Fixed, observed: Observed, constraints: Constraints, tempering: Tempering, arena: Arena
) -> tuple[bool, WeighedPath]:
    """Decodes one sequence, and returns what `weigh_path` does.

    The path is on the heap, and is in the labels that a user knows.
    """
    labeller, path = contents(fixed), empty(HEAP, len(observed.views), np.int32)
    lanes, emitted, columns, bounds = _decode(fixed, observed, constraints, path, arena)
    edges, states = len(labeller.scores.places), len(labeller.tags)
    moves = empty(arena, (len(labeller.scores.fixed_moves) or len(path), edges), np.float64)
    emissions = empty(arena, (len(path), states), np.float64)
    temperature, weights = tempering
    too_small = _look_up(weights, lanes, moves)
    for t in range(len(path)):
        for j in range(states):
            emissions[t, j] = UNIT * emitted[t, j] if emitted[t, j] > NEVER // 2 else -np.inf
    (sources, firsts), (start, stop) = labeller[:2], labeller.ends
    lattice = Lattice(
        sources, firsts, start, stop, moves, columns[1], emissions, columns[0], bounds, (), ()
    )
    sums = sum_weighted(labeller.sum_ring, lattice, moves, too_small, temperature, arena)
    decoded = read_sums(
        labeller.sum_ring, sums, path, labeller.tags, labeller.shown, labeller.shown_count, arena
    )
    for t in range(len(path)):
        path[t] = labeller.shown[uintp(path[t])]
    return sums.trusted, decoded


@subroutine
def _decode(
    fixed: Fixed, observed: Observed, constraints: Constraints, path: Tags, arena: Arena
) -> tuple[Lanes, Tags, Indices, Offsets]:
    """Fills one sequence's `path`, and returns the lattice that it was found in.

    That is its moves, its emissions, an array whose rows are its `symbols` and `rows`, and bounds.
    """
    labeller, length, (views, styles, spellings) = contents(fixed), len(path), observed
    bounds = empty(arena, 2, np.int64)
    bounds[0], bounds[1] = 0, length
    style = np.int64(styles[0])
    lanes = sum_rows(labeller.scores.packed, style, views, length, arena)
    grids = empty(arena, (2, length, labeller.columns), np.int32)
    columns = empty(arena, (3, length), np.uint32)
    scores, emissions, delta = labeller.scores, grids[0], grids[1]
    in_turn, rows, moves_vary = columns[0], columns[1], len(scores.fixed_moves) == 0
    for t in range(length):
        in_turn[t], rows[t] = t, t if moves_vary else style
        for j in range(labeller.columns, len(labeller.tags), -_FILLED):
            store(emissions, t * labeller.columns + j - _FILLED, load(_NEVERS, 0, _FILLED))
    write_emissions(scores, style, lanes, spellings, emissions)
    if moves_vary:
        _charge_for_leaving(lanes, len(scores.sources), emissions)
    moves = lanes if moves_vary else scores.fixed_moves
    open_sequence(labeller.opening_lanes, moves[rows[0]], emissions[0])
    constrain(emissions, bounds, labeller.tags, labeller.continues, *constraints, NEVER)
    sources, firsts, start, stop = labeller[:4]
    lattice = Lattice(sources, firsts, start, stop, moves, rows, emissions, in_turn, bounds, (), ())
    viterbi(labeller.ring, lattice, delta, path, columns[2].view(np.int32))
    return moves, emissions, columns, bounds


@inlined
def _look_up(weights: Floats, lanes: Lanes, moves: Floats) -> bool:
    """Fills `moves` with the weights of the lanes. Returns whether one is too small to trust."""
    for row in range(len(moves)):
        for lane in range(moves.shape[1]):
            moves[row, lane] = weights[lanes[row, lane]]
    least = np.uint16(LANE_ZERO)
    for row in range(len(moves) if weights[0] < SMALLEST_SCALED else 0):
        for lane in range(moves.shape[1]):
            least = min(least, lanes[row, lane])
    return weights[least] < SMALLEST_SCALED


@inlined
def _charge_for_leaving(lanes: Lanes, edges: int, emissions: Tags) -> None:
    """Adds the score for leaving a state to its emission, which changes no path's total."""
    leaving = uintp(edges + emissions.shape[1])
    for t in range(len(lanes) - 1):
        for j in range(emissions.shape[1]):
            emissions[t, j] += np.int32(lanes[t + 1, leaving + uintp(j)]) - LANE_ZERO
