"""Finds the best path through a lattice, and the next best paths."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference import recursions
from hmmcore.inference.lattice import Floats, Lattice
from hmmcore.inference.semirings import Best

States = NDArray[np.int32]


class BestPath(NamedTuple):
    states: States
    """The state at each position. They mean nothing in a sequence whose score is -inf."""
    scores: Floats
    """The score of each sequence's best path, or -inf if it has none."""
    table: Floats
    """Viterbi's δ, positions by states: the score of the best path that ends in each cell."""


def viterbi(lattice: Lattice) -> BestPath:
    table = np.empty(lattice.shape)
    best = BestPath(np.empty(len(table), np.int32), np.empty(len(lattice.bounds) - 1), table)
    recursions.viterbi(Best(), lattice, table, best.states, best.scores)
    return best


def n_best(lattice: Lattice, n: int) -> Iterator[tuple[States, float]]:
    """Yields up to n different paths through all the sequences, with their scores, best first.

    Every other path is an earlier one up to some position from the end, a detour there, and the
    best way back from the detour to the start, which Viterbi's table already knows.
    """
    path, scores, delta = viterbi(lattice)
    score, detour_at = float(scores.sum()), len(path)
    waiting: list[tuple[float, int, States, int, int]] = []
    arrival = count()
    for remaining in reversed(range(n if score > -np.inf else 0)):
        yield path, score
        losses = recursions.detour_losses(lattice, delta, path, detour_at).ravel()
        cheapest = np.flatnonzero(losses < np.inf)
        if len(cheapest) > remaining:
            cheapest = cheapest[np.argpartition(losses[cheapest], remaining)[:remaining]]
        for cell in cheapest.tolist():
            t, state = divmod(cell, delta.shape[1])
            heapq.heappush(waiting, (float(losses[cell]) - score, next(arrival), path, t, state))
        if not waiting:
            return
        cost, _, parent, detour_at, state = heapq.heappop(waiting)
        path, score = parent.copy(), -cost
        path[detour_at] = state
        first = lattice.bounds[np.searchsorted(lattice.bounds, detour_at, "right") - 1]
        recursions.trace_back(Best(), lattice, delta, path, first, detour_at)


def best_that_differs(lattice: Lattice, cells: NDArray[np.bool_]) -> States | None:
    """Returns the best path through any of `cells`, a mask of positions by states, or else None."""
    onward, scales = np.empty(lattice.shape), np.empty(len(cells))
    recursions.backward(Best(), lattice, onward, scales)
    through = viterbi(lattice).table + onward
    losses = np.where(cells, through.max(axis=1, keepdims=True) - through, np.inf)
    if not losses.min() < np.inf:
        return None
    t, state = np.unravel_index(losses.argmin(), losses.shape)
    emissions = lattice.emission_table()
    emissions[t, np.arange(lattice.shape[1]) != state] = -np.inf
    positions = np.arange(len(cells), dtype=np.uint32)
    return viterbi(lattice._replace(emissions=emissions, symbols=positions)).states
