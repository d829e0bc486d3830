"""Viterbi's step for many states at once, on the graphs whose shape allows it.

`recursions.viterbi` takes these in place of its own step. They give the same table and path.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy import uintp

from hmmcore.inference.semirings import NEVER, BestOverEntities, BestOverFixedMoves, BestOverWords
from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import (
    aligned_zeros,
    alternated,
    greatest,
    load,
    lowest_bit,
    picked,
    store,
    widened,
)

if TYPE_CHECKING:
    from hmmcore.inference.lattice import Lattice

Scores = np.ndarray

_WIDE, _GROUP = 16, 64
"""Integers in a register, and in as many registers as a step keeps at once."""


def sweep_words(ring: BestOverWords, lattice: "Lattice", delta: Scores, _: Scores) -> None:
    for sequence in range(len(lattice.bounds) - 1):
        first = uintp(lattice.bounds[sequence])
        scores = load(lattice.start, 0, 4) + load(lattice.emissions, 4 * lattice.symbols[first], 4)
        store(delta, uintp(4) * first, scores)
        for t in range(first + uintp(1), uintp(lattice.bounds[sequence + 1])):
            emitted = load(lattice.emissions, 4 * lattice.symbols[t], 4)
            moves = widened(load(lattice.moves, 8 * lattice.rows[t], 8), delta)
            by_first, by_second = picked(moves, "0246") + emitted, picked(moves, "1357") + emitted
            scores = max(picked(scores, "0202") + by_first, picked(scores, "1313") + by_second)
            store(delta, uintp(4) * t, scores)


def source_among_words(
    ring: BestOverWords, lattice: "Lattice", delta: Scores, t: int, j: Any
) -> Any:
    moves = widened(load(lattice.moves, 8 * lattice.rows[uintp(t)], 8), delta)
    sums = picked(load(delta, 4 * (t - 1), 4), "01230123") + moves
    takes_second = picked(sums, "1357") > picked(sums, "0246")
    return uintp(2) * (j & uintp(1)) + (takes_second >> j & uintp(1))


def over_entities(types: int, sources: np.ndarray, targets: np.ndarray) -> BestOverEntities:
    """From the ends of each edge. A row of moves has those into B and S of each type, by the state
    that they leave, last first; then those into O, into O after each type, into E, and into M."""
    closing, opening = targets - 1 - types, targets - 1 - 3 * types
    is_first_of_pair = closing % 2 == 0
    opens = np.where(opening >= 0, is_first_of_pair, (closing >= 0) & ~is_first_of_pair)
    columns = np.where(opening >= 0, opening, closing)
    order = np.lexsort((np.where(opens, columns, targets), -sources * opens, ~opens))
    return BestOverEntities(types, np.argsort(order).astype(np.uint32))


def sweep_entities(ring: BestOverEntities, lattice: "Lattice", delta: Scores, _: Scores) -> None:
    """Eight types at a time. The last eight go first, as their vectors run over into others'."""
    types, states, moves, emissions = ring.types, delta.shape[1], lattice.moves, lattice.emissions
    pairs, closed, opened = 2 * types, 1 + types, 1 + 3 * types
    for sequence in range(len(lattice.bounds) - 1):
        _open(lattice, delta, lattice.bounds[sequence])
        for t in range(lattice.bounds[sequence] + 1, lattice.bounds[sequence + 1]):
            before, here, row = (t - 1) * states, t * states, np.int64(lattice.rows[uintp(t)])
            symbol = np.int64(lattice.symbols[uintp(t)])
            into_o, emitted = row * moves.shape[1] + opened * pairs, symbol * states
            best = np.int64(delta[uintp(t - 1), 0] + moves[uintp(row), uintp(opened * pairs)])
            for i in range(1, closed):
                best = max(
                    best,
                    delta[uintp(t - 1), uintp(i)] + moves[uintp(row), uintp(opened * pairs + i)],
                )
            delta[uintp(t), 0] = best + emissions[uintp(symbol), 0]
            for at in range((pairs - 1) // _WIDE * _WIDE, -1, -_WIDE):
                starts = (
                    widened(load(moves, into_o - pairs + at, _WIDE), delta) + delta[uintp(t - 1), 0]
                )
                for i in range(1, opened):
                    leaving = widened(load(moves, into_o - (i + 1) * pairs + at, _WIDE), delta)
                    starts = max(starts, leaving + delta[uintp(t - 1), uintp(i)])
                first_pair = into_o + closed + at
                after = _best_of_pairs(delta, before + closed + at, moves, first_pair)
                ends = _best_of_pairs(delta, before + opened + at, moves, first_pair + pairs)
                middles = _best_of_pairs(delta, before + opened + at, moves, first_pair + 2 * pairs)
                after = picked(after, "02468ace") + load(emissions, emitted + 1 + at // 2, 8)
                store(delta, here + 1 + at // 2, after)
                store(
                    delta,
                    here + closed + at,
                    alternated(ends, starts) + load(emissions, emitted + closed + at, _WIDE),
                )
                store(
                    delta,
                    here + opened + at,
                    alternated(starts, middles) + load(emissions, emitted + opened + at, _WIDE),
                )


@inlined
def _open(lattice: "Lattice", delta: Scores, first: int) -> None:
    for j in range(delta.shape[1]):
        start = lattice.start[j] if j < len(lattice.start) else 0
        delta[uintp(first), j] = start + lattice.emissions[lattice.symbols[uintp(first)], j]


@inlined
def _best_of_pairs(delta: Scores, source: int, moves: Scores, move: int) -> Any:
    """In both lanes of each pair."""
    sums = load(delta, source, _WIDE) + widened(load(moves, move, _WIDE), delta)
    return max(sums, picked(sums, "1032547698badcfe"))


def source_among_entities(
    ring: BestOverEntities, lattice: "Lattice", delta: Scores, t: int, j: Any
) -> Any:
    """Integers subtract exactly, so the best sum is known, and only its place is sought."""
    best = delta[uintp(t), j] - lattice.emissions[lattice.symbols[uintp(t)], j]
    source, row = uintp(lattice.first_source[j]), lattice.rows[uintp(t)]
    for edge in range(uintp(lattice.first_edge[j]), uintp(lattice.first_edge[j + uintp(1)] - 1)):
        if delta[uintp(t - 1), source] + lattice.moves[row, ring.places[edge]] == best:
            break
        source += uintp(1)
    return source


def over_fixed_moves(moves: Scores) -> BestOverFixedMoves:
    """`moves` are from state (row) to state (column)."""
    states = len(moves)
    outgoing, incoming, leads = aligned_zeros((3, states, states + -states % _GROUP), np.int32)
    outgoing[:, :states], incoming[:, :states] = moves, moves.T
    leads[:, states:] = incoming[:, states:] = NEVER
    for state, row in enumerate(outgoing[:, :states]):
        leads[state, :states] = (moves - row).max(axis=1)
    return BestOverFixedMoves(outgoing, incoming, leads)


def sweep_fixed_moves(
    ring: BestOverFixedMoves, lattice: "Lattice", delta: Scores, _: Scores
) -> None:
    """Leaves only from the state that emitted best, and from the few that can beat it somewhere."""
    width = delta.shape[1]
    for sequence in range(len(lattice.bounds) - 1):
        _open(lattice, delta, lattice.bounds[sequence])
        for t in range(lattice.bounds[sequence] + 1, lattice.bounds[sequence + 1]):
            before, emitted = (t - 1) * width, np.int64(lattice.symbols[uintp(t)]) * width
            leader = _likeliest(lattice.emissions, np.int64(lattice.symbols[uintp(t - 1)]) * width)
            peak = delta[uintp(t - 1), uintp(leader)]
            for column in range(0, width, _GROUP):
                best = load(ring.outgoing, leader * width + column, _GROUP) + peak
                for at in range(0, width, _GROUP):
                    leads = load(ring.leads, leader * width + at, _GROUP)
                    rivals = load(delta, before + at, _GROUP) + leads > peak
                    while rivals:
                        rival = at + np.int64(lowest_bit(rivals))
                        moves = load(ring.outgoing, rival * width + column, _GROUP)
                        best = max(best, moves + delta[uintp(t - 1), uintp(rival)])
                        rivals &= rivals - uintp(1)
                store(
                    delta,
                    before + width + column,
                    best + load(lattice.emissions, emitted + column, _GROUP),
                )


@inlined
def _likeliest(emissions: Scores, row: int) -> int:
    peaks = load(emissions, row, _WIDE)
    for at in range(_WIDE, emissions.shape[1], _WIDE):
        peaks = max(peaks, load(emissions, row + at, _WIDE))
    for at in range(0, emissions.shape[1], _GROUP):
        equal = load(emissions, row + at, _GROUP) == greatest(peaks)
        if equal:
            return at + np.int64(lowest_bit(equal))
    return 0


def source_by_fixed_moves(
    ring: BestOverFixedMoves, lattice: "Lattice", delta: Scores, t: int, j: Any
) -> Any:
    width, best = (
        delta.shape[1],
        delta[uintp(t), j] - lattice.emissions[lattice.symbols[uintp(t)], j],
    )
    for at in range(0, width, _GROUP):
        moves = load(ring.incoming, np.int64(j) * width + at, _GROUP)
        equal = load(delta, (t - 1) * width + at, _GROUP) + moves == best
        if equal:
            return uintp(at) + lowest_bit(equal)
    return uintp(0)
