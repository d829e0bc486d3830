"""Both ends of a child process, which keeps a large corpus out of the server's memory."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask

from hmmcore.errors import InputError
from hmmweb import database
from hmmweb.http.security import log_without_text
from hmmweb.settings import Settings, current_settings

# Pages get nine tenths of a contested core, and training still ends.
NICENESS = 10
# With the second, glibc gives a freed array back to the system and does not keep it for later.
_THRIFT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20)}


def spawn(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a module at low priority, apart from this process, so that it outlives a restart."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
        options["creationflags"] = flags | subprocess.CREATE_NO_WINDOW
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | current_settings().to_environment() | _THRIFT,
        # Not a new session: Linux would then give it a share of the CPU whatever its priority.
        process_group=0,
        **options,
    )
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, min(os.nice(0) + NICENESS, 19))
    return process


def data_folder_app() -> Flask:
    """An app with no pages. In its context a child uses the data folder as a view would."""
    app = Flask("trellis")
    database.init_app(app, Settings.from_environment())
    return app


@contextmanager
def failures_explained() -> Iterator[None]:
    """Turn whatever goes wrong into a message that can be stored and shown."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError("The server ran out of memory. Try a smaller corpus.") from None
    except Exception as error:
        if database.is_full_disk(error):
            raise database.full_disk_error() from None
        log_without_text(sys.exc_info())
        raise InputError("Trellis met a fault of its own. The server's log says where.") from None
