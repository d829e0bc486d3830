"""A *dispatcher* is numba's object for a compiled function. These three compile less than its own.

A `Loop` is compiled once, saved, and called from other loops by its symbol. A `Step` has no
machine code of its own, and is copied into its callers. A `Choice` picks a function by an
argument's type while its caller is compiled. The decorators in `compiled.py` make them.

An *overload* is numba's word for a function compiled for one tuple of argument types.
"""

import gc
from collections.abc import Callable
from importlib import import_module
from typing import Any, ClassVar

from numba import types
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from hmmcore.native import machine_code
from hmmcore.native.c_api import ADDRESS, OBJECT
from hmmcore.native.digests import code_digest, file_digest
from hmmcore.native.folders import turn_to_make
from hmmcore.native.interrupts import interrupt_deferred
from hmmcore.native.linking import LoopCompiler, StepCompiler
from hmmcore.native.machine_code import Callee, SavedLoop


class _Function(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Types a call so that calls share overloads.

        All constants of one type share one, and so do a Python object and its address.
        """
        plain = (ADDRESS if kind == OBJECT else types.unliteral(kind) for kind in args)
        return super().get_call_template(tuple(plain), kws)


class Loop(_Function):
    """A loop is a function with machine code of its own, which is kept on disk."""

    files_used: ClassVar[set[str]] = set()
    """This names the file of every loop that this process has loaded or compiled."""
    overloads: Any
    __name__: str
    inner: Any = None
    """Other loops call this twin. It lacks the wrapper for Python, which is slow to compile."""

    def __init__(
        self, function: Any, options: dict[str, Any], compiler: Any = LoopCompiler
    ) -> None:
        super().__init__(function, {}, options, compiler)
        stage = function.__module__.removeprefix("hmmcore.").partition(".")[0]
        source = file_digest(function.__code__.co_filename).hex()
        self._version = f"{code_digest(stage)} {source} {'no_cpython_wrapper' in options}"

    @property
    def for_loops(self) -> Any:
        """Returns the dispatcher that other loops call in place of this one."""
        return self.inner or self

    @property
    def _numba_type_(self) -> types.Dispatcher:
        return types.Dispatcher(self.for_loops)

    def compile(self, args: Any) -> Any:
        """Loads the overload for the types `args` from disk, or else compiles and saves it."""
        if args not in self.overloads:
            name = machine_code.file_name(self.__name__, self._version, args)
            with interrupt_deferred(), global_compiler_lock:
                if not self._load(name, args):
                    self._compile_in_turn(name, args)
                self.files_used.add(name)
        return self.overloads[args].entry_point

    def add_overload(self, compiled: Any) -> None:
        args, symbol = tuple(compiled.signature.args), compiled.fndesc.mangled_name
        compiled.library.as_callee = Callee(self.__module__, self.__name__, args, symbol)
        super().add_overload(compiled)

    def _compilation_chain_init_hook(self) -> None:
        """Skips numba's search for extensions, which it repeats if it has to compile."""

    def _load(self, name: str, args: tuple[Any, ...]) -> bool:
        """Loads a saved copy whose callees are all ready, and tells whether there was one."""
        if args in self.overloads:
            return True
        rtsys.initialize(self.targetctx)
        for saved in machine_code.saved_copies(name):
            if all(map(_is_ready, saved.callees)):
                compiled = CompileResult._rebuild(self.targetctx, *saved.compiled)
                code = [compiled.library]
                self.targetctx.insert_user_function(compiled.entry_point, compiled.fndesc, code)
                self.add_overload(compiled)
                return True
        return False

    def _compile_in_turn(self, name: str, args: tuple[Any, ...]) -> None:
        """Waits for any process that compiles the same, and compiles only if none has saved it."""
        path, was_collecting = machine_code.path_to_write(name), gc.isenabled()
        with turn_to_make(path):
            if self._load(name, args):
                return
            gc.disable()  # It would search the compiler's millions of objects again and again.
            try:
                super().compile(args)
            finally:
                if was_collecting:
                    gc.enable()
            compiled = self.overloads[args]._replace(type_annotation="")
            if not compiled.library.has_dynamic_globals:
                callees = frozenset(compiled.library.callees)
                machine_code.save(path, SavedLoop(callees, compiled._reduce()))


def _is_ready(callee: Callee) -> bool:
    """Loads a loop that saved code calls, and tells whether it still has the symbol called.

    A loop that had to be compiled again has another symbol, so its caller must be compiled too.
    """
    loop = getattr(import_module(callee.module), callee.name).for_loops
    loop.compile(callee.types)
    return loop.overloads[callee.types].fndesc.mangled_name == callee.symbol


class Step(_Function):
    """A step is a function that is copied into each loop that calls it. Python cannot call it."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        super().__init__(function, {}, options, StepCompiler)

    def add_overload(self, compiled: Any) -> None:
        key = object()
        self.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        self.overloads[tuple(compiled.signature.args)] = compiled._replace(entry_point=key)


class Choice(Step):
    """A choice stands for the function that `choose` gives for the first argument's type."""

    choose: Callable[[Any], Any]

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return self.choose(args[0]).get_call_template(args, kws)

    def get_overload(self, args: Any) -> Any:
        return self.choose(args[0]).get_overload(args)
