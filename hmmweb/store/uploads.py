"""Files that a visitor opened, kept for that visitor alone, for a day or until closed.

Each upload is a row and a folder. Whatever is worked out from it goes in that folder, and so
is deleted with it.
"""

import json
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from hmmcore.errors import InputError
from hmmweb.database import database
from hmmweb.http.security import owner, rate_limit
from hmmweb.store import folders

KEPT_SECONDS = 24 * 3600
MOST_KEPT = 20
"""For one owner. Opening another closes the oldest."""


@dataclass(frozen=True)
class KeptUpload:
    id: str
    kind: str
    name: str
    details: dict[str, Any]
    folder: Path


def keep(kind: str, name: str, files: Mapping[str, IO[bytes]], **details: Any) -> KeptUpload:
    """Store `files` under names of the caller's choosing. `name` is the user's, and only data."""
    rate_limit("share")
    for oldest in owned()[MOST_KEPT - 1 :]:
        close(oldest.id)
    columns = {"kind": kind, "name": name, "details": json.dumps(details)}
    expires = time.time() + KEPT_SECONDS
    return find(folders.create("uploads", files, owner=owner(), expires=expires, **columns), kind)


def owned(kind: str | None = None) -> list[KeptUpload]:
    """This client's, the newest first."""
    rows = database().execute(
        "SELECT * FROM uploads WHERE owner = ? AND expires > ? ORDER BY expires DESC",
        [owner(), time.time()],
    )
    return [
        KeptUpload(
            row["id"],
            row["kind"],
            row["name"],
            json.loads(row["details"]),
            folders.folder_of("uploads", row["id"]),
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
    if any(upload.id == upload_id for upload in owned()):
        _delete(upload_id)


def sweep() -> None:
    """Delete the uploads that have expired, and what a crash left."""
    for row in (
        database().execute("SELECT id FROM uploads WHERE expires < ?", [time.time()]).fetchall()
    ):
        _delete(row["id"])
    folders.sweep("uploads", older_than=60)


def _delete(upload_id: str) -> None:
    """Delete the folder and then the row, since on a full disk deleting a row needs room."""
    shutil.rmtree(folders.folder_of("uploads", upload_id), ignore_errors=True)
    database().execute("DELETE FROM uploads WHERE id = ?", [upload_id])
