"""Sums over every path through a lattice: likelihoods, posteriors and expected counts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference import recursions
from hmmcore.inference.lattice import Floats, Lattice
from hmmcore.inference.scaling import Sums, sum_paths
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

    _ring: Scaled | Logarithmic
    _sums: Sums

    @property
    def posteriors(self) -> Floats:
        """The probability of each state (column) at each position (row), or 0 without a path."""
        return self._sums.tables[2]

    def log_likelihoods(self) -> Floats:
        """Returns the logarithm of the sum over all paths of each sequence."""
        _, lattice, _, (*_, overlaps), scales = self._sums
        last = lattice.bounds[1:] - 1
        endings = self._log(overlaps[last]) + self._log(scales[last])
        return np.add.reduceat(self._forward_steps(), lattice.bounds[:-1]) + endings

    def log_forward(self) -> Floats:
        """Returns log α, positions by states, for a lattice of one sequence."""
        return self._log(self._sums.tables[0]) + np.cumsum(self._forward_steps())[:, None]

    def log_backward(self) -> Floats:
        """Returns log β, positions by states, for a lattice of one sequence."""
        _, lattice, peaks, (_, beta, *_), scales = self._sums
        steps = self._log(scales) + np.append(peaks[lattice.symbols[1:]], 0.0)
        return self._log(beta) + np.cumsum(steps[::-1])[::-1, None]

    def expected_counts(self) -> ExpectedCounts:
        lattice = self._sums.weighted
        moved, emitted = np.zeros(lattice.moves.shape[1]), np.zeros(lattice.emissions.shape)
        recursions.expect(self._ring, lattice, self._sums.tables, moved, emitted)
        start = self.posteriors[lattice.bounds[:-1]].sum(axis=0)
        return ExpectedCounts(start, lattice.by_states(moved, illegal=0.0), emitted.T)

    def span_probabilities(
        self, spans: NDArray[np.int32], path: NDArray[np.int32], classes: NDArray[np.int32]
    ) -> Floats:
        """Returns for each row (start, end, …) the probability of agreeing with `path` throughout.

        States agree when `classes` gives them the same number.
        """
        return recursions.stretch_probabilities(
            self._ring, self._sums.weighted, self._sums.tables, spans, classes[path], classes, HEAP
        )

    def _forward_steps(self) -> Floats:
        """Returns the logarithm of what was taken out of α at each position."""
        _, lattice, peaks, (*_, scales, _), _ = self._sums
        return self._log(scales) + peaks[lattice.symbols]

    def _log(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(values) if isinstance(self._ring, Scaled) else values.copy()


def forward_backward(lattice: Lattice, temperature: float = 1.0) -> PathSums:
    """Sums over every path, in rescaled probabilities or, if those lose one, in logarithms."""
    for ring, each in attempts(lattice):
        if (sums := sum_paths(ring, each, temperature, HEAP)).trusted:
            break
    return PathSums(ring, sums)
