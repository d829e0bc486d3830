"""How one compiled loop calls another, changed where numba's own way is slow to compile."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class Loop(CPUDispatcher):
    """Compiled once for a type, where numba would compile again for each constant given."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class Twinned(Loop):
    """Other loops call its `inner` twin, which is an `Inner`."""

    inner: Any

    @property
    def _numba_type_(self) -> types.Dispatcher:
        return types.Dispatcher(self.inner)


class Inner(Loop):
    """Only other loops call it, so it gets no machine code of its own, nor a way in from Python.

    numba would make machine code of it and all that it calls, and again for each loop further up.
    """

    def add_overload(self, compiled: Any) -> None:
        key = object()
        self.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        self.overloads[tuple(compiled.signature.args)] = compiled._replace(entry_point=key)


class Choice(Inner):
    """Stands for the `Inner` that `choose` gives for the type of the first argument."""

    choose: Callable[[Any], Any]

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return self.choose(args[0]).get_call_template(args, kws)

    def get_overload(self, args: Any) -> Any:
        return self.choose(args[0]).get_overload(args)


class _OnlyLinked(JITCodeLibrary):
    def _finalize_final_module(self) -> None:
        self._finalized = True


class _NotOptimised(_OnlyLinked):
    """For a step that allocates, which only strings others together.

    An innermost loop must be optimised by itself too, or it keeps its tests for negative indices.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass


class _OnlyLinking(Compiler):
    def compile_extra(self, function: Any) -> Any:
        flags, codegen = self.state.flags, self.state.targetctx.codegen()
        flags.no_compile = True
        self.state.library = (_NotOptimised if flags.nrt else _OnlyLinked)(
            codegen, function.__qualname__
        )
        return super().compile_extra(function)


INNER_OPTIONS: dict[str, Any] = {"pipeline_class": _OnlyLinking, "no_cpython_wrapper": True}
