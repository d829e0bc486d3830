"""A worker holds users' models here, in such a way that a whole class's fit in its memory.

The tables of a model that started from a built-in one are a hundred megabytes, and take seconds to
derive. So they are derived once, into the model's folder, and mapped from there. Only the models
used last keep their pages and their Python objects. Any other is quickly put together again.
"""

import mmap
import shutil
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import hmmcore
from hmmcore import Model
from hmmcore.errors import LimitError
from hmmcore.model.file import read_counts, read_description
from hmmcore.model.loading import assemble, keeper
from hmmcore.native.cache import Arrays, return_freed_memory
from hmmweb.database.room import require_room, size_of
from hmmweb.settings import current_settings

FOLDER = "tables"
SMALL_FILE_BYTES, FEW_LABELS = 100_000, 12
"""The tables of such a model are a few megabytes, and are simply kept in memory."""
MOST_SMALL = MOST_MAPPED = 64
RESIDENT_FILE_BYTES = 20 << 20
"""The resident models' files may total this. In use, one takes some thirty times its size."""
SHARE_OF_DATA = 0.5
# Python 3.11 locks a cached property for all models at once, so two waits can cross.
_LONGEST_WAIT_SECONDS = 30


class _NoRoomError(Exception):
    """This carries tables that were derived but may not be stored."""


class _Tables:
    """These are one model's tables, mapped as they are asked for. Its file never changes."""

    def __init__(self, file: Path) -> None:
        self.file, self.size = file, file.stat().st_size
        # The file was made here or checked on import, so no limit on uploads applies to it.
        self._description = read_description(file, sys.maxsize)
        self._mapped: dict[str, Arrays] = {}

    def model(self, name: str) -> Model:
        counts = partial(read_counts, self.file, self._description.labels)
        return assemble(self._description._replace(name=name), counts, self._keep)

    def release_pages(self) -> None:
        """Give up the tables' memory. They stay in the system's file cache while it has room."""
        if hasattr(mmap, "MADV_DONTNEED"):
            for arrays in list(self._mapped.values()):
                for mapping in filter(None, map(_mapping_of, arrays.values())):
                    mapping.madvise(mmap.MADV_DONTNEED)

    def _keep(self, what: str, derive: Callable[[], Arrays]) -> Arrays:
        if what in self._mapped:
            return self._mapped[what]
        try:
            arrays = keeper(self.file, self.file.parent / FOLDER)(what, partial(_derive, derive))
        except _NoRoomError as unstored:
            return unstored.args[0]
        if any(map(_mapping_of, arrays.values())):
            self._mapped[what] = arrays
        return_freed_memory()
        return arrays


_lock = threading.Lock()
_mapped: OrderedDict[Path, _Tables] = OrderedDict()
_resident: OrderedDict[Path, Model] = OrderedDict()


def load(file: Path, name: str) -> Model:
    if _is_small(file):
        return _load_small(file, name)
    with _lock:
        tables = _mapped[file] = _mapped.get(file) or _Tables(file)
        _mapped.move_to_end(file)
        model = _resident.pop(file, None)
        if model is None or model.name != name:
            model = tables.model(name)
            _make_way(tables)
        _resident[file] = model
        return model


def prepare(file: Path) -> None:
    """Derive the tables that any request needs, so that the first does not wait for them."""
    if not _is_small(file):
        _Tables(file).model("").analyze("北京 a", hmmcore.Dictionary(["北京 5"]))


@lru_cache(1000)
def _is_small(file: Path) -> bool:
    labels = read_description(file, sys.maxsize).labels
    return file.stat().st_size <= SMALL_FILE_BYTES and len(labels) <= FEW_LABELS


@lru_cache(MOST_SMALL)
def _load_small(file: Path, name: str) -> Model:
    return hmmcore.load(file, sys.maxsize).renamed(name)


def _make_way(wanted: _Tables) -> None:
    surplus = len(_mapped) - MOST_MAPPED
    for age, file in enumerate(list(_mapped)):
        if age < surplus or not file.exists():
            del _mapped[file]
            _resident.pop(file, None)
    while _resident and wanted.size + sum(_mapped[f].size for f in _resident) > RESIDENT_FILE_BYTES:
        _resident.popitem(last=False)
    for file, tables in _mapped.items():
        if file not in _resident and tables is not wanted:
            tables.release_pages()


def _mapping_of(array: Any) -> mmap.mmap | None:
    while array is not None and not isinstance(array, mmap.mmap):
        array = getattr(array, "base", None)
    return array


def _derive(derive: Callable[[], Arrays]) -> Arrays:
    """Derive one model's tables at a time on the server, as it takes several times their size."""
    with ExitStack() as turn:
        with suppress(Timeout, OSError):
            turn.enter_context(_turn(current_settings().data).acquire(_LONGEST_WAIT_SECONDS))
        arrays = derive()
    if not _make_room(sum(array.nbytes for array in arrays.values())):
        raise _NoRoomError(arrays)
    return arrays


@cache
def _turn(data: Path) -> FileLock:
    return FileLock(data / "tables.lock")


def _make_room(size: int) -> bool:
    """Tables can be derived again, so the oldest go before they crowd out what cannot."""
    settings = current_settings()
    if (room := SHARE_OF_DATA * settings.max_data_bytes - size) < 0:
        return False
    stored = []
    for folder in settings.data.glob(f"models/*/{FOLDER}/model-*"):
        with suppress(FileNotFoundError):  # Its model may be deleted meanwhile.
            stored.append((folder.stat().st_mtime, folder))
    for _, folder in sorted(stored, reverse=True):
        if (room := room - size_of(folder)) < 0:
            shutil.rmtree(folder, ignore_errors=True)
    try:
        require_room(size)
    except LimitError:
        return False
    return True
