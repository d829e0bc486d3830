"""These routes give the panels under a result, their shared links, and their answers as JSON."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from hmmcore.errors import InputError, LimitError, require_at_most
from hmmcore.explanation import explain
from hmmweb.display.labels import state_name
from hmmweb.display.trellis.cursor import Cursor
from hmmweb.display.trellis.view import TrellisView
from hmmweb.explain import panels
from hmmweb.explain.focus import Focus, doubts_on
from hmmweb.http.bodies import json_body
from hmmweb.links.sharing import settings_to_copy
from hmmweb.pages.shared import announce
from hmmweb.settings import current_settings
from hmmweb.store import links
from hmmweb.store.catalog import is_built_in
from hmmweb.workspace.query import Query
from hmmweb.workspace.requested import field, query_in_form, query_in_json

blueprint = Blueprint("explain", __name__)

PANELS = ("why", "readings", "trellis", "correct")
DEFAULT_READINGS = 5
UNPUBLISHED = ("lattice", "query")
"""A link's JSON leaves these parts out. The query may hold a private model's id."""


@blueprint.app_template_global()
def detail(query: Query) -> Markup:
    """Renders the tabs under a result, and the panel that the address asks for, if any."""
    if (panel := request.args.get("panel")) in PANELS:
        return Markup(_render(panel, query))
    return Markup(render_template("explain/detail.html", query=query))


blueprint.add_app_template_filter(panels.main_reason)


@blueprint.app_template_filter()
def with_state_names(view: TrellisView) -> TrellisView:
    states = list(map(state_name, view.tables.states))
    return replace(view, tables=replace(view.tables, states=states))


@blueprint.post("/explain/<panel>")
def show(panel: str) -> str:
    return _render(panel, query_in_form())


@blueprint.post("/explain/<panel>/share")
def share(panel: str) -> ResponseReturnValue:
    focus = requested_focus(query_in_form())
    settings = settings_to_copy(focus.sentence_query)
    shown = _contents(panel, focus)
    shown["query"] = settings
    if view := shown.pop("view", None):
        shown |= panels.pack(view.tables) | {"cursor": str(view.cursor)}
    shown["built_in"] = focus.model_id if is_built_in(focus.model_id) else None
    return announce(links.create("explanation", shown))


@blueprint.post("/api/readings")
def readings() -> Response:
    query = query_in_json(body := json_body())
    n = _checked(field(body, "n", int, DEFAULT_READINGS))
    limit = current_settings().max_text_characters
    require_at_most(
        len(query.text) * n,
        limit,
        "The readings would be too long: the limit is %(limit)s characters in all.",
    )
    found = query.model.readings(query.text, n, query.dictionary, query.pins)
    listed = [reading.to_dict() for reading in found]
    return jsonify(text=query.text, model=query.model.name, readings=listed)


@blueprint.post("/api/explain")
def explanation() -> Response:
    query = query_in_json(body := json_body())
    start, end = (field(body, name, int, None) for name in ("start", "end"))
    if start is None or end is None or not 0 <= start <= end <= len(query.text):
        raise InputError("“start” and “end” are required, in order, and within the text.")
    sentences = (query.prose.excerpt(a, b) for a, b in query.prose.sentences if b > start)
    model = query.model.choose(next(sentences, query.text))
    found = explain(model, query.text, start, end, query.dictionary, query.pins)
    return jsonify({"text": query.text, "model": model.name} | found.to_dict())


def requested_focus(query: Query) -> Focus:
    start, end = (request.values.get(name, type=int) for name in ("start", "end"))
    return Focus.find(query, start, end, request.values.get("page", 1, int))


def _render(panel: str, query: Query) -> str:
    focus = requested_focus(query)
    doubts = doubts_on(query, focus.page) if panel == "correct" and focus.sentences[1:] else []
    contents = _contents(panel, focus)
    return render_template(
        "explain/detail.html", query=query, focus=focus, doubts=doubts, **contents
    )


def _contents(panel: str, focus: Focus) -> dict[str, Any]:
    contents: dict[str, Any] = {
        "panel": panel,
        "text": focus.text,
        "model": focus.model.name,
        "task": focus.model.task,
        "start": focus.start,
        "end": focus.end,
        "pins": focus.pins,
    }
    match panel:
        case "why":
            return contents | panels.why(focus)
        case "readings":
            n = _checked(request.args.get("n", DEFAULT_READINGS, int))
            return contents | panels.readings(focus, n)
        case "trellis":
            is_weighted = focus.model.kind == "context"
            opening = Cursor(position=focus.tokens[0], logarithms=is_weighted)
            cursor = Cursor.parse(request.values.get("go"), opening)
            view = TrellisView(panels.tables(focus), cursor, is_weighted)
            return contents | {"view": view, "kind": focus.model.kind}
        case "correct":
            return contents | {"spans": [span._asdict() for span in focus.analysis.spans]}
    return abort(404)


def _checked(n: int) -> int:
    if n > (limit := current_settings().max_readings):
        raise LimitError("That is too many readings: the limit is %(limit)s.", limit=limit)
    if n < 1:
        raise InputError("“n” must be at least 1.")
    return n


def _shared_page(link: links.SharedLink) -> str:
    shown = dict(link.payload)
    if shown["panel"] == "trellis":
        cursor = Cursor.parse(request.args.get("go", shown["cursor"]), Cursor())
        shown["view"] = TrellisView(panels.unpack(shown), cursor, shown["kind"] == "context")
    shown["has_query"] = shown.pop("query", None) is not None
    return render_template("explain/shared.html", link=link, **shown)


def _shared_record(link: links.SharedLink) -> dict[str, Any]:
    record = {name: value for name, value in link.payload.items() if name not in UNPUBLISHED}
    return record | panels.unpack(link.payload).to_dict() if "lattice" in link.payload else record


links.VIEWS["explanation"] = links.View(_shared_page, _shared_record)
