"""The machine code of compiled loops on disk: a file for each loop, its types and a processor.

numba's own cache will not do. It misses a change to a callee in another file, raises for a damaged
file, cannot read a folder that it cannot write, and serves only the processor that filled it.
"""

import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba.core.caching import CompileResultCacheImpl
from numba.core.registry import cpu_target

from hmmcore.native.folders import cache_folders

_IS_X86 = llvm.get_process_triple().startswith("x86_64")
_AVX2 = {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
PORTABLE_TARGETS = {"x86-64-v3": _AVX2, "x86-64": set()} if _IS_X86 else {"generic": set()}
"""LLVM's names for whole kinds of processor, fastest first, with the features that each needs."""


class Callee(NamedTuple):
    """A loop with machine code of its own, as the loops that call it refer to it."""

    module: str
    name: str
    types: tuple[Any, ...]
    symbol: str


class SavedLoop(NamedTuple):
    callees: frozenset[Callee]
    compiled: tuple[Any, ...]
    """What numba's `CompileResult._reduce` gave."""


def file_name(loop: str, version: str, types: tuple[Any, ...]) -> str:
    """Names the file of a loop. `version` is a digest of the source that it depends on."""
    setting = sys.implementation.cache_tag, numba.__version__, vars(numba.config)["BOUNDSCHECK"]
    return f"{loop}-{hashlib.sha256(f'{version} {setting} {types}'.encode()).hexdigest()[:20]}.nbc"


def path_to_write(name: str) -> Path:
    return cache_folders(_usual_folder())[-1] / "machine-code" / _this_processor() / name


def saved_copies(name: str) -> Iterator[SavedLoop]:
    """Yields each undamaged copy of a file that this processor can run, the fastest first."""
    features = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
    present = {feature[1:] for feature in features if feature.startswith("+")}
    portable = [target for target, needs in PORTABLE_TARGETS.items() if needs <= present]
    for folder in cache_folders(_usual_folder()):
        for target in _this_processor(), *portable:
            if saved := _read(folder / "machine-code" / target / name):
                yield saved


def save(path: Path, saved: SavedLoop) -> None:
    data, draft = pickle.dumps(saved), path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        draft.write_bytes(zlib.crc32(data).to_bytes(4) + data)
        draft.replace(path)


def make_portable(name: str) -> None:
    """Translates one of this processor's files for each of PORTABLE_TARGETS."""
    if not (saved := _read(path_to_write(name))):
        return
    (title, kind, (_, bitcode)), *rest = saved.compiled
    for target in PORTABLE_TARGETS:
        path = path_to_write(name).parents[1] / target / name
        path.parent.mkdir(exist_ok=True)
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            target, opt=3, reloc="static" if _IS_X86 else "default", jit=True
        )
        code = machine.emit_object(llvm.parse_bitcode(bitcode))
        save(path, saved._replace(compiled=((title, kind, (code, bitcode)), *rest)))


def _read(path: Path) -> SavedLoop | None:
    with suppress(OSError):
        data = path.read_bytes()
        if data[4:] and data[:4] == zlib.crc32(data[4:]).to_bytes(4):
            return pickle.loads(data[4:])
    return None


@cache
def _this_processor() -> str:
    system, processor, features = cpu_target.target_context.codegen().magic_tuple()
    return f"{processor}-{zlib.crc32(f'{system} {features}'.encode()):08x}"


@cache
def _usual_folder() -> Path | None:
    """Gives numba's choice: NUMBA_CACHE_DIR, `__pycache__` or the user's cache, if it can write."""
    with suppress(RuntimeError):
        return Path(CompileResultCacheImpl(save).locator.get_cache_path())
    return None
