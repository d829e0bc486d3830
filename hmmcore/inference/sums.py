"""Sums over every path through a lattice: likelihoods, posteriors and expected counts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference import recursions
from hmmcore.inference.lattice import Floats, Lattice
from hmmcore.inference.scaling import sum_paths
from hmmcore.inference.semirings import Logarithmic, Scaled
from hmmcore.native.arena import HEAP


def attempts(lattice: Lattice) -> list[tuple[Scaled | Logarithmic, Lattice]]:
    """Lists the ways to sum a lattice, in the order to try them.

    Logarithms are seldom needed, so they are not compiled again for each unrolled size.
    """
    return [(Scaled(), lattice), (Logarithmic(), Lattice(*lattice[:-2]))]


class ExpectedCounts(NamedTuple):
    start: Floats
    transition: Floats
    """The expected count of each move, from state (row) to state (column)."""
    emission: Floats
    """The expected count of each state (row) with each symbol (column)."""


@dataclass(frozen=True, eq=False)
class PathSums:
    """The forward and backward tables of a lattice, and what follows from them."""

    posteriors: Floats
    """The probability of each state (column) at each position (row), or 0 where there is no path.
    """
    _ring: Scaled | Logarithmic
    _lattice: Lattice
    _peaks: Floats
    _alpha: Floats
    _beta: Floats
    _forward_scales: Floats
    _backward_scales: Floats
    _overlaps: Floats

    def log_likelihoods(self) -> Floats:
        """Returns the logarithm of the sum over all paths of each sequence."""
        bounds = self._lattice.bounds
        steps = self._log(self._forward_scales) + self._peaks[self._lattice.symbols]
        last = bounds[1:] - 1
        endings = self._log(self._overlaps[last]) + self._log(self._backward_scales[last])
        return np.add.reduceat(steps, bounds[:-1]) + endings

    def log_forward(self) -> Floats:
        """Returns log α, positions by states, for a lattice of one sequence."""
        steps = self._log(self._forward_scales) + self._peaks[self._lattice.symbols]
        return self._log(self._alpha) + np.cumsum(steps)[:, None]

    def log_backward(self) -> Floats:
        """Returns log β, positions by states, for a lattice of one sequence."""
        steps = self._log(self._backward_scales) + np.append(
            self._peaks[self._lattice.symbols[1:]], 0.0
        )
        return self._log(self._beta) + np.cumsum(steps[::-1])[::-1, None]

    def expected_counts(self) -> ExpectedCounts:
        lattice = self._lattice
        moved, emitted = np.zeros(lattice.moves.shape[1]), np.zeros(lattice.emissions.shape)
        recursions.expect(self._ring, lattice, self._tables(), moved, emitted)
        start = self.posteriors[lattice.bounds[:-1]].sum(axis=0)
        return ExpectedCounts(start, lattice.by_states(moved, illegal=0.0), emitted.T)

    def span_probabilities(
        self, spans: NDArray[np.int32], path: NDArray[np.int32], classes: NDArray[np.int32]
    ) -> Floats:
        """Returns for each row (start, end, …) the probability of agreeing with `path` throughout.

        States agree when `classes` gives them the same number.
        """
        return recursions.stretch_probabilities(
            self._ring, self._lattice, self._tables(), spans, classes[path], classes, HEAP
        )

    def _tables(self) -> tuple[Floats, ...]:
        return self._alpha, self._beta, self.posteriors, self._forward_scales, self._overlaps

    def _log(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(values) if isinstance(self._ring, Scaled) else values.copy()


def forward_backward(lattice: Lattice, temperature: float = 1.0) -> PathSums:
    """Sums over every path, in rescaled probabilities or, if those lose one, in logarithms."""
    for ring, each in attempts(lattice):
        trusted, weighted, peaks, tables, backward_scales = sum_paths(ring, each, temperature, HEAP)
        if trusted:
            break
    alpha, beta, gamma, forward_scales, overlaps = tables
    return PathSums(
        gamma, ring, weighted, peaks, alpha, beta, forward_scales, backward_scales, overlaps
    )
