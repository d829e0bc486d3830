"""Viterbi's step for many states at once, on the graphs whose shape allows it.

`recursions.viterbi` takes these in place of its own step. They give the same table and path.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy import uintp

from hmmcore.inference.semirings import NEVER, BestOverFixedMoves, BestOverWords
from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import aligned_zeros, greatest, load, lowest_bit, picked, store, widened

if TYPE_CHECKING:
    from hmmcore.inference.lattice import Lattice

Scores = np.ndarray

_WIDE, _GROUP = 16, 48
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
    """Leaves only from the states that can beat the leader into some state, which are few."""
    width = delta.shape[1]
    for sequence in range(len(lattice.bounds) - 1):
        first = lattice.bounds[sequence]
        for j in range(width):
            start = lattice.start[j] if j < len(lattice.start) else 0
            delta[first, j] = start + lattice.emissions[lattice.symbols[first], j]
        for t in range(first + 1, lattice.bounds[sequence + 1]):
            before, emitted = (t - 1) * width, np.int64(lattice.symbols[uintp(t)]) * width
            peaks = load(delta, before, _WIDE)
            for at in range(_WIDE, width, _WIDE):
                peaks = max(peaks, load(delta, before + at, _WIDE))
            peak = greatest(peaks)
            leader = _first_with(delta, before, peak)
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
def _first_with(scores: Scores, row: int, score: int) -> int:
    at = 0
    while not load(scores, row + at, _GROUP) == score:
        at += _GROUP
    return at + np.int64(lowest_bit(load(scores, row + at, _GROUP) == score))


def source_by_fixed_moves(
    ring: BestOverFixedMoves, lattice: "Lattice", delta: Scores, t: int, j: Any
) -> Any:
    """Integers subtract exactly, so the best sum is known, and only its place is sought."""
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
