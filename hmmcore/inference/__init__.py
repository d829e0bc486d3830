"""Inference for every model: pure functions from a `Lattice` to named results."""

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.paths import BestPath, best_that_differs, n_best, viterbi
from hmmcore.inference.sums import ExpectedCounts, PathSums, forward_backward

__all__ = [
    "BestPath",
    "ExpectedCounts",
    "Lattice",
    "PathSums",
    "best_that_differs",
    "forward_backward",
    "n_best",
    "viterbi",
]
