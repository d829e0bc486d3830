"""Operations on integers that numba lacks. Those used for hashing also take vectors."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hmmcore.native.compiled import inlined
from hmmcore.native.vectors import Vector


def _recast(dtype: Any) -> Any:
    def recast(_: Any, value: Any) -> Any:
        """Converts an integer, or a vector of 64-bit integers, without changing its bits."""
        is_vector = isinstance(value, Vector)
        result = Vector(dtype, value.count) if is_vector else dtype
        return result(value if is_vector else dtype), lambda *arguments: arguments[-1][0]

    return intrinsic(recast)


def _either(_: Any, condition: Any, a: Any, b: Any) -> Any:
    """Gives `a if condition else b` with no branch, for a condition that is hard to predict."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def _lowest_bit(_: Any, bits: Any) -> Any:
    """Gives the position of the lowest bit that is set, or 64 if none is."""
    return types.uint64(types.uint64), (
        lambda context, builder, _, values: builder.cttz(values[0], cgutils.false_bit)
    )


signed, unsigned = _recast(types.int64), _recast(types.uint64)
either: Any = intrinsic(_either)
lowest_bit: Any = intrinsic(_lowest_bit)


@inlined
def scrambled(value: Any, plus: Any = 0) -> Any:
    """Multiplies `value + plus` by a large odd number.

    It wraps round as unsigned, since signed overflow is undefined.
    """
    return signed((unsigned(value) + unsigned(plus)) * unsigned(0x2545F4914F6CDD1D))
