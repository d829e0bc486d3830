"""Files that a visitor opened, kept for that visitor alone, for a day or until closed.

Each upload is a row and a folder. Whatever is worked out from it goes in that folder, and so
is deleted with it.
"""

import json
import shutil
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import SEEK_END
from pathlib import Path
from typing import IO, Any

from flask import Flask, current_app

from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmweb.database import database, new_id, require_room
from hmmweb.http.security import owner, rate_limit
from hmmweb.settings import current_settings

KEPT_SECONDS = 24 * 3600
SWEEP_SECONDS = 60
MOST_KEPT = 20
"""For one owner. Opening another closes the oldest."""


@dataclass(frozen=True)
class KeptUpload:
    id: str
    kind: str
    name: str
    details: dict[str, Any]
    folder: Path


def init_app(app: Flask) -> None:
    app.before_request(_sweep_when_due)


def keep(kind: str, name: str, files: Mapping[str, IO[bytes]], **details: Any) -> KeptUpload:
    """Store `files` under names of the caller's choosing. `name` is the user's, and only data."""
    rate_limit("share")
    require_room(sum(file.seek(0, SEEK_END) for file in files.values()))
    for oldest in owned()[MOST_KEPT - 1 :]:
        close(oldest.id)
    upload_id = new_id()
    folder = _root() / upload_id
    _root().mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(mode=0o700)
    try:
        for file_name, content in files.items():
            write_file(folder / file_name, content)
        database().execute(
            "INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?)",
            [upload_id, owner(), kind, name, json.dumps(details), time.time() + KEPT_SECONDS],
        )
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return KeptUpload(upload_id, kind, name, details, folder)


def owned(kind: str | None = None) -> list[KeptUpload]:
    """This client's, the newest first."""
    rows = database().execute(
        "SELECT * FROM uploads WHERE owner = ? AND expires > ? ORDER BY expires DESC",
        [owner(), time.time()],
    )
    return [
        KeptUpload(
            row["id"], row["kind"], row["name"], json.loads(row["details"]), _root() / row["id"]
        )
        for row in rows
        if kind in (None, row["kind"])
    ]


def find(upload_id: str, kind: str) -> KeptUpload:
    for upload in owned(kind):
        if upload.id == upload_id:
            return upload
    raise gone_error()


def gone_error() -> InputError:
    return InputError(
        "That file is no longer on the server: it was closed, or a day has passed. Open it again."
    )


def close(upload_id: str) -> None:
    """Delete it, if it is this client's. Work on it stops."""
    deletion = "DELETE FROM uploads WHERE id = ? AND owner = ?"
    if database().execute(deletion, [upload_id, owner()]).rowcount:
        shutil.rmtree(_root() / upload_id, ignore_errors=True)


def sweep() -> None:
    """Delete what has expired, and folders that a crash left without a row."""
    now = time.time()
    expiries = dict(database().execute("SELECT id, expires FROM uploads").fetchall())
    for folder in _root().glob("*"):
        with suppress(FileNotFoundError):  # Another worker may be sweeping too.
            if (expiries.get(folder.name) or folder.stat().st_mtime + SWEEP_SECONDS) < now:
                shutil.rmtree(folder, ignore_errors=True)
    if min(expiries.values(), default=now) < now:
        database().execute("DELETE FROM uploads WHERE expires < ?", [now])


def _sweep_when_due() -> None:
    if time.time() >= current_app.config.get("NEXT_SWEEP", 0):
        current_app.config["NEXT_SWEEP"] = time.time() + SWEEP_SECONDS
        with suppress(sqlite3.OperationalError):  # A full disk must not fail every request.
            sweep()


def _root() -> Path:
    return current_settings().data / "uploads"
