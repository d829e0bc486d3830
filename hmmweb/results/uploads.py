"""Files opened on the demo page. Their text goes back into the form, and nothing is stored."""

from dataclasses import replace

from flask import request

from hmmcore.errors import InputError
from hmmcore.text.encodings import decode
from hmmweb.results.query import Query, plain_newlines


def with_uploads(query: Query) -> tuple[Query, dict[str, str]]:
    """The query with a text file in place of its text and a dictionary file added to its entries,
    and each file's encoding by its name."""
    encodings: dict[str, str] = {}
    if text := _read("text_file", encodings):
        query = replace(query, text=text, pins=())
    if entries := _read("dictionary_file", encodings):
        query = replace(query, entries="\n".join(filter(None, [entries.rstrip(), query.entries])))
    return query, encodings


def _read(field: str, encodings: dict[str, str]) -> str | None:
    file = request.files.get(field)
    if not file or not (name := file.filename):
        return None
    try:
        text, encodings[name] = decode(file.read(), request.form.get("encoding"))
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=name, cause=error) from None
    if not text.strip():
        raise InputError("The file %(name)s is empty.", name=name)
    return plain_newlines(text)
