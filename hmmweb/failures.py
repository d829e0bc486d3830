"""Whatever goes wrong in a request, a thread or a child process becomes a message here.

This module does not import Flask, so that a child process that only reads a file starts quickly.
"""

import errno
import logging
import sqlite3
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hmmcore.errors import InputError, LimitError


@contextmanager
def failures_explained() -> Iterator[None]:
    """Turn any exception in the block into an `InputError`, which can be stored and shown."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise out_of_memory_error() from None
    except Exception as error:
        if is_full_disk(error):
            raise full_disk_error() from None
        log_without_text(sys.exc_info())
        raise InputError("Trellis met a fault of its own. The server's log says where.") from None


def log_without_text(exc_info: tuple[Any, ...]) -> None:
    """Log where an exception arose, but not its message or the URL: both may quote a user."""
    kind, _error, trace = exc_info
    logging.getLogger("hmmweb").error(
        "%s at\n%s", kind.__name__, "".join(traceback.format_tb(trace))
    )


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def full_disk_error() -> LimitError:
    return LimitError(
        "The server's disk is full, so nothing new can be stored. What is there is safe."
    )


def out_of_memory_error() -> LimitError:
    return LimitError("That needs more memory than this server allows. Try a smaller file.")
