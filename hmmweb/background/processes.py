"""Child processes keep a large corpus, or a stranger's file, out of the server's memory."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import BaseFileLock
from flask import Flask

from hmmcore.errors import InputError, LimitError
from hmmweb.background.locks import GLANCE_SECONDS, is_held, try_lock
from hmmweb.database import connection
from hmmweb.failures import out_of_memory_error
from hmmweb.settings import Settings, current_settings

Value = TypeVar("Value")

NICENESS = 10
"""Pages get nine tenths of a contested core, and training still ends."""
LAUNCH_SECONDS = 5
"""A process that has not claimed its lock by then may have died starting."""
PROMPT_SECONDS = 2
"""A call runs at the server's own priority for this long, since somebody is waiting for it."""
# With the second, glibc gives a freed array back to the system and does not keep it for later.
_THRIFT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20)}


def launch(lock: Path, module: str, argument: str) -> None:
    """Start a module that will `claim` the lock, unless one holds it or is on its way."""
    note = lock.with_suffix(".launched")
    with suppress(FileNotFoundError):
        if abs(time.time() - note.stat().st_mtime) < LAUNCH_SECONDS:
            return
    if not is_held(lock):
        put_off(lock)
        process = _spawn(module, argument, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _lower_priority(process)
        threading.Thread(target=process.wait, daemon=True).start()


def claim(lock: Path) -> BaseFileLock:
    """Take the lock that this process was launched for, or exit if another process has it."""
    held = try_lock(lock, seconds=1)
    lock.with_suffix(".launched").unlink(missing_ok=True)
    return held or sys.exit()


def put_off(lock: Path) -> None:
    """Have `launch` leave this lock alone for a few seconds, as if a process were on its way."""
    lock.with_suffix(".launched").touch()


class Caps(NamedTuple):
    seconds: int
    """This counts the processor's time, so that a busy server refuses nothing more."""
    memory: int


def call(
    function: Callable[[], Value], meanwhile: Callable[[], object], caps: Caps | None = None
) -> Value:
    """Return what a function returns in a child process, or raise its `InputError`.

    The function must pickle. `meanwhile` is called during the wait, and kills the child by raising.
    """
    question = pickle.dumps(caps and tuple(caps)) + pickle.dumps(function)
    started = time.monotonic()
    with _spawn("hmmweb.background.child", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(question)  # type: ignore[union-attr]
            while child.returncode is None:
                meanwhile()
                if (elapsed := time.monotonic() - started) > PROMPT_SECONDS:
                    _lower_priority(child)
                if caps and sys.platform == "win32" and elapsed > 3 * caps.seconds:
                    raise _too_slow(caps)  # Windows imposes no caps, so the clock stands in.
                with suppress(subprocess.TimeoutExpired):
                    output, _ = child.communicate(timeout=GLANCE_SECONDS)
        finally:
            child.kill()
    if caps and sys.platform != "win32" and child.returncode == -signal.SIGXCPU:
        raise _too_slow(caps)
    if child.returncode:  # The system killed it, or a library could not allocate.
        raise out_of_memory_error()
    if isinstance(answer := pickle.loads(output), InputError):
        raise answer
    return answer


def in_data_folder(function: Callable[..., Value], *arguments: Any) -> Value:
    """Call a function in a child process so that it can use the data folder, as a view would."""
    app = Flask("hmmweb")
    connection.init_app(app, Settings.from_environment())
    with app.app_context():
        return function(*arguments)


def _too_slow(caps: Caps) -> LimitError:
    return LimitError(
        "Reading it was stopped after %(seconds)s seconds, this server's limit for a file of its "
        "size. Save it anew, or as plain text or CSV, or split it into parts.",
        seconds=caps.seconds,
    )


def _spawn(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a module apart from this process, so that it outlives a restart."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
        options["creationflags"] = flags | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hmmweb.quick_start", module, *arguments],
        env=os.environ | current_settings().to_environment() | _THRIFT,
        # Not a new session: Linux would then give it a share of the CPU whatever its priority.
        process_group=0,
        **options,
    )


def _lower_priority(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, process.pid, min(os.nice(0) + NICENESS, 19))
