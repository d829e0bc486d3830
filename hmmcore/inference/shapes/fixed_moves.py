"""Viterbi where every state can follow every other, by moves that are the same throughout."""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.semirings import (
    NEVER,
    BestOverFixedMoves,
)
from hmmcore.native.compiled import inlined
from hmmcore.native.integers import lowest_bit, signed
from hmmcore.native.vectors import aligned_zeros, greatest, load, store

_GROUP = 64
"""The number of states in one vector."""


def over_fixed_moves(moves: np.ndarray) -> BestOverFixedMoves:
    """Makes the semiring for a matrix of `moves` from state (row) to state (column)."""
    states = len(moves)
    outgoing, incoming, leads = aligned_zeros((3, states, states + -states % _GROUP), np.int32)
    outgoing[:, :states], incoming[:, :states] = moves, moves.T
    leads[:, states:] = incoming[:, states:] = NEVER
    for state, row in enumerate(outgoing[:, :states]):
        leads[state, :states] = (moves - row).max(axis=1)
    return BestOverFixedMoves(outgoing, incoming, leads)


@inlined
def step(ring: BestOverFixedMoves, lattice: Lattice, delta: np.ndarray, t: int) -> None:
    """Fills row t of Viterbi's table from the row before it.

    It tries only the state that emitted best there, and the few that can beat it into some state.
    """
    width, before = delta.shape[1], delta[uintp(t - 1)]
    leader = _likeliest(lattice.emissions[lattice.symbols[uintp(t - 1)]])
    peak, emitted = before[uintp(leader)], lattice.emissions[lattice.symbols[uintp(t)]]
    for column in range(0, width, _GROUP):
        best = load(ring.outgoing, leader * width + column, _GROUP) + peak
        for at in range(0, width, _GROUP):
            rivals = load(before, at, _GROUP) + load(ring.leads, leader * width + at, _GROUP) > peak
            while rivals:
                rival = at + signed(lowest_bit(rivals))
                moves = load(ring.outgoing, rival * width + column, _GROUP)
                best, rivals = max(best, moves + before[uintp(rival)]), rivals & rivals - uintp(1)
        store(delta, t * width + column, best + load(emitted, column, _GROUP))


@inlined
def _likeliest(scores: np.ndarray) -> int:
    peaks = load(scores, 0, _GROUP)
    for at in range(_GROUP, len(scores), _GROUP):
        peaks = max(peaks, load(scores, at, _GROUP))
    for at in range(0, len(scores), _GROUP):
        equal = load(scores, at, _GROUP) == greatest(peaks)
        if equal:
            return at + signed(lowest_bit(equal))
    return 0


@inlined
def best_source(
    ring: BestOverFixedMoves, lattice: Lattice, delta: np.ndarray, t: int, j: Any
) -> Any:
    """Finds the best state before j. Integers subtract exactly, so the sum to look for is known."""
    best = delta[uintp(t), j] - lattice.emissions[lattice.symbols[uintp(t)], j]
    for at in range(0, delta.shape[1], _GROUP):
        equal = load(delta[uintp(t - 1)], at, _GROUP) + load(ring.incoming[j], at, _GROUP) == best
        if equal:
            return uintp(at) + lowest_bit(equal)
    return uintp(0)
