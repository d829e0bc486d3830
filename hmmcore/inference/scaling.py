"""Turns a lattice of logarithms into its forward and backward tables, in one compiled call."""

import math
from typing import NamedTuple

import numpy as np

from hmmcore.inference import recursions
from hmmcore.inference.lattice import Floats, Lattice
from hmmcore.inference.semirings import SMALLEST_SCALED, Scaled, Semiring, is_a
from hmmcore.native.arena import Arena, empty
from hmmcore.native.compiled import inlined, kernel, subroutine

_FLOOR = math.log(SMALLEST_SCALED)
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


class Sums(NamedTuple):
    trusted: bool
    """False if a value came too near underflow. The other fields are then unfinished."""
    weighted: Lattice
    """The lattice in the semiring's terms, with each row of emissions lowered by its maximum."""
    peaks: Floats
    tables: tuple[Floats, Floats, Floats, Floats, Floats]
    """α, β, the posteriors, α's scales, and each position's normaliser of α times β."""
    backward_scales: Floats


@kernel
def sum_paths(ring: Semiring, lattice: Lattice, temperature: float, arena: Arena) -> Sums:
    """Sums over every path of the lattice, with every score divided by `temperature`."""
    moves = empty(arena, lattice.moves.shape, np.float64)
    too_small = _weigh(ring, lattice.moves.ravel(), temperature, moves.ravel())
    return sum_weighted(ring, lattice, moves, too_small, temperature, arena)


@subroutine
def sum_weighted(
    ring: Semiring,
    lattice: Lattice,
    moves: Floats,
    too_small: bool,
    temperature: float,
    arena: Arena,
) -> Sums:
    """Does the work of `sum_paths`, given `moves` that are in the semiring's terms already.

    `too_small` says whether one of those is too small to trust.
    """
    lowered = empty(arena, lattice.emissions.shape, np.float64)
    peaks = empty(arena, len(lattice.emissions), np.float64)
    _take_off_peaks(lattice.emissions, lowered, peaks)
    ends = empty(arena, (2, len(lattice.start)), np.float64)
    start, stop, emissions = ends[0], ends[1], empty(arena, lowered.shape, np.float64)
    too_small |= _weigh(ring, lattice.start, temperature, start)
    too_small |= _weigh(ring, lattice.stop, temperature, stop)
    too_small |= _weigh(ring, lowered.ravel(), temperature, emissions.ravel())
    sources, edges, _, _, _, rows, _, symbols, bounds, states, fan_in = lattice
    weighted = Lattice(
        sources, edges, start, stop, moves, rows, emissions, symbols, bounds, states, fan_in
    )

    grids = empty(arena, (3, len(lattice.symbols), len(start)), np.float64)
    columns = empty(arena, (3, len(lattice.symbols)), np.float64)
    tables = grids[0], grids[1], grids[2], columns[0], columns[1]
    too_small = (
        too_small
        or recursions.forward(ring, weighted, grids[0], columns[0])
        or recursions.backward(ring, weighted, grids[1], columns[2])
    )
    if not too_small:
        recursions.combine(ring, grids[0], grids[1], grids[2], columns[1])
    for row in range(len(peaks)):
        peaks[row] /= temperature
    return Sums(not too_small, weighted, peaks, tables, columns[2])


@inlined
def _take_off_peaks(scores: Floats, lowered: Floats, peaks: Floats) -> None:
    for row in range(len(scores)):
        peak = -np.inf
        for j in range(scores.shape[1]):
            peak = peak if peak > scores[row, j] else scores[row, j]
        peaks[row] = peak = peak if peak > -np.inf else 0.0
        for j in range(scores.shape[1]):
            lowered[row, j] = scores[row, j] - peak


@inlined
def _weigh(ring: Semiring, scores: Floats, temperature: float, weights: Floats) -> bool:
    """Puts `scores` in the semiring's terms. Returns whether a possible one is too small."""
    too_small, coolness = 0, 1 / temperature
    for i in range(len(scores)):
        score = scores[i] * coolness
        weights[i] = _exp(score) if is_a(ring, Scaled) else score
        too_small += (score < _FLOOR) & (score > -np.inf)
    return is_a(ring, Scaled) and too_small > 0


@inlined
def _exp(x: float) -> float:
    """Computes eˣ as 2ᵏ eʳ, which LLVM can vectorise, unlike a call of the C library's `exp`."""
    clipped = x if x > -700.0 else -700.0
    k = np.rint(clipped * (1 / math.log(2)))
    r, series = clipped - k * math.log(2), 0.0
    for coefficient in _TAYLOR:
        series = series * r + coefficient
    power = np.int64((np.int64(np.int32(k)) + 1023) << 52).view(np.float64)
    return series * power if x > -700.0 else 0.0
