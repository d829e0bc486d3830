"""A process that trains each changed project's model in turn, and leaves advice for its pages."""

import os
import sqlite3
import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import cast

from filelock import Timeout

from hmmcore.errors import InputError
from hmmweb.jobs.processes import data_folder_app, failures_explained
from hmmweb.labelling import projects, queues
from hmmweb.labelling.advice import leave_advice, read_advice
from hmmweb.labelling.lessons import advise
from hmmweb.labelling.queues import Queue

LOOK_SECONDS = 0.1
# Starting again takes a second or two, which only delays suggestions, and ending frees its memory.
IDLE_SECONDS = 120


def take_turn(queue: Queue) -> bool:
    """False if no project is due."""
    if (project := queues.next_due(queue)) is None:
        return False
    # First, so that a project that gets the process killed goes behind the others.
    projects.update(project, attempted=time.time())
    try:
        with failures_explained():
            advice = advise(project)
    except InputError as error:
        advice = replace(read_advice(project), error=error)
    leave_advice(project, advice)
    return True


def main(queue: Queue) -> None:
    """Until it has been idle for long, or its parent has gone. Any request starts another."""
    parent, worked = os.getppid(), time.monotonic()
    # Another learner has the queue, or the disk is full.
    expected = suppress(Timeout, sqlite3.OperationalError)
    with data_folder_app().app_context(), expected, queues.lock_of(queue).acquire(timeout=1):
        while os.getppid() == parent and time.monotonic() - worked < IDLE_SECONDS:
            if take_turn(queue):
                worked = time.monotonic()
            else:
                time.sleep(LOOK_SECONDS)


if __name__ == "__main__":
    main(cast(Queue, sys.argv[1]))
