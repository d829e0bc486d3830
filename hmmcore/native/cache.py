"""Arrays that are slow to derive, kept on disk and shared between processes."""

import ctypes
import hashlib
import json
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from hmmcore.native.digests import code_digest
from hmmcore.native.folders import cache_folders, turn_to_make

Arrays = dict[str, np.ndarray]

_CHECKSUMS = "checksums.json"
_CHUNK_BYTES = 1 << 18


def cached_arrays(
    name: str, source: bytes, derive: Callable[[], Arrays], stage: str, home: Path | None = None
) -> Arrays:
    """Returns what `derive` does, mapped from under `home` or else from a cache folder.

    It is derived again if the files are damaged, or if `source`, the code up to `stage` or the
    libraries' tables of characters have changed.
    """
    digest = hashlib.sha256(f"{code_digest(stage)} {_libraries()}".encode() + source)
    homes = [home] if home else cache_folders(user_cache_path("trellis", appauthor=False))
    for folder in (each / name / digest.hexdigest()[:20] for each in homes):
        if arrays := _mapped(folder):
            return arrays
    # Whoever gives a `home` decides how many models may be derived at once.
    with nullcontext() if home else turn_to_make(folder.parent):
        if arrays := _mapped(folder):
            return arrays
        arrays = derive()
        with suppress(OSError):
            _store(arrays, folder)
    return _mapped(folder) or arrays


def return_freed_memory() -> None:
    """Gives the system what has been freed, which glibc would keep."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


@cache
def _libraries() -> list[str]:
    return [version("opencc"), version("regex")]


def _mapped(folder: Path) -> Arrays | None:
    with suppress(OSError, ValueError, AttributeError):
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        files = {key: folder / f"{key}.npy" for key in checksums.keys()}  # noqa: SIM118
        if files and all(_checksum(file) == checksums[key] for key, file in files.items()):
            # Copy-on-write rather than read-only, which numba would compile for a second time.
            return {key: np.asarray(np.load(file, mmap_mode="c")) for key, file in files.items()}
    return None


def _checksum(path: Path) -> int:
    """Reads the file in pieces, since mapping it would make all of it resident."""
    total = 0
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            total = zlib.crc32(chunk, total)
    return total


def _store(arrays: Arrays, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        for key, array in arrays.items():
            np.save(draft / key, array)
        checksums = {key: _checksum(draft / f"{key}.npy") for key in arrays}
        (draft / _CHECKSUMS).write_text(json.dumps(checksums))
        if folder.exists():  # Damaged, or as good as this draft.
            folder.rename(Path(scratch, folder.name))
        draft.rename(folder)
        # Two are kept, so that two installations do not evict each other's at every start.
        versions = filter(Path.is_dir, folder.parent.iterdir())
        for stale in sorted(versions, key=lambda path: path.stat().st_mtime)[:-2]:
            shutil.rmtree(stale.rename(Path(scratch, stale.name)))
