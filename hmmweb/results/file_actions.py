"""Opening and closing files on the first page."""

import re
from dataclasses import replace

from flask import request
from werkzeug.datastructures import FileStorage

from hmmcore.errors import InputError
from hmmweb.results.decisions import with_decisions
from hmmweb.results.opened_files import (
    DICTIONARY,
    DOCUMENT,
    LONGEST_EDITABLE,
    Document,
    keep_dictionary,
    read_dictionary,
)
from hmmweb.results.workspace import Workspace
from hmmweb.store import uploads
from hmmweb.store.work import UnfinishedError

LONGEST_NOTE = 10_000
"""Characters. A file no longer than this goes into the text box, and is not kept."""


def apply(workspace: Workspace) -> tuple[Workspace, dict[str, str]]:
    """What the request's files or button make of it, and each file's encoding by its name."""
    form, encodings = request.form, dict[str, str]()
    encoding = form.get("encoding") or None
    if closed := form.get("close"):
        workspace = _without(workspace, closed)
    if "edit" in form and workspace.document:
        text = replace(workspace.document, wait=True).content.text
        workspace = replace(_without(workspace, workspace.document_id), pins=workspace.pins)
        workspace = replace(workspace, typed=replace(workspace.typed, text=text))
    if "clear" in form:
        workspace = replace(workspace, typed=replace(workspace.typed, text=""), pins={})
    if reopened := form.get("open"):
        workspace = _with_kept(workspace, reopened)
    if file := request.files.get("dictionary_file"):
        entries, encodings[str(file.filename)] = read_dictionary(file, encoding)
        workspace = _with_entries(workspace, str(file.filename), entries)
    if files := sorted(filter(None, request.files.getlist("text_file")), key=_natural_order):
        workspace = _with_document(workspace, Document.keep(files, encoding), encodings)
    return workspace, encodings


def save_decisions(workspace: Workspace) -> None:
    if workspace.document:
        workspace.document.save_decisions(workspace.typed.decisions)


def _without(workspace: Workspace, upload_id: str) -> Workspace:
    uploads.close(upload_id)
    if upload_id == workspace.document_id:
        return replace(workspace, document_id="", pins={})
    others = tuple(each for each in workspace.dictionary_ids if each != upload_id)
    return replace(workspace, dictionary_ids=others)


def _with_kept(workspace: Workspace, upload_id: str) -> Workspace:
    if any(upload.id == upload_id for upload in uploads.owned(DICTIONARY)):
        return replace(workspace, dictionary_ids=(*workspace.dictionary_ids, upload_id))
    saved = Document(uploads.find(upload_id, DOCUMENT), False).saved_decisions()
    typed = replace(workspace.typed, decisions=with_decisions(saved, workspace.typed.decisions))
    return replace(workspace, typed=typed, document_id=upload_id, pins={})


def _with_entries(workspace: Workspace, name: str, entries: str) -> Workspace:
    if len(entries) > LONGEST_EDITABLE:
        kept = keep_dictionary(name, entries)
        return replace(workspace, dictionary_ids=(*workspace.dictionary_ids, kept.id))
    entries = "\n".join(filter(None, [workspace.typed.entries.rstrip(), entries]))
    return replace(workspace, typed=replace(workspace.typed, entries=entries))


def _with_document(
    workspace: Workspace, document: Document, encodings: dict[str, str]
) -> Workspace:
    opened = replace(workspace, document_id=document.upload.id, pins={})
    try:
        content = document.content
    except UnfinishedError:
        return opened
    except InputError:
        uploads.close(document.upload.id)
        raise
    encodings |= content.encodings
    if len(content.text) > LONGEST_NOTE or content.files[1:]:
        return opened
    uploads.close(document.upload.id)
    return replace(opened, document_id="", typed=replace(workspace.typed, text=content.text))


def _natural_order(file: FileStorage) -> list[str]:
    """`2.txt` before `10.txt`."""
    pieces = re.split(r"([0-9]+)", str(file.filename).casefold())
    return [piece.zfill(20) if piece.isdigit() else piece for piece in pieces]
