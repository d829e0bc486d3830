"""Users' models as they are stored: a row for each, and a folder of its files.

arriving ──▶ draft ──▶ queued ──▶ running ──▶ ready
                          ▲          │
                          └── failed or cancelled

An upload is "arriving" until it has been read as a corpus, and then a draft until it is trained.
Neither is listed as a model, and both expire.
"""

import io
import shutil
import sqlite3
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, Literal

from hmmcore.errors import Message
from hmmcore.files import write_file
from hmmcore.model.loading import BUILT_IN
from hmmweb.database import database, new_id, require_room
from hmmweb.settings import current_settings
from hmmweb.store import messages
from hmmweb.store.training_recipe import Recipe, Role

Status = Literal["arriving", "draft", "queued", "running", "ready", "failed", "cancelled"]
Document = Literal["check", "report", "errors", "curve"]
MODEL_FILE = "model.npz"
LONGEST_NAME = 100
# Longer than any upload takes to be written, or its owner to try another encoding.
ABANDONED_AFTER_SECONDS = 3600
DRAFT_SECONDS = 24 * 3600

SELECT = """
SELECT id, owner, name, status, recipe, task, kind, language, error, created, is_open,
    work, progress,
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
    is_open: bool
    """Whether its owner lets others have its counts: see `openness`."""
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

    @property
    def kept_base(self) -> Path | None:
        """The file of the model that it started from, if that has been deleted since."""
        base = self.recipe and self.recipe.options.base
        return next((path for path in self.folder.glob("base-*") if path.stem[5:] == base), None)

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
    """The newest first. Of several with one name, the later ones are numbered."""
    models, taken = [], set(BUILT_IN)
    for model in reversed(_select("owner = ? AND status NOT IN ('arriving', 'draft')", owner)):
        models.append(replace(model, name=distinct_name(model.name, taken)))
        taken.add(models[-1].name)
    return models[::-1]


def untrained(owner: str, status: Literal["arriving", "draft"]) -> list[UserModel]:
    return _select("owner = ? AND status = ?", owner, status)


def distinct_name(name: str, taken: Container[str]) -> str:
    numbered = (f"{name[: LONGEST_NAME - 8]} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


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
    started_from = (
        "json_extract(recipe, '$.options.base') = ? AND status NOT IN ('arriving', 'draft')"
    )
    for heir in _select(started_from, model.id):
        # It has these counts already, and needs them apart for a learning curve or a retry.
        with suppress(OSError):
            (heir.folder / f"base-{model.id}.npz").hardlink_to(model.path)
    database().execute("DELETE FROM models WHERE id = ?", [model.id])
    shutil.rmtree(model.folder, ignore_errors=True)


def expire_uploads() -> None:
    """Delete the uploads that were refused or abandoned."""
    for model in _select("status IN ('arriving', 'draft')"):
        kept_for = DRAFT_SECONDS if model.status == "draft" else ABANDONED_AFTER_SECONDS
        if not model.folder.exists() or time.time() - model.folder.stat().st_mtime > kept_for:
            delete(model)


def sweep() -> None:
    """Remove what interrupted writes left: folders with no row, unfinished uploads and files."""
    expire_uploads()
    for folder in _root().glob("*/"):
        if time.time() - folder.stat().st_mtime < ABANDONED_AFTER_SECONDS:
            continue
        if get(folder.name) is None:
            shutil.rmtree(folder, ignore_errors=True)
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
    row["is_open"] = bool(row["is_open"])
    return UserModel(**row)
