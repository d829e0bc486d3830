"""The recursions' steps on a graph of entities, which take eight types at once in a vector.

The states are O, O after each type, then pairs of E and S, then pairs of B and M. A row of moves
has those into B and S of each type, by the state that they leave, last first; then those into O;
and in pairs those into O after each type, into E, and into M.
"""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.semirings import (
    BestOverEntities,
    ScaledOverEntities,
    plus,
    times,
)
from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import alternated, first_lanes, load, picked, store, total_of, widened

Ring = BestOverEntities | ScaledOverEntities
Scores = np.ndarray

_WIDE = 16
_PARTNERS, _EVENS = "1032547698badcfe", "02468ace"
_EVENS_TWICE, _ODDS_TWICE, _EACH_TWICE = "0022446688aaccee", "1133557799bbddff", "0011223344556677"


def over_entities(types: int, sources: np.ndarray, targets: np.ndarray) -> BestOverEntities:
    """Makes the semiring for a graph of entities, given the two ends of each edge."""
    closing, opening = targets - 1 - types, targets - 1 - 3 * types
    is_first_of_pair = closing % 2 == 0
    opens = np.where(opening >= 0, is_first_of_pair, (closing >= 0) & ~is_first_of_pair)
    columns = np.where(opening >= 0, opening, closing)
    order = np.lexsort((np.where(opens, columns, targets), -sources * opens, ~opens))
    return BestOverEntities(types, np.argsort(order).astype(np.uint32))


@inlined
def step(ring: Ring, lattice: Lattice, table: Scores, t: int) -> None:
    """Fills row t of the table from the row before it.

    The last eight types go first, as their vectors run over into what the others write.
    """
    before, here = table[uintp(t - 1)], table[uintp(t)]
    moves = lattice.moves[lattice.rows[uintp(t)]]
    emitted = lattice.emissions[lattice.symbols[uintp(t)]]
    pairs, closed, opened = 2 * ring.types, 1 + ring.types, 1 + 3 * ring.types
    into_o = opened * pairs
    outside = times(ring, before[0], moves[uintp(into_o)])
    for i in range(1, closed):
        outside = plus(ring, outside, times(ring, before[uintp(i)], moves[uintp(into_o + i)]))
    here[0] = times(ring, outside, emitted[0])
    for at in range((pairs - 1) // _WIDE * _WIDE, -1, -_WIDE):
        starts = times(ring, widened(load(moves, into_o - pairs + at, _WIDE), table), before[0])
        for i in range(1, opened):
            leaving = widened(load(moves, into_o - (i + 1) * pairs + at, _WIDE), table)
            starts = plus(ring, starts, times(ring, leaving, before[uintp(i)]))
        first = into_o + closed + at
        after = picked(_from_pairs(ring, before, closed + at, moves, first), _EVENS)
        ends = alternated(_from_pairs(ring, before, opened + at, moves, first + pairs), starts)
        opens = alternated(starts, _from_pairs(ring, before, opened + at, moves, first + 2 * pairs))
        store(here, 1 + at // 2, times(ring, after, load(emitted, 1 + at // 2, 8)))
        store(here, closed + at, times(ring, ends, load(emitted, closed + at, _WIDE)))
        store(here, opened + at, times(ring, opens, load(emitted, opened + at, _WIDE)))


@inlined
def _from_pairs(ring: Ring, before: Scores, source: int, moves: Scores, move: int) -> Any:
    """Combines the moves out of each pair of states, and gives the result in both of its lanes."""
    each = times(ring, load(before, source, _WIDE), widened(load(moves, move, _WIDE), before))
    return plus(ring, each, picked(each, _PARTNERS))


@inlined
def step_back(ring: ScaledOverEntities, lattice: Lattice, beta: Scores, t: int) -> None:
    here, after = beta[uintp(t)], beta[uintp(t + 1)]
    moves = lattice.moves[lattice.rows[uintp(t + 1)]]
    emitted = lattice.emissions[lattice.symbols[uintp(t + 1)]]
    pairs, closed, opened = 2 * ring.types, 1 + ring.types, 1 + 3 * ring.types
    into_o = opened * pairs
    for at in range(0, pairs, _WIDE):
        used, first = pairs - at, into_o + closed + at
        outside = picked(load(emitted, 1 + at // 2, 8) * load(after, 1 + at // 2, 8), _EACH_TWICE)
        ends = load(emitted, closed + at, _WIDE) * load(after, closed + at, _WIDE)
        opens = load(emitted, opened + at, _WIDE) * load(after, opened + at, _WIDE)
        from_ends = load(moves, first, _WIDE) * outside
        from_opens = load(moves, first + pairs, _WIDE) * picked(ends, _EVENS_TWICE)
        from_opens = from_opens + load(moves, first + 2 * pairs, _WIDE) * picked(opens, _ODDS_TWICE)
        from_ends = load(here, closed + at, _WIDE) + first_lanes(from_ends, used)
        store(here, closed + at, from_ends)
        store(here, opened + at, load(here, opened + at, _WIDE) + first_lanes(from_opens, used))
        starts = alternated(opens, ends)
        for i in range(opened):
            leaving = load(moves, into_o - (i + 1) * pairs + at, _WIDE)
            here[uintp(i)] += total_of(first_lanes(leaving * starts, used))
    for i in range(closed):
        here[i] += moves[uintp(into_o + i)] * emitted[0] * after[0]


@inlined
def arrive(
    ring: ScaledOverEntities, lattice: Lattice, j: int, before: Scores, moves: Scores
) -> float:
    source, total = uintp(lattice.first_source[j]), 0.0
    for edge in range(uintp(lattice.first_edge[j]), uintp(lattice.first_edge[j + 1])):
        total, source = total + before[source] * moves[ring.places[edge]], source + uintp(1)
    return total


@inlined
def best_source(ring: BestOverEntities, lattice: Lattice, delta: Scores, t: int, j: Any) -> Any:
    """Finds the best state before j. Integers subtract exactly, so the sum to look for is known."""
    best = delta[uintp(t), j] - lattice.emissions[lattice.symbols[uintp(t)], j]
    source, row = uintp(lattice.first_source[j]), lattice.rows[uintp(t)]
    for edge in range(uintp(lattice.first_edge[j]), uintp(lattice.first_edge[j + uintp(1)] - 1)):
        if delta[uintp(t - 1), source] + lattice.moves[row, ring.places[edge]] == best:
            break
        source += uintp(1)
    return source
