"""The first page shows a text and its result, to read, export and share."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.analysis import filled
from hmmcore.documents import is_table
from hmmcore.errors import InputError, Message
from hmmweb.http.replies import status_of, wants_fragment
from hmmweb.links import sharing
from hmmweb.links.frozen import Frozen
from hmmweb.links.upgrades import UPGRADES
from hmmweb.pages.shared import announce
from hmmweb.pages.tables import keep_and_show
from hmmweb.store import links
from hmmweb.store.catalog import can_cut_surnames, find_model, listed_models
from hmmweb.store.work import UnfinishedError
from hmmweb.views import result as views
from hmmweb.views.downloads import copied, download, download_index
from hmmweb.views.records import gather
from hmmweb.workspace import file_actions
from hmmweb.workspace.examples import EXAMPLES, example_for
from hmmweb.workspace.opened_files import LONGEST_EDITABLE
from hmmweb.workspace.place import Place
from hmmweb.workspace.query import Query
from hmmweb.workspace.requested import query_in_form, workspace_in_form
from hmmweb.workspace.state import Workspace

blueprint = Blueprint("demo", __name__)
blueprint.context_processor(lambda: {"examples": EXAMPLES, "longest_editable": LONGEST_EDITABLE})

STAGES = {
    "text": Message("Reading the file…"),
    "findings": Message("Learning the document’s own words and names…"),
    "mentions": Message("Going through the whole text…"),
}


@blueprint.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method != "POST":
        return _whole_page(_opening_workspace(), Place())
    files = request.files.getlist("text_file")
    if len(files) == 1 and is_table(files[0].filename or ""):
        return keep_and_show(files[0])
    workspace, place = workspace_in_form(), Place.read(request.values)
    if request.form.get("pinned_to", workspace.fingerprint) != workspace.fingerprint:
        place = replace(place, entry=-1)  # After an edit, another entry may stand there.
    if wants_fragment() and request.headers.get("HX-Target") != "workspace":
        return _result_alone(workspace, place)
    try:
        changed = file_actions.apply(workspace)
    except InputError as error:
        if wants_fragment():
            raise
        return _whole_page(workspace, place, refusal=error)
    is_same_text = changed.fingerprint == workspace.fingerprint
    return _whole_page(changed, place if is_same_text else Place())


@blueprint.post("/share")
def share() -> ResponseReturnValue:
    workspace, place = workspace_in_form(wait=True), Place.read(request.values)
    name = workspace.document.upload.name if workspace.document else ""
    link_id = sharing.share_as_shown(workspace.query, place, name)
    # With the result, since the text may have been edited an instant before it was shared.
    return _result_alone(workspace, place, link_id) if wants_fragment() else announce(link_id)


@blueprint.post("/export/<extension>")
@blueprint.get("/r/<link_id>/export/<extension>", endpoint="export_link")
def export(extension: str, link_id: str | None = None) -> Response:
    link = links.find(link_id) if link_id else None
    source = sharing.result_of(link) if link else query_in_form()
    if extension in ("index", "company", "keywords", "dictionary"):
        return download_index(source, extension, Place.read(request.values))
    if isinstance(source, Frozen) and not source.snapshot:  # The link has only an index.
        abort(404)
    if extension in ("copy", "search"):
        return copied(source, extension)
    return download(source, extension)


def _opening_workspace() -> Workspace:
    if link_id := request.args.get("copy"):
        return Workspace.of(sharing.copy_of(links.find(link_id)))
    if upload_id := request.args.get("open"):
        return file_actions.with_kept(Workspace(Query("", discover=True)), upload_id)
    if model := request.args.get("model"):
        found = find_model(model)
        return Workspace(Query(example_for(found), model, found.task, discover=True))
    example = EXAMPLES.get(request.args.get("example", "words")) or abort(404)
    return Workspace(Query(example.text, example.model, example.task, discover=True))


def _result(workspace: Workspace, place: Place) -> dict[str, Any]:
    context = {"workspace": workspace, "place": place}
    at = request.values.get("at", type=int)
    try:
        query = workspace.query
        if query.pins and "pin" in request.form:
            at = query.pins[-1][0]
        shown = views.shown(query, place, at, request.form.get("other", ""))
    except UnfinishedError as error:
        return context | {
            "view": "working",
            "stage": STAGES[error.name],
            "share": error.share,
            "at": at,
        }
    context |= {
        "query": query,
        "fits_a_link": sharing.fits_a_link(query.text),
        "cuts_surnames": can_cut_surnames(query.model_id),
    }
    return context | shown


def _result_alone(
    workspace: Workspace, place: Place, link_id: str | None = None
) -> ResponseReturnValue:
    result = _result(workspace, place)
    page = render_template("demo/result.html", link_id=link_id, **result)
    is_working = result["view"] == "working"
    is_read_anew = request.form.get("pinned_to") != workspace.fingerprint
    if workspace.document_id and (is_read_anew or not is_working):
        content = workspace.content_if_read
        page += render_template("demo/document.html", apart=True, content=content, **result)
    if not is_working:
        return page
    # The view stays while the next is worked out, and with it the reader's place.
    return page, {"HX-Retarget": "#carried", "HX-Reselect": "#carried", "HX-Reswap": "outerHTML"}


def _whole_page(
    workspace: Workspace, place: Place, refusal: InputError | None = None
) -> ResponseReturnValue:
    """Draws the form and its result. A fault takes the result's place, so nothing typed is lost."""
    try:
        result = _result(workspace, place)
    except InputError as error:
        result, refusal = {"workspace": workspace, "place": place}, refusal or error
    page = render_template(
        # A restored draft comes from no element, and picks its part out of the whole page.
        "demo/workspace.html" if "HX-Trigger" in request.headers else "demo/index.html",
        models=listed_models(also=workspace.typed.chosen_model),
        message=refusal,
        content=workspace.content_if_read,
        **result,
    )
    return page, status_of(refusal)


def _link_page(link: links.SharedLink) -> str:
    frozen = sharing.result_of(link)
    asked = request.args if request.args.keys() - {"lang"} else frozen.place
    at = request.args.get("at", type=int)
    shown = views.shown(frozen, Place.read(asked), at)
    return render_template("demo/shared.html", link=link, name=frozen.name, **shown)


def _link_record(link: links.SharedLink) -> dict[str, Any]:
    frozen = sharing.result_of(link)
    if not frozen.snapshot:
        rows = [
            {"text": e.text, "label": e.label, "count": e.occurrences, "spellings": e.spellings}
            for e in frozen.index.entries
        ]
        return {"task": frozen.task, "entries": rows}
    keywords = frozen.keywords if frozen.task == "words" else None
    record = filled(gather(frozen, request.args.get("page", 1, int), keywords=keywords))
    return record | {"pins": frozen.pins} if frozen.pins and frozen.record_has_pins else record


links.VIEWS[sharing.VIEW] = links.View(_link_page, _link_record, UPGRADES, sharing.title_of)
