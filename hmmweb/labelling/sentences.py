"""A project's sentences, and each change to one, which is stored at once and can be undone."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from flask import abort

from hmmcore.errors import InputError, LimitError, require_at_most
from hmmcore.labelling.marks import Mark
from hmmweb.database.connection import database, transaction
from hmmweb.labelling import projects
from hmmweb.labelling.projects import Project
from hmmweb.settings import current_settings

Status = Literal["open", "skipped", "accepted"]
UNDO_STEPS = 200
LONGEST_KEPT = 10_000
"""Raw text is cut much shorter. This is for a correction, or an imported project."""
_STATE = "status, marks, suggested, turn, version"
_IS_ONE = "project = ? AND number = ?"


class ProjectSentence(NamedTuple):
    number: int
    text: str
    status: Status = "open"
    marks: Sequence[Mark] = ()
    """Each mark has the key of its label, and not the name."""
    suggested: Sequence[Mark] | None = None
    """These marks were on show when it was first accepted. A kept correction has None."""
    turn: int = 0
    """This was the project's revision when the sentence was first accepted."""
    version: int = 0
    """This was the project's revision when the sentence last changed."""


def select(project: Project, condition: str = "1", *values: object) -> list[ProjectSentence]:
    query = f"SELECT number, text, {_STATE} FROM sentences WHERE project = ? AND {condition}"
    return list(map(_from_row, database().execute(query, [project.id, *values]).fetchall()))


def get(project: Project, number: int) -> ProjectSentence:
    return next(iter(select(project, "number = ?", number)), None) or abort(404)


def numbered(project: Project, numbers: Sequence[int]) -> list[ProjectSentence]:
    """Returns the sentences with these numbers that are still there, in the order given."""
    found = select(project, f"number IN ({', '.join('?' * len(numbers))})", *numbers)
    by_number = {sentence.number: sentence for sentence in found}
    return [by_number[number] for number in numbers if number in by_number]


def accepted(project: Project, last: int = -1) -> list[ProjectSentence]:
    """Returns the accepted sentences, or the last few, in the order of first acceptance."""
    newest = select(project, "status = 'accepted' ORDER BY turn DESC, number DESC LIMIT ?", last)
    return newest[::-1]


def tally(project: Project) -> Counter[Status]:
    query = "SELECT status, count(*) FROM sentences WHERE project = ? GROUP BY status"
    return Counter(dict(database().execute(query, [project.id])))


def add(project: Project, new: Sequence[ProjectSentence]) -> int:
    """Appends the sentences that the project lacks, and returns how many they are.

    Their own numbers are ignored. Call it inside a transaction.
    """
    query = "SELECT text FROM sentences WHERE project = ?"
    known = {text for (text,) in database().execute(query, [project.id])}
    fresh = list({s.text: s for s in new if s.text not in known}.values())
    size = max((len(sentence.text) for sentence in fresh), default=0)
    require_at_most(
        size, LONGEST_KEPT, "A sentence of a project can have at most %(limit)s characters."
    )
    require_size([*known, *(sentence.text for sentence in fresh)])
    # A deleted sentence's number is not used again, since another tab may still have it on show.
    first = projects.own(project.id).numbered + 1
    projects.update(project, numbered=first - 1 + len(fresh))
    database().executemany(
        f"INSERT INTO sentences (project, number, text, {_STATE}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ([project.id, number, s.text, *_state(s)] for number, s in enumerate(fresh, first)),
    )
    projects.revise(project)
    return len(fresh)


def require_size(texts: Sequence[str]) -> None:
    settings = current_settings()
    most = settings.max_project_sentences, settings.max_project_characters
    if len(texts) > most[0] or sum(map(len, texts)) > most[1]:
        raise LimitError(
            "A project can hold at most %(sentences)s sentences and %(characters)s characters.",
            sentences=f"{most[0]:,}",
            characters=f"{most[1]:,}",
        )


