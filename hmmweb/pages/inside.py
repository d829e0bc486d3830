"""This page shows a model's start and transition probabilities and its symbols, also as CSV."""

from itertools import chain
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore import Model
from hmmcore.errors import LimitError
from hmmcore.explanation import inspection
from hmmcore.exports import csv_table
from hmmweb.http.replies import attachment, wants_fragment
from hmmweb.pages.shared import announce
from hmmweb.store import links
from hmmweb.store.catalog import find_model, require_open

blueprint = Blueprint("inside", __name__, url_prefix="/models/<model_id>/inside")

LIKELIEST = 10
LONGEST_LOOK_UP = 50
UNSEEN = "(unseen)"
"""This row of emissions.csv stands for any symbol that has no row of its own in that state."""


@blueprint.url_defaults
def _keep_the_standard_of_names(endpoint: str, values: dict[str, Any]) -> None:
    if request.blueprint == blueprint.name and not _has_whole_names():
        values["names"] = "split"


@blueprint.route("", methods=["GET", "POST"])
def index(model_id: str) -> str:
    """A look-up is posted, to keep what was typed out of addresses and so out of logs."""
    model = _find(model_id)
    if wants_fragment():
        return render_template("inside/found.html", **_look_up(model))
    return render_template("inside/page.html", model_id=model_id, **_contents(model))


@blueprint.post("/share")
def share(model_id: str) -> ResponseReturnValue:
    return announce(links.create("inside", _contents(_find(model_id))))


@blueprint.get("/<any(start, transitions, emissions):table>.csv")
def download(model_id: str, table: str) -> Response:
    model = _find(model_id)
    states, start, transition = inspection.parameters(model)
    if table == "start":
        data = csv_table(["state", "probability"], zip(states, start.tolist(), strict=True))
    elif table == "transitions":
        rows = ([state, *row] for state, row in zip(states, transition.tolist(), strict=True))
        data = csv_table(["from", *states], rows)
    else:
        totals = inspection.emission_totals(model)
        unseen = ((state, UNSEEN, 0, 1 / total) for state, total in totals.items())
        emitted = ((*row, totals[row[0]]) for row in chain(inspection.emission_rows(model), unseen))
        data = csv_table(["state", "symbol", "count", "probability", "denominator"], emitted)
    return attachment(data, f"{table}.csv", "text/csv")


def _find(model_id: str) -> Model:
    require_open(model_id)
    return abort(404) if model_id == "auto" else find_model(model_id).with_names(_has_whole_names())


def _has_whole_names() -> bool:
    return request.args.get("names") != "split"


def _contents(model: Model) -> dict[str, Any]:
    states, start, transition = inspection.parameters(model)
    return {
        "model": model.name,
        "kind": model.kind,
        "task": model.task,
        "splits_names": model.scorers.splits_names,
        "states": list(states),
        "start": start.tolist(),
        "transition": transition.tolist(),
        "numerators": [table.tolist() for table in inspection.numerators(model)],
        "symbols": len(model.scorers.textbook.symbols),
        "likeliest": inspection.likeliest(model, LIKELIEST),
        **_look_up(model),
    }


def _look_up(model: Model) -> dict[str, Any]:
    text = request.form.get("text", "").strip()
    if len(text) > LONGEST_LOOK_UP:
        raise LimitError("The limit for a look-up is %(limit)s characters.", limit=LONGEST_LOOK_UP)
    as_word = model.word_counts().get(text, 0) if text and model.task == "words" else None
    return {
        "text": text,
        "as_word": as_word,
        "totals": inspection.emission_totals(model),
        "found": inspection.look_up(model, text) if text else [],
    }


def _shared_page(link: links.SharedLink) -> str:
    return render_template("inside/shared.html", link=link, **link.payload)


links.VIEWS["inside"] = links.View(_shared_page)
