"""The queue of training jobs. Its state is all on disk, so any process can move it on.

A job is a row in `jobs`. Its trainer holds the model's lock file from before the row says
`running` until after the row is gone. So a running row whose lock is free belongs to a trainer
that was killed, and a trainer whose row is gone has been cancelled.
"""

import sqlite3
import subprocess
import threading
import time
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from flask import abort
from flask_babel import gettext as _

from hmmcore.errors import InputError
from hmmweb.database import database, is_full_disk, transaction
from hmmweb.jobs.processes import spawn
from hmmweb.settings import current_settings
from hmmweb.store import messages, user_models
from hmmweb.store.user_models import UserModel

# A trainer that has not claimed its job by then may have died starting, so another is launched.
LAUNCH_SECONDS = 5


def require_place() -> None:
    settings = current_settings()
    (jobs,) = database().execute("SELECT count(*) FROM jobs").fetchone()
    if jobs >= settings.max_running_jobs + settings.max_waiting_jobs:
        message = _(
            "The training queue is full: %(running)s running and %(waiting)s waiting is the "
            "limit. Try again shortly.",
            running=settings.max_running_jobs,
            waiting=settings.max_waiting_jobs,
        )
        abort(429, message, retry_after=10)


def add(model: UserModel, work: str, **columns: Any) -> None:
    """Queue a job and change the model's row with it, unless it has a job already."""
    advance()
    with transaction() as connection:
        current = user_models.get(model.id)
        if current is None or current.work or current.status != model.status:
            return
        require_place()
        connection.execute("INSERT INTO jobs (model, work) VALUES (?, ?)", [model.id, work])
        user_models.update(model.id, error=None, **columns)
    advance()


def cancel(model: UserModel) -> None:
    for job in database().execute("SELECT * FROM jobs WHERE model = ?", [model.id]).fetchall():
        end(job, "cancelled")
    advance()


def end(job: sqlite3.Row, status: str, error: InputError | None = None, **columns: Any) -> None:
    """Record how a job ended, unless it has ended already. A curve leaves its model ready."""
    if job["work"] == "train":
        columns["status"] = status
    with transaction() as connection:
        if connection.execute("DELETE FROM jobs WHERE number = ?", [job["number"]]).rowcount:
            user_models.update(job["model"], error=error and messages.dumps(error), **columns)


def advance() -> None:
    """Fail the jobs whose trainers have died, and launch those whose turn it is."""
    query = "SELECT * FROM jobs ORDER BY number LIMIT ?"
    try:
        for job in database().execute(query, [current_settings().max_running_jobs]).fetchall():
            if not job["running"]:
                _launch(job)
            elif not _has_trainer(job):
                killed = InputError(
                    "Training was stopped before it finished: the process was killed, or the "
                    "server ran out of memory."
                )
                end(job, "failed", killed)
                advance()
    except (OSError, sqlite3.OperationalError) as error:
        if not is_full_disk(error):  # Pages that only read must go on working on a full disk.
            raise


def lock_of(model: UserModel) -> BaseFileLock:
    return FileLock(model.folder / "job.lock", thread_local=False)


def _has_trainer(job: sqlite3.Row) -> bool:
    if (model := user_models.get(job["model"])) is None:
        return False
    try:
        with lock_of(model).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _launch(job: sqlite3.Row) -> None:
    now = time.time()
    claim = "UPDATE jobs SET launched = ? WHERE number = ? AND abs(launched - ?) > ?"
    if database().execute(claim, [now, job["number"], now, LAUNCH_SECONDS]).rowcount:
        # The job's number and not the model's id, which anyone could read from the process list.
        trainer = spawn(
            "hmmweb.jobs.trainer",
            str(job["number"]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        threading.Thread(target=trainer.wait, daemon=True).start()
