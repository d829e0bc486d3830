"""The first page and Tables keep a dictionary file in this one way, beside the typed entries.

A form names each of its files by id. The controls are `dictionary_field` in kept/dictionary.html.
"""

from collections.abc import Iterable
from io import BytesIO
from itertools import islice

from flask import request
from werkzeug.datastructures import FileStorage

from hmmcore.dictionary.entries import read_entries
from hmmcore.dictionary.fields import read_header
from hmmcore.dictionary.findings import set_findings_aside
from hmmcore.documents.refusals import naming
from hmmcore.errors import InputError
from hmmweb.settings import current_settings
from hmmweb.store import uploads
from hmmweb.store.reading import read_word_list
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace.memory import Memory
from hmmweb.workspace.opened_files import LONGEST_EDITABLE

DICTIONARY = "dictionary"
SHOWN_LINES = 3

_texts = Memory(8)


def ids_in_form() -> tuple[str, ...]:
    return tuple(dict.fromkeys(request.form.getlist("kept_dictionary")))


def texts_of(ids: Iterable[str]) -> tuple[str, ...]:
    files = (uploads.find(each, DICTIONARY).folder / "entries" for each in ids)
    return tuple(_texts.recall(str(file), lambda: file.read_bytes().decode()) for file in files)  # noqa: B023


def as_pressed(typed: str, ids: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Return the typed entries and the files' ids as the request's file or button changes them."""
    form = request.form
    closed = {form.get("close_dictionary"), edited := form.get("edit_dictionary")}
    if edited:
        typed = "\n".join(filter(None, [typed.rstrip(), *texts_of([edited])]))
    if used := form.get("use_dictionary"):
        ids = (*ids, used)
    if file := request.files.get("dictionary_file"):
        # A file is added again because it was misread or has been corrected.
        owned = uploads.owned(DICTIONARY)
        earlier = {each.id for each in owned if each.id in ids and each.name == file.filename}
        ids, closed = (*ids, _keep(file, replaces=bool(earlier)).id), closed | earlier
    for each in filter(None, closed):
        uploads.close(each)
    return typed, tuple(each for each in dict.fromkeys(ids) if each not in closed)


def _keep(file: FileStorage, replaces: bool) -> KeptUpload:
    name = str(file.filename)
    text, encoding, notices = read_word_list(file, request.form.get("encoding") or None)
    if not (lines := (text := text.rstrip()).split("\n"))[-1]:
        raise InputError("The file %(name)s is empty.", name=name)
    with naming(name):  # Read alone and at once, a faulty line has its own number and file.
        read_entries(set_findings_aside(lines, []), current_settings().max_dictionary_entries)
    entries = (line[:40] for line in lines if line.strip() and not read_header(line))
    return uploads.keep(
        DICTIONARY,
        name,
        {"entries": BytesIO(text.encode())},
        lines=len(lines),
        opening=list(islice(entries, SHOWN_LINES)),
        is_editable=len(text) <= LONGEST_EDITABLE,
        encoding=encoding,
        notices=notices,
        replaces=replaces,
    )