def accept(
    project: Project,
    number: int,
    version: int | None,
    marks: Sequence[Mark],
    suggested: Sequence[Mark] | None = None,
) -> bool:
    """Stores a sentence's marks, or returns False if others were stored since `version`.

    Sending the same again, as after a reply that was lost, changes nothing either.
    """
    with transaction():
        old = get(project, number)
        if old.status == "accepted":
            if project.labels.current(old.marks) == project.labels.current(marks):
                return True
            if version not in (None, old.version):
                return False
            change(project, old._replace(marks=marks))
        else:
            change(project, old._replace(status="accepted", marks=marks, suggested=suggested))
    return True


def skip(project: Project, number: int) -> None:
    with transaction():
        if (old := get(project, number)).status == "open":
            change(project, old._replace(status="skipped"))


def change(project: Project, new: ProjectSentence) -> None:
    """Stores a sentence, and a step by which to undo that. It needs a transaction."""
    revision = projects.revise(project)
    copy = f"INSERT INTO steps SELECT project, ?, number, {_STATE} FROM sentences WHERE {_IS_ONE}"
    database().execute(copy, [revision, project.id, new.number])
    forget = "DELETE FROM steps WHERE project = ? AND revision <= ?"
    database().execute(forget, [project.id, revision - UNDO_STEPS])
    turn = new.turn or (revision if new.status == "accepted" else 0)
    _write(project, new.number, _state(new._replace(turn=turn, version=revision)))


def last_step(project: Project) -> int | None:
    query = "SELECT max(revision) FROM steps WHERE project = ?"
    return database().execute(query, [project.id]).fetchone()[0]


def undo(project: Project, step: int) -> ProjectSentence | None:
    """Take back one change, and return the sentence as that had left it.

    The result is None if it is undone already, or the sentence has changed since.
    """
    with transaction() as connection:
        place = "FROM steps WHERE project = ? AND revision = ?"
        row = connection.execute(f"SELECT number, {_STATE} {place}", [project.id, step]).fetchone()
        if row is None or (undone := get(project, row["number"])).version != step:
            return None
        connection.execute(f"DELETE {place}", [project.id, step])
        _write(project, row["number"], row[1:])
        projects.revise(project)
    return undone


def delete(project: Project, number: int) -> None:
    with transaction() as connection:
        query = f"DELETE FROM sentences WHERE {_IS_ONE}"
        if connection.execute(query, [project.id, number]).rowcount:
            projects.revise(project)


def checked_marks(project: Project, text: str, given: Any) -> list[Mark]:
    """Reads a client's marks. They must be in order, within the text, and have known labels."""
    marks: list[Mark] = []
    for item in given if isinstance(given, list) else [None]:
        match item:
            case [int(start), int(end), str() | None as key] if (
                (marks[-1][1] if marks else 0) <= start < end <= len(text)
                and text[start:end] == text[start:end].strip()
                and (key is None if project.task == "words" else key in project.labels.names)
            ):
                marks.append((int(start), int(end), key))
            case _:
                raise InputError("The marks do not fit the sentence or its labels.")
    return marks


def require_complete(project: Project, text: str, marks: Sequence[Mark]) -> None:
    marked = "".join(text[start:end] for start, end, _ in project.labels.named(marks))
    if project.task != "entities" and "".join(marked.split()) != "".join(text.split()):
        raise InputError("Every character must be in a word.")


def _write(project: Project, number: int, state: Sequence[object]) -> None:
    query = f"UPDATE sentences SET ({_STATE}) = (?, ?, ?, ?, ?) WHERE {_IS_ONE}"
    database().execute(query, [*state, project.id, number])


def _state(sentence: ProjectSentence) -> list[object]:
    _number, _text, status, marks, suggested, turn, version = sentence
    shown = None if suggested is None else json.dumps(suggested)
    return [status, json.dumps(marks), shown, turn, version]


def _from_row(row: sqlite3.Row) -> ProjectSentence:
    number, text, status, marks, suggested, turn, version = row
    marks, suggested = (
        column and list(map(tuple, json.loads(column))) for column in (marks, suggested)
    )
    return ProjectSentence(number, text, status, marks, suggested, turn, version)
