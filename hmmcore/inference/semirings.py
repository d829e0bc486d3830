"""Ways to combine scores, so that each recursion is written once.

A semiring is a type, so numba compiles each recursion afresh for it, with no test left in the loop.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import Vector, larger


class Best(NamedTuple):
    """Logarithms, keeping the best of the alternatives: Viterbi."""


class BestInIntegers(NamedTuple):
    """The same for 32-bit scores, which add faster. NEVER stands for -inf."""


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
    """From state (row) to state (column)."""
    incoming: np.ndarray
    """The same, transposed."""
    leads: np.ndarray
    """For two states, the most that a move out of the second (column) gains on the first's."""


class Scaled(NamedTuple):
    """Probabilities, summing the alternatives and rescaled at every position."""


class ScaledOverEntities(NamedTuple):
    """`Scaled`, as `BestOverEntities` is `BestInIntegers`."""

    types: int
    places: np.ndarray


class Logarithmic(NamedTuple):
    """Logarithms, summing the alternatives: for lattices whose range no scale can hold."""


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
_PLUSES: dict[type, Callable[..., Any]] = {
    Best: lambda semiring, a, b: larger(a, b),
    BestInIntegers: lambda semiring, a, b: max(np.int32(a), np.int32(b)),
    Scaled: lambda semiring, a, b: a + b,
    Logarithmic: lambda semiring, a, b: np.logaddexp(a, b),
}
_USUAL: dict[type, type] = {
    BestOverWords: BestInIntegers,
    BestOverEntities: BestInIntegers,
    BestOverFixedMoves: BestInIntegers,
    ScaledOverEntities: Scaled,
}
_compiled_as: dict[str, Any] = {
    "strict": False,
    "jit_options": {"forceinline": True, "fastmath": {"reassoc", "nsz"}},
}


def is_a(semiring: Semiring, kind: type) -> bool:
    """`isinstance`, which numba lacks for named tuples."""
    return isinstance(semiring, kind)


def zero(semiring: Semiring) -> float:
    return _ZEROS[type(semiring)]


def plus(semiring: Semiring, a: float, b: float) -> float:
    return _PLUSES[type(semiring)](semiring, a, b)


def _usual(semiring: Any) -> type:
    return _USUAL.get(semiring.instance_class, semiring.instance_class)


@overload(is_a, **_compiled_as)
def _compile_is_a(semiring: Any, kind: Any) -> Callable[..., bool]:
    answer = _usual(semiring) is kind.instance_class
    return lambda semiring, kind: answer


@overload(zero, **_compiled_as)
def _compile_zero(semiring: Any) -> Callable[..., float]:
    answer = _ZEROS[_usual(semiring)]
    return lambda semiring: answer


@overload(plus, **_compiled_as)
def _compile_plus(semiring: Any, a: Any, b: Any) -> Callable[..., float]:
    is_best_of_vectors = isinstance(a, Vector) and _usual(semiring) is BestInIntegers
    return (lambda semiring, a, b: max(a, b)) if is_best_of_vectors else _PLUSES[_usual(semiring)]


@inlined
def times(semiring: Semiring, a: float, b: float) -> float:
    return a * b if is_a(semiring, Scaled) else a + b


@inlined
def inverse(semiring: Semiring, a: float) -> float:
    """Zero is its own inverse here, so that what is impossible stays so and is never NaN."""
    if a == zero(semiring):
        return a
    return 1.0 / a if is_a(semiring, Scaled) else -a


@inlined
def probability(semiring: Semiring, a: float) -> float:
    return a if is_a(semiring, Scaled) else math.exp(a)


@inlined
def near_underflow(semiring: Semiring, a: float) -> bool:
    return (a > 0.0) & (a < SMALLEST_SCALED) if is_a(semiring, Scaled) else False
