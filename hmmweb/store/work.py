"""Long work on an upload, whose result is a file in the upload's folder.

A page asks for the result again and again until it is there, and any worker process may answer.
So all the state is in files: the work runs in a thread of whichever process was asked first, and
holds a lock while it lives. If that process dies, the next request starts the work again.
"""

import hashlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from flask import Flask, current_app

from hmmcore.errors import InputError
from hmmweb.database import full_disk_error, is_full_disk, require_room
from hmmweb.http.departures import stop_if_client_left
from hmmweb.http.replies import wants_fragment
from hmmweb.http.security import log_without_text
from hmmweb.settings import current_settings
from hmmweb.store import messages
from hmmweb.store.uploads import KeptUpload, gone_error

Report = Callable[[float], None]
"""Takes the share that is done, from 0 to 1. It raises if the result is no longer wanted."""
Writer = Callable[[Path, Report], None]

PATIENCE_SECONDS = 0.7
"""Work that ends sooner shows no progress."""
GLANCE_SECONDS = 0.02
FORSAKEN_SECONDS = 2
"""Work stops when other work of its name was asked for, and it has not been for this long."""
RESULTS_KEPT = 4


class UnfinishedError(Exception):
    def __init__(self, share: float, name: str = "") -> None:
        self.share, self.name = share, name


class _UnwantedError(Exception):
    pass


@dataclass(frozen=True)
class _Work:
    folder: Path
    """Of all the work with one name on one upload."""
    digest: str

    def file(self, role: str) -> Path:
        return self.folder / f"{self.digest}.{role}"

    def share(self) -> float:
        with suppress(FileNotFoundError, ValueError):  # It may be half written.
            return float(self.file("share").read_text())
        return 0.0

    def report(self, share: float) -> None:
        asked = self.file("asked").stat().st_mtime
        if time.time() - asked > FORSAKEN_SECONDS and any(
            other.stat().st_mtime > asked for other in self.folder.glob("*.asked")
        ):
            raise _UnwantedError
        self.file("share").write_text(f"{share:.3f}")


def result(upload: KeptUpload, name: str, key: str, write: Writer, wait: bool = False) -> Path:
    """The file that `write(path, report)` makes, once for each `key`: all that it depends on.

    For htmx this raises `UnfinishedError` unless the work ends at once or `wait` is set. Other
    requests wait, so a form without JavaScript and a download need nothing more. `write` has the
    app's context but no request, and an `InputError` of its own is raised here.
    """
    work = _Work(upload.folder / name, hashlib.sha256(key.encode()).hexdigest()[:32])
    is_patient = wait or not wants_fragment()
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        work.folder.mkdir(exist_ok=True)
        while True:
            work.file("asked").touch()
            if _is_finished(work, write):
                return work.file("result")
            if not is_patient and time.monotonic() > deadline:
                raise UnfinishedError(work.share(), name)
            stop_if_client_left()
            time.sleep(GLANCE_SECONDS)
    except FileNotFoundError:
        raise gone_error() from None


def _is_finished(work: _Work, write: Writer) -> bool:
    """Starts the work if nobody is doing it."""
    if work.file("result").exists():
        return True
    if not (lock := _try_lock(work.file("lock"))):
        return False
    if not work.file("result").exists() and not work.file("error").exists():
        app = current_app._get_current_object()  # type: ignore[attr-defined]
        threading.Thread(target=_run, args=[app, work, write, lock], daemon=True).start()
        return False
    try:
        if work.file("result").exists():
            return True
        error = messages.loads(work.file("error").read_bytes())
        work.file("error").unlink()  # Told once, so that asking again tries again.
        raise error
    finally:
        lock.release()


def _run(app: Flask, work: _Work, write: Writer, lock: BaseFileLock) -> None:
    with app.app_context(), suppress(_UnwantedError, OSError):
        try:
            _forget_oldest(work)
            with _turn(work):
                require_room(0)
                write(work.file("draft"), work.report)
            work.file("draft").replace(work.file("result"))
        except _UnwantedError:
            raise
        except Exception as error:
            if work.file("asked").exists():  # Else the upload was closed.
                work.file("error").write_text(messages.dumps(_explained(error)))
        finally:
            try:
                work.file("draft").unlink(missing_ok=True)
            finally:
                lock.release()


@contextmanager
def _turn(work: _Work) -> Iterator[None]:
    """Only a few pieces of work run at once, in all the processes together."""
    settings = current_settings()
    while True:
        work.report(0)
        for number in range(max(settings.max_running_analyses, 1)):
            if lock := _try_lock(settings.data / f"analysis-{number}.lock"):
                try:
                    yield
                finally:
                    lock.release()
                return
        time.sleep(5 * GLANCE_SECONDS)


def _try_lock(path: Path) -> BaseFileLock | None:
    lock = FileLock(path, blocking=False, thread_local=False, mode=0o600)
    with suppress(Timeout):
        lock.acquire()
        return lock
    return None


def _forget_oldest(work: _Work) -> None:
    with suppress(FileNotFoundError):
        by_age = sorted(work.folder.glob("*.asked"), key=lambda file: -file.stat().st_mtime)
        results = [file.with_suffix(".result") for file in by_age]
        for old in list(filter(Path.exists, results))[RESULTS_KEPT - 1 :]:
            old.unlink()


def _explained(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if is_full_disk(error):
        return full_disk_error()
    log_without_text(sys.exc_info())
    return InputError("Trellis met a fault of its own. The server's log says where.")
