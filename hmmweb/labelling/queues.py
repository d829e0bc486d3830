"""The two learners of a data folder: which projects each takes, and starting one when it is due.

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
from hmmweb.labelling import projects
from hmmweb.labelling.projects import Project
from hmmweb.settings import current_settings

Queue = Literal["quick", "slow"]

_IS_DUE = "(learned < revision OR wanted IS NOT NULL)"
_IS_SLOW = """(
    base IS NOT NULL
    OR (SELECT 1 FROM terms WHERE project = projects.id LIMIT 1 OFFSET 5000) IS NOT NULL
)"""
# Nobody waits behind a project that no one has open, such as corrections that were only kept.
_WATCHED_SECONDS = 600


def next_due(queue: Queue) -> Project | None:
    """The project that has waited longest for its turn."""
    condition = f"watched > ? AND {_IS_DUE} AND {_IS_SLOW} = ? ORDER BY attempted LIMIT 1"
    due = projects.select(condition, time.time() - _WATCHED_SECONDS, queue == "slow")
    return next(iter(due), None)


def lock_of(queue: Queue) -> Path:
    return current_settings().data / f"learner-{queue}.lock"


def wake(project: Project) -> None:
    """See that a learner is running, if the project has something new for it."""
    if not current_settings().uploads:
        return
    queue: Queue
    for queue in "quick", "slow":
        if projects.select(f"id = ? AND {_IS_DUE} AND {_IS_SLOW} = ?", project.id, queue == "slow"):
            # On a full disk the project's pages must still open.
            with suppress(sqlite3.OperationalError, OSError):
                if time.time() - project.watched > _WATCHED_SECONDS / 2:
                    projects.update(project, watched=time.time())
                launch(lock_of(queue), "hmmweb.labelling.learner", queue)
