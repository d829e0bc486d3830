"""Every page, route and command opens a file through `read_document`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from hmmcore.documents.choices import GUESSED, USUAL_LIMITS, ReadingChoices, ReadingLimits
from hmmcore.documents.document import Document, Section
from hmmcore.documents.kinds import WORKBOOKS, kind_of
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.paragraphs import Paragraph, is_heading
from hmmcore.documents.refusals import naming, refusing_damage
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError
from hmmcore.progress import Progress, untold
from hmmcore.tables import Table
from hmmcore.tables.delimited import read_delimited
from hmmcore.text.encodings import decode

LINE_END = re.compile(r"\r\r?\n|\r")


def read_document(
    name: str,
    data: bytes,
    choices: ReadingChoices = GUESSED,
    limits: ReadingLimits = USUAL_LIMITS,
    progress: Progress = untold,
) -> Document:
    """Read a text or a table, or raise an `InputError` that names the file and the cause."""
    file = OpenFile(name, data, limits)
    with naming(name):
        with refusing_damage(name):
            kind = kind_of(file, choices.as_table)
        if kind == "csv":
            text, encoding = file.decoded(choices.encoding)
            table = read_delimited(text, choices.column, choices.header_row, limits.cells, progress)
        elif kind in WORKBOOKS:
            table, encoding = read_workbook(file, kind, choices), None
        else:
            with refusing_damage(name):
                return _text_document(file, kind, choices)
        column = table.columns[table.index(choices.column or table.text_column())]
    used = ReadingChoices(encoding, None, True, table.sheet, table.header_row, column)
    return Document(name, data, kind, used, limits, table, tuple(file.notices.values()))


def read_workbook(file: OpenFile, kind: str, choices: ReadingChoices) -> Table:
    from hmmcore.documents.workbooks import Workbook

    with refusing_damage(file.name):
        return Workbook(file, kind).table(choices)


def _paragraphs(
    file: OpenFile, kind: str, choices: ReadingChoices
) -> tuple[Iterable[Paragraph], ReadingChoices]:
    """Return the paragraphs and the choices used. A format's library is imported on first use."""
    if kind in ("docx", "epub"):
        from hmmcore.documents.archive import Archive
        from hmmcore.documents.epub import read_epub
        from hmmcore.documents.word import read_docx

        return (read_docx if kind == "docx" else read_epub)(Archive(file)), GUESSED
    if kind == "html":
        from hmmcore.documents.markup import decode_html, read_html

        source, encoding = decode_html(file.data, choices.encoding)
        return read_html(source, file), ReadingChoices(encoding)
    if kind == "pdf":
        from hmmcore.documents.pdf import read_pdf

        lines, used = read_pdf(file), GUESSED
    else:
        source, encoding = decode(file.data, choices.encoding)
        file.require_short(len(source) // 2)  # Joining its lines may yet shorten it.
        lines = LINE_END.sub("\n", source).rstrip("\n").split("\n")
        used = ReadingChoices(encoding, as_table=False)
    joined = lines
    if choices.joins_lines is not False:
        joined = unwrap(lines, is_known=bool(choices.joins_lines), typeset=kind == "pdf")
    joins_lines = choices.joins_lines or len(joined) < len(lines)
    return (Paragraph(line.rstrip("\n")) for line in joined), replace(used, joins_lines=joins_lines)


def _text_document(file: OpenFile, kind: str, choices: ReadingChoices) -> Document:
    """Return the document of a running text. An empty line stands before each of its parts."""
    if choices.as_table:
        raise InputError(
            "%(file)s is a file of the kind %(kind)s, not a table. Save its table as xlsx or CSV.",
            file=file.name,
            kind=kind,
        )
    paragraphs, used = _paragraphs(file, kind, choices)
    lines: list[str] = []
    headings, parts, length, current = [], [], 0, ""
    for text, is_marked, part in paragraphs:
        if part and part != current:
            lines.append("")
            length, current = length + 1, part
            parts.append(Section(part, length))
        file.require_short(length + len(text))
        if not part and (is_marked or is_heading(text)):
            headings.append(Section(" ".join(text.lstrip("#").split()), length))
        lines.append(text)
        length += len(text) + 1
    if not any(map(str.strip, lines)):
        raise InputError("There is no text in %(file)s.", file=file.name)
    read = "\n".join(lines), tuple(file.notices.values()), tuple(headings), tuple(parts)
    return Document(file.name, file.data, kind, used, file.limits, *read)
