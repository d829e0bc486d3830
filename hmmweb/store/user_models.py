"""This module stores users' models, each as a row and a folder. A model's status moves so:

arriving ──▶ draft ──▶ queued ──▶ running ──▶ ready
                          ▲          │
                          └── failed or cancelled

An upload is "arriving" until it has been read as a corpus, and then a draft until it is trained.
Neither is listed as a model, and both expire.
"""

import shutil
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, Literal

from hmmcore.errors import InputError, Message
from hmmcore.files import write_file
from hmmcore.model.editions import EDITION, is_refused
from hmmcore.model.loading import BUILT_IN
from hmmweb.database.connection import database, update_row
from hmmweb.store import folders, messages
from hmmweb.store.training_recipe import Options, Recipe, Role

Status = Literal["arriving", "draft", "queued", "running", "ready", "failed", "cancelled"]
Document = Literal["check", "report", "errors", "sample", "curve"]
MODEL_FILE = "model.npz"
LONGEST_NAME = 100
# Longer than any upload takes to be written, or its owner to try another encoding.
ABANDONED_AFTER_SECONDS = 3600
DRAFT_SECONDS = 24 * 3600

_IS_LISTED = "status NOT IN ('arriving', 'draft')"
SELECT = """
SELECT id, owner, name, status, recipe, task, kind, language, edition, error, created, is_open,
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
    """An imported model has no recipe."""
    task: str | None
    kind: str | None
    language: str | None
    edition: str
    error: Message | None
    """This says why the model's last job failed."""
    created: str
    is_open: bool
    """This says whether the owner lets others have the model's counts: see `catalog`."""
    work: Literal["train", "curve"] | None
    """This is the model's job, while one is waiting or running."""
    progress: float | None
    ahead: int
    """This many jobs come before the model's own."""

    @property
    def is_trainable(self) -> bool:
        return self.status in ("arriving", "draft", "failed", "cancelled")

    @property
    def needs_research(self) -> bool:
        """Says whether this server's edition cannot run it."""
        return is_refused(self.task, self.language, self.edition)

    @property
    def options(self) -> Options:
        return self.recipe.options if self.recipe else Options()

    @property
    def folder(self) -> Path:
        return folders.folder_of("models", self.id)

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
        write_file(self.folder / f"{document}.json", messages.dumps(data).encode())


def get(model_id: str) -> UserModel | None:
    # Ids are ASCII, and SQLite refuses the lone surrogates that JSON can carry.
    return next(iter(_select("id = ?", model_id)), None) if model_id.isascii() else None


def owned_by(owner: str) -> list[UserModel]:
    """Return an owner's models, the newest first. Repeated names are numbered."""
    models, taken = [], set(BUILT_IN)
    for model in reversed(_select(f"owner = ? AND {_IS_LISTED}", owner)):
        models.append(replace(model, name=distinct_name(model.name, taken)))
        taken.add(models[-1].name)
    return models[::-1]


def untrained(owner: str, status: Literal["arriving", "draft"]) -> list[UserModel]:
    return _select("owner = ? AND status = ?", owner, status)


def distinct_name(name: str, taken: Container[str]) -> str:
    numbered = (f"{name[: LONGEST_NAME - 8]} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def trained_from(owner: str, recipe: Recipe) -> UserModel | None:
    """Return this owner's model of the same corpus and options, if it is ready or on its way."""
    condition = """owner = ? AND fingerprint = ?
        AND (status IN ('queued', 'running') OR status = 'ready' AND edition = ?)"""
    return next(iter(_select(condition, owner, recipe.fingerprint, EDITION)), None)


def create(files: Mapping[str, IO[bytes]], name: str, **columns: Any) -> UserModel:
    return _select("id = ?", folders.create("models", files, name=tidy_name(name), **columns))[0]


def update(model_id: str, **columns: Any) -> None:
    update_row("models", model_id, **columns)


def rename(model: UserModel, name: str) -> None:
    if not name.strip():
        raise InputError("A model needs a name.")
    update(model.id, name=tidy_name(name))


def delete(model: UserModel) -> None:
    """Delete a model with its job. A trainer that is at work on it stops when it notices."""
    for heir in _select(f"json_extract(recipe, '$.options.base') = ? AND {_IS_LISTED}", model.id):
        # It has these counts already, and needs them apart for a learning curve or a retry.
        with suppress(OSError):
            (heir.folder / f"base-{model.id}.npz").hardlink_to(model.path)
    database().execute("DELETE FROM models WHERE id = ?", [model.id])
    shutil.rmtree(model.folder, ignore_errors=True)


def sweep() -> None:
    """Delete the uploads that were refused or abandoned, and what a crash left."""
    for model in _select("status IN ('arriving', 'draft')"):
        kept_for = DRAFT_SECONDS if model.status == "draft" else ABANDONED_AFTER_SECONDS
        if not model.folder.exists() or time.time() - model.folder.stat().st_mtime > kept_for:
            delete(model)
    folders.sweep("models", ABANDONED_AFTER_SECONDS)


def tidy_name(name: str) -> str:
    """Return the name as one short printable line, since a name ends up in menus and headers."""
    printable = "".join(character if character.isprintable() else " " for character in name)
    return " ".join(printable.split())[:LONGEST_NAME] or "model"


def _select(condition: str, *values: str) -> list[UserModel]:
    rows = database().execute(f"{SELECT} WHERE {condition} ORDER BY models.rowid DESC", values)
    return [_from_row(dict(row)) for row in rows]


def _from_row(row: dict[str, Any]) -> UserModel:
    row["recipe"] = row["recipe"] and Recipe.from_json(row["recipe"])
    row["error"] = row["error"] and messages.loads(row["error"])
    row["is_open"] = bool(row["is_open"])
    return UserModel(**row)
