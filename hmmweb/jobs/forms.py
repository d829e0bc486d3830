"""The pages and the JSON API both read requests about users' models with these functions."""

import io
from typing import Any

from flask import flash, request
from flask_babel import gettext as _
from werkzeug.exceptions import RequestEntityTooLarge

from hmmcore.corpus.sources import MAX_FILES, too_many_files
from hmmcore.errors import InputError
from hmmcore.training.ingredients import read_renamings
from hmmweb.http.security import require_uploads
from hmmweb.jobs import submissions
from hmmweb.settings import current_settings
from hmmweb.store import user_models
from hmmweb.store.training_recipe import Options, Upload, Uploads
from hmmweb.store.user_models import UserModel

KINDS = ("context", "textbook")
FORM_OVERHEAD_BYTES = 2**15
_MOST_FIELDS = 500


def _expect_upload(max_bytes: int) -> None:
    """Call this before reading the form, so that a refusal comes before the body does."""
    require_uploads()
    request.max_content_length = max_bytes + FORM_OVERHEAD_BYTES
    request.max_form_parts = 2 * MAX_FILES + _MOST_FIELDS
    try:
        request.files  # noqa: B018
    except RequestEntityTooLarge:
        # Werkzeug raises the one error for a large body, a large field and too many parts.
        size, most_pasted = request.content_length, current_settings().max_request_bytes
        if size and size <= min(request.max_content_length, most_pasted):
            raise too_many_files() from None
        raise


def _uploads_in(field: str) -> list[Upload]:
    """Returns the field's files, and its text if some was pasted."""
    files: list[Upload] = [
        (user_models.tidy_name(file.filename), file.stream)
        for file in request.files.getlist(field)
        if file.filename
    ]
    if len(files) > MAX_FILES:
        raise too_many_files()
    if (pasted := request.form.get(field, "")).strip():
        # With a byte-order mark, so that the encoding is known and not guessed.
        files.append(("pasted.txt", io.BytesIO(pasted.encode("utf-8-sig"))))
    return files


def training_in_form() -> tuple[Uploads, Options]:
    _expect_upload(current_settings().max_corpus_bytes)
    return {"corpus": _uploads_in("corpus"), "test": _uploads_in("test")}, options_in_form()


def imported_model() -> UserModel:
    _expect_upload(current_settings().max_model_bytes)
    if not (files := _uploads_in("model")):
        raise InputError("Choose a model file: an .npz that Trellis wrote.")
    return submissions.import_model(files[0], request.form.get("name", ""))


def options_in_form() -> Options:
    """The corpus reader judges its own choices: task, format, encoding and scheme."""
    chosen: dict[str, Any] = {
        name: request.form.get(name, "").strip() or None
        for name in ("task", "format", "encoding", "scheme", "base")
    }
    if (kind := request.form.get("kind") or "context") not in KINDS:
        raise InputError(
            "“%(choice)s” is not one of %(choices)s.", choice=kind, choices=", ".join(KINDS)
        )
    if chosen["base"] == "auto":
        raise InputError("Name one model to start from: “auto” is a choice between two.")
    renamings = read_renamings(filter(None, request.form.getlist("map")))
    # The check page has a menu for each label of the base that it was drawn for.
    if request.form.get("labels-of") == chosen["base"]:
        menus = (item for item in request.form.items() if item[0].startswith("label:"))
        renamings |= {name.removeprefix("label:"): value for name, value in menus if value}
    return Options(**chosen, kind=kind, renamings=renamings)


def start_training(model: UserModel) -> UserModel:
    """Starts training, or says that the owner has such a model already and returns that."""
    if (started := submissions.start(model)).id != model.id:
        flash(_("You have trained on the same corpus and options before. Here it is."))
    return started
