"""These two functions list all the text in a document's file, and write it again with edits."""

import io
import re
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from hmmcore.documents.document import Document
from hmmcore.documents.open_file import OpenFile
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
    file = OpenFile(name, document.data, document.limits)  # Its notices must not tell the old name.
    with refusing_damage(document.name):
        return Rewritten(file.name, _content(document, editor, file), tuple(file.notices.values()))


def _content(document: Document, editor: Editor, file: OpenFile) -> bytes:
    """Return the new file's bytes. A format's library is imported on first use."""
    if document.kind == "txt":
        return rewrite_plain(document, editor)
    if document.kind == "csv":
        return rewrite_delimited(document, editor)
    if document.kind == "html":
        from hmmcore.documents.rewriting.web_page import rewrite_page

        return rewrite_page(document, editor, file)
    if document.kind in ("pdf", "epub"):
        file.add_notice(
            "A PDF or an e-book comes back as text, so %(file)s has no pictures or layout."
        )
        # These say which pages are missing. The other notices quote the file, names and all.
        for own in document.notices:
            if "pages" in own.values:
                file.add_notice(own.template, **own.values)
        return (editor.text(document.text, "body") + "\n").encode(errors="replace")
    from hmmcore.documents.archive import Archive
    from hmmcore.documents.rewriting.office import OfficeRewriter
    from hmmcore.documents.rewriting.workbook import WorkbookRewriter
    from hmmcore.documents.workbooks import Workbook

    if document.kind == "docx":
        return OfficeRewriter(Archive(file), editor).write()
    book = Workbook(file, document.kind)
    if document.kind != "xlsx":
        from hmmcore.documents.columns import ONLY_VALUES
        from hmmcore.documents.new_workbook import NewSheet, write_workbook

        sheets = {title: NewSheet(book.rows(title), 0, seen) for title, seen in book.sheets.items()}
        write_workbook(sheets, converted := io.BytesIO())
        book = Workbook(replace(file, data=converted.getvalue()), "xlsx")
        file.add_notice(ONLY_VALUES.template)
    return WorkbookRewriter(book, document.choices, editor).write()
