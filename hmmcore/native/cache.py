"""Arrays that are slow to derive, kept in the user's cache folder and shared between processes."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from hmmcore.native.compiled import CODE_DIGEST

Arrays = dict[str, np.ndarray]


def cached_arrays(name: str, source: bytes, derive: Callable[[], Arrays]) -> Arrays:
    """What `derive` returns, mapped from disk unless `source` or the code has changed."""
    digest = hashlib.sha256(CODE_DIGEST.encode() + source)
    folder = user_cache_path("trellis", appauthor=False) / name / digest.hexdigest()[:20]
    if not folder.is_dir():
        arrays = derive()
        with suppress(OSError):
            _store(arrays, folder)
        if not folder.is_dir():
            return arrays
    # Copy-on-write rather than read-only, which numba would compile for a second time.
    return {path.stem: np.asarray(np.load(path, mmap_mode="c")) for path in folder.iterdir()}


def _store(arrays: Arrays, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        for key, array in arrays.items():
            np.save(draft / key, array)
        draft.rename(folder)
        # Two are kept, so that two installations do not evict each other's at every start.
        for stale in sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-2]:
            shutil.rmtree(stale.rename(Path(scratch, stale.name)))
