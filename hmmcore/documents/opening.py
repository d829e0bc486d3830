"""Every page, route and command opens a file through `read_document`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from hmmcore.documents.choices import GUESSED, USUAL_LIMITS, ReadingChoices, ReadingLimits
from hmmcore.documents.document import Document, Section
from hmmcore.documents.kinds import WORKBOOKS, kind_of
from hmmcore.documents.paragraphs import Paragraph, is_heading
from hmmcore.documents.refusals import naming, refusing_damage, too_long
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError, Message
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
    notices: list[Message] = []
    with naming(name):
        with refusing_damage(name):
            kind = kind_of(name, data, choices.as_table, limits)
        if kind == "csv" or kind in WORKBOOKS:
            table = _table(name, data, kind, choices, limits, progress, notices)
            used = _table_choices(table, choices.column)
            return Document(name, data, kind, used, limits, table, notices=tuple(notices))
        if choices.as_table:
            raise InputError(
                "%(file)s is a file of the kind %(kind)s, not a table. Save its table as xlsx or "
                "CSV.",
                file=name,
                kind=kind,
            )
        with refusing_damage(name):
            paragraphs, used = _paragraphs(name, data, kind, choices, limits, notices)
            text, headings, parts = _running_text(name, paragraphs, limits)
    told = tuple({str(notice): notice for notice in notices}.values())
    return Document(name, data, kind, used, limits, text, headings, parts, told)


def _table(
    name: str,
    data: bytes,
    kind: str,
    choices: ReadingChoices,
    limits: ReadingLimits,
    progress: Progress,
    notices: list[Message],
) -> Table:
    if kind != "csv":
        from hmmcore.documents.workbooks import Workbook

        with refusing_damage(name):
            return Workbook(name, data, kind, limits).table(choices, notices)
    text, encoding = decode(data, choices.encoding)
    if len(text) > limits.characters:
        raise too_long(name, limits.characters)
    table = read_delimited(text, choices.column, choices.header_row, limits.cells, progress)
    return replace(table, encoding=encoding)


def _table_choices(table: Table, column: str | None) -> ReadingChoices:
    column = table.columns[table.index(column)] if column else table.text_column()
    return ReadingChoices(table.encoding, None, True, table.sheet, table.header_row, column)


def _paragraphs(
    name: str,
    data: bytes,
    kind: str,
    choices: ReadingChoices,
    limits: ReadingLimits,
    notices: list[Message],
) -> tuple[Iterable[Paragraph], ReadingChoices]:
    """Return the paragraphs and the choices used. A format's library is imported on first use."""
    if kind in ("docx", "epub"):
        from hmmcore.documents.archive import Archive
        from hmmcore.documents.epub import read_epub
        from hmmcore.documents.word import read_docx

        read = read_docx if kind == "docx" else read_epub
        return read(Archive(name, data, limits), notices), GUESSED
    if kind == "html":
        from hmmcore.documents.markup import decode_html, read_html

        source, encoding = decode_html(data, choices.encoding)
        return read_html(source, name, notices), ReadingChoices(encoding)
    if kind == "pdf":
        from hmmcore.documents.pdf import read_pdf

        lines, used = read_pdf(name, data, limits, notices), GUESSED
    else:
        source, encoding = decode(data, choices.encoding)
        if len(source) > 2 * limits.characters:
            raise too_long(name, limits.characters)
        lines = LINE_END.sub("\n", source).rstrip("\n").split("\n")
        used = ReadingChoices(encoding, as_table=False)
    joined = lines
    if choices.joins_lines is not False:
        joined = unwrap(lines, is_known=bool(choices.joins_lines), typeset=kind == "pdf")
    joins_lines = choices.joins_lines or len(joined) < len(lines)
    return (Paragraph(line.rstrip("\n")) for line in joined), replace(used, joins_lines=joins_lines)


def _running_text(
    name: str, paragraphs: Iterable[Paragraph], limits: ReadingLimits
) -> tuple[str, tuple[Section, ...], tuple[Section, ...]]:
    """Return the text, its headings and its parts. An empty line stands before each part."""
    lines: list[str] = []
    headings, parts, length, current = [], [], 0, ""
    for text, is_marked, part in paragraphs:
        if part and part != current:
            lines.append("")
            length, current = length + 1, part
            parts.append(Section(part, length))
        if length + len(text) > limits.characters:
            raise too_long(name, limits.characters)
        if not part and (is_marked or is_heading(text)):
            headings.append(Section(" ".join(text.lstrip("#").split()), length))
        lines.append(text)
        length += len(text) + 1
    if not any(map(str.strip, lines)):
        raise InputError("There is no text in %(file)s.", file=name)
    return "\n".join(lines), tuple(headings), tuple(parts)
