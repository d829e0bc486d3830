"""The dynamic programmes of an HMM, as compiled loops over a lattice's arrays.

Indices are unsigned because numba tests every signed one for Python's negative indexing.
"""

from typing import Any

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference.lattice import Lattice
from hmmcore.inference.semirings import (
    Best,
    BestInIntegers,
    BestOverEntities,
    BestOverFixedMoves,
    BestOverWords,
    Logarithmic,
    Scaled,
    ScaledOverEntities,
    Semiring,
    inverse,
    is_a,
    near_underflow,
    plus,
    probability,
    times,
    zero,
)
from hmmcore.inference.shapes import entities, fixed_moves, words
from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import by_first_type, inlined, kernel, subroutine
from hmmcore.native.vectors import greatest, load, widened

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]

_DRIFT = 1e10
_AT_ONCE = 8


@inlined
def _states(lattice: Lattice) -> int:
    return len(lattice.unrolled_states) or len(lattice.first_source)


@inlined
def _edges_into(lattice: Lattice, j: int) -> tuple[Any, Any, Any]:
    """Returns the first state that can precede j, the first edge into j, and the edges' count."""
    source, fan_in = uintp(lattice.first_source[uintp(j)]), uintp(len(lattice.unrolled_fan_in))
    if fan_in and fan_in == len(lattice.unrolled_states):
        source = uintp(0)
    if fan_in:
        return source, uintp(j) * fan_in, fan_in
    edge = uintp(lattice.first_edge[uintp(j)])
    return source, edge, lattice.first_edge[uintp(j) + uintp(1)] - edge


@inlined
def _usual_arrival(
    ring: Semiring, lattice: Lattice, j: int, before: Floats, moves: Floats
) -> float:
    """Combines every move into state j, from the scores of the position before."""
    source, edge, fan_in = _edges_into(lattice, j)
    if fan_in == 2:  # As for most states, which is too few to repay a loop.
        return _combined(ring, before, source, moves, edge, uintp(2))
    if fan_in >= _AT_ONCE and (is_a(ring, Best) or is_a(ring, BestInIntegers)):
        # The last few may overlap those before them, which cannot change a maximum.
        last = fan_in - uintp(_AT_ONCE)
        best = load(before, source + last, _AT_ONCE) + widened(
            load(moves, edge + last, _AT_ONCE), before
        )
        for k in range(uintp(0), last, uintp(_AT_ONCE)):
            arriving = widened(load(moves, edge + k, _AT_ONCE), before)
            best = max(best, load(before, source + k, _AT_ONCE) + arriving)
        return greatest(best)
    return _combined(ring, before, source, moves, edge, fan_in)


_arrive = by_first_type(_usual_arrival, {ScaledOverEntities: entities.arrive})


@inlined
def _combined(ring: Semiring, left: Floats, a: int, right: Floats, b: int, count: int) -> float:
    total = zero(ring)
    for k in range(count):
        total = plus(ring, total, times(ring, left[a + k], right[b + k]))
    return total


@inlined
def _rescale(ring: Semiring, lattice: Lattice, table: Floats, t: int, scales: Floats) -> bool:
    """Divides row t by its sum, `scales[t]`. Returns whether a value is too small to trust."""
    row, total, too_small = table[uintp(t)], zero(ring), 0
    for j in range(_states(lattice)):
        total, too_small = plus(ring, total, row[j]), too_small + near_underflow(ring, row[j])
    # A division at every step would make each wait for the one before.
    if is_a(ring, Scaled) and 1 / _DRIFT < total < _DRIFT:
        scales[uintp(t)] = 1.0
        return too_small > 0
    scales[uintp(t)], scale = total, inverse(ring, total)
    for j in range(_states(lattice)):
        row[j] = times(ring, row[j], scale)
        too_small += near_underflow(ring, row[j])
    return too_small > 0


@inlined
def _usual_step(ring: Semiring, lattice: Lattice, table: Floats, t: int) -> None:
    """Fills row t of the table from the row before it."""
    before, moves = table[uintp(t - 1)], lattice.moves[lattice.rows[uintp(t)]]
    symbol = lattice.symbols[uintp(t)]
    for j in range(_states(lattice)):
        table[uintp(t), j] = times(
            ring, _arrive(ring, lattice, j, before, moves), lattice.emissions[symbol, j]
        )


