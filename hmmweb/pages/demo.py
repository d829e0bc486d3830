"""The demo page: a text and its result, to read, export and share."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.analysis import filled
from hmmcore.errors import InputError
from hmmcore.text.encodings import ENCODINGS
from hmmweb.http.i18n import translate
from hmmweb.http.replies import status_of, wants_fragment
from hmmweb.pages.shared import announce
from hmmweb.results import sharing, views
from hmmweb.results.downloads import download
from hmmweb.results.examples import EXAMPLES, example_for
from hmmweb.results.live import Live
from hmmweb.results.paging import page_edges
from hmmweb.results.query import Query, plain_newlines
from hmmweb.results.records import gather
from hmmweb.results.requested import query_in_form, web_query
from hmmweb.results.uploads import with_uploads
from hmmweb.store import links
from hmmweb.store.catalog import find_model, listed_models

blueprint = Blueprint("demo", __name__)

LONGEST_EDITABLE = 100_000
"""Characters. A browser takes seconds to lay out a textarea that holds a novel."""


@blueprint.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method != "POST":
        return _workspace(_opening_query())
    query = query_in_form()
    if wants_fragment() and request.headers.get("HX-Target") != "workspace":
        return render_template("demo/result.html", query=query, **_result(query))
    match request.args.get("remove"):
        case "text":
            query = replace(query, text="", pins=())
        case "dictionary":
            query = replace(query, entries=plain_newlines(request.form.get("dictionary", "")))
    return _workspace(*with_uploads(query))


@blueprint.post("/share")
def share() -> ResponseReturnValue:
    query = shared = query_in_form()
    if not sharing.fits_a_link(query.text):
        page = views.requested_page(page_edges(query.text))
        shared = query.excerpt(page.start, page.end)
    link_id = sharing.share(shared)
    if not wants_fragment():
        return announce(link_id)
    # With the result, since the text may have been edited an instant before it was shared.
    return render_template("demo/result.html", query=query, link_id=link_id, **_result(query))


@blueprint.post("/export/<extension>")
def export(extension: str) -> Response:
    return download(Live(replace(query_in_form(), search=False)), extension)


@blueprint.get("/r/<link_id>/export/<extension>")
def export_link(link_id: str, extension: str) -> Response:
    return download(sharing.snapshot_of(links.find(link_id)), extension)


def _opening_query() -> Query:
    if link_id := request.args.get("copy"):
        return sharing.copy_of(links.find(link_id))
    if model := request.args.get("model"):
        found = find_model(model)
        return web_query(example_for(found), model, found.task)
    example = EXAMPLES.get(request.args.get("example", "words")) or abort(404)
    return web_query(example.text, example.model, example.task)


def _result(query: Query) -> dict[str, Any]:
    fresh_pin = query.pins[-1][0] if query.pins and "pin" in request.form else None
    shown = views.shown(Live(query), at=fresh_pin)
    return shown | {"shares_page": not sharing.fits_a_link(query.text)}


def _workspace(query: Query, opened: dict[str, str] | None = None) -> ResponseReturnValue:
    """The form with its result. A fault takes the result's place, so that nothing typed is lost."""
    try:
        result, status = _result(query), 200
    except InputError as error:
        result, status = {"message": translate(error)}, status_of(error)
    page = render_template(
        "demo/workspace.html" if request.headers.get("HX-Trigger") else "demo/index.html",
        query=query,
        models=listed_models(also=query.chosen_model),
        examples=EXAMPLES,
        encodings=ENCODINGS,
        opened=opened or {},
        longest_editable=LONGEST_EDITABLE,
        **result,
    )
    return page, status


def _link_page(link: links.Link) -> str:
    return render_template("demo/shared.html", link=link, **views.shown(sharing.snapshot_of(link)))


def _link_record(link: links.Link) -> dict[str, Any]:
    snapshot = sharing.snapshot_of(link)
    return filled(gather(snapshot, request.args.get("page", 1, int)).record(snapshot.keywords))


links.register(sharing.VIEW, _link_page, _link_record)
