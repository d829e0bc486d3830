"""Memory for a loop's working arrays: asking the heap for each would take a sentence longer than
some of its steps.

A loop that allocates takes an `Arena`. Python passes HEAP, and gets ordinary arrays. A loop that
holds the GIL, and runs no Python code, may pass `opened(SHARED)` and must return no array from it.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.npydecl import parse_dtype, parse_shape
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from hmmcore.native.compiled import inlined
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.vectors import CACHE_LINE, OVERRUN, aligned_zeros

Arena = Any
"""The address of two words: where its free memory starts, and where it ends."""

_FREE, _END = 0, 1
_memory = aligned_zeros((1 << 18,), np.int64)
_memory[_END] = _memory.ctypes.data + _memory.nbytes

HEAP: Arena = np.int64(0)
SHARED: Arena = _memory.ctypes.data
"""It differs between processes, so a loop must be given it, and cannot name it."""


@inlined
def opened(arena: Arena) -> Arena:
    """With all of its memory free."""
    rewind(arena, arena + CACHE_LINE)
    return arena


@inlined
def mark_of(arena: Arena) -> int:
    return read_word(arena, _FREE) if arena else 0


@inlined
def rewind(arena: Arena, mark: int) -> None:
    """Frees what was taken since `mark_of`."""
    if arena:
        write_word(arena, _FREE, mark)


def _empty(_: Any, arena: Any, shape: Any, dtype: Any) -> Any:
    """As `np.empty`, on a cache line and with room to OVERRUN. A full arena takes from the heap."""
    kind = types.Array(parse_dtype(dtype), parse_shape(shape), "C")
    given = types.UniTuple(types.intp, kind.ndim) if kind.ndim > 1 else types.intp

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        number, array = cgutils.intp_t, context.make_array(kind)(context, builder)
        lengths = cgutils.unpack_tuple(builder, values[1]) if kind.ndim > 1 else [values[1]]
        strides = [number(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
        for length in reversed(lengths):
            strides.insert(0, builder.mul(strides[0], length))
        size = builder.and_(
            builder.add(strides[0], number(OVERRUN + CACHE_LINE - 1)), number(-CACHE_LINE)
        )
        nowhere = cgutils.global_constant(builder, "no_arena", ir.ArrayType(number, 2)(None))
        words = builder.select(
            cgutils.is_null(builder, values[0]),
            builder.bitcast(nowhere, number.as_pointer()),
            builder.inttoptr(values[0], number.as_pointer()),
        )
        free, end = (builder.load(builder.gep(words, [number(at)])) for at in (_FREE, _END))
        fits = builder.icmp_unsigned("<", size, builder.sub(end, free))
        with builder.if_else(fits, likely=True) as (from_arena, from_heap):
            with from_arena:
                builder.store(builder.add(free, size), words)
                array.data = builder.inttoptr(free, array.data.type)
            with from_heap:
                array.meminfo = context.nrt.meminfo_alloc_aligned(builder, size, CACHE_LINE)
                data = context.nrt.meminfo_data(builder, array.meminfo)
                array.data = builder.bitcast(data, array.data.type)
        populate_array(array, array.data, lengths, strides[1:], strides[-1], array.meminfo)
        return array._getvalue()

    return kind(types.intp, given, dtype), generate


empty: Any = intrinsic(_empty)