@inlined
def _usual_step_back(ring: Semiring, lattice: Lattice, beta: Floats, t: int) -> None:
    """Adds to row t of `beta` every move into the position after it."""
    here, after = uintp(t), uintp(t + 1)
    row, symbol = lattice.rows[after], lattice.symbols[after]
    for j in range(_states(lattice)):
        onward = times(ring, lattice.emissions[symbol, j], beta[after, j])
        source, edge, fan_in = _edges_into(lattice, j)
        for k in range(fan_in):
            step = times(ring, lattice.moves[row, edge + k], onward)
            beta[here, source + k] = plus(ring, beta[here, source + k], step)


_step = by_first_type(
    _usual_step,
    {
        BestOverEntities: entities.step,
        ScaledOverEntities: entities.step,
        BestOverFixedMoves: fixed_moves.step,
    },
)
_step_back = by_first_type(_usual_step_back, {ScaledOverEntities: entities.step_back})


@inlined
def forward(ring: Semiring, lattice: Lattice, alpha: Floats, scales: Floats) -> bool:
    """Fills `alpha`. Under `Best` this is Viterbi's table; sums are divided by `scales`."""
    too_small = False
    for sequence in range(len(lattice.bounds) - 1):
        first, end = lattice.bounds[sequence], lattice.bounds[sequence + 1]
        emitted = lattice.emissions[lattice.symbols[uintp(first)]]
        for j in range(len(emitted)):
            start = lattice.start[j] if j < len(lattice.start) else 0  # A column may be padding.
            alpha[uintp(first), j] = times(ring, start, emitted[j])
        for t in range(first, end):
            if t > first:
                _step(ring, lattice, alpha, t)
            if is_a(ring, Scaled) or is_a(ring, Logarithmic):
                too_small |= _rescale(ring, lattice, alpha, t, scales)
    return too_small


@inlined
def backward(ring: Semiring, lattice: Lattice, beta: Floats, scales: Floats) -> bool:
    """Fills `beta`, each row divided by its entry in `scales`."""
    too_small = False
    for sequence in range(len(lattice.bounds) - 1):
        first, end = lattice.bounds[sequence], lattice.bounds[sequence + 1]
        for t in range(first, end):
            for i in range(_states(lattice)):
                beta[uintp(t), i] = lattice.stop[i] if t == end - 1 else zero(ring)
        for t in range(end - 1, first - 1, -1):
            if t < end - 1:
                _step_back(ring, lattice, beta, t)
            too_small |= _rescale(ring, lattice, beta, t, scales)
    return too_small


@inlined
def trace_back(
    ring: Semiring, lattice: Lattice, delta: Floats, path: Integers, first: int, last: int
) -> None:
    """Fills `path[first:last]` with the best way to `path[last]`.

    Finding one back-pointer a position here is cheaper than keeping them all in `forward`.
    """
    j = uintp(path[last])
    for t in range(last, first, -1):
        if 0 < len(lattice.unrolled_states) <= 4:
            # Those of all the states, four bits each, since these need not wait for j.
            pointers = uintp(0)
            for state in range(len(lattice.unrolled_states)):
                pointers |= _best_source(ring, lattice, delta, t, uintp(state)) << uintp(4 * state)
            j = pointers >> uintp(4) * j & uintp(15)
        else:
            j = _best_source(ring, lattice, delta, t, j)
        path[uintp(t - 1)] = j


@inlined
def _usual_source(ring: Semiring, lattice: Lattice, delta: Floats, t: int, j: Any) -> Any:
    source, edge, fan_in = _edges_into(lattice, j)
    row, before = lattice.rows[uintp(t)], uintp(t - 1)
    best, best_k = zero(ring), uintp(0)
    for k in range(fan_in):
        score = delta[before, source + k] + lattice.moves[row, edge + k]
        best_k = uintp(k) if score > best else best_k
        best = score if score > best else best
    return source + best_k


_best_source = by_first_type(
    _usual_source,
    {
        BestOverWords: words.best_source,
        BestOverEntities: entities.best_source,
        BestOverFixedMoves: fixed_moves.best_source,
    },
)
_sweep = by_first_type(forward, {BestOverWords: words.sweep})


@inlined
def viterbi(
    ring: Semiring, lattice: Lattice, delta: Floats, path: Integers, scores: Floats
) -> None:
    """Fills `delta`, the best `path`, and its score for each sequence."""
    _sweep(ring, lattice, delta, scores)
    for sequence in range(len(lattice.bounds) - 1):
        first, last = lattice.bounds[sequence], lattice.bounds[sequence + 1] - 1
        path[last], scores[sequence] = 0, zero(ring)
        for j in range(_states(lattice)):
            if delta[last, j] + lattice.stop[j] > scores[sequence]:
                path[last], scores[sequence] = j, delta[last, j] + lattice.stop[j]
        trace_back(ring, lattice, delta, path, first, last)


