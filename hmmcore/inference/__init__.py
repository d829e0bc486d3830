"""Inference for every model: pure functions from a `Lattice` to named results."""

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.paths import best_that_differs, n_best, viterbi
from hmmcore.inference.sums import PathSums, forward_backward

__all__ = ["Lattice", "PathSums", "best_that_differs", "forward_backward", "n_best", "viterbi"]
