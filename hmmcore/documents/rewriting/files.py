"""These two functions list all the text in a document's file, and write it again with edits."""

import io
import re
from pathlib import PurePath
from typing import NamedTuple

from hmmcore.documents.document import Document
from hmmcore.documents.refusals import refusing_damage
from hmmcore.documents.rewriting.editor import Editor, Find, Stretch
from hmmcore.documents.rewriting.plain import rewrite_delimited, rewrite_plain
from hmmcore.errors import Message

_NEW_SUFFIXES = {"pdf": ".txt", "epub": ".txt", "xls": ".xlsx", "ods": ".xlsx"}


class Rewritten(NamedTuple):
    name: str
    data: bytes
    notices: tuple[Message, ...]
    """The notices say what was removed and what could not be searched. They use the new name."""


def stretches(document: Document) -> list[Stretch]:
    """Return each different stretch that `rewrite` will ask about, those of the body first."""
    found: dict[Stretch, tuple[()]] = {}
    rewrite(document, lambda stretch: found.setdefault(stretch, ()))
    return sorted(found, key=lambda stretch: stretch.place not in ("body", "cell"))


def rewrite(document: Document, find: Find) -> Rewritten:
    """Return the file with the edits that `find` gives for each stretch, its name included."""
    editor, path = Editor(find), PurePath(document.name)
    stem = re.sub(r'[\\/:*?"<>|\0-\x1f]', "_", editor.value(path.stem))
    name = stem + _NEW_SUFFIXES.get(document.kind, path.suffix)
    notices: list[Message] = []
    with refusing_damage(document.name):
        data = _content(document, editor, name, notices)
    return Rewritten(name, data, tuple(notices))


def _content(document: Document, editor: Editor, name: str, notices: list[Message]) -> bytes:
    """Return the new file's bytes. A format's library is imported on first use."""
    if document.kind == "txt":
        return rewrite_plain(document, editor)
    if document.kind == "csv":
        return rewrite_delimited(document, editor)
    if document.kind == "html":
        from hmmcore.documents.rewriting.web_page import rewrite_page

        return rewrite_page(document, editor, name, notices)
    if document.kind in ("pdf", "epub"):
        notices.append(
            Message(
                "A PDF or an e-book comes back as text, so %(file)s has no pictures or layout.",
                file=name,
            )
        )
        # These say which pages are missing. The other notices quote the file, names and all.
        missing = [own for own in document.notices if "pages" in own.values]
        notices += [Message(own.template, **own.values | {"file": name}) for own in missing]
        return (editor.text(document.text, "body") + "\n").encode(errors="replace")
    from hmmcore.documents.archive import Archive
    from hmmcore.documents.rewriting.office import OfficeRewriter
    from hmmcore.documents.rewriting.workbook import WorkbookRewriter
    from hmmcore.documents.workbooks import Workbook

    if document.kind == "docx":
        archive = Archive(document.name, document.data, document.limits)
        return OfficeRewriter(archive, editor).write(name, notices)
    book = Workbook(document.name, document.data, document.kind, document.limits)
    if document.kind != "xlsx":
        from hmmcore.documents.columns import only_values
        from hmmcore.documents.new_workbook import NewSheet, write_workbook

        sheets = {title: NewSheet(book.rows(title), 0, seen) for title, seen in book.sheets.items()}
        write_workbook(sheets, converted := io.BytesIO())
        book = Workbook(document.name, converted.getvalue(), "xlsx", document.limits)
        notices.append(only_values(name))
    return WorkbookRewriter(book, document.choices, editor).write(name, notices)
