"""Calls to a compiled loop that cost little, however many arrays a model has.

numba finds the type of each argument and unpacks it at every call, which for a short text takes
longer than the work. Here a model's arrays are unpacked once.
"""

from collections.abc import Callable
from types import MethodType
from typing import Any, cast

import numpy as np
from numba import typeof, types
from numba.core.cgutils import unpack_tuple
from numba.core.registry import cpu_target
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from hmmcore.native.compiled import kernel


class Fixed(types.Type):
    """The address of a tuple that is unpacked already. A loop reads it with `contents`."""

    def __init__(self, content: types.Type) -> None:
        self.content = content
        super().__init__(f"Fixed({content})")


register_model(Fixed)(models.OpaqueModel)


class Unpacked:
    """A tuple whose arrays are ready for any loop that takes a `Fixed`, given this `address`."""

    def __init__(self, content: tuple[Any, ...]) -> None:
        self.content, self.kind = content, Fixed(typeof(content))
        self._memory = np.empty(_size_in_memory(self.kind), np.uint8)
        self.address = self._memory.ctypes.data
        _unpack(self._memory, content)

    def __reduce__(self) -> tuple[Any, ...]:
        return Unpacked, (self.content,)


class _Owning(int):
    """An address that keeps its memory alive."""

    owned: Unpacked


def bound(loop: Any, fixed: tuple[Any, ...], *rest: Any) -> Callable[..., Any]:
    """`loop` with `fixed` as its first argument, for further ones like `rest`, or OBJECTs."""
    unpacked = Unpacked(fixed)
    kinds = (like if isinstance(like, types.Type) else typeof(like) for like in rest)
    address = _Owning(unpacked.address)
    address.owned = unpacked
    return MethodType(loop.compile((unpacked.kind, *kinds)), address)  # Quicker than `partial`.


def _size_in_memory(kind: Fixed) -> int:
    context = cpu_target.target_context
    return context.get_abi_sizeof(context.get_value_type(kind.content))


@unbox(Fixed)
def _unbox(kind: Fixed, address: Any, unboxing: Any) -> NativeValue:
    return NativeValue(unboxing.pyapi.long_as_voidptr(address))


def _contents(_: Any, fixed: Fixed) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def borrowed(kind: Any, value: Any) -> Any:
            """Python keeps its arrays alive, so no references to them need be counted."""
            if isinstance(kind, types.BaseTuple):
                members = map(borrowed, cast(Any, kind), unpack_tuple(builder, value))
                return context.make_tuple(builder, kind, list(members))
            if not isinstance(kind, types.Array):
                return value
            array = context.make_array(kind)(context, builder, value)
            array.meminfo, array.parent = array.meminfo.type(None), array.parent.type(None)
            return array._getvalue()

        pointer = context.get_value_type(fixed.content).as_pointer()
        return borrowed(fixed.content, builder.load(builder.bitcast(arguments[0], pointer)))

    return fixed.content(fixed), generate


def _store(_: Any, target: Any, content: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place, value = context.make_array(target)(context, builder, arguments[0]).data, arguments[1]
        builder.store(value, builder.bitcast(place, value.type.as_pointer()))

    return types.void(target, content), generate


contents: Any = intrinsic(_contents)
store: Any = intrinsic(_store)


@kernel
def _unpack(memory: np.ndarray, content: tuple[Any, ...]) -> None:
    store(memory, content)
