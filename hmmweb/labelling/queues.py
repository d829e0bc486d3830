"""A data folder has two learners. This module gives each its projects, and starts it when due.

A project with a base or with thousands of terms takes seconds to learn, and any other a fraction
of one. With a learner for each sort, the quick never wait for the slow, and however many people
label, at most two models are in training. A learner holds its lock file while it lives, and has no
other state.
"""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from hmmweb.background.processes import launch
from hmmweb.database.connection import database
from hmmweb.labelling import projects
from hmmweb.labelling.projects import Project
from hmmweb.settings import current_settings

Queue = Literal["quick", "slow"]

_IS_DUE = "(learned < revision OR wanted IS NOT NULL)"
_QUEUE = """CASE
    WHEN base IS NOT NULL
    OR (SELECT 1 FROM terms WHERE project = projects.id LIMIT 1 OFFSET 5000) IS NOT NULL
THEN 'slow' ELSE 'quick' END"""
# Nobody waits behind a project that no one has open, such as corrections that were only kept.
_WATCHED_SECONDS = 600


def next_due(queue: Queue) -> Project | None:
    """Returns the project that has waited longest for its turn."""
    condition = f"watched > ? AND {_IS_DUE} AND {_QUEUE} = ? ORDER BY attempted LIMIT 1"
    due = projects.select(condition, time.time() - _WATCHED_SECONDS, queue)
    return next(iter(due), None)


def lock_of(queue: Queue) -> Path:
    return current_settings().data / f"learner-{queue}.lock"


def wake(project: Project) -> None:
    """See that a learner is running, if the project has something new for it."""
    query = f"SELECT {_QUEUE} FROM projects WHERE id = ? AND {_IS_DUE}"
    if current_settings().uploads and (due := database().execute(query, [project.id]).fetchone()):
        with suppress(sqlite3.OperationalError, OSError):  # Its pages must open on a full disk.
            if time.time() - project.watched > _WATCHED_SECONDS / 2:
                projects.update(project, watched=time.time())
            launch(lock_of(due[0]), "hmmweb.labelling.learner", due[0])
