"""The part of CPython's public C API that compiled loops call, and the layouts that they assume.

A loop knows an object by its address, which is its `id`. So the caller must keep the object alive,
and the loop must hold the GIL.
"""

import ctypes
from typing import Any

from numba import types
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_cast, models, register_model

ADDRESS = _SIZE = types.intp


class _Object(types.Object):
    def can_convert_to(self, _: Any, other: types.Type) -> Any:
        return Conversion.safe if other == ADDRESS else None


register_model(_Object)(models.OpaqueModel)
OBJECT = _Object(object)
"""The type of an argument or a result that numba passes on as it is. It converts to an ADDRESS."""


@lower_cast(_Object, ADDRESS)
def _address_of(context: Any, builder: Any, _: Any, __: Any, thing: Any) -> Any:
    return builder.ptrtoint(thing, context.get_value_type(ADDRESS))


def _as_object(_: Any, address: Any) -> Any:
    """Gives the OBJECT at an address. Returning that to Python hands over one reference."""
    return OBJECT(ADDRESS), lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(OBJECT)
    )


as_object: Any = intrinsic(_as_object)


def _function(name: str, result: Any, *arguments: types.Type) -> Any:
    return types.ExternalFunction(name, result(*arguments))


hold = _function("Py_IncRef", types.void, ADDRESS)
release = _function("Py_DecRef", types.void, ADDRESS)
stop_collecting = _function("PyGC_Disable", types.intc)
start_collecting = _function("PyGC_Enable", types.intc)
# The public macros of the same names expand to these two, which are in the stable ABI. The caller
# must fill the object, and the collector is not told of it.
new_instance = _function("_PyObject_GC_New", ADDRESS, ADDRESS)
new_with_items = _function("_PyObject_GC_NewVar", ADDRESS, ADDRESS, _SIZE)
new_integer = _function("PyLong_FromSsize_t", ADDRESS, _SIZE)
new_float = _function("PyFloat_FromDouble", ADDRESS, types.float64)
new_bytes = _function("PyBytes_FromStringAndSize", ADDRESS, ADDRESS, _SIZE)
new_list = _function("PyList_New", ADDRESS, _SIZE)
count_items = _function("PyList_Size", _SIZE, ADDRESS)
new_string = _function("PyUnicode_FromKindAndData", ADDRESS, types.intc, ADDRESS, _SIZE)
substring = _function("PyUnicode_Substring", ADDRESS, ADDRESS, _SIZE, _SIZE)
length_of = _function("PyUnicode_GetLength", _SIZE, ADDRESS)
clear_error = _function("PyErr_Clear", types.void)
copy_codes = _function("PyUnicode_AsUCS4", ADDRESS, ADDRESS, ADDRESS, _SIZE, types.intc)

# The macros PyList_SET_ITEM and PyTuple_SET_ITEM write these words of an object in place, and so do
# the loops, since a call for each item would cost a sentence over a tenth of its time.
# tests/core/test_native.py checks each of them.
LIST_ITEMS = 3
"""The word of a list that points to its items."""
TUPLE_ITEMS = tuple.__basicsize__ // tuple.__itemsize__
"""The word of a tuple that is its first item."""
TUPLE_HASH, NO_HASH = 3, -1
"""From Python 3.14 on, a tuple keeps its hash in this word, before its items."""


def slot_word(kind: type, name: str) -> int:
    """Finds the word in which a class with `__slots__` keeps an attribute, by setting it in one."""
    instance: object = object.__new__(kind)
    marker = object()
    setattr(instance, name, marker)
    words = ctypes.c_ssize_t * (kind.__basicsize__ // ctypes.sizeof(ctypes.c_ssize_t))
    return list(words.from_address(id(instance))).index(id(marker))
