"""Fills the caches on disk on every core, by sharing the tasks of `warming` between processes.

Each process claims the next free task, and prints its name when it is done. A loop or a table that
two of them need is made by the first, while the other waits. The compiler's garbage, of some
hundred megabytes, ends with the processes.
"""

import gc
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Thread

import numpy as np

from hmmcore.model.editions import EDITION, FOLDERS
from hmmcore.model.loading import TRAINED
from hmmcore.native.cache import cached_arrays

MOST_PROCESSES = 4
"""More would mostly wait for each other, and each may take half a gigabyte."""


class RehearsalError(Exception):
    """A process failed, and has said why on standard error."""


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Rehearsal:
    """Prepares `models` for the server. If it `is_whole`, it prepares all that `prepare` does."""

    def __init__(self, models: Sequence[str] = TRAINED, is_whole: bool = False) -> None:
        self._models, self._is_whole = models, is_whole
        self._processes: list[subprocess.Popen[str]] = []

    @cached_property
    def _claims(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(prefix="trellis-")

    @property
    def is_running(self) -> bool:
        return any(process.returncode is None for process in self._processes)

    def start_beside_first_page(self, _: object = None) -> None:
        """Starts one process, which first compiles what the first page needs once it has tables."""
        if not self._processes and cores() > 1:
            self._start("ahead")

    def finish(self, on_done: Callable[[str], object] = lambda task: None) -> None:
        """Takes every core until all tasks are done, and tells `on_done` the name of each."""
        while len(self._processes) < min(cores(), MOST_PROCESSES):
            self._start("")

        def follow(process: "subprocess.Popen[str]") -> None:
            for line in process.stdout or ():
                on_done(line.strip())
            process.wait()

        followers = [Thread(target=follow, args=[each], daemon=True) for each in self._processes]
        for step in Thread.start, Thread.join:
            for follower in followers:
                step(follower)
        for process in self._processes:
            process.stdin.close(), process.stdout.close()  # type: ignore[union-attr]
        self._claims.cleanup()
        if any(process.returncode for process in self._processes):
            raise RehearsalError

    def _start(self, ahead: str) -> None:
        arguments = self._claims.name, ahead, "whole" * self._is_whole, *self._models
        self._processes.append(
            subprocess.Popen(
                [sys.executable, "-P", "-m", __spec__.name, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={"OPENBLAS_NUM_THREADS": "1"} | os.environ,
                text=True,
            )
        )


def unless_rehearsed(rehearse: Callable[[], object]) -> None:
    """Calls `rehearse`, unless the cache notes that this code and these models have been."""
    files = sorted(FOLDERS[EDITION].glob("*.npz"))
    models = repr([(file.name, file.stat().st_size) for file in files]).encode()

    def note() -> dict[str, np.ndarray]:
        rehearse()
        return {"done": np.ones(1)}

    cached_arrays(f"{EDITION}-rehearsed", models, note, "all")


def _take_part(claims: str, ahead: str, whole: str, *models: str) -> None:
    import hmmcore
    from hmmcore.model.miniature import miniature
    from hmmcore.native.dispatchers import Loop
    from hmmcore.native.machine_code import make_portable

    if ahead:
        small = miniature(hmmcore.load("zh-words"))
        small.word_reader.costs_of(["北京"]), small.analyze("北京"), small.discover("北京")

    from hmmweb.factory import create_app
    from hmmweb.server.warming import library_tasks, server_tasks
    from hmmweb.settings import Settings

    app = create_app(Settings(data=Path(claims, f"data-{os.getpid()}")))
    tasks = server_tasks(models) | (library_tasks(models) if whole else {})
    for number, name in enumerate(tasks):
        if not _claim(Path(claims, str(number))):
            continue
        tasks[name](app)
        print(name, flush=True)
        gc.collect()
        gc.freeze()  # What is left will stay, so the next collection need not search it.
    for file in Loop.files_used if whole else ():
        if _claim(Path(claims, file)):
            make_portable(file)


def _claim(path: Path) -> bool:
    """Tells whether this process is the first to ask for `path`."""
    try:
        path.mkdir()
    except FileExistsError:
        return False
    return True


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # numba would import it.
    gc.disable()
    _take_part(*sys.argv[1:])
    os._exit(0)  # Tidying up would keep the server waiting for a second.
