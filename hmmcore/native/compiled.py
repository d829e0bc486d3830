"""The numba settings that every inner loop shares, and the cache of their machine code."""

import hashlib
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import config, njit, types
from numba.core import event
from numba.core.caching import FunctionCache

from hmmcore.native.dispatchers import INNER_OPTIONS, Choice, Inner, Loop, Twinned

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


def _compiler(has_twin: bool = False, **options: Any) -> Decorator:
    options |= _SHARED_OPTIONS

    def decorate(function: Callable[..., Any]) -> Any:
        # numba names a cache after this, and would not notice a change to a callee in another file.
        stage = function.__module__.removeprefix("hmmcore.").partition(".")[0]
        function.__qualname__ += f"_{code_digest(stage)}" + "_checked" * _CHECKS_BOUNDS
        compiled = njit(**options)(function)
        compiled._cache = _ForgivingCache(function)
        compiled.__class__ = Twinned if has_twin else Loop
        if has_twin:
            compiled.inner = njit(**options, **INNER_OPTIONS)(function)
            compiled.inner.__class__ = Inner
        return compiled

    return decorate


kernel = _compiler(nogil=True, _nrt=True)
"""A loop that Python calls. It does not check bounds, so its caller must."""

holding_gil = _compiler(_nrt=True, forceinline=True)
"""A kernel that touches Python's objects. What it calls melts into it, as calls are dear."""

inlined = _compiler(has_twin=True, nogil=True, forceinline=True, _nrt=False)
"""A loop that allocates nothing, so it counts no references and melts into a kernel calling it."""

allocating = _compiler(has_twin=True, _nrt=True, forceinline=True)
"""A step of other loops, which may allocate, and may touch Python's objects."""

borrowing = _compiler(has_twin=True, _nrt=False)
"""A step that counts no references, so it must not allocate or return an array."""


def is_on_disk(loop: Any) -> bool:
    """Whether some process has compiled it, for any types."""
    return Path(loop._cache._cache_file._index_path).exists()


def when_compiling(notify: Callable[[], object]) -> None:
    """Calls it once, if a loop has to be compiled."""
    once = cache(notify)

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            once()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Listener())


def by_first_type(usual: Any, special: dict[type | None, Any]) -> Any:
    """A step that is `usual`, unless its first argument is None or a named tuple with its own.

    Only the one that is chosen is compiled.
    """

    def choose(first: Any) -> Any:
        key = None if first == types.none else getattr(first, "instance_class", object)
        return special.get(key, usual).inner

    choice: Any = njit(usual.py_func)
    choice.__class__, choice.choose = Choice, choose
    return choice
