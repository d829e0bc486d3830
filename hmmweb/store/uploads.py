"""The files that a visitor opens are kept for that visitor alone, for a day or until closed.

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
from pathlib import Path
from typing import IO, Any

from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmweb.database.connection import database
from hmmweb.http.security import owner, rate_limit
from hmmweb.store import folders, messages

KEPT_SECONDS = 24 * 3600
MOST_KEPT = 20
"""One owner may have this many uploads."""


class TooManyFilesError(Exception):
    """The visitor must close a file before opening another. `pages.kept` asks which."""


@dataclass(frozen=True)
class KeptUpload:
    id: str
    kind: str
    name: str
    details: dict[str, Any]
    folder: Path

    def recall(self, name: str, default: Any = None) -> Any:
        """Return the JSON data that was last remembered under this name."""
        with suppress(FileNotFoundError):
            return json.loads((self.folder / name).read_bytes())
        return default

    def remember(self, name: str, data: Any) -> None:
        """Keep JSON data with the file, such as its owner's decisions about it."""
        write_file(self.folder / name, json.dumps(data).encode())

    def remember_options(self, name: str, data: Any) -> None:
        """Remember how a page was left. That is never worth failing for, as on a full disk."""
        with suppress(OSError):
            if json.dumps(data) != json.dumps(self.recall(name)):
                self.remember(name, data)


def keep(kind: str, name: str, files: Mapping[str, IO[bytes]], **details: Any) -> KeptUpload:
    """Store `files` under names of the caller's choosing. `name` is the user's, and only data."""
    if len(owned()) >= MOST_KEPT:
        raise TooManyFilesError
    rate_limit("shares")
    columns = {"kind": kind, "name": name, "details": messages.dumps(details)}
    expires = time.time() + KEPT_SECONDS
    return find(folders.create("uploads", files, owner=owner(), expires=expires, **columns), kind)


def owned(kind: str | None = None) -> list[KeptUpload]:
    """Return this client's uploads, the newest first."""
    query = "SELECT id, kind, name, details FROM uploads WHERE owner = ? AND expires > ?"
    rows = database().execute(f"{query} ORDER BY expires DESC", [owner(), time.time()])
    every = [
        KeptUpload(key, sort, name, messages.loads(details), folders.folder_of("uploads", key))
        for key, sort, name, details in rows
    ]
    return [each for each in every if kind in (None, each.kind) and each.folder.exists()]


def get(upload_id: str, kind: str) -> KeptUpload | None:
    return next((upload for upload in owned(kind) if upload.id == upload_id), None)


def find(upload_id: str, kind: str) -> KeptUpload:
    if upload := get(upload_id, kind):
        return upload
    raise gone_error()


def gone_error() -> InputError:
    return InputError(
        "That file is no longer on the server: it was closed, or a day has passed. Open it again."
    )


def close(upload_id: str) -> None:
    """Delete an upload, if it is this client's. Work on it stops."""
    if any(upload.id == upload_id for upload in owned()):
        _delete(upload_id)


def sweep() -> None:
    """Delete the uploads that have expired, and what a crash left."""
    expired = database().execute("SELECT id FROM uploads WHERE expires < ?", [time.time()])
    for row in expired.fetchall():
        _delete(row["id"])
    folders.sweep("uploads", older_than=60)


def _delete(upload_id: str) -> None:
    shutil.rmtree(folders.folder_of("uploads", upload_id), ignore_errors=True)
    # Deleting a row needs room on the disk. One without a folder is not listed, and expires.
    with suppress(sqlite3.OperationalError):
        database().execute("DELETE FROM uploads WHERE id = ?", [upload_id])
