"""Tokens' labels, and how sure they are, on the packed integers of a context model."""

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
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import allocating, borrowing, inlined
from hmmcore.native.vectors import load, store
from hmmcore.pipeline.decoding import Decoded, constrain, read_sums
from hmmcore.pipeline.label_tokens import (
    Constraints,
    free_constraints,
)
from hmmcore.scoring.context import ContextScorer, Scores, write_emissions
from hmmcore.scoring.graph import open_sequence
from hmmcore.scoring.lexicon import Spellings
from hmmcore.scoring.observing import Observed, observe
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, sum_rows
from hmmcore.scoring.tables import UNIT
from hmmcore.scoring.tags import Tags, mark_neighbours
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.tokens import Offsets, Tokens

_FILLED = 16
_NEVERS = np.full(_FILLED, NEVER, np.int32)


class Labeller(NamedTuple):
    first_source: Indices
    first_edge: Indices
    start: Tags
    stop: Tags
    tags: Tags
    continues: NDArray[np.bool_]
    scores: Scores
    table: Codes
    observers: tuple[Any, ...]
    """The segmenter and the lexicon that `observe` takes."""
    longest: int
    opening_lanes: Offsets
    ring: Semiring
    sum_ring: Semiring
    columns: int
    """Of the emissions, as `ring` needs them."""
    ends: tuple[Floats, Floats]
    """`start` and `stop`, in logarithms."""
    shown: Tags
    shown_count: int

    @classmethod
    def of(cls, scorer: ContextScorer, longest: int) -> "Labeller":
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
            character_table(),
            (scorer.segmenter, scorer.lexicon),
            longest,
            opening,
            ring,
            ScaledOverEntities(*ring) if isinstance(ring, BestOverEntities) else Scaled(),
            columns,
            (graph.start, graph.stop),
            graph.shown,
            len(graph.shown_names),
        )


Tempering = tuple[float, Floats]
"""A temperature, and at it the weight of each value of a lane: a look-up is quicker than `exp`."""


@lru_cache(maxsize=16)
def tempering_at(temperature: float) -> Tempering:
    with np.errstate(over="ignore"):
        return float(temperature), np.exp((np.arange(1 << 16) - LANE_ZERO) * UNIT / temperature)


@allocating
def one_sequence(codes: Codes, offsets: Offsets, arena: Arena) -> Tokens:
    bounds = empty(arena, 2, np.int64)
    bounds[0], bounds[1] = 0, len(offsets)
    return Tokens(codes, offsets, bounds)


@allocating
def find_tags(
    fixed: Fixed, tokens: Tokens, constraints: Constraints, tags: Tags, arena: Arena
) -> None:
    """Fills `tags`. `fixed` starts with a `Labeller`."""
    labeller, before = contents(fixed)[0], mark_of(arena)
    views, styles, spellings = observe(labeller.table, *labeller.observers, tokens, arena)
    (gaps, glued, given), mark = constraints, mark_of(arena)
    for sequence in range(len(tokens.bounds) - 1):
        own = slice(tokens.bounds[sequence], tokens.bounds[sequence + 1])
        observed = Observed(views[own], styles[own], spellings[own])
        _decode(fixed, observed, (gaps[own], glued[own], given[own]), tags[own], arena)
        rewind(arena, mark)
    for t in range(len(tags)):
        tags[t] = labeller.tags[uintp(tags[t])]
    rewind(arena, before)


@allocating
def tag_freely(fixed: Fixed, codes: Codes, offsets: Offsets, arena: Arena) -> Tags:
    """Of any number of words, as `mark_neighbours` gives them."""
    tags, longest = empty(arena, len(offsets), np.int32), contents(fixed)[0].longest
    for first in range(0, len(offsets), longest):
        own, end = offsets[first : first + longest], first + longest
        find_tags(
            fixed,
            one_sequence(codes, own, arena),
            free_constraints(len(own), arena),
            tags[first:end],
            arena,
        )
    return mark_neighbours(tags)


@allocating
def weigh_tags(
    fixed: Fixed,
    codes: Codes,
    offsets: Offsets,
    constraints: Constraints,
    tempering: Tempering,
    arena: Arena,
) -> tuple[bool, Decoded]:
    """As `weigh_path`, but its path is on the heap too, and in the labels that a user knows."""
    labeller, path = contents(fixed)[0], empty(HEAP, len(offsets), np.int32)
    observed = observe(
        labeller.table, *labeller.observers, one_sequence(codes, offsets, arena), arena
    )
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


@allocating
def _decode(
    fixed: Fixed, observed: Observed, constraints: Constraints, path: Tags, arena: Arena
) -> tuple[Lanes, Tags, Indices, Offsets]:
    """Fills one sequence's `path`. Gives its moves, emissions, symbols over rows, and bounds."""
    labeller, length, (views, styles, spellings) = contents(fixed)[0], len(path), observed
    bounds = empty(arena, 2, np.int64)
    bounds[0], bounds[1] = 0, length
    style, fixed_moves = np.int64(styles[0]), labeller.scores.fixed_moves
    lanes = sum_rows(labeller.scores.packed, style, views, length, arena)
    grids = empty(arena, (2, length, labeller.columns), np.int32)
    columns = empty(arena, (3, length), np.uint32)
    _follow_lanes(fixed, lanes, spellings, style, bounds, constraints, grids, columns, path)
    return fixed_moves if len(fixed_moves) else lanes, grids[0], columns, bounds


@borrowing
def _follow_lanes(
    fixed: Fixed,
    lanes: Lanes,
    spellings: Spellings,
    style: int,
    bounds: Offsets,
    constraints: Constraints,
    grids: Tags,
    columns: Indices,
    path: Tags,
) -> None:
    labeller = contents(fixed)[0]
    scores, emissions, delta = labeller.scores, grids[0], grids[1]
    in_turn, rows, moves_vary = columns[0], columns[1], len(scores.fixed_moves) == 0
    for t in range(len(path)):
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


@borrowing
def _look_up(weights: Floats, lanes: Lanes, moves: Floats) -> bool:
    """Fills `moves`. True if one is too small to trust."""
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
    """On the state left, which gives every path the same total as on the moves out of it."""
    leaving = uintp(edges + emissions.shape[1])
    for t in range(len(lanes) - 1):
        for j in range(emissions.shape[1]):
            emissions[t, j] += np.int32(lanes[t + 1, leaving + uintp(j)]) - LANE_ZERO
