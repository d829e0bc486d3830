"""Lets a loop ask for memory ahead of its use, so that many waits for it overlap."""

from typing import Any

from llvmlite import ir
from numba import intp, void
from numba.core.cgutils import get_item_pointer, unpack_tuple, voidptr_t
from numba.extending import intrinsic


def _prefetch(typing_context: Any, matrix: Any, index: Any) -> Any:
    """Asks the processor to fetch `matrix[index]` into its cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(matrix)(context, builder, arguments[0])
        parts = zip(unpack_tuple(builder, arguments[1]), index, strict=True)
        place = [context.cast(builder, value, kind, intp) for value, kind in parts]
        _emit_prefetch(builder, get_item_pointer(context, builder, matrix, array, place))

    return void(matrix, index), generate


def _prefetch_address(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _emit_prefetch(builder, builder.inttoptr(arguments[0], voidptr_t))

    return void(intp), generate


def _emit_prefetch(builder: Any, pointer: Any) -> None:
    read, keep_close, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
    kind = ir.FunctionType(ir.VoidType(), [voidptr_t, *[read.type] * 3])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    builder.call(function, [builder.bitcast(pointer, voidptr_t), read, keep_close, data])


prefetch: Any = intrinsic(_prefetch)
prefetch_address: Any = intrinsic(_prefetch_address)
