"""Makes calls to a compiled loop cheap, however many arrays a model has.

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
from numba.extending import NativeValue, intrinsic, models, register_model, typeof_impl, unbox

from hmmcore.native.c_api import OBJECT
from hmmcore.native.compiled import kernel


class Fixed(types.Type):
    """The address of a tuple that is unpacked already. A loop reads it with `contents`."""

    def __init__(self, content: types.Type) -> None:
        self.content = content
        super().__init__(f"Fixed({content})")


register_model(Fixed)(models.OpaqueModel)


class Unpacked(int):
    """A tuple that is ready for any loop that takes a `Fixed`. As a number, it is its address.

    The tuple may hold numbers, arrays, None, tuples and other `Unpacked`s. A loop sees any list or
    class in it as an OBJECT.
    """

    content: tuple[Any, ...]
    kind: Fixed
    memory: np.ndarray

    def __new__(cls, content: tuple[Any, ...]) -> "Unpacked":
        kind, context = Fixed(_type_of(content)), cpu_target.target_context
        memory = np.empty(context.get_abi_sizeof(context.get_value_type(kind.content)), np.uint8)
        _unpack.compile((typeof(memory), kind.content))(memory, content)
        unpacked = super().__new__(cls, memory.ctypes.data)
        unpacked.content, unpacked.kind, unpacked.memory = content, kind, memory
        return unpacked

    def __reduce__(self) -> tuple[Any, ...]:
        return Unpacked, (self.content,)


@typeof_impl.register(Unpacked)
def _type_of_unpacked(unpacked: Unpacked, _: Any) -> Fixed:
    return unpacked.kind


def bound(loop: Any, fixed: Unpacked, *rest: Any) -> Callable[..., Any]:
    """Returns `loop` with `fixed` as its first argument, for further ones like those in `rest`.

    Nothing checks the arguments of the result. A string stands for any object.
    """
    entry = loop.compile(tuple(map(_type_of, (fixed, *rest))))
    return MethodType(entry, fixed)  # This is quicker to call than a `partial`.


def _type_of(value: Any) -> types.Type:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(_type_of, value)), type(value))
    return OBJECT if isinstance(value, str | list | type) else typeof(value)


@unbox(Fixed)
def _unbox(kind: Fixed, address: Any, unboxing: Any) -> NativeValue:
    return NativeValue(unboxing.pyapi.long_as_voidptr(address))


def _contents(_: Any, fixed: Fixed) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def borrowed(kind: Any, value: Any) -> Any:
            """Marks the arrays as needing no count of references, since Python keeps them."""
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