@inlined
def combine(ring: Semiring, alpha: Floats, beta: Floats, gamma: Floats, overlaps: Floats) -> None:
    """Fills the posteriors `gamma`, and each position's normaliser of alpha times beta."""
    for t in range(len(alpha)):
        total = zero(ring)
        for j in range(alpha.shape[1]):
            total = plus(ring, total, times(ring, alpha[t, j], beta[t, j]))
        overlaps[t], scale = total, inverse(ring, total)
        for j in range(alpha.shape[1]):
            gamma[t, j] = probability(
                ring, times(ring, times(ring, alpha[t, j], beta[t, j]), scale)
            )


@inlined
def expect(
    ring: Semiring,
    lattice: Lattice,
    tables: tuple[Floats, Floats, Floats, Floats, Floats],
    moved: Floats,
    emitted: Floats,
) -> None:
    """Adds to each edge and each (symbol, state) the number of times it is expected to be used."""
    alpha, beta, gamma, scales, overlaps = tables
    for sequence in range(len(lattice.bounds) - 1):
        first, end = lattice.bounds[sequence], lattice.bounds[sequence + 1]
        for t in range(first, end):
            here = uintp(t)
            row, symbol = lattice.rows[here], lattice.symbols[here]
            scale = inverse(ring, times(ring, scales[here], overlaps[here]))
            for j in range(_states(lattice)):
                emitted[symbol, j] += gamma[here, j]
                if t == first:
                    continue
                onward = times(
                    ring, times(ring, lattice.emissions[symbol, j], beta[here, j]), scale
                )
                source, edge, fan_in = _edges_into(lattice, j)
                for k in range(fan_in):
                    step = times(
                        ring, alpha[uintp(t - 1), source + k], lattice.moves[row, edge + k]
                    )
                    moved[edge + k] += probability(ring, times(ring, step, onward))


@subroutine
def stretch_probabilities(
    ring: Semiring,
    lattice: Lattice,
    tables: tuple[Floats, Floats, Floats, Floats, Floats],
    stretches: Integers,
    wanted: Integers,
    classes: Integers,
    arena: Arena,
) -> Floats:
    """Returns for each (start, end) the probability that all its states are as `wanted`."""
    alpha, beta, _, scales, overlaps = tables
    result = empty(arena, len(stretches), np.float64)
    inside = empty(arena, (2, len(classes)), np.float64)
    for index in range(len(stretches)):
        start, last = uintp(stretches[index, 0]), uintp(stretches[index, 1] - 1)
        for t in range(start, last + uintp(1)):
            scale = inverse(ring, scales[t]) if t > start else zero(ring)
            for j in range(len(classes)):
                if classes[j] != wanted[t]:
                    score = zero(ring)
                elif t == start:
                    score = alpha[t, j]
                else:
                    moves = lattice.moves[lattice.rows[t]]
                    score = _arrive(ring, lattice, j, inside[~t & uintp(1)], moves)
                    score = times(ring, score, lattice.emissions[lattice.symbols[t], j])
                    score = times(ring, score, scale)
                inside[t & uintp(1), j] = score
        total = zero(ring)
        for j in range(len(classes)):
            total = plus(ring, total, times(ring, inside[last & uintp(1), j], beta[last, j]))
        result[index] = min(
            1.0, probability(ring, times(ring, total, inverse(ring, overlaps[last])))
        )
    return result


@kernel
def detour_losses(lattice: Lattice, delta: Floats, path: Integers, end: int) -> Floats:
    """Returns what it costs to be in each state at each position before `end`, then rejoin `path`.

    `path` must be the best one up to `end`. Its own states, and impossible ones, cost infinity.
    """
    losses = empty(HEAP, (end, delta.shape[1]), np.float64)
    for sequence in range(len(lattice.bounds) - 1):
        last = lattice.bounds[sequence + 1] - 1
        for t in range(lattice.bounds[sequence], min(last + 1, end)):
            for i in range(delta.shape[1]):
                losses[t, i] = delta[t, i] + lattice.stop[i] if t == last else -np.inf
            if t < last:
                j, row = path[t + 1], lattice.rows[t + 1]
                source, edge, fan_in = _edges_into(lattice, j)
                for k in range(fan_in):
                    losses[t, source + k] = delta[t, source + k] + lattice.moves[row, edge + k]
            kept = losses[t, path[t]]
            for i in range(delta.shape[1]):
                losses[t, i] = kept - losses[t, i]
            losses[t, path[t]] = np.inf
    return losses
