"""The learner, which trains in the background, leaves its advice here for a project's pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hmmcore.errors import Message
from hmmcore.labelling.marks import Mark
from hmmweb.database.connection import database, transaction
from hmmweb.labelling.projects import Project
from hmmweb.store import messages


@dataclass(frozen=True)
class Advice:
    """Advice holds the model's marks by the number of their sentence, with the labels' keys."""

    suggestions: Mapping[int, list[Mark]] = field(default_factory=dict)
    """These are for unlabelled sentences, starting with the one that would teach the model most."""
    disagreements: Mapping[int, list[Mark]] = field(default_factory=dict)
    """These are for labelled sentences, starting with the one that the model is surest of."""
    error: Message | None = None


def read_advice(project: Project) -> Advice:
    query = "SELECT payload FROM advice WHERE project = ?"
    if (row := database().execute(query, [project.id]).fetchone()) is None:
        return Advice()
    *lists, error = messages.loads(row["payload"])
    suggestions, disagreements = (
        {int(number): list(map(tuple, marks)) for number, marks in found.items()} for found in lists
    )
    return Advice(suggestions, disagreements, error)


def leave_advice(project: Project, advice: Advice) -> None:
    """`project` is as it was when the learner took it up, and may have been deleted since."""
    payload = messages.dumps([advice.suggestions, advice.disagreements, advice.error])
    with transaction() as connection:
        done = "UPDATE projects SET learned = ?, wanted = nullif(wanted, ?) WHERE id = ?"
        if connection.execute(done, [project.revision, project.wanted, project.id]).rowcount:
            connection.execute("REPLACE INTO advice VALUES (?, ?)", [project.id, payload])
