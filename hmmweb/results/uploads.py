"""Files opened on the demo page. Their text goes back into the form, and nothing is stored."""

from dataclasses import replace

from flask import request

from hmmcore.errors import InputError
from hmmcore.text.encodings import decode
from hmmweb.results.query import Query, plain_newlines

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
}
"""Those offered for when the guess is wrong."""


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
    data = file.read()
    if not data.startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        text, encodings[name] = decode(data, request.form.get("encoding"))
        if not text.strip():
            raise InputError("The file %(name)s is empty.", name=name)
        if "\0" not in text:
            return plain_newlines(text)
    raise InputError("%(name)s is not plain text. Save it as a .txt file first.", name=name)
