"""Users' models as they are stored: a row for each, and a folder of its files.

arriving ──▶ draft ──▶ queued ──▶ running ──▶ ready
                          ▲          │
                          └── failed or cancelled

An upload is "arriving", and listed nowhere, until its request has been seen through.
"""

import io
import shutil
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

from hmmcore.errors import Message
from hmmcore.files import write_file
from hmmweb.database import database, new_id, require_room
from hmmweb.settings import current_settings
from hmmweb.store import messages
from hmmweb.store.training_recipe import Recipe, Role

Status = Literal["arriving", "draft", "queued", "running", "ready", "failed", "cancelled"]
Document = Literal["check", "report", "errors", "curve"]
MODEL_FILE = "model.npz"
LONGEST_NAME = 100
# Longer than any upload takes to be written, so that only what a crash left is swept.
ABANDONED_AFTER_SECONDS = 3600

SELECT = """
SELECT id, owner, name, status, recipe, task, kind, language, error, created, work, progress,
    (SELECT count(*) FROM jobs AS earlier WHERE earlier.number < jobs.number) AS ahead
FROM models LEFT JOIN jobs ON jobs.model = models.id
"""


@dataclass(frozen=True)
class UserModel:
    id: str
    owner: str
    name: str
    status: Status
    recipe: Recipe | None
    """None for an imported model."""
    task: str | None
    kind: str | None
    language: str | None
    error: Message | None
    """Why its last job failed."""
    created: str
    work: Literal["train", "curve"] | None
    """Its job, while one is waiting or running."""
    progress: float | None
    ahead: int
    """How many jobs come before its own."""

    @property
    def is_trainable(self) -> bool:
        return self.status in ("arriving", "draft", "failed", "cancelled")

    @property
    def folder(self) -> Path:
        return _root() / self.id

    @property
    def path(self) -> Path:
        return self.folder / MODEL_FILE

    def sources(self, role: Role) -> list[tuple[str, bytes]]:
        names = self.recipe.names[role] if self.recipe else []
        return [(name, (self.folder / f"{role}-{i}").read_bytes()) for i, name in enumerate(names)]

    def read(self, document: Document) -> Any:
        path = self.folder / f"{document}.json"
        return messages.loads(path.read_bytes()) if path.exists() else None

    def write(self, document: Document, data: Any) -> None:
        write_file(self.folder / f"{document}.json", io.BytesIO(messages.dumps(data).encode()))


def get(model_id: str) -> UserModel | None:
    # Ids are ASCII, and SQLite refuses the lone surrogates that JSON can carry.
    return next(iter(_select("id = ?", model_id)), None) if model_id.isascii() else None


def owned_by(owner: str) -> list[UserModel]:
    return _select("owner = ? AND status != 'arriving'", owner)


def trained_from(owner: str, recipe: Recipe) -> UserModel | None:
    """This owner's model of the same corpus and options, if it is ready or on its way."""
    condition = "owner = ? AND fingerprint = ? AND status IN ('queued', 'running', 'ready')"
    return next(iter(_select(condition, owner, recipe.fingerprint)), None)


def create(files: Mapping[str, IO[bytes]], name: str, **columns: Any) -> UserModel:
    """Store the files, and only then the row that makes them a model."""
    require_room(sum(content.seek(0, io.SEEK_END) for content in files.values()))
    model_id = new_id()
    folder = _root() / model_id
    columns |= {"id": model_id, "name": tidy_name(name)}
    try:
        folder.mkdir()
        for file_name, content in files.items():
            write_file(folder / file_name, content)
        slots = ", ".join("?" * len(columns))
        database().execute(
            f"INSERT INTO models ({', '.join(columns)}) VALUES ({slots})", [*columns.values()]
        )
    except (OSError, sqlite3.Error):
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return _select("id = ?", model_id)[0]


def update(model_id: str, **columns: Any) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    database().execute(
        f"UPDATE models SET {assignments} WHERE id = ?", [*columns.values(), model_id]
    )


def delete(model: UserModel) -> None:
    """Its job goes with its row, and the trainer stops when it notices."""
    database().execute("DELETE FROM models WHERE id = ?", [model.id])
    shutil.rmtree(model.folder, ignore_errors=True)


def sweep() -> None:
    """Remove what interrupted writes left: folders with no row, unfinished uploads and files."""
    for folder in _root().glob("*/"):
        if time.time() - folder.stat().st_mtime < ABANDONED_AFTER_SECONDS:
            continue
        if (model := get(folder.name)) is None:
            shutil.rmtree(folder, ignore_errors=True)
        elif model.status == "arriving":
            delete(model)
        for unfinished in folder.glob("*.partial"):
            unfinished.unlink(missing_ok=True)


def tidy_name(name: str) -> str:
    """One short printable line, since a name ends up in menus and headers."""
    printable = "".join(character if character.isprintable() else " " for character in name)
    return " ".join(printable.split())[:LONGEST_NAME] or "model"


def _root() -> Path:
    return current_settings().data / "models"


def _select(condition: str, *values: str) -> list[UserModel]:
    rows = database().execute(f"{SELECT} WHERE {condition} ORDER BY models.rowid DESC", values)
    return [_from_row(dict(row)) for row in rows]


def _from_row(row: dict[str, Any]) -> UserModel:
    row["recipe"] = row["recipe"] and Recipe.from_json(row["recipe"])
    row["error"] = row["error"] and messages.loads(row["error"])
    return UserModel(**row)
