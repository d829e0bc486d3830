"""A process that trains each changed project's model in turn, and leaves advice for its pages."""

import os
import sqlite3
import sys
import time
from contextlib import suppress
from dataclasses import replace

from hmmcore.errors import InputError
from hmmweb.background.processes import claim, in_data_folder
from hmmweb.failures import failures_explained
from hmmweb.labelling import projects, queues
from hmmweb.labelling.advice import leave_advice, read_advice
from hmmweb.labelling.lessons import advise
from hmmweb.labelling.queues import Queue

LOOK_SECONDS = 0.1
# Starting again takes a second or two, which only delays suggestions, and ending frees its memory.
IDLE_SECONDS = 120


def take_turn(queue: Queue) -> bool:
    """Trains the model of the project that is due, or returns False if none is."""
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
    """Takes turns until it has long been idle, or its parent has gone. A request starts another."""
    parent, worked = os.getppid(), time.monotonic()
    with claim(queues.lock_of(queue)), suppress(sqlite3.OperationalError):  # A full disk.
        while os.getppid() == parent and time.monotonic() - worked < IDLE_SECONDS:
            if take_turn(queue):
                worked = time.monotonic()
            else:
                time.sleep(LOOK_SECONDS)


if __name__ == "__main__":
    in_data_folder(main, sys.argv[1])
