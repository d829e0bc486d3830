"""This page opens a table, adds columns to it, and counts the words of its texts."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from hmmcore import exports
from hmmcore.collection.columns import ADDITIONS
from hmmcore.documents import TABLE_SUFFIXES as SUFFIXES
from hmmcore.documents.columns import FORMATS
from hmmcore.errors import InputError
from hmmweb.http.replies import attachment, go_to, status_of, wants_fragment
from hmmweb.store import uploads
from hmmweb.store.catalog import working_models
from hmmweb.store.work import UnfinishedError
from hmmweb.tables import views
from hmmweb.tables.form import TableForm
from hmmweb.tables.opened import OpenedTable, is_slow_to_open
from hmmweb.workspace.opened_files import TABLE, keep

blueprint = Blueprint("tables", __name__, url_prefix="/tables")

VIEWS = ("add", "counts", "keywords", "rows")
FRAGMENTS = {"table-output": "tables/output.html", "table-result": "tables/result.html"}


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("tables/index.html", opened=uploads.owned(TABLE), suffixes=SUFFIXES)
    if not (file := request.files.get("table_file")):
        raise InputError("Choose a CSV, TSV or xlsx file.")
    return keep_and_show(file)


def keep_and_show(file: FileStorage) -> ResponseReturnValue:
    """Keep a table and lead to its page, from this page or from another."""
    return go_to("tables.show", upload_id=keep(TABLE, [file]).id)


@blueprint.route("/<upload_id>", methods=["GET", "POST"])
def show(upload_id: str) -> ResponseReturnValue:
    form = TableForm.of_request(upload := uploads.find(upload_id, TABLE))
    view = request.values.get("view")
    context: dict[str, Any] = {"view": view if view in VIEWS else VIEWS[0], "opened": None}
    try:
        if request.method == "GET" and is_slow_to_open(upload):
            raise UnfinishedError(0)  # The page comes first, to show the progress.
        opened = OpenedTable.of(upload, form)
        context["opened"], form = opened, opened.form
        context |= views.shown(opened, context["view"])
    except UnfinishedError as unfinished:
        context["share"] = unfinished.share
    except InputError as error:  # It takes the result's place, so that nothing typed is lost.
        context["message"] = error
    # While the table is read only its bar is redrawn, so that the form can be filled in meanwhile.
    is_just_read = "reading" in request.args and (context["opened"] or "message" in context)
    target = "table-workspace" if is_just_read else request.headers.get("HX-Target", "")
    template = FRAGMENTS.get(target, "tables/workspace.html")
    page = render_template(
        template if wants_fragment() else "tables/page.html",
        upload=upload,
        form=form,
        models=working_models(),
        additions=ADDITIONS,
        extensions=FORMATS,
        **context,
    )
    headers = {"HX-Retarget": f"#{target}"} if is_just_read else {}
    return page, status_of(context.get("message")), headers


@blueprint.post("/<upload_id>/download")
def download(upload_id: str) -> Response:
    opened = _opened(upload_id)
    file, extension = opened.with_additions(), opened.form.extension
    return send_file(file, FORMATS[extension], True, _file_name(opened, f"trellis.{extension}"))


@blueprint.post("/<upload_id>/words.csv")
def download_words(upload_id: str) -> Response:
    opened = _opened(upload_id)
    content = exports.csv_table(*views.word_list(opened, request.form.get("view", "")))
    return attachment(content, _file_name(opened, "words.csv"), FORMATS["csv"])


@blueprint.post("/<upload_id>/close")
def close(upload_id: str) -> ResponseReturnValue:
    uploads.close(upload_id)
    return go_to("tables.index")


def _opened(upload_id: str) -> OpenedTable:
    upload = uploads.find(upload_id, TABLE)
    return OpenedTable.of(upload, TableForm.of_request(upload))


def _file_name(opened: OpenedTable, ending: str) -> str:
    return f"{PurePath(opened.kept.upload.name).stem}-{ending}"
