"""A semiring says how to combine scores, so that each recursion is written once.

A semiring is a type, so numba compiles each recursion afresh for it, with no test left in the loop.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from hmmcore.native.compiled import by_first_type, constant, inlined
from hmmcore.native.vectors import larger


class Best(NamedTuple):
    """Adds logarithms along a path, and keeps the best of the alternatives, as Viterbi does."""


class BestInIntegers(NamedTuple):
    """Works as `Best` does on 32-bit integers, which add faster. NEVER stands for -inf."""


class BestOverWords(NamedTuple):
    """`BestInIntegers` for four states, of which 0 and 2 follow 0 or 1, and 1 and 3 follow 2 or 3.

    A word model's M, B, E and S are such.
    """


class BestOverEntities(NamedTuple):
    """`BestInIntegers` for the states O, O after each type, E and S of each, and B and M of each.

    Its lattice has the moves in an order of its own, and all its tables come from `arena.empty`.
    """

    types: int
    places: np.ndarray
    """Where each edge's score is in a row of moves."""


class BestOverFixedMoves(NamedTuple):
    """`BestInIntegers` where every state can follow every other, by one row of moves.

    Its tables, and the lattice's emissions and δ, have columns added up to a multiple of 64.
    """

    outgoing: np.ndarray
    """The score of each move, from state (row) to state (column)."""
    incoming: np.ndarray
    """The transpose of `outgoing`."""
    leads: np.ndarray
    """This is the most that a move out of the column's state gains on one out of the row's."""


class Scaled(NamedTuple):
    """Multiplies probabilities, sums the alternatives, and rescales them as it goes."""


class ScaledOverEntities(NamedTuple):
    """`Scaled` for the graph of entities, with the moves in the order of `BestOverEntities`."""

    types: int
    places: np.ndarray


class Logarithmic(NamedTuple):
    """Sums the alternatives in logarithms, for a lattice whose range no scale can hold."""


Semiring = (
    Best
    | BestInIntegers
    | BestOverWords
    | BestOverEntities
    | BestOverFixedMoves
    | Scaled
    | ScaledOverEntities
    | Logarithmic
)

NEVER = -(1 << 26)
# Two rescaled values and two factors this small still multiply to a normal float.
SMALLEST_SCALED = 1e-75

_ZEROS: dict[type, Any] = {
    Best: -math.inf,
    BestInIntegers: np.int32(NEVER << 5),
    Scaled: 0.0,
    Logarithmic: -math.inf,
}
_USUAL: dict[type, type] = {
    BestOverWords: BestInIntegers,
    BestOverEntities: BestInIntegers,
    BestOverFixedMoves: BestInIntegers,
    ScaledOverEntities: Scaled,
}


def _usual(semiring: Any) -> type:
    return _USUAL.get(semiring.instance_class, semiring.instance_class)


def _is_a(_: Any, semiring: Any, kind: Any) -> Any:
    """Tells whether a semiring is `kind`, or is `kind` for one shape of graph."""
    return constant(_usual(semiring) is kind.instance_class, semiring, kind)


def _zero(_: Any, semiring: Any) -> Any:
    """Gives the score of what is impossible."""
    return constant(_ZEROS[_usual(semiring)], semiring)


is_a: Any = intrinsic(_is_a)
zero: Any = intrinsic(_zero)


@inlined
def _plus_of_floats(semiring: Semiring, a: Any, b: Any) -> Any:
    return larger(a, b) if is_a(semiring, Best) else np.logaddexp(a, b)


plus = by_first_type(
    inlined(lambda semiring, a, b: max(np.int32(a), np.int32(b))),
    dict.fromkeys((Scaled, ScaledOverEntities), inlined(lambda semiring, a, b: a + b))
    | dict.fromkeys((Best, Logarithmic), _plus_of_floats)
    | {BestOverEntities: inlined(lambda semiring, a, b: max(a, b))},
)
"""Combines the scores of two alternatives."""


@inlined
def times(semiring: Semiring, a: float, b: float) -> float:
    return a * b if is_a(semiring, Scaled) else a + b


@inlined
def inverse(semiring: Semiring, a: float) -> float:
    """Inverts a score. Zero is its own inverse here, so that what is impossible is never NaN."""
    if a == zero(semiring):
        return a
    return 1.0 / a if is_a(semiring, Scaled) else -a


@inlined
def probability(semiring: Semiring, a: float) -> float:
    return a if is_a(semiring, Scaled) else math.exp(a)


@inlined
def near_underflow(semiring: Semiring, a: float) -> bool:
    return (a > 0.0) & (a < SMALLEST_SCALED) if is_a(semiring, Scaled) else False
