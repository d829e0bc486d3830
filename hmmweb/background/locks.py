"""File locks say who is at work, across processes. A lock is freed when its holder dies."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hmmweb.settings import current_settings

GLANCE_SECONDS = 0.1


def try_lock(path: Path, seconds: float = 0) -> BaseFileLock | None:
    """Return the acquired lock, which any thread may release, or None if another holds it."""
    lock = FileLock(path, seconds, thread_local=False, mode=0o600)
    with suppress(Timeout):
        lock.acquire()
        return lock
    return None


def is_held(path: Path) -> bool:
    if lock := try_lock(path):
        lock.release()
    return lock is None


@contextmanager
def turn(name: str, at_once: int, meanwhile: Callable[[], object]) -> Iterator[None]:
    """Wait until fewer than `at_once` blocks of this name are running on the whole server.

    `meanwhile` is called during the wait, and may raise to give it up.
    """
    paths = [current_settings().data / f"{name}-{n}.lock" for n in range(max(at_once, 1))]
    while not (lock := next(filter(None, map(try_lock, paths)), None)):
        meanwhile()
        time.sleep(GLANCE_SECONDS)
    try:
        yield
    finally:
        lock.release()
