"""Opening and closing files on the first page."""

import re
from contextlib import suppress
from dataclasses import replace

from flask import request
from werkzeug.datastructures import FileStorage

from hmmcore.collection.decisions import Decisions
from hmmcore.documents import ReadingChoices, is_plain_text, read_document
from hmmcore.errors import InputError
from hmmweb.store import uploads
from hmmweb.store.work import UnfinishedError
from hmmweb.workspace.opened_files import (
    DICTIONARY,
    DOCUMENT,
    LONGEST_EDITABLE,
    KeptDocument,
    keep_dictionary,
    read_dictionary,
)
from hmmweb.workspace.state import Workspace

LONGEST_NOTE = 30_000
"""Bytes. A plain file no longer than this goes into the text box, and is not kept."""


def apply(workspace: Workspace) -> tuple[Workspace, dict[str, str]]:
    """What the request's files or button make of it, and each file's encoding by its name."""
    form, encodings = request.form, dict[str, str]()
    encoding = form.get("encoding") or None
    if closed := form.get("close"):
        workspace = _without(workspace, closed)
    if "edit" in form and workspace.document:
        text = replace(workspace.document, wait=True).content.text
        uploads.close(workspace.document_id)
        workspace = replace(workspace, typed=replace(workspace.typed, text=text), document_id="")
    if "clear" in form:
        workspace = _about_another(workspace, text="")
    if reopened := form.get("open"):
        workspace = with_kept(workspace, reopened)
    if file := request.files.get("dictionary_file"):
        entries, encodings[str(file.filename)] = read_dictionary(file, encoding)
        workspace = _with_entries(workspace, str(file.filename), entries)
    if files := sorted(filter(None, request.files.getlist("text_file")), key=_natural_order):
        workspace = _with_text(workspace, files, encoding, encodings)
    return workspace, encodings


def _about_another(
    workspace: Workspace, document_id: str = "", text: str | None = None, decisions: Decisions = ()
) -> Workspace:
    """Pins and decisions are about one text, and never pass to the next."""
    text = workspace.typed.text if text is None else text
    typed = replace(workspace.typed, text=text, decisions=decisions)
    return replace(workspace, typed=typed, document_id=document_id, pins={})


def _without(workspace: Workspace, upload_id: str) -> Workspace:
    uploads.close(upload_id)
    if upload_id == workspace.document_id:
        return _about_another(workspace)
    others = tuple(each for each in workspace.dictionary_ids if each != upload_id)
    return replace(workspace, dictionary_ids=others)


def with_kept(workspace: Workspace, upload_id: str) -> Workspace:
    if any(upload.id == upload_id for upload in uploads.owned(DICTIONARY)):
        return replace(workspace, dictionary_ids=(*workspace.dictionary_ids, upload_id))
    saved = KeptDocument(uploads.find(upload_id, DOCUMENT), False).saved_decisions()
    return _about_another(workspace, upload_id, decisions=saved)


def _with_entries(workspace: Workspace, name: str, entries: str) -> Workspace:
    if len(entries) > LONGEST_EDITABLE:
        kept = keep_dictionary(name, entries)
        return replace(workspace, dictionary_ids=(*workspace.dictionary_ids, kept.id))
    entries = "\n".join(filter(None, [workspace.typed.entries.rstrip(), entries]))
    return replace(workspace, typed=replace(workspace.typed, entries=entries))


def _with_text(
    workspace: Workspace, files: list[FileStorage], encoding: str | None, encodings: dict[str, str]
) -> Workspace:
    name, opening = str(files[0].filename), files[0].read(LONGEST_NOTE + 1)
    if len(files) == 1 and len(opening) <= LONGEST_NOTE and is_plain_text(name, opening):
        note = read_document(name, opening, ReadingChoices(encoding))
        encodings[name] = str(note.choices.encoding)
        return _about_another(workspace, text=note.text)
    document = KeptDocument.keep(files, encoding)
    try:
        with suppress(UnfinishedError):
            encodings |= document.content.encodings
    except InputError:
        uploads.close(document.upload.id)
        raise
    return _about_another(workspace, document.upload.id)


def _natural_order(file: FileStorage) -> list[str]:
    """`2.txt` before `10.txt`."""
    pieces = re.split(r"([0-9]+)", str(file.filename).casefold())
    return [piece.zfill(20) if piece.isdigit() else piece for piece in pieces]
