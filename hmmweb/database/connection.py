"""This module opens the data folder's SQLite file, and upgrades it if it is of an older format."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from flask import Flask, g

from hmmcore.errors import InputError
from hmmweb.settings import Settings, current_settings

MIGRATIONS = sorted(
    Path(__file__).with_name("migrations").glob("*.sql"),
    key=lambda file: int(file.name.partition("-")[0]),
)
"""The nth file takes a data folder from format n - 1 to n. A released file never changes."""
FORMAT_VERSION = len(MIGRATIONS)


def init_app(app: Flask, settings: Settings) -> None:
    """Give the app its settings, and make the data folder or check that this release can use it."""
    app.config["SETTINGS"] = settings
    app.teardown_appcontext(_close)
    # Each part is private by itself, since the folder may have been made by someone else.
    for part in "models", "uploads":
        (settings.data / part).mkdir(mode=0o700, parents=True, exist_ok=True)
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
    """Run all the steps in one transaction, so that after a failure the old release still works."""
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
    """Return this request's connection. Outside `transaction`, a statement commits at once."""
    if "database" not in g:
        g.database = _connect(current_settings())
    return g.database


def _close(_error: BaseException | None) -> None:
    if connection := g.pop("database", None):
        connection.close()


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """Make the statements in the block take effect together, with no other writer in between."""
    with database() as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def insert(table: str, **columns: Any) -> None:
    names, slots = ", ".join(columns), ", ".join("?" * len(columns))
    database().execute(f"INSERT INTO {table} ({names}) VALUES ({slots})", [*columns.values()])


def update_row(table: str, row_id: str, **columns: Any) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    query = f"UPDATE {table} SET {assignments} WHERE id = ?"
    database().execute(query, [*columns.values(), row_id])


def new_id() -> str:
    """Return an id that is short, safe in a URL, and unguessable (96 bits)."""
    return secrets.token_urlsafe(12)
