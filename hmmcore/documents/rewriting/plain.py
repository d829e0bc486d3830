"""These functions edit plain text and CSV in place, so that every other byte stays as it was."""

import codecs
import re

from hmmcore.documents.document import Document
from hmmcore.documents.rewriting.editor import Editor
from hmmcore.text.encodings import decode

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    "\ufeff".encode("gb18030"): "gb18030",
}


def rewrite_plain(document: Document, editor: Editor) -> bytes:
    source, _ = decode(document.data, document.choices.encoding)
    return encoded_like(document, editor.as_read([source], document.text, "body")[0])


def rewrite_delimited(document: Document, editor: Editor) -> bytes:
    source, _ = decode(document.data, document.choices.encoding)
    table, row, column = document.table, 1, 0
    assert table and table.separator
    separator = table.separator
    headings = dict(enumerate(table.columns if table.header else ()))

    def edit(found: re.Match[str]) -> str:
        nonlocal row, column
        inside, bare, ending = found.groups()
        text = bare or (inside or "").replace('""', '"')
        new = editor.text(text, "cell", headings.get(column, "") if row > table.header_row else "")
        row, column = (row, column + 1) if ending == separator else (row + 1, 0)
        if new == text:
            return found[0]
        if inside is not None or (table.quoted and re.search(f'^"|[{separator}\r\n]', new)):
            new = '"' + new.replace('"', '""') + '"'
        return new + ending

    quoted = r'"((?>[^"]*(?:""[^"]*)*))"' if table.quoted else r"(?!)()"
    cell = rf"(?:{quoted}|([^{separator}\r\n]*+))([{separator}]|\r\n?|\n|\Z)"
    return encoded_like(document, re.sub(cell, edit, source))


def encoded_like(document: Document, text: str, errors: str = "strict") -> bytes:
    """Return a text in the file's encoding, or in UTF-8 if that cannot hold it."""
    mark = next((mark for mark in _MARKS if document.data.startswith(mark)), b"")
    try:
        return mark + text.encode(_MARKS.get(mark) or document.choices.encoding or "utf-8", errors)
    except UnicodeError:
        return text.encode("utf-8-sig")
