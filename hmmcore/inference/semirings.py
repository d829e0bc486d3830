"""Three ways to combine scores, so that each recursion is written once.

A semiring is a type, so numba compiles each recursion afresh for it, with no test left in the loop.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import float64
from numba.extending import intrinsic, overload

from hmmcore.compiled import inlined


class Best(NamedTuple):
    """Logarithms, keeping the best of the alternatives: Viterbi."""


class Scaled(NamedTuple):
    """Probabilities, summing the alternatives and rescaled at every position."""


class Logarithmic(NamedTuple):
    """Logarithms, summing the alternatives: for lattices whose range no scale can hold."""


Semiring = Best | Scaled | Logarithmic

# Two rescaled values and two factors this small still multiply to a normal float.
SMALLEST_SCALED = 1e-75


def is_a(semiring: Semiring, kind: type) -> bool:
    """`isinstance`, which numba lacks for named tuples. Compiled, it is a constant."""
    return isinstance(semiring, kind)


@overload(is_a, strict=False, jit_options={"forceinline": True})
def _compile_is_a(semiring: Any, kind: Any) -> Callable[..., bool]:
    answer = semiring.instance_class is kind.instance_class
    return lambda semiring, kind: answer


@intrinsic
def _larger(typing_context: Any, a: Any, b: Any) -> Any:
    """`max`, flagged as numba's own is not, so that LLVM may vectorise a running maximum."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        flags = ("nnan", "nsz")
        return builder.select(builder.fcmp_ordered(">", *pair, flags=flags), *pair, flags=flags)

    return float64(float64, float64), generate


@inlined
def zero(semiring: Semiring) -> float:
    return 0.0 if is_a(semiring, Scaled) else -math.inf


@inlined
def plus(semiring: Semiring, a: float, b: float) -> float:
    if is_a(semiring, Best):
        return _larger(a, b)
    if is_a(semiring, Scaled):
        return a + b
    return np.logaddexp(a, b)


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
