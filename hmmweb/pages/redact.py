"""On this page a visitor reviews what is hidden in files, takes them, and restores an answer."""

import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hmmcore.collection.decisions import Decision, Decisions, with_decisions
from hmmcore.documents import SUFFIXES
from hmmcore.documents.rewriting import Rewritten
from hmmcore.errors import InputError
from hmmcore.redaction.deciding import TASK
from hmmcore.redaction.files import read_whole
from hmmcore.redaction.keys import Key, edited
from hmmcore.redaction.labels import PERSON, TERM, USUAL
from hmmcore.redaction.searching import spelling_of
from hmmcore.text.encodings import decode
from hmmweb.http.replies import attachment, go_to, kept_out_of_caches, status_of, wants_fragment
from hmmweb.redaction.options import RedactionOptions
from hmmweb.redaction.review import KIND, File, Review, keep_for_review, rewritten_under_caps
from hmmweb.redaction.views import VIEWS, Where, grouped_decisions
from hmmweb.settings import current_settings
from hmmweb.store import uploads
from hmmweb.store.catalog import working_models
from hmmweb.store.reading import read_files
from hmmweb.store.work import UnfinishedError
from hmmweb.workspace.deciding import as_pressed
from hmmweb.workspace.query import plain_newlines

blueprint = Blueprint("redact", __name__, url_prefix="/redact")
blueprint.after_request(kept_out_of_caches)

TYPED = "text.txt"
"""A text that was typed is kept as a file of this name."""
_IN_AUTO = ("zh-news", "en-news", "zh-classical")


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    text, message = plain_newlines(request.form.get("text", "")), None
    if request.method == "POST" and "lang" not in request.args:
        try:
            return go_to(".show", upload_id=keep_for_review(_chosen_files(text)).id)
        except InputError as error:
            if wants_fragment():
                raise
            message = error
    context = {"opened": uploads.owned(KIND), "suffixes": SUFFIXES, "text": text}
    return render_template("redact/index.html", message=message, **context), status_of(message)


@blueprint.route("/<upload_id>", methods=["GET", "POST"])
def show(upload_id: str) -> ResponseReturnValue:
    upload, values = uploads.find(upload_id, KIND), request.values
    model_before = Review.of(upload).options.model
    review = _review(upload_id)
    view = values["view"] if values.get("view") in VIEWS else "check"
    where = Where(
        values.get("part", 1, int), values.get("at", -1, int), request.form.get("find", "")
    )
    context: dict[str, Any] = {"view": view, "labels": [*USUAL, *review.options.hide], "used": []}
    try:
        context["labels"] = review.options.labels
        _act(review)
        context["used"] = [document.choices for document in review.content.documents]
        context |= VIEWS[view](review, where) | {"decided": grouped_decisions(review)}
    except UnfinishedError as unfinished:
        context["share"] = unfinished.share
    except InputError as error:
        if wants_fragment() and {"hide_stretch", "decide", "undo"} & request.form.keys():
            raise  # Its notice goes above the list, which stays as it is.
        context["message"] = error
    page = render_template(
        "redact/result.html" if wants_fragment() else "redact/page.html",
        review=review,
        where=where,
        address=partial(url_for, ".show", upload_id=upload_id),
        task=TASK,
        has_other_labels=wants_fragment() and review.options.model != model_before,
        models=[m for m in working_models() if m.task == "entities" and m.id not in _IN_AUTO],
        **context,
    )
    return page, status_of(context.get("message"))


@blueprint.post("/<upload_id>/text")
def as_text(upload_id: str) -> Response:
    """Answers with the first file's text, for the clipboard."""
    return Response(decode(_review(upload_id, wait=True).files[0].data)[0], mimetype="text/plain")


@blueprint.post("/<upload_id>/files")
def download(upload_id: str) -> Response:
    return _attachment(_review(upload_id, wait=True).files, "redacted.zip")


@blueprint.post("/<upload_id>/key")
def download_key(upload_id: str) -> Response:
    content = _review(upload_id, wait=True).done.key.to_json().encode()
    return attachment(content, "key.json")


@blueprint.post("/<upload_id>/close")
def close(upload_id: str) -> ResponseReturnValue:
    uploads.close(upload_id)
    return go_to(".index", closed="")


@blueprint.post("/restore")
def restore() -> ResponseReturnValue:
    """Restores a typed answer or files, with the key of an open review or with a key's file."""
    if upload_id := request.form.get("review"):
        key = Review.of(uploads.find(upload_id, KIND), wait=True).done.key
    elif key_file := request.files.get("key"):
        key = Key.from_json(key_file.read())
    else:
        raise InputError("Choose the key’s file.")
    if "as_files" in request.form:
        files = read_files(_chosen_files(), read=read_whole)
        edits = key.edits(files.texts, current_settings().max_table_characters)
        return _attachment(rewritten_under_caps(files, edits), "restored.zip")
    answer = plain_newlines(request.form.get("answer", ""))
    [edits_made] = key.edits([answer], current_settings().max_text_characters)
    return render_template(
        "redact/restored.html" if wants_fragment() else "redact/restored_page.html",
        restored=edited(answer, edits_made),
        count=len(edits_made),
        unknown=key.unknown_in(answer),
    )


def _chosen_files(typed: str = "") -> list[File]:
    """Returns the request's files, and after them a text that was typed."""
    files = [
        (file.filename, file.read()) for file in request.files.getlist("files") if file.filename
    ]
    if typed.strip():
        files.append((TYPED, typed.encode()))
    if not files:
        raise InputError("Type a text or choose a file.")
    return files


def _review(upload_id: str, wait: bool = False) -> Review:
    """Returns the review, once any options that came with the request are saved."""
    upload = uploads.find(upload_id, KIND)
    if "care" in request.form:
        options = RedactionOptions.in_form(request.form)
        if options.model != Review.of(upload).options.model:  # Its labels go with it.
            options = options._replace(
                hide=tuple(each for each in options.hide if each in options.labels)
            )
        upload.remember("options", options)
        upload.remember("reading", asdict(Review.of(upload).kept.reading.as_requested()))
    return Review.of(upload, wait)


def _act(review: Review) -> None:
    """Does what the pressed button asks."""
    form = request.form
    if "step_back" in form:
        review.step_back()
    elif "decide" in form or "undo" in form:
        review.decide(as_pressed)
    elif "hide_stretch" in form:
        stretch = " ".join(form.get("stretch", "").split())
        label = PERSON if form["hide_stretch"] == PERSON else TERM
        review.decide(partial(_hiding, review, Decision(TASK, stretch, "label", label)))


def _hiding(review: Review, decision: Decision, before: Decisions) -> Decisions:
    spelling = spelling_of(decision.text)
    if not spelling or not review.secrets.searched.search([spelling]):
        raise InputError("The text does not have that. Select or type whole words.")
    return with_decisions(before, [decision])


def _attachment(files: Sequence[Rewritten], name_of_several: str) -> Response:
    if len(files) == 1:
        return attachment(files[0].data, files[0].name, "application/octet-stream")
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return attachment(content.getvalue(), name_of_several, "application/zip")
