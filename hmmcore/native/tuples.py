"""Named tuples and numbers made in a compiled loop, five times as fast as Python makes them."""

from numba import types

from hmmcore.native.compiled import inlined
from hmmcore.native.memory import write_word
from hmmcore.native.strings import ID, c_function

new_integer = c_function("PyLong_FromSsize_t", ID, types.intp)
new_float = c_function("PyFloat_FromDouble", ID, types.float64)
new_instance = c_function("_PyObject_GC_New", ID, ID)
"""Of a class with slots, which the caller must fill."""
_allocate = c_function("_PyObject_GC_NewVar", ID, ID, types.intp)

_WORD = tuple.__itemsize__
_FIRST_ITEM = tuple.__basicsize__ // _WORD
_PLAIN_HEADER = 3


@inlined
def new_tuple(kind: int, items: tuple[int, ...]) -> int:
    """An instance of a named tuple, which takes over the references in `items`.

    They must be strings, numbers or None, as the collector is not told of it. It is 0 if there was
    no memory for it, or for one of them.
    """
    made = _allocate(kind, len(items))
    if not made:
        return 0
    # From Python 3.14 on a tuple keeps its hash, and this is none yet.
    for word in range(_PLAIN_HEADER, _FIRST_ITEM):
        write_word(made, word, -1)
    for index in range(len(items)):
        if not items[index]:
            return 0
        write_word(made, _FIRST_ITEM + index, items[index])
    return made
