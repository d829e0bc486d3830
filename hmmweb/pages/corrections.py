"""A client's corrections: kept from a result, listed, downloaded, and taught to a new model."""

import io
import re
from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from hmmcore import exports
from hmmweb import jobs
from hmmweb.http.replies import wants_fragment
from hmmweb.http.security import owner
from hmmweb.jobs import queue
from hmmweb.pages.explain import requested_focus
from hmmweb.results.requested import query_in_form, web_query
from hmmweb.store import correction_sets, user_models
from hmmweb.store.catalog import find_model
from hmmweb.store.correction_sets import Correction
from hmmweb.store.user_models import UserModel

blueprint = Blueprint("corrections", __name__, url_prefix="/corrections")


class Lesson(NamedTuple):
    """A set of corrections, and what became of the model last trained from it."""

    model_id: str
    corrections: list[Correction]
    trained: UserModel | None
    missed: dict[int, list[Any]] | None
    """That model's own reading of each correction that it gets wrong. None until it is ready."""


@blueprint.get("")
def index() -> str:
    queue.advance()
    lessons = [_lesson(*owned) for owned in correction_sets.owned().items()]
    return render_template("corrections/page.html", lessons=lessons)


@blueprint.post("")
def keep() -> ResponseReturnValue:
    focus = requested_focus(query_in_form())
    # On one line, and with its dictionary's effect in pins, it reads the same on its own.
    text = re.sub("[\r\n]", " ", focus.text)
    sentence = web_query(text, focus.model_id, entries=focus.query.entries, pins=tuple(focus.pins))
    spans = focus.model.spans(text, **focus.constraints)
    record = {**exports.record_of(text, focus.model, spans), "pins": sentence.with_entries("").pins}
    size = correction_sets.keep(focus.model_id, record)
    return render_template("corrections/kept.html", size=size) if wants_fragment() else _back()


@blueprint.post("/<int(max=9223372036854775807):correction_id>/delete")
def delete(correction_id: int) -> ResponseReturnValue:
    correction_sets.delete(correction_id)
    return _back()


@blueprint.get("/<model_id>/corpus.txt")
def download(model_id: str) -> Response:
    corpus = _corpus(_set_of(model_id))
    return send_file(corpus, "text/plain", as_attachment=True, download_name="corrections.txt")


@blueprint.post("/<model_id>/train")
def train(model_id: str) -> ResponseReturnValue:
    corrections, base = _set_of(model_id), find_model(model_id)
    # As records, which say exactly what was corrected whatever the text looks like.
    lines = "".join(exports.json_line(correction.record) for correction in reversed(corrections))
    options = jobs.Options(
        task=base.task,
        format="spans",
        encoding="utf-8",
        kind=base.kind,
        base=model_id,
        corrections=True,
    )
    jobs.submit([("corrections.jsonl", io.BytesIO(lines.encode()))], f"{base.name} ✎", options)
    return _back()


def _back() -> ResponseReturnValue:
    return redirect(url_for("corrections.index"), 303)


def _set_of(model_id: str) -> list[Correction]:
    return correction_sets.owned().get(model_id) or abort(404)


def _corpus(corrections: list[Correction]) -> io.BytesIO:
    """Words with spaces between them, or a token and its label on each row."""
    records = [correction.record for correction in reversed(corrections)]
    if records[0]["task"] == "words":
        text = "".join(exports.segmented_text(record) + "\n" for record in records)
    else:
        text = "".join(map(exports.conll, records))
    return io.BytesIO(text.encode())


def _lesson(model_id: str, corrections: list[Correction]) -> Lesson:
    taught = (
        model
        for model in user_models.owned_by(owner())
        if model.recipe and model.recipe.options.corrections
        if model.recipe.options.base == model_id
    )
    trained = next(taught, None)
    if trained is None or trained.status != "ready":
        return Lesson(model_id, corrections, trained, None)
    model, missed = find_model(trained.id), {}
    for correction in corrections:
        read = model.spans(correction.record["text"])
        wanted = [(s["start"], s["end"], s["label"]) for s in correction.record["spans"]]
        if [(span.start, span.end, span.label) for span in read] != wanted:
            missed[correction.id] = read
    return Lesson(model_id, corrections, trained, missed)
