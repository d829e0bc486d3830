"""The trainer is a detached process that does one job of the queue, then launches the next."""

import os
import sqlite3
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from filelock import BaseFileLock
from flask import current_app
from flask.ctx import AppContext

from hmmcore.corrections import learn
from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmcore.labelling.lesson import Lesson
from hmmcore.progress import Progress, portion
from hmmcore.training import report as reports
from hmmweb.background.processes import claim, in_data_folder, put_off
from hmmweb.database.connection import database, transaction
from hmmweb.database.room import require_room
from hmmweb.failures import failures_explained
from hmmweb.jobs import queue
from hmmweb.jobs.checker import base_of, columns_of, ingredients_of, read_files
from hmmweb.store import model_tables, user_models
from hmmweb.store.user_models import UserModel

HEARTBEAT_SECONDS = 0.25
SHARE_OF_READING = 0.2


def do(work: str, model: UserModel, progress: Progress) -> dict[str, Any]:
    """Write the job's files, and return the columns to set on the model's row."""
    options, base = model.options, base_of(model)
    teacher: Any = reports
    if options.lesson:
        teacher = Lesson.from_json(model.sources("corpus")[0][1])
        given = teacher.ingredients(base)
    else:
        given = ingredients_of(model, read_files(model, base), base)
    progress(0)
    if work == "curve":
        model.write("curve", teacher.learning_curve(given, options.kind, progress))
        return {}
    report: dict[str, Any] = {}
    if options.corrections and base:
        trained = learn(base, given.corpus, model.name, progress)
    else:
        trained, report = teacher.train_and_report(given, options.kind, model.name, progress)
    content = trained.to_bytes()
    require_room(len(content))
    write_file(model.path, content)
    if report:
        # Apart from the report, which is smaller without them and quotes nothing of the corpus.
        model.write("errors", report.pop("errors", []))
        if "sample" in report:
            model.write("sample", report.pop("sample"))
        model.write("report", report)
    columns = columns_of(trained)
    del trained, content
    model_tables.prepare(model.path)
    return columns


def heartbeat(context: AppContext, number: int, shares: list[float], lock: BaseFileLock) -> None:
    """Publish the latest share done while the job's row is there. When it is gone, exit."""
    with context:
        update = "UPDATE jobs SET progress = ? WHERE number = ?"
        while True:
            with suppress(sqlite3.OperationalError):  # A full disk, which the job will meet too.
                if not database().execute(update, [shares[-1], number]).rowcount:
                    break
            time.sleep(HEARTBEAT_SECONDS)
        lock.release()
        try:
            queue.advance()
        finally:
            os._exit(0)  # The only way to stop a main thread that is inside a compiled loop.


def main(number: str) -> None:
    job = database().execute("SELECT * FROM jobs WHERE number = ?", [number]).fetchone()
    if not (model := job and user_models.get(job["model"])):
        return
    lock, shares = claim(queue.lock_of(job)), [0.0]
    try:
        with transaction() as connection:
            start = "UPDATE jobs SET running = 1 WHERE number = ? AND NOT running"
            if not connection.execute(start, [number]).rowcount:
                return
            if job["work"] == "train":
                user_models.update(model.id, status="running")
    except sqlite3.OperationalError:  # A full disk. Each look at the job would start a trainer.
        put_off(queue.lock_of(job))
        raise
    arguments = current_app.app_context(), job["number"], shares, lock
    watcher = threading.Thread(target=heartbeat, args=arguments, daemon=True)
    watcher.start()
    progress = portion(shares.append, SHARE_OF_READING, 1)
    try:
        with failures_explained():
            queue.end(job, "ready", **do(job["work"], model, progress))
    except InputError as error:
        queue.end(job, "failed", error)
    watcher.join()


if __name__ == "__main__":
    in_data_folder(main, sys.argv[1])
