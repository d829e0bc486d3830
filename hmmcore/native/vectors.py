"""Viterbi's innermost step, many moves at a time.

LLVM vectorises a loop only from 32 steps up, and few states have that many moves into them.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import float64, intp, types, uintp
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

AT_ONCE = 8


def _best_sum(_: Any, left: Any, a: Any, right: Any, b: Any, count: Any) -> Any:
    """The greatest `left[a + k] + right[b + k]` for k below `count`, AT_ONCE or more."""
    if left.layout != "C" or right.layout != "C":
        return None
    is_float = isinstance(left.dtype, types.Float)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(context.get_value_type(left.dtype), AT_ONCE)
        lefts, left_start, rights, right_start, length = arguments
        flags = ("nnan", "nsz")

        def load(kind: Any, array: Any, start: Any, step: Any) -> Any:
            data = context.make_array(kind)(context, builder, array).data
            first = builder.gep(data, [builder.add(start, step)])
            vector = ir.VectorType(context.get_value_type(kind.dtype), AT_ONCE)
            loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
            return (builder.fpext if is_float else builder.zext)(loaded, wide)

        def sums(step: Any) -> Any:
            add = builder.fadd if is_float else builder.add
            return add(load(left, lefts, left_start, step), load(right, rights, right_start, step))

        def larger(a: Any, b: Any) -> Any:
            if is_float:
                return builder.select(
                    builder.fcmp_ordered(">", a, b, flags=flags), a, b, flags=flags
                )
            return builder.select(builder.icmp_signed(">", a, b), a, b)

        # The last eight may overlap those before them, which cannot change a maximum.
        zero, stride = (context.get_constant(intp, number) for number in (0, AT_ONCE))
        last = builder.sub(length, stride)
        running = cgutils.alloca_once_value(builder, sums(last))
        with cgutils.for_range_slice(builder, zero, last, stride) as (step, _):
            builder.store(larger(builder.load(running), sums(step)), running)
        best, lanes = builder.load(running), ir.VectorType(ir.IntType(32), AT_ONCE)
        for distance in 4, 2, 1:
            partners = lanes([lane ^ distance for lane in range(AT_ONCE)])
            best = larger(best, builder.shuffle_vector(best, best, partners))
        return builder.extract_element(best, zero)

    return left.dtype(left, uintp, right, uintp, uintp), generate


def _larger(typing_context: Any, a: Any, b: Any) -> Any:
    """`max`, flagged as numba's own is not, so that LLVM may vectorise a running maximum."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        flags = ("nnan", "nsz")
        return builder.select(builder.fcmp_ordered(">", *pair, flags=flags), *pair, flags=flags)

    return float64(float64, float64), generate


best_sum: Any = intrinsic(_best_sum)
larger: Any = intrinsic(_larger)


WIDE, _GROUP = 16, 3
SPREAD_COLUMNS = WIDE * _GROUP
"""`best_sums` takes this many targets at a time, which fills a processor's vector registers."""


def _best_sums(_: Any, before: Any, outgoing: Any, first: Any, best: Any) -> Any:
    """Sets SPREAD_COLUMNS of `best`, from `first` on, to the best `before[i] + outgoing[i, j]`.

    All three hold 32-bit integers, and `before` is not empty.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sources, matrix, results = (
            context.make_array(signature.args[k])(context, builder, arguments[k]) for k in (0, 1, 3)
        )
        wide = ir.VectorType(ir.IntType(32), WIDE)
        rows, columns = cgutils.unpack_tuple(builder, matrix.shape)
        places = [builder.add(arguments[2], rows.type(WIDE * part)) for part in range(_GROUP)]

        def vector_at(data: Any, index: Any) -> Any:
            return builder.bitcast(builder.gep(data, [index]), wide.as_pointer())

        running = [cgutils.alloca_once_value(builder, wide([-(1 << 31)] * WIDE)) for _ in places]

        def larger(a: Any, b: Any) -> Any:
            return builder.select(builder.icmp_signed(">", a, b), a, b)

        def sums(row: Any) -> list[Any]:
            source = builder.load(builder.gep(sources.data, [row]))
            spread = builder.insert_element(wide(None), source, ir.IntType(32)(0))
            spread = builder.shuffle_vector(spread, spread, wide([0] * WIDE))
            starts = (builder.add(builder.mul(row, columns), place) for place in places)
            moves = (builder.load(vector_at(matrix.data, start), align=4) for start in starts)
            return [builder.add(spread, each) for each in moves]

        # From both ends at once, so that each maximum waits for half as many before it.
        last = builder.sub(rows, rows.type(1))
        half = builder.lshr(builder.add(rows, rows.type(1)), rows.type(1))
        with cgutils.for_range(builder, half) as loop:
            pairs = zip(sums(loop.index), sums(builder.sub(last, loop.index)), strict=True)
            for best, pair in zip(running, pairs, strict=True):
                builder.store(larger(builder.load(best), larger(*pair)), best)
        for place, best in zip(places, running, strict=True):
            builder.store(builder.load(best), vector_at(results.data, place), align=4)

    return types.void(before, outgoing, intp, best), generate


best_sums: Any = intrinsic(_best_sums)


def aligned_rows(rows: int, columns: int) -> NDArray[np.int32]:
    """Zeros for `best_sums`, with columns added, and no vector lying across two cache lines."""
    width = columns + -columns % SPREAD_COLUMNS
    memory = np.zeros(rows * width + WIDE, np.int32)
    return memory[-memory.ctypes.data // 4 % WIDE :][: rows * width].reshape(rows, width)
