"""The numba settings that every inner loop shares, and the cache of their machine code."""

import hashlib
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import config, njit, types
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.extending import overload

if sysconfig.get_config_var("Py_GIL_DISABLED"):
    raise ImportError(
        "Trellis cannot run on a free-threaded Python: its loops rely on the GIL to guard the "
        "memory that they share. Use an ordinary build."
    )

STAGES = ("native", "text", "inference", "scoring", "analysis", "dictionary", "pipeline")
"""The lowest folders, from the bottom. Each imports only those before it."""

# Lets sums and maxima be vectorised. "ninf" is left out: -inf marks what is impossible.
_REORDER = {"reassoc", "nsz", "nnan", "contract"}
_CHECKS_BOUNDS = bool(vars(config)["BOUNDSCHECK"])
_LIBRARY = Path(__file__).parents[1]

_SHARED_OPTIONS = {"error_model": "numpy", "fastmath": _REORDER, "no_cfunc_wrapper": True}
_INLINING = {"forceinline": True, "_nrt": False}

Decorator = Callable[[Callable[..., Any]], Any]


def code_under(stage: str) -> list[Path]:
    """Every file that a stage's loops and tables can depend on. For a higher one, that is all."""
    folders = STAGES[: STAGES.index(stage) + 1] if stage in STAGES else [""]
    return sorted(file for folder in folders for file in (_LIBRARY / folder).rglob("*.py"))


@cache
def code_digest(stage: str) -> str:
    return hashlib.sha256(b"".join(map(_contents, code_under(stage)))).hexdigest()[:12]


@cache
def _contents(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


class _ForgivingCache(FunctionCache):
    """Compiles again where a file of machine code is damaged, which numba's own would raise for."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """One process at a time: two would give their different signatures the same file."""
        from filelock import FileLock

        with suppress(OSError), FileLock(Path(self.cache_path, "numba.lock")):
            super().save_overload(signature, compiled)


class _Loop(CPUDispatcher):
    """Compiled once for a type, where numba would compile again for each constant given."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _Callee(_Loop):
    """Other loops call its `inner` twin, which is spared compiling a way in from Python."""

    inner: Any

    @property
    def _numba_type_(self) -> types.Dispatcher:
        return types.Dispatcher(self.inner)


def _compiler(has_twin: bool = False, **options: Any) -> Decorator:
    options |= _SHARED_OPTIONS

    def decorate(function: Callable[..., Any]) -> Any:
        # numba names a cache after this, and would not notice a change to a callee in another file.
        stage = function.__module__.removeprefix("hmmcore.").partition(".")[0]
        function.__qualname__ += f"_{code_digest(stage)}" + "_checked" * _CHECKS_BOUNDS
        compiled = njit(**options)(function)
        compiled._cache = _ForgivingCache(function)
        compiled.__class__ = _Callee if has_twin else _Loop
        if has_twin:
            unwrapped: dict[str, Any] = options | {"no_cpython_wrapper": True}
            compiled.inner = njit(**unwrapped)(function)
            compiled.inner.__class__ = _Loop
        return compiled

    return decorate


kernel = _compiler(nogil=True, _nrt=True)
"""A loop that Python calls. It does not check bounds, so its caller must."""

holding_gil = _compiler(_nrt=True)
"""A kernel that touches Python's objects."""

inlined = _compiler(has_twin=True, nogil=True, **_INLINING)
"""A loop that allocates nothing, so it counts no references and melts into a kernel calling it."""

borrowing = _compiler(has_twin=True, _nrt=False)
"""A longer one, which is called. It may touch Python's objects, and must not return an array."""


def is_on_disk(loop: Any) -> bool:
    """Whether some process has compiled it, for any types."""
    return Path(loop._cache._cache_file._index_path).exists()


def by_first_type(
    usual: Callable[..., Any], special: dict[type | None, Any], allocates: bool = False
) -> Any:
    """A loop for other loops to call, which is `usual` unless its first argument has a special one.

    They are plain functions, by the class of a named tuple or by None. Only the chosen is compiled.
    """

    def chosen(first: Any, *rest: Any) -> Any:
        raise NotImplementedError("Only compiled code can call it.")

    options = _SHARED_OPTIONS | ({"_nrt": True} if allocates else _INLINING)

    @overload(chosen, strict=False, jit_options=options)
    def choose(first: Any, *rest: Any) -> Callable[..., Any]:
        return special.get(
            None if first == types.none else getattr(first, "instance_class", object), usual
        )

    return chosen
