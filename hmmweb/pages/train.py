"""These pages take an upload, and show how its files were read before anything is trained."""

from itertools import accumulate
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from hmmcore.analysis import Span
from hmmcore.corpus.document import is_unspaced
from hmmcore.corpus.formats.known import FORMATS
from hmmcore.corpus.schemes import SCHEMES
from hmmcore.text.encodings import ENCODINGS
from hmmweb.http.replies import go_to
from hmmweb.http.security import owner
from hmmweb.jobs import submissions
from hmmweb.jobs.forms import options_in_form, start_training, training_in_form
from hmmweb.store import user_models
from hmmweb.store.catalog import find_model, listed_models, require_open

blueprint = Blueprint("train", __name__, url_prefix="/train")


@blueprint.get("")
def index() -> str:
    drafts = user_models.untrained(owner(), "draft")
    base_id = request.args.get("base")
    base = next((model for model in listed_models(also=base_id) if model.id == base_id), None)
    require_open(base_id)
    if base_id and not base:
        find_model(base_id)  # It says why that model cannot be had.
    return render_template("train/index.html", drafts=drafts, base=base)


@blueprint.post("")
def upload() -> ResponseReturnValue:
    return go_to(".check", model_id=submissions.draft(*training_in_form()).id)


@blueprint.get("/<model_id>")
def check(model_id: str) -> ResponseReturnValue:
    model = submissions.own_model(model_id)
    if model.recipe is None or model.options.lesson or not model.is_trainable:
        return redirect(url_for("models.show", model_id=model_id))
    return render_template(
        "train/check.html",
        model=model,
        options=model.options,
        check=model.read("check") or {},
        formats=FORMATS,
        encodings=ENCODINGS,
        schemes=SCHEMES,
        bases=listed_models(also=model.options.base),
    )


@blueprint.post("/<model_id>")
def change(model_id: str) -> ResponseReturnValue:
    """Read the files again with the form's options, and train if that button was the one."""
    model = submissions.own_model(model_id)
    if model.recipe and model.is_trainable:
        user_models.rename(model, request.form.get("name") or model.name)
        model = submissions.check(model, options_in_form())
        check = model.read("check")
        if "train" in request.form and model.is_trainable and "corpus" in check:
            if _has_unseen_matches(check):
                flash(_("Check how the labels were matched, then press Train again."))
                return redirect(url_for(".check", model_id=model_id, _anchor="matching"), 303)
            return redirect(url_for("models.show", model_id=start_training(model).id), 303)
    return redirect(url_for(".check", model_id=model_id), 303)


def _has_unseen_matches(check: dict[str, Any]) -> bool:
    """Says whether the base's labels would be renamed in a way that the form did not show."""
    renames = any(old != new for old, new in check.get("base", {}).get("labels", ()))
    return renames and request.form.get("labels-of") != request.form.get("base")


@blueprint.app_template_filter()
def as_text(sentence: dict[str, Any], task: str) -> tuple[str, list[Span]]:
    """Turns a previewed sentence, whose spans count tokens, into text and character spans."""
    tokens = sentence["tokens"]
    joiner = "" if task == "words" or is_unspaced(tokens) else " "
    text = joiner.join(tokens)
    starts = [0, *accumulate(len(token + joiner) for token in tokens)]
    places = ((starts[a], starts[b] - len(joiner), label) for a, b, label in sentence["spans"])
    return text, [Span(start, end, text[start:end], label) for start, end, label in places]
