"""Viterbi on a word model's four states, which stay in one register."""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.semirings import (
    BestOverWords,
)
from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import load, picked, store, widened


@inlined
def sweep(ring: BestOverWords, lattice: Lattice, delta: np.ndarray, _: np.ndarray) -> None:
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


@inlined
def best_source(ring: BestOverWords, lattice: Lattice, delta: np.ndarray, t: int, j: Any) -> Any:
    moves = widened(load(lattice.moves, 8 * lattice.rows[uintp(t)], 8), delta)
    sums = picked(load(delta, 4 * (t - 1), 4), "01230123") + moves
    takes_second = picked(sums, "1357") > picked(sums, "0246")
    return uintp(2) * (j & uintp(1)) + (takes_second >> j & uintp(1))
