"""The numba settings that every inner loop shares."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import int64, intp, njit, uint64, void
from numba.core.cgutils import get_item_pointer, unpack_tuple, voidptr_t
from numba.extending import intrinsic

# Lets sums and maxima be vectorised. "ninf" is left out: -inf marks what is impossible.
_REORDER = {"reassoc", "nsz", "nnan", "contract"}

Decorator = Callable[[Callable[..., Any]], Any]


def _digest_of_code() -> str:
    """Of every module that is compiled or that shapes a derived table, as it was on import."""
    library, digest = Path(__file__).parent, hashlib.sha256()
    for file in sorted(library.rglob("*.py")):
        code = file.read_bytes()
        if re.search(rb"from (numba|hmmcore.native.compiled|hmmcore.scoring)", code):
            digest.update(code)
    return digest.hexdigest()[:12]


CODE_DIGEST = _digest_of_code()


def _compiler(**options: Any) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Any:
        # numba names a cache after this, and would not notice a change to a callee in another file.
        function.__qualname__ += f"_{CODE_DIGEST}"
        return njit(cache=True, error_model="numpy", fastmath=_REORDER, **options)(function)

    return decorate


kernel = _compiler(nogil=True)
"""A loop that Python calls. It does not check bounds, so its caller must."""

holding_gil = _compiler()
"""A kernel that touches Python's objects."""

inlined = _compiler(nogil=True, forceinline=True, _nrt=False)
"""A loop that allocates nothing, so it counts no references and melts into a kernel calling it."""


@inlined
def scrambled(value: int, plus: int = 0) -> Any:
    """(value + plus) × a large odd number, wrapping round. Signed overflow would be undefined."""
    return int64((uint64(value) + uint64(plus)) * uint64(0x2545F4914F6CDD1D))


def _prefetch(typing_context: Any, matrix: Any, index: Any) -> Any:
    """Asks for `matrix[index]` ahead of its use, so that many waits for memory overlap."""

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
