"""How a loop's code is optimised and joined to that of the loops that it calls.

numba copies every callee into its caller, and optimises and assembles it again at each level. Here
a `Loop` is assembled once and called by its symbol, and only a `Step` is copied.
"""

from functools import partial
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from hmmcore.native.interrupts import ResultsWithoutPython
from hmmcore.native.machine_code import Callee


class _LoopCode(JITCodeLibrary):
    callees: frozenset[Callee] = frozenset()

    def add_linking_library(self, library: Any) -> None:
        if callee := getattr(library, "as_callee", None):
            self.callees |= {callee}
        else:
            self.callees |= getattr(library, "callees", frozenset())
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """Leaves all to `_optimize_final_module`, since doing it twice makes no loop faster."""
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Copies the steps in, drops the reference counts that cancel out, and then optimises."""
        passes, builder = self._codegen._module_pass_manager(opt=0, loop_vectorize=False)
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _StepCode(_LoopCode):
    """The code of a step, which is neither optimised nor assembled until it is part of a loop."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LoopCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx  # It is a copy, for this function alone.
        context.get_python_api = partial(ResultsWithoutPython, context)
        self.state.library = _LoopCode(context.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class StepCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _StepCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
