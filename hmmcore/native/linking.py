"""How a loop's code is optimised and joined to that of the loops that it calls.

numba copies every callee into its caller, and optimises and assembles it again at each level. Here
a `Loop` is assembled once and called by its symbol, and only a `Step` is copied.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from llvmlite.binding import create_new_module_pass_manager
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from hmmcore.native.interrupts import ResultsWithoutPython
from hmmcore.native.machine_code import Callee

_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.InlineInlinables,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)


class _LoopCode(JITCodeLibrary):
    callees: Mapping[Callee, Any] = {}
    """The code of each loop that this calls by its symbol."""

    def add_linking_library(self, library: Any) -> None:
        if callee := getattr(library, "as_callee", None):
            self.callees = {**self.callees, callee: library}
        else:
            self.callees = {**self.callees, **getattr(library, "callees", {})}
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """Only puts variables in registers, which is far slower once the steps are copied in."""
        module.data_layout = self._codegen._data_layout
        self._run(module, "sroa")

    def _run(self, module: Any, *names: str) -> None:
        passes = create_new_module_pass_manager()
        for name in names:
            getattr(passes, f"add_{name}_pass")()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        """Copies the steps in, drops the reference counts that cancel out, and then optimises."""
        tidying = "sroa", "instruction_combine", "simplify_cfg"
        self._run(self._final_module, "always_inliner", *tidying, "refprune")
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _WholeCode(_LoopCode):
    def finalize(self) -> None:
        for library in self.callees.values():
            JITCodeLibrary.add_linking_library(self, library)
        super().finalize()


class _StepCode(_LoopCode):
    """The code of a step, which is neither optimised nor assembled until it is part of a loop."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LeanCompiler(Compiler):
    """This compiler skips numba's passes for things that no loop here has, such as closures."""

    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        # The last marks where each variable ends, which only counts of references need.
        needless = *_NEEDLESS_PASSES, None if self.state.flags.nrt else typed_passes.IRLegalization
        pipeline.passes = [each for each in pipeline.passes if each[0] not in needless]
        return [pipeline]


class LoopCompiler(_LeanCompiler):
    code = _LoopCode

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx  # It is a copy, for this function alone.
        context.get_python_api = partial(ResultsWithoutPython, context)
        self.state.library = self.code(context.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class WholeCompiler(LoopCompiler):
    """This compiler copies even loops into their caller, from code that is optimised already."""

    code = _WholeCode


class StepCompiler(_LeanCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _StepCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
