"""Keeps Ctrl-C from crashing Python inside numba.

Python raises `KeyboardInterrupt` in whatever Python code runs next. numba runs some in two places
where it does not expect an exception: while it hands a loop's result to Python, and in LLVM's
callbacks. Here the first runs no Python code, and the second makes the interrupt wait.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core.pythonapi import PythonAPI

_waiting: list[int] = []


class ResultsWithoutPython(PythonAPI):
    """Makes a loop's arrays and named tuples by calls to C alone.

    numba would unpickle the class of each. This takes it from the loop's constants.
    """

    _constants: Any = None

    def from_native_return(self, kind: Any, value: Any, constants: Any) -> Any:
        self._constants = constants
        result = super().from_native_return(kind, value, constants)
        self._constants = None
        return result

    def from_native_value(self, kind: Any, value: Any, constants: Any = None) -> Any:
        if not issubclass(type(kind), types.BaseNamedTuple):
            return super().from_native_value(kind, value, constants)
        items = super().from_native_value(types.Tuple(tuple(kind)), value, constants)
        new, named = map(self._constant, (tuple.__new__, kind.instance_class))
        result = self.call_function_objargs(new, (named, items))
        self.decref(items)
        return result

    def serialize_object(self, thing: Any) -> Any:
        return thing if self._constants else super().serialize_object(thing)

    def unserialize(self, thing: Any) -> Any:
        return self._constant(thing) if self._constants else super().unserialize(thing)

    def _constant(self, thing: Any) -> Any:
        return self._constants.read_const(self._constants.add_const(thing))


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Makes a first Ctrl-C wait for the end of this block, or of one that is nested in it."""
    is_main = threading.current_thread() is threading.main_thread()
    is_outermost = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if is_outermost:
            signal.signal(signal.SIGINT, _wait)
        yield
    finally:
        if is_outermost:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if is_main and _waiting:
            _waiting.clear()
            raise KeyboardInterrupt


def _wait(number: int, _: object) -> None:
    if _waiting:
        raise KeyboardInterrupt
    _waiting.append(number)
