"""This module stores projects, with their labels and terms."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from flask import abort

import hmmcore
from hmmcore.errors import LimitError
from hmmcore.model.editions import EDITION
from hmmcore.model.file import Description, read_description
from hmmcore.model.loading import is_left_out
from hmmcore.tasks import Language, Task
from hmmweb.database.connection import database, insert, new_id, transaction, update_row
from hmmweb.http.security import owner
from hmmweb.labelling.labels import Labels
from hmmweb.settings import current_settings
from hmmweb.store import user_models


@dataclass(frozen=True)
class Project:
    id: str
    owner: str
    name: str
    task: Task
    language: Language
    base: str | None
    """This names the model to start from, which may since have been deleted or closed."""
    edition: str
    """It began with the built-in models of this edition."""
    corrects: str | None
    labels: Labels
    numbered: int
    """The project has had this many sentences, counting those that were deleted."""
    revision: int
    learned: int
    watched: float
    wanted: int | None
    """A sentence that is on show, and waits for the learner's suggestion."""
    model: str | None
    """This is the id of the model that was last trained from the project."""
    finished: int
    """This was the project's revision when that model was trained."""
    trainings: int
    created: str

    @cached_property
    def base_description(self) -> Description | None:
        return describe_model(self.base, self.owner) if self.base else None

    @property
    def usable_base(self) -> str | None:
        return self.base if self.base_description else None

    @property
    def base_for_research(self) -> str | None:
        """Returns the name of the model to start from, if only the research edition can run it."""
        if stored := user_models.get(self.base or ""):
            return stored.name if stored.needs_research else None
        return self.base if is_left_out(self.base or "") else None

    @property
    def has_other_base(self) -> bool:
        """Says whether the base's name now stands for the other edition's model."""
        return self.edition != EDITION and self.base in hmmcore.BUILT_IN


_SELECT = f"SELECT {', '.join(field.name for field in fields(Project))} FROM projects"


def describe_model(name_or_id: str, client: str) -> Description | None:
    """Describes a model from its header, if it is ready and `client` may start from it."""
    if name_or_id in hmmcore.BUILT_IN:
        return hmmcore.load(name_or_id).description
    stored = user_models.get(name_or_id)
    if stored is None or stored.status != "ready" or not (stored.is_open or stored.owner == client):
        return None
    if stored.needs_research:
        return None
    described = read_description(stored.path, current_settings().max_data_bytes)
    return described._replace(name=stored.name)


def select(condition: str, *values: object) -> list[Project]:
    rows = database().execute(f"{_SELECT} WHERE {condition}", values).fetchall()
    return [_from_row(dict(row)) for row in rows]


def own(project_id: str) -> Project:
    """Returns the visitor's project. To anyone else there is no such project."""
    return next(iter(select("id = ? AND owner = ?", project_id, owner())), None) or abort(404)


def owned() -> list[Project]:
    return select("owner = ? ORDER BY rowid DESC", owner())


def create(name: str, labels: Labels, **columns: Any) -> Project:
    project_id, name = new_id(), user_models.tidy_name(name)
    columns["labels"] = json.dumps(labels.names)
    columns.setdefault("edition", EDITION)
    insert("projects", id=project_id, owner=owner(), name=name, **columns)
    return own(project_id)


def update(project: Project, **columns: Any) -> None:
    update_row("projects", project.id, **columns)


def revise(project: Project) -> int:
    """Notes that what the model learns from has changed, and returns the new revision.

    Call it inside a transaction.
    """
    latest = own(project.id)
    # With the labels that came from the base, which must outlive it once marks have them.
    update(project, revision=latest.revision + 1, labels=json.dumps(latest.labels.names))
    return latest.revision + 1


def delete(project: Project) -> None:
    database().execute("DELETE FROM projects WHERE id = ?", [project.id])


def write_labels(project: Project, labels: Labels) -> None:
    update(project, labels=json.dumps(labels.names))


def change_labels(project: Project, change: Callable[[Labels], Labels]) -> Project:
    with transaction():
        write_labels(project, labels := change(own(project.id).labels))
        removed = [(project.id, key) for key, name in labels.names.items() if name is None]
        database().executemany("DELETE FROM terms WHERE project = ? AND label = ?", removed)
        revise(project)
    return own(project.id)


def drop_unused_label(project: Project, key: str) -> Project:
    """Takes back the adding of a label, unless a sentence or a term has it by now."""
    query = """SELECT 1 FROM sentences WHERE project = :id AND instr(marks, :quoted)
        UNION ALL SELECT 1 FROM terms WHERE project = :id AND label = :key"""
    values = {"id": project.id, "key": key, "quoted": json.dumps(key)}

    def drop(labels: Labels) -> Labels:
        is_used = database().execute(query, values).fetchone()
        return labels if is_used else labels.renamed(key, None)

    return change_labels(project, drop)


def terms_of(project: Project) -> dict[str, str]:
    """Returns each term with the key of its label."""
    return dict(database().execute("SELECT term, label FROM terms WHERE project = ?", [project.id]))


def count_terms(project: Project) -> int:
    query = "SELECT count(*) FROM terms WHERE project = ?"
    return database().execute(query, [project.id]).fetchone()[0]


def replace_terms(project: Project, terms: Mapping[str, str]) -> None:
    """Stores terms with the names of their labels, adding new labels. It needs a transaction."""
    if len(terms) > (limit := current_settings().max_project_terms):
        raise LimitError("A project can have at most %(limit)s terms.", limit=f"{limit:,}")
    names = dict.fromkeys(terms.values())
    labels = own(project.id).labels.added(*names)
    keys = {name: labels.keys[labels.spelling(name)] for name in names}
    write_labels(project, labels)
    database().execute("DELETE FROM terms WHERE project = ?", [project.id])
    rows = ((project.id, term, keys[name]) for term, name in terms.items())
    database().executemany("INSERT INTO terms VALUES (?, ?, ?)", rows)
    revise(project)


def _from_row(row: dict[str, Any]) -> Project:
    """The base's labels are always among a project's."""
    row["labels"] = Labels(json.loads(row["labels"]))
    project = Project(**row)
    if not (base := project.base_description):
        return project
    labels = project.labels
    new = {key: labels.same_but_for_case(key) for key in base.labels if key not in labels.names}
    return replace(project, labels=Labels({**labels.names, **new})) if new else project
