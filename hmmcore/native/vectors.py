"""Several numbers in one register, for loops that are too short for LLVM to vectorise by itself.

A vector takes `+`, `-`, `*`, `max` and `min` with another or with one number. Comparing gives an
integer with a bit for each lane, the first lowest. LLVM splits a vector that the processor lacks.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

_FINITE = ("nnan", "nsz")
_CACHE_LINE = 64


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _InARegister(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        lane = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(lane, kind.count))


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """They start on a cache line, so that no vector in a row of whole lines lies across two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def _place(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Vector) -> Any:
    held = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for index in start, builder.add(start, start.type(vector.count - 1)):
            cgutils.do_boundscheck(context, builder, index, held.nitems)
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(held.data, [start]), pointer)


def _load(_: Any, array: Any, start: Any, count: Any) -> Any:
    """A constant `count` of items, from the one at `start` in the flattened array."""
    if array.layout != "C" or not isinstance(count, types.IntegerLiteral):
        return None
    vector = Vector(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_place(context, builder, array, *values[:2], vector), align=1)

    return vector(array, types.intp, count), generate


def _store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    if array.layout != "C" or array.dtype != vector.dtype:
        return None

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _place(context, builder, array, *values[:2], vector), align=1)

    return types.void(array, types.intp, vector), generate


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _picked(_: Any, vector: Any, lanes: Any) -> Any:
    """The lanes whose numbers are the digits of a constant string."""
    if not isinstance(lanes, types.StringLiteral):
        return None
    numbers = list(map(int, lanes.literal_value))
    return Vector(vector.dtype, len(numbers))(vector, lanes), (
        lambda context, builder, _, values: _shuffled(builder, values[0], numbers)
    )


def _widened(_: Any, vector: Any, like: Any) -> Any:
    """With lanes of the type of `like`'s, a vector or an array. Integers must be unsigned."""
    wide = Vector(like.dtype, vector.count)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        extend = builder.fpext if isinstance(like.dtype, types.Float) else builder.zext
        return extend(values[0], context.get_value_type(wide))

    return wide(vector, like), generate


def _compared(builder: Any, dtype: Any, relation: str, a: Any, b: Any) -> Any:
    if isinstance(dtype, types.Float):
        return builder.fcmp_ordered(relation, a, b, flags=_FINITE)
    return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(relation, a, b)


def _chosen(relation: str) -> Callable[..., Any]:
    def choose(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
        flags = _FINITE if isinstance(dtype, types.Float) else ()
        return builder.select(_compared(builder, dtype, relation, a, b), a, b, flags=flags)

    return choose


def _bits(relation: str) -> Callable[..., Any]:
    def compare(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(_compared(builder, dtype, relation, a, b), ir.IntType(a.type.count))
        return builder.zext(bits, ir.IntType(64))

    return compare


def _arithmetic(name: str) -> Callable[..., Any]:
    def apply(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
        return getattr(builder, "f" * isinstance(dtype, types.Float) + name)(a, b)

    return apply


def _greatest(_: Any, vector: Any) -> Any:
    """Of a vector whose length is a power of two."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        best = values[0]
        while (half := best.type.count // 2) > 0:
            halves = (_shuffled(builder, best, [*range(at, at + half)]) for at in (0, half))
            best = _chosen(">")(builder, vector.dtype, *halves)
        return builder.extract_element(best, ir.IntType(32)(0))

    return vector.dtype(vector), generate


def _lowest_bit(_: Any, bits: Any) -> Any:
    """Its place, or 64 if none is set."""
    return types.uint64(types.uint64), (
        lambda context, builder, _, values: builder.cttz(values[0], cgutils.false_bit)
    )


def _larger(_: Any, a: Any, b: Any) -> Any:
    """`max`, flagged as numba's own is not, so that LLVM may vectorise a running maximum."""
    return types.float64(types.float64, types.float64), (
        lambda context, builder, _, pair: _chosen(">")(builder, types.float64, *pair)
    )


def _define(function: Any, emit: Callable[..., Any], result: Any = None) -> None:
    def typer(a: Any, b: Any) -> Any:
        fits = isinstance(a, Vector) and (a == b or isinstance(b, types.Number))
        return (result or a) if fits else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector, other), (a, b) = signature.args, values
        if other != vector:
            number = context.cast(builder, b, other, vector.dtype)
            first = builder.insert_element(a.type(None), number, ir.IntType(32)(0))
            b = _shuffled(builder, first, [0] * vector.count)
        return emit(builder, vector.dtype, a, b)

    type_callable(function)(lambda context: typer)
    for other in Vector, types.Number:
        lower_builtin(function, Vector, other)(generate)


_define(operator.add, _arithmetic("add"))
_define(operator.sub, _arithmetic("sub"))
_define(operator.mul, _arithmetic("mul"))
_define(max, _chosen(">"))
_define(min, _chosen("<"))
_define(operator.eq, _bits("=="), types.uint64)
_define(operator.gt, _bits(">"), types.uint64)

load: Any = intrinsic(prefer_literal=True)(_load)
store: Any = intrinsic(_store)
picked: Any = intrinsic(prefer_literal=True)(_picked)
widened: Any = intrinsic(_widened)
greatest: Any = intrinsic(_greatest)
lowest_bit: Any = intrinsic(_lowest_bit)
larger: Any = intrinsic(_larger)
