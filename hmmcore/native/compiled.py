"""The decorators that compile a function with numba.

A *loop* has machine code of its own, which is made once and kept on disk. A *step* is copied into
each loop that calls it, which saves the call but is compiled again for each. Python can call
either. Neither checks bounds, so its caller must.
"""

import sysconfig
from collections.abc import Callable
from typing import Any

from numba import typeof, types

from hmmcore.native.dispatchers import Choice, Loop, Step
from hmmcore.native.linking import LoopCompiler, WholeCompiler

if sysconfig.get_config_var("Py_GIL_DISABLED"):
    raise ImportError(
        "Trellis cannot run on a free-threaded Python: its loops rely on the GIL to guard the "
        "memory that they share. Use an ordinary build."
    )

_OPTIONS = {
    "nopython": True,
    "error_model": "numpy",
    # These let sums and maxima be vectorised. "ninf" is left out: -inf marks what is impossible.
    "fastmath": {"reassoc", "nsz", "nnan", "contract"},
    "forceinline": True,
    "no_cfunc_wrapper": True,
}


def _decorator(
    *, allocates: bool, holds_gil: bool, inner: Any = None, compiler: Any = LoopCompiler
) -> Callable[[Any], Any]:
    options = _OPTIONS | {"_nrt": allocates, "nogil": not holds_gil}

    def decorate(function: Any) -> Loop:
        loop: Any = Loop(function, options, compiler)
        if inner:
            loop.inner = inner(function, options | {"no_cpython_wrapper": True})
        return loop

    return decorate


kernel = _decorator(allocates=True, holds_gil=False)
"""Makes a loop for Python to call, which lets other threads run."""

holding_gil = _decorator(allocates=True, holds_gil=True)
"""Makes a loop for Python to call, which may touch Python's objects or the shared arena."""

in_one_piece = _decorator(allocates=True, holds_gil=True, compiler=WholeCompiler)
"""Makes such a loop with copies of the loops that it calls, where those calls would slow it."""

borrowing = _decorator(allocates=False, holds_gil=False)
"""Makes a kernel that counts no references to arrays, so it must not allocate or return one."""

subroutine = _decorator(allocates=True, holds_gil=True, inner=Loop)
"""Makes a loop for other loops to call. It is compiled a second time if Python calls it too."""

allocating = _decorator(allocates=True, holds_gil=True, inner=Step)
"""Makes a step that may allocate, and may touch Python's objects."""

inlined = _decorator(allocates=False, holds_gil=False, inner=Step)
"""Makes a step that counts no references to arrays, so it must not allocate or return one."""


def by_first_type(usual: Any, special: dict[type | None, Any]) -> Any:
    """Makes a step that calls `usual`, or what `special` has for the class of its first argument.

    That argument is None or a named tuple. Only the function that is chosen is compiled.
    """

    def choose(first: Any) -> Any:
        key = None if first == types.none else getattr(first, "instance_class", object)
        return special.get(key, usual).for_loops

    choice = Choice(usual.py_func, _OPTIONS)
    choice.choose = choose
    return choice


def constant(value: object, *arguments: Any) -> Any:
    """Gives what an intrinsic returns if its `value` follows from the types of its arguments."""
    kind = typeof(value)
    return kind(*arguments), lambda context, *_: context.get_constant(kind, value)
