"""A vector holds several numbers in one register, for loops too short for LLVM to vectorise.

A vector takes arithmetic, `max` and `min` with another or with one number, and can index a flat
array, so a loop for one number often serves for many. Comparing gives an integer with a bit for
each lane, the first lowest. LLVM splits a vector that is too long for the processor.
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
CACHE_LINE = 64
OVERRUN = 128
"""Bytes by which a vector may run over the end of an array from `arena.empty`.

Bounds checks cannot tell such an array from another, so they allow it of any.
"""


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
    """Returns zeros that start on a cache line, so that no vector of a row straddles two lines."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


def _place(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Vector) -> Any:
    held = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        beyond = max(vector.count - OVERRUN * 8 // vector.dtype.bitwidth - 1, 0)
        cgutils.do_boundscheck(context, builder, start, held.nitems)
        cgutils.do_boundscheck(
            context, builder, builder.add(start, start.type(beyond)), held.nitems
        )
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(held.data, [start]), pointer)


def _load(_: Any, array: Any, start: Any, count: Any) -> Any:
    """Reads `count` items, a constant power of two, from `start` in the flattened array."""
    if array.layout != "C" or not isinstance(count, types.IntegerLiteral):
        return None
    vector = Vector(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_place(context, builder, array, values[0], values[1], vector), align=1)

    return vector(array, types.intp, count), generate


def _store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    if array.layout != "C" or array.dtype != vector.dtype:
        return None

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(
            values[2], _place(context, builder, array, values[0], values[1], vector), align=1
        )

    return types.void(array, types.intp, vector), generate


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _spread(builder: Any, number: Any, count: int) -> Any:
    lanes = ir.VectorType(number.type, count)(None)
    return _shuffled(builder, builder.insert_element(lanes, number, ir.IntType(32)(0)), [0] * count)


def _picked(_: Any, vector: Any, lanes: Any) -> Any:
    """Picks the lanes of a vector whose numbers are the hexadecimal digits of a constant string."""
    if not isinstance(lanes, types.StringLiteral):
        return None
    numbers = [int(digit, 16) for digit in lanes.literal_value]
    return Vector(vector.dtype, len(numbers))(vector, lanes), (
        lambda context, builder, _, values: _shuffled(builder, values[0], numbers)
    )


def _alternated(_: Any, evens: Any, odds: Any) -> Any:
    """Takes the even lanes of one vector, and the odd lanes of another."""
    order = ir.VectorType(ir.IntType(32), evens.count)
    lanes = order([lane + lane % 2 * evens.count for lane in range(evens.count)])
    return evens(evens, evens), lambda _, builder, __, pair: builder.shuffle_vector(*pair, lanes)


def _first_lanes(_: Any, vector: Any, count: Any) -> Any:
    """Keeps the first `count` lanes of a vector, and sets the rest to zero."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        numbers = ir.VectorType(cgutils.intp_t, vector.count)([*range(vector.count)])
        is_kept = builder.icmp_signed("<", numbers, _spread(builder, values[1], vector.count))
        return builder.select(is_kept, values[0], values[0].type(None))

    return vector(vector, types.intp), generate


def _widened(_: Any, vector: Any, like: Any) -> Any:
    """Widens a vector's lanes to the item type of `like`. Integers must be unsigned."""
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


def _reduction(combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rest = values[0]
        while (half := rest.type.count // 2) > 0:
            halves = (_shuffled(builder, rest, [*range(at, at + half)]) for at in (0, half))
            rest = combine(builder, signature.return_type, *halves)
        return builder.extract_element(rest, ir.IntType(32)(0))

    def reduce(_: Any, vector: Any) -> Any:
        return vector.dtype(vector), generate

    return intrinsic(reduce)


def _larger(_: Any, a: Any, b: Any) -> Any:
    """Gives the larger of two floats.

    Unlike numba's `max`, it lets LLVM vectorise a running maximum.
    """
    return types.float64(types.float64, types.float64), (
        lambda context, builder, _, pair: _chosen(">")(builder, types.float64, *pair)
    )


def _shifted_right(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    return (builder.ashr if dtype.signed else builder.lshr)(a, b)


@type_callable(operator.getitem)
def _type_items(_: Any) -> Any:
    def typer(array: Any, places: Any) -> Any:
        is_flat = isinstance(array, types.Array) and (array.ndim, array.layout) == (1, "C")
        return Vector(types.int64, places.count) if is_flat and isinstance(places, Vector) else None

    return typer


@lower_builtin(operator.getitem, types.Array, Vector)
def _items(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (kind, _), (array, places) = signature.args, values
    items = context.get_value_type(signature.return_type)(None)
    for lane in map(ir.IntType(32), range(items.type.count)):
        place = builder.extract_element(places, lane)
        item = builder.load(_place(context, builder, kind, array, place, Vector(kind.dtype, 1)))
        item = builder.extract_element(item, lane.type(0))
        items = builder.insert_element(
            items, context.cast(builder, item, kind.dtype, types.int64), lane
        )
    return items


def _define(function: Any, emit: Callable[..., Any], result: Any = None) -> None:
    def typer(a: Any, b: Any) -> Any:
        vector, other = (a, b) if isinstance(a, Vector) else (b, a)
        fits = isinstance(vector, Vector) and isinstance(other, Vector | types.Number)
        return (result or vector) if fits else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind for kind in signature.args if isinstance(kind, Vector))

        def spread(value: Any, kind: Any) -> Any:
            if isinstance(kind, Vector):
                return value
            return _spread(builder, context.cast(builder, value, kind, vector.dtype), vector.count)

        return emit(builder, vector.dtype, *map(spread, values, signature.args))

    type_callable(function)(lambda context: typer)
    for pair in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *pair)(generate)


for _name in "add", "sub", "mul", "and_", "or_", "xor":
    _define(getattr(operator, _name), _arithmetic(_name))
_define(operator.rshift, _shifted_right)
_define(max, _chosen(">"))
_define(min, _chosen("<"))
_define(operator.eq, _bits("=="), types.uint64)
_define(operator.gt, _bits(">"), types.uint64)
_define(operator.lt, _bits("<"), types.uint64)

load: Any = intrinsic(prefer_literal=True)(_load)
store: Any = intrinsic(_store)
picked: Any = intrinsic(prefer_literal=True)(_picked)
alternated: Any = intrinsic(_alternated)
first_lanes: Any = intrinsic(_first_lanes)
widened: Any = intrinsic(_widened)
greatest, total_of = _reduction(_chosen(">")), _reduction(_arithmetic("add"))
larger: Any = intrinsic(_larger)
