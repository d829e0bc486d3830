"""An upload becomes a model here: it is stored as a draft, checked, and queued for training.

The pages and the JSON API both call these functions. The checking is done in a child process.
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from flask import abort
from flask_babel import gettext as _

from hmmcore.errors import InputError, LimitError
from hmmcore.files import write_file
from hmmcore.model.editions import EDITION
from hmmweb.background.locks import turn
from hmmweb.background.processes import call, in_data_folder
from hmmweb.database.connection import transaction
from hmmweb.database.room import require_room
from hmmweb.http.departures import stop_if_client_left
from hmmweb.http.security import owner, rate_limit, require_uploads
from hmmweb.jobs import checker, queue
from hmmweb.store import user_models
from hmmweb.store.catalog import require_open
from hmmweb.store.training_recipe import Options, Recipe, Upload, Uploads
from hmmweb.store.user_models import UserModel

# Reading a corpus takes many times its size in memory, so few are read at once.
CHECKERS_AT_ONCE = 4


def linked_model(model_id: str) -> UserModel:
    """Returns the model to anyone with its id, and moves the queue on so that a dead job shows."""
    queue.advance()
    return user_models.get(model_id) or abort(404)


def own_model(model_id: str) -> UserModel:
    model = linked_model(model_id)
    return model if model.owner == owner() else abort(403)


def own_models() -> list[UserModel]:
    queue.advance()
    return user_models.owned_by(owner())


def submit(files: Uploads, options: Options, name: str) -> UserModel:
    """Train with no confirming step. The same owner's same upload gets the model it already has."""
    require_uploads()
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


def draft(files: Uploads, options: Options) -> UserModel:
    """Store and check an upload. A bad one stays a while, since another encoding may mend it."""
    require_uploads()
    require_open(options.base)
    for refused in user_models.untrained(owner(), "arriving"):
        if refused.read("check"):  # Any other is still being read, for another tab.
            user_models.delete(refused)
    model = _store(files, Recipe.of(files, options), name="")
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
    rate_limit("trainings")
    model = replace(model, recipe=recipe)
    _run_check(model)
    return user_models.get(model.id) or abort(404)


def start(model: UserModel) -> UserModel:
    """Queue a draft, or a failed or cancelled model, unless its owner has one just like it."""
    require_uploads()
    queue.advance()
    twin = user_models.trained_from(model.owner, _recipe_to_train(model))
    if twin and twin.id != model.id:
        if model.status == "draft":
            # Not deleted at once, so that a second press of the button finds its way too.
            user_models.update(model.id, status="arriving")
        return twin
    require_open(model.options.base)
    rate_limit("trainings")
    return _enqueue(model)


def request_curve(model: UserModel) -> None:
    require_uploads()
    if model.status != "ready" or model.read("report") is None:
        abort(409, _("Only a model with a report has a learning curve."))
    if model.read("curve") is None:
        if model.edition != EDITION:
            abort(409, _("Only the edition that it was trained with can draw its curve."))
        rate_limit("trainings")
        queue.add(model, "curve")


def import_model(upload: Upload, name: str) -> UserModel:
    require_uploads()
    rate_limit("trainings")
    file_name, content = upload
    with tempfile.TemporaryDirectory() as folder:
        write_file(path := Path(folder) / user_models.MODEL_FILE, content)
        found = _in_child(checker.describe_model, str(path))
    files = {user_models.MODEL_FILE: content}
    name = name or _name_after(file_name)
    return user_models.create(files, name, owner=owner(), status="ready", **found)


def _store(files: Uploads, recipe: Recipe, name: str) -> UserModel:
    if not files["corpus"]:
        raise InputError("There is no corpus: choose a file, or paste one.")
    rate_limit("trainings")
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
    try:
        found = _in_child(checker.describe_upload, model)
    except InputError as error:
        found = {"error": error}
    with transaction():
        # Another tab may have started or deleted it while its files were being read.
        if (current := user_models.get(model.id) or abort(404)).is_trainable:
            is_accepted = current.status == "arriving" and "error" not in found
            status = "draft" if is_accepted else current.status
            user_models.update(model.id, recipe=model.recipe.to_json(), status=status)
            model.write("check", found)
    return found


def _in_child(describe: Callable[[Any], dict[str, Any]], subject: Any) -> dict[str, Any]:
    with turn("checker", CHECKERS_AT_ONCE, stop_if_client_left):
        return call(partial(in_data_folder, describe, subject), stop_if_client_left)
