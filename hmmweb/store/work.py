"""This module does long work on an upload, whose result is a file in the upload's folder.

A page asks for the result again and again until it is there, and any worker process may answer.
So all the state is in files: the work runs in a thread of whichever process was asked first, and
holds a lock while it lives. If that process dies, the next request starts the work again.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock
from flask import current_app
from flask.ctx import AppContext

from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmcore.progress import Progress
from hmmweb.background.locks import try_lock, turn
from hmmweb.database.room import require_room
from hmmweb.failures import failures_explained
from hmmweb.http.departures import stop_if_client_left
from hmmweb.http.replies import wants_fragment
from hmmweb.settings import current_settings
from hmmweb.store import messages
from hmmweb.store.uploads import KeptUpload, gone_error

Writer = Callable[[Path, Progress], None]

PATIENCE_SECONDS = 0.7
"""Work that ends sooner shows no progress."""
GLANCE_SECONDS = 0.02
FORSAKEN_SECONDS = 2
"""Work stops when other work of its name was asked for, and it has not been for this long."""
RESULTS_KEPT = 4


class UnfinishedError(Exception):
    def __init__(self, share: float, name: str = "") -> None:
        self.share, self.name = share, name


class _UnwantedError(BaseException):
    """This stops a thread's work. It is no `Exception`, so that nothing takes it for a fault."""


@dataclass(frozen=True)
class _Work:
    folder: Path
    """All the work with one name on one upload has its files here."""
    digest: str
    write: Writer
    takes_turn: bool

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


def result(
    upload: KeptUpload,
    name: str,
    key: str,
    write: Writer,
    wait: bool = False,
    takes_turn: bool = True,
) -> Path:
    """Return the file that `write(path, report)` makes. `key` names all that it depends on.

    For htmx this raises `UnfinishedError` unless the work ends at once or `wait` is set. Other
    requests wait, so a form without JavaScript and a download need nothing more. `write` has the
    app's context but no request, and an `InputError` of its own is raised here. Only a few
    pieces of work run at once, unless `write` takes turns of its own and `takes_turn` is off.
    """
    work = _Work(
        upload.folder / name, hashlib.sha256(key.encode()).hexdigest()[:32], write, takes_turn
    )
    is_patient = wait or not wants_fragment()
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        work.folder.mkdir(exist_ok=True)
        while True:
            work.file("asked").touch()
            if work.file("result").exists():
                return work.file("result")
            _start_unless_running(work)
            if not is_patient and time.monotonic() > deadline:
                raise UnfinishedError(work.share(), name)
            stop_if_client_left()
            time.sleep(GLANCE_SECONDS)
    except FileNotFoundError:
        raise gone_error() from None


def _start_unless_running(work: _Work) -> None:
    """Start the work, or raise the error that it last ended in."""
    if not (lock := try_lock(work.file("lock"))):
        return
    try:
        if work.file("error").exists():
            error = messages.loads(work.file("error").read_bytes())
            work.file("error").unlink()  # It is told once, so that asking again tries again.
            raise error
        require_room(0)  # Here, since on a full disk the thread could leave no word of it.
    except BaseException:
        lock.release()
        raise
    arguments = current_app.app_context(), work, lock
    threading.Thread(target=_run, args=arguments, daemon=True).start()


def _run(context: AppContext, work: _Work, lock: BaseFileLock) -> None:
    # Not even an error can be written once the upload is closed, but then nobody waits for one.
    with context, suppress(_UnwantedError, OSError):
        try:
            if not work.file("result").exists():  # It may have come just before the lock was free.
                _write_result(work)
        except InputError as error:
            write_file(work.file("error"), messages.dumps(error).encode())
        finally:
            lock.release()


def _write_result(work: _Work) -> None:
    in_turn = turn("analysis", current_settings().max_running_analyses, lambda: work.report(0))
    with failures_explained():
        try:
            _forget_oldest(work)
            with in_turn if work.takes_turn else nullcontext():
                work.write(work.file("draft"), work.report)
            work.file("draft").replace(work.file("result"))
        except FileNotFoundError:
            if work.file("asked").exists():  # Otherwise the upload was closed, which is no fault.
                raise
        finally:
            work.file("draft").unlink(missing_ok=True)


def _forget_oldest(work: _Work) -> None:
    by_age = sorted(work.folder.glob("*.asked"), key=lambda file: -file.stat().st_mtime)
    results = [file.with_suffix(".result") for file in by_age]
    for old in list(filter(Path.exists, results))[RESULTS_KEPT - 1 :]:
        old.unlink(missing_ok=True)
