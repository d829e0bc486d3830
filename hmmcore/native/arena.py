"""Memory for a loop's working arrays, handed out from one block.

Asking the heap for each array would take longer than some steps do on a sentence. So a loop that
allocates takes an `Arena`. Python passes HEAP, and gets ordinary arrays. A loop that holds the GIL
and runs no Python code may pass `shared_arena()`, and must then return no array from it.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hmmcore.native.compiled import allocating, inlined
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.vectors import CACHE_LINE, OVERRUN, aligned_zeros

Arena = Any
"""The address of two words, which say where its free memory starts, and where it ends."""

_FREE, _END = 0, 1
_SYMBOL = "trellis_shared_arena"
_memory = aligned_zeros((1 << 18,), np.int64)
_memory[_END] = _memory.ctypes.data + _memory.nbytes
binding.add_symbol(_SYMBOL, _memory.ctypes.data)

HEAP: Arena = np.int64(0)


def _shared_address(_: Any) -> Any:
    """Finds the block by a symbol, since its address differs between processes."""

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        block = context.get_c_value(builder, cgutils.intp_t, _SYMBOL)
        return builder.ptrtoint(block, cgutils.intp_t)

    return types.intp(), generate


_shared_block: Any = intrinsic(_shared_address)


@inlined
def shared_arena() -> Arena:
    """Returns the one shared block, with all of its memory free."""
    arena = _shared_block()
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
    """Makes an array as `np.empty` does, but on a cache line and with room to OVERRUN.

    If the arena is full, the array comes from the heap.
    """
    # These are slow to import, and only compiling needs them.
    from numba.core.typing.npydecl import parse_dtype, parse_shape
    from numba.np.arrayobj import populate_array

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


@allocating
def full(arena: Arena, length: int, value: Any, dtype: Any) -> Any:
    array = empty(arena, length, dtype)
    for at in range(len(array)):
        array[at] = value
    return array
