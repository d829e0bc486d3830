"""Training jobs wait in this queue. Its state is all on disk, so any process can move it on.

A job is a row in `jobs`. Its trainer holds the model's lock file from before the row says
`running` until after the row is gone. So a running row whose lock is free belongs to a trainer
that was killed, and a trainer whose row is gone has been cancelled.
"""

import sqlite3
from pathlib import Path
from typing import Any

from flask import abort
from flask_babel import gettext as _

from hmmcore.errors import InputError
from hmmweb.background.locks import is_held
from hmmweb.background.processes import launch
from hmmweb.database.connection import database, transaction
from hmmweb.failures import is_full_disk
from hmmweb.settings import current_settings
from hmmweb.store import messages, user_models
from hmmweb.store.folders import folder_of
from hmmweb.store.user_models import UserModel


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
                # Its number and not the model's id, which anyone could read from the process list.
                launch(lock_of(job), "hmmweb.jobs.trainer", str(job["number"]))
            elif not is_held(lock_of(job)):
                killed = InputError(
                    "Training was stopped before it finished: the process was killed, or the "
                    "server ran out of memory."
                )
                end(job, "failed", killed)
                advance()
    except (OSError, sqlite3.OperationalError) as error:
        if not is_full_disk(error):  # Pages that only read must go on working on a full disk.
            raise


def lock_of(job: sqlite3.Row) -> Path:
    return folder_of("models", job["model"]) / "job.lock"
