"""These functions open and close files on the first page. None of them loses what was typed."""

from contextlib import suppress
from dataclasses import asdict, replace

from flask import request
from werkzeug.datastructures import FileStorage

from hmmcore.errors import InputError
from hmmweb.store import uploads
from hmmweb.store.work import UnfinishedError
from hmmweb.workspace import dictionary_files
from hmmweb.workspace.opened_files import DOCUMENT, KeptDocument, keep
from hmmweb.workspace.reading_form import ReadingForm
from hmmweb.workspace.state import Workspace


def apply(workspace: Workspace) -> Workspace:
    """Return the workspace as the request's files or button change it."""
    form = request.form
    entries, ids = dictionary_files.as_pressed(workspace.typed.entries, workspace.dictionary_ids)
    workspace = replace(workspace.retyped(entries=entries), dictionary_ids=ids)
    if closed := form.get("close"):
        workspace = _without(workspace, closed)
    if "edit" in form and workspace.document:
        text, decisions = replace(workspace.document, wait=True).content.text, workspace.decisions
        shut = _without(workspace, workspace.document_id).retyped(text=text, decisions=decisions)
        workspace = replace(shut, pins=workspace.pins)
    if "clear" in form:
        workspace = replace(workspace.retyped(text="", decisions=()), pins={})
    if reopened := form.get("open"):
        workspace = with_kept(workspace, reopened)
    if files := list(filter(None, request.files.getlist("text_file"))):
        workspace = with_kept(workspace, _opened(files))
    return workspace


def with_kept(workspace: Workspace, upload_id: str) -> Workspace:
    if any(each.id == upload_id for each in uploads.owned(dictionary_files.DICTIONARY)):
        return replace(workspace, dictionary_ids=(*workspace.dictionary_ids, upload_id))
    reading = uploads.find(upload_id, DOCUMENT).recall("reading", {})
    return workspace.turned_to(upload_id, ReadingForm(**reading))


def _without(workspace: Workspace, upload_id: str) -> Workspace:
    uploads.close(upload_id)
    if upload_id == workspace.document_id:
        workspace = workspace.turned_to("")
    aside = {key: pins for key, pins in workspace.aside.items() if not key.startswith(upload_id)}
    return replace(workspace, aside=aside)


def _opened(files: list[FileStorage]) -> str:
    """Keep the files and return their id. Files that are refused at once are not kept."""
    upload, reading = keep(DOCUMENT, files), ReadingForm(request.form.get("encoding", ""))
    try:
        upload.remember("reading", asdict(reading))
        with suppress(UnfinishedError):
            KeptDocument(upload, reading).file()
    except InputError:
        uploads.close(upload.id)
        raise
    return upload.id
