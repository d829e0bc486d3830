"""This page lists the files and links that the server keeps for a visitor."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from hmmcore.text.encodings import ENCODINGS
from hmmweb.http.replies import ABOVE_THE_TARGET, go_to, wants_fragment
from hmmweb.store import links, uploads

blueprint = Blueprint("kept", __name__, url_prefix="/kept")
blueprint.add_app_template_global(uploads.owned, "kept_files")
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(known_encodings=ENCODINGS))

LINKS_A_PAGE = 50
OPENED_AT = {
    "document": ("demo.index", "open"),
    "dictionary": ("demo.index", "open"),
    "table": ("tables.show", "upload_id"),
    "redaction": ("redact.show", "upload_id"),
}
"""Each kind of upload is opened at this endpoint, with its id as this argument."""


@blueprint.get("")
def index(is_full: bool = False) -> str:
    page = min(max(request.args.get("page", 1, int), 1), 2**31)
    found = links.owned((page - 1) * LINKS_A_PAGE, LINKS_A_PAGE + 1)
    return render_template(
        "kept/index.html",
        files=uploads.owned(),
        opened_at=OPENED_AT,
        links=found[:LINKS_A_PAGE],
        page=page,
        has_more=len(found) > LINKS_A_PAGE,
        is_full=is_full,
    )


@blueprint.post("/files/<upload_id>/close")
def close(upload_id: str) -> ResponseReturnValue:
    uploads.close(upload_id)
    if wants_fragment():
        return render_template("kept/closed.html")
    return go_to(".index")


@blueprint.post("/links/<link_id>/delete")
def delete_link(link_id: str) -> ResponseReturnValue:
    links.delete(link_id)
    return go_to(".index", page=request.args.get("page"), _anchor="links")


@blueprint.app_errorhandler(uploads.TooManyFilesError)
def ask_which_to_close(_error: Exception) -> ResponseReturnValue:
    if wants_fragment():
        return render_template("kept/which.html", files=uploads.owned()), 413, ABOVE_THE_TARGET
    return index(is_full=True), 413
