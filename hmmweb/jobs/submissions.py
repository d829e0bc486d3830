"""From an upload to a model: store it as a draft, check it, and queue its training.

The pages and the JSON API both come here. `checker` and `trainer` run as child processes.
"""

import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from flask import Flask, abort, current_app
from flask_babel import gettext as _

from hmmcore.errors import InputError, LimitError
from hmmcore.files import write_file
from hmmweb.database import require_room, transaction
from hmmweb.http.security import owner, rate_limit, require_uploads
from hmmweb.jobs import queue
from hmmweb.jobs.processes import spawn
from hmmweb.store import messages, user_models
from hmmweb.store.openness import require_open
from hmmweb.store.training_recipe import Options, Recipe, Role, Upload
from hmmweb.store.user_models import UserModel

# Reading a corpus takes many times its size in memory, so each worker runs few checkers at once.
_checkers = threading.BoundedSemaphore(2)
CHECKER_WAIT_SECONDS = EXPIRY_INTERVAL_SECONDS = 60


def recover(app: Flask) -> None:
    """On starting, clear up after a crash and take up the jobs that were waiting."""
    with app.app_context():
        queue.advance()
        with suppress(sqlite3.OperationalError):  # A full disk must not keep the server down.
            user_models.sweep()
    app.before_request(_expire_uploads_when_due)


def _expire_uploads_when_due() -> None:
    if time.time() >= current_app.config.get("NEXT_EXPIRY", 0):
        current_app.config["NEXT_EXPIRY"] = time.time() + EXPIRY_INTERVAL_SECONDS
        with suppress(OSError, sqlite3.OperationalError):
            user_models.expire_uploads()


def submit(
    corpus: Sequence[Upload], name: str, options: Options, test: Sequence[Upload] = ()
) -> UserModel:
    """Train with no confirming step. The same owner's same upload gets the model it already has."""
    require_uploads()
    files: dict[Role, list[Upload]] = {"corpus": [*corpus], "test": [*test]}
    recipe = Recipe.of(files, options)
    queue.advance()
    if twin := user_models.trained_from(owner(), recipe):
        return twin
    require_open(options.base)
    queue.require_place()
    model = _store(files, recipe, name)
    try:
        if error := _run_check(model).get("error"):
            raise error
        return _enqueue(replace(model, status="draft"))
    except Exception:
        user_models.delete(model)
        raise


def draft(corpus: Sequence[Upload], test: Sequence[Upload]) -> UserModel:
    """Store and check an upload. A bad one stays a while, since another encoding may mend it."""
    require_uploads()
    for refused in user_models.untrained(owner(), "arriving"):
        if refused.read("check"):  # Any other is still being read, for another tab.
            user_models.delete(refused)
    files: dict[Role, list[Upload]] = {"corpus": [*corpus], "test": [*test]}
    model = _store(files, Recipe.of(files, Options()), name="")
    try:
        if isinstance(error := _run_check(model).get("error"), LimitError):
            raise error
    except Exception:
        user_models.delete(model)
        raise
    return model


def check(model: UserModel, options: Options) -> UserModel:
    """Change the options of a model that is not trained yet, and read its files again."""
    require_uploads()
    recipe = _recipe_to_train(model)
    recipe = replace(recipe, options=replace(options, corrections=recipe.options.corrections))
    require_open(recipe.options.base)
    if recipe == model.recipe and "corpus" in (model.read("check") or ()):
        return model
    rate_limit("train")
    model = replace(model, recipe=recipe)
    _run_check(model)
    return user_models.get(model.id) or abort(404)


def start(model: UserModel) -> UserModel:
    """Queue a draft, or a failed or cancelled model again, unless its owner has its twin."""
    require_uploads()
    queue.advance()
    twin = user_models.trained_from(model.owner, _recipe_to_train(model))
    if twin and twin.id != model.id:
        # Not deleted at once, so that a second press of the button finds its way too.
        user_models.update(model.id, status="arriving")
        return twin
    require_open(_recipe_to_train(model).options.base)
    rate_limit("train")
    return _enqueue(model)


def request_curve(model: UserModel) -> None:
    require_uploads()
    if model.status != "ready" or model.read("report") is None:
        abort(409, _("Only a model with a report has a learning curve."))
    if model.read("curve") is None:
        rate_limit("train")
        queue.add(model, "curve")


def import_model(upload: Upload, name: str) -> UserModel:
    require_uploads()
    rate_limit("train")
    file_name, content = upload
    with tempfile.TemporaryDirectory() as folder:
        write_file(path := Path(folder) / user_models.MODEL_FILE, content)
        found = _ask_checker({"path": str(path)})
    if "error" in found:
        raise found["error"]
    files = {user_models.MODEL_FILE: content}
    name = name or _name_after(file_name)
    return user_models.create(files, name, owner=owner(), status="ready", **found)


def _store(files: dict[Role, list[Upload]], recipe: Recipe, name: str) -> UserModel:
    if not files["corpus"]:
        raise InputError("There is no corpus: choose a file, or paste one.")
    rate_limit("train")
    contents = {
        f"{role}-{number}": content
        for role, uploads in files.items()
        for number, (_name, content) in enumerate(uploads)
    }
    name = name or _name_after(recipe.names["corpus"][0])
    return user_models.create(
        contents, name, owner=owner(), status="arriving", recipe=recipe.to_json()
    )


def _name_after(file_name: str) -> str:
    taken = {model.name for model in user_models.owned_by(owner())}
    return user_models.distinct_name(user_models.tidy_name(PurePath(file_name).stem), taken)


def _recipe_to_train(model: UserModel) -> Recipe:
    if model.recipe is None or not model.is_trainable:
        abort(409, _("This model is already trained, or is being trained."))
    return model.recipe


def _enqueue(model: UserModel) -> UserModel:
    assert model.recipe
    require_room(0)
    recipe = {"recipe": model.recipe.to_json(), "fingerprint": model.recipe.fingerprint}
    queue.add(model, "train", status="queued", **recipe)
    return user_models.get(model.id) or abort(404)


def _run_check(model: UserModel) -> dict[str, Any]:
    assert model.recipe
    found = _ask_checker({"id": model.id, "recipe": model.recipe.to_json()})
    with transaction():
        # Another tab may have started or deleted it while its files were being read.
        if (current := user_models.get(model.id) or abort(404)).is_trainable:
            is_accepted = current.status == "arriving" and "error" not in found
            status = "draft" if is_accepted else current.status
            user_models.update(model.id, recipe=model.recipe.to_json(), status=status)
            model.write("check", found)
    return found


def _ask_checker(question: dict[str, str]) -> dict[str, Any]:
    if not _checkers.acquire(timeout=CHECKER_WAIT_SECONDS):
        abort(429, _("The server is busy reading other uploads. Try again shortly."))
    try:
        checker = spawn("hmmweb.jobs.checker", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        answer, _stderr = checker.communicate(messages.dumps(question).encode())
    finally:
        _checkers.release()
    if checker.returncode:
        return {"error": InputError("Reading the file was stopped; it may need too much memory.")}
    return messages.loads(answer)
