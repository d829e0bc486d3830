"""This page lists a model's errors. It quotes the corpus, so only the model's owner may see it."""

from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.exports import bracketed, csv_table
from hmmweb.http.replies import attachment, wants_fragment
from hmmweb.jobs.submissions import own_model
from hmmweb.store.user_models import UserModel

blueprint = Blueprint("mistakes", __name__)
PAGE_SIZE = 10
FILTERS = ("kind", "gold", "predicted")


@blueprint.get("/models/<model_id>/errors")
def browse(model_id: str) -> str:
    model = own_model(model_id)
    mistakes = _filtered(model)
    start = max(0, request.args.get("start", 0, type=int))
    return render_template(
        "models/mistakes.html" if wants_fragment() else "models/mistakes_page.html",
        model=model,
        report=model.read("report"),
        filters={name: request.args[name] for name in FILTERS if name in request.args},
        mistakes=mistakes[start : start + PAGE_SIZE],
        total=len(mistakes),
        start=start,
        page_size=PAGE_SIZE,
    )


@blueprint.get("/models/<model_id>/errors.csv")
def download(model_id: str) -> ResponseReturnValue:
    header = ["kind", "sentence", "before", "gold", "predicted", "after"]
    rows = [
        [_bracketed(row[name]) if name in ("gold", "predicted") else row[name] for name in header]
        for row in _filtered(own_model(model_id))
    ]
    return attachment(csv_table(header, rows), "errors.csv", "text/csv")


@blueprint.get("/api/models/<model_id>/errors")
def record(model_id: str) -> ResponseReturnValue:
    return {"errors": _filtered(own_model(model_id))}


def _filtered(model: UserModel) -> list[dict[str, Any]]:
    """Filters the errors by `kind`, and by the confusion matrix's cell `gold`, `predicted`."""
    if model.status != "ready" or not (model.read("report") or {}).get("source"):
        abort(404)
    kind, *cell = (request.args.get(name) for name in FILTERS)
    return [
        mistake
        for mistake in model.read("errors")
        if (not kind or mistake["kind"] == kind) and (not all(cell) or cell in mistake["cells"])
    ]


def _bracketed(pieces: list[dict[str, str]]) -> str:
    return " ".join(bracketed(p["text"], p["label"]) if p["label"] else p["text"] for p in pieces)
