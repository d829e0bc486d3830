"""The data folder: one SQLite file, and a folder of files for each user's model.

Files are written whole and synced before the row that announces them, so a crash can leave a
file that nothing mentions, but never a row whose file is missing or cut short.
"""

import errno
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from flask import Flask, g

from hmmcore.errors import InputError, LimitError
from hmmweb.settings import MEGABYTE, Settings, current_settings

MIGRATIONS = sorted(
    Path(__file__).with_name("migrations").glob("*.sql"),
    key=lambda file: int(file.name.partition("-")[0]),
)
"""The nth takes a data folder from format n - 1 to format n. A released one never changes."""
FORMAT_VERSION = len(MIGRATIONS)
# Deleting a row needs a journal, so stop taking data while the disk still has room for one.
DISK_RESERVE = 4 * MEGABYTE


def init_app(app: Flask, settings: Settings) -> None:
    """Give the app its settings, and make the data folder or check that this release can use it."""
    app.config["SETTINGS"] = settings
    app.teardown_appcontext(_close)
    # Each part is private by itself, since the folder may have been made by someone else.
    (settings.data / "models").mkdir(mode=0o700, parents=True, exist_ok=True)
    (settings.data / "trellis.db").touch(mode=0o600)
    with closing(_connect(settings)) as connection:
        # Only an upgrade takes the lock, so that a full disk or a long write stops no start.
        if _version(connection, settings) < FORMAT_VERSION:
            with FileLock(settings.data / "upgrade.lock", mode=0o600):
                _upgrade(connection, _version(connection, settings))


def _version(connection: sqlite3.Connection, settings: Settings) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(
            "The data folder %(folder)s was written by a newer Trellis (format %(found)s; "
            "this one reads up to %(known)s). Upgrade Trellis, or use another folder.",
            folder=str(settings.data),
            found=version,
            known=FORMAT_VERSION,
        )
    return version


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    """All the steps in one transaction: a failure leaves a folder that its old release opens."""
    steps = "\n".join(file.read_text("utf-8") for file in MIGRATIONS[version:])
    connection.executescript(
        f"PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; {steps}\n"
        f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
    )


def _connect(settings: Settings) -> sqlite3.Connection:
    # The default journal, not WAL: WAL must create files even to read, which a full disk refuses.
    connection = sqlite3.connect(settings.data / "trellis.db", timeout=30, isolation_level=None)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def database() -> sqlite3.Connection:
    """This request's connection. Outside `transaction`, each statement commits at once."""
    if "database" not in g:
        g.database = _connect(current_settings())
    return g.database


def _close(_error: BaseException | None) -> None:
    if connection := g.pop("database", None):
        connection.close()


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """Statements that take effect together, with no other writer in between."""
    with database() as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def new_id() -> str:
    """Short, safe in a URL, and unguessable (96 bits)."""
    return secrets.token_urlsafe(12)


def require_room(size: int) -> None:
    """Refuse `size` more bytes unless both the data folder's limit and the disk allow them."""
    settings = current_settings()
    if size_of(settings.data) + size > settings.max_data_bytes:
        raise LimitError(
            "The server's data folder is full (its limit is %(megabytes)s MB), so nothing new can "
            "be stored. What is there is safe.",
            megabytes=f"{settings.max_data_bytes / MEGABYTE:,.6g}",
        )
    if shutil.disk_usage(settings.data).free < size + DISK_RESERVE:
        raise full_disk_error()


def size_of(folder: Path | str) -> int:
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # Journals and deleted models vanish meanwhile.
                total += size_of(entry.path) if entry.is_dir() else entry.stat().st_size
    return total


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def full_disk_error() -> LimitError:
    return LimitError(
        "The server's disk is full, so nothing new can be stored. What is there is safe."
    )
