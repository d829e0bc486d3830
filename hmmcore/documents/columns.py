"""This module writes a table, with columns added on its right, as a CSV, TSV or xlsx file."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import IO

from hmmcore.documents.document import Document
from hmmcore.documents.open_file import OpenFile
from hmmcore.errors import InputError, LimitError, Message
from hmmcore.progress import Progress, reporting, untold
from hmmcore.tables.delimited import FORMULA
from hmmcore.tables.table import Cell, Row, Table, cell_text

FORMATS = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}

ONLY_VALUES = Message(
    "%(file)s comes back as xlsx, with the values of every sheet but without formulas, formats or "
    "pictures. To keep those, save it as xlsx first."
)

Added = Mapping[str, list[str]]
"""Each new column's name is mapped to its cell in each row."""

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
# Excel shows these just as they are written: they have no leading or trailing zero, and are short.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?:0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9])")


def require_format(extension: str) -> None:
    if extension not in FORMATS:
        raise InputError("A table is written as .xlsx, .csv or .tsv.")


def lost_in_writing(document: Document, extension: str) -> list[Message]:
    """Return notices of what the file has and its output in this format will not."""
    if extension == "xlsx" and document.name.lower().endswith(".xlsm"):
        return [Message("%(file)s comes back as xlsx, without its macros.", file=document.name)]
    if document.kind == "csv" or document.kind == extension:
        return []
    if extension == "xlsx":
        return [Message(ONLY_VALUES.template, file=document.name)]
    return [
        Message("CSV and TSV hold only the values of one sheet of %(file)s.", file=document.name)
    ]


def write_table(
    document: Document, added: Added, extension: str, file: IO[bytes], progress: Progress = untold
) -> None:
    require_format(extension)
    table = document.table
    assert table
    if extension != "xlsx":
        kept = table.separator if table.separator in (";", "|") else ","
        _write_delimited(table, added, "\t" if extension == "tsv" else kept or ",", file, progress)
        return
    from hmmcore.documents.new_workbook import NewSheet, write_workbook
    from hmmcore.documents.same_workbook import extend_workbook
    from hmmcore.documents.workbooks import Workbook

    _require_room(table, added, document.kind)
    title, sheets = table.sheet or "Sheet1", {}
    if document.kind != "csv":
        book = Workbook(OpenFile(document.name, document.data, document.limits), document.kind)
        if document.kind == "xlsx":
            extend_workbook(book, table, added, file)
            return
        sheets = {name: NewSheet(book.rows(name), 0, shown) for name, shown in book.sheets.items()}
    rows = [[*row, *new] for row, new in _joined(table, added, progress)]
    if document.kind == "csv":
        _make_numbers(rows[table.header_row :], len(table.columns))
    write_workbook(sheets | {title: NewSheet(rows, table.header_row)}, file)


def _joined(table: Table, added: Added, progress: Progress) -> Iterator[tuple[Row, Sequence[str]]]:
    """Yield each row of the file as its own cells and the new ones."""
    yield from ((row, ()) for row in table.above)
    if table.header is not None:
        yield table.header, list(added)
    rows = zip(table.rows, zip(*added.values(), strict=True), strict=True)
    yield from reporting(rows, len(table.rows), progress)


def _write_delimited(
    table: Table, added: Added, separator: str, file: IO[bytes], progress: Progress
) -> None:
    """Write UTF-8 with the byte-order mark that Excel needs. A CSV's cells go out unchanged."""
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    writer = csv.writer(text, delimiter=separator)
    own = cell_text if table.sheet is None else _as_text
    writer.writerows(
        [*map(own, row), *map(_as_text, new)] for row, new in _joined(table, added, progress)
    )
    text.detach()


def _as_text(cell: Cell) -> str:
    """Return a cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell_text(cell)


def _require_room(table: Table, added: Added, kind: str) -> None:
    width = len(table.columns) + len(added)
    if table.header_row + len(table.rows) > _EXCEL_ROWS or width > _EXCEL_COLUMNS:
        raise LimitError("The table has more rows or columns than xlsx holds. Choose CSV.")
    own = () if kind == "xlsx" else zip(*table.rows, strict=True)
    for cells in chain(own, added.values()):
        for number, cell in enumerate(cells, table.first_row):
            if type(cell) is str and len(cell) > _EXCEL_CHARACTERS:
                raise LimitError(
                    "A cell in row %(row)s would pass the 32,767 characters that xlsx holds. "
                    "Choose CSV.",
                    row=number,
                )


def _make_numbers(rows: list[Row], width: int) -> None:
    """A CSV has only text. This turns a column of ratings into numbers, but no id or postcode."""
    for index in range(width):
        if all(_PLAIN_NUMBER.fullmatch(str(row[index])) for row in rows if row[index]):
            for row in rows:
                row[index] = float(str(row[index])) if row[index] else None
