"""A table, with columns added on its right, as the bytes of a CSV, TSV or xlsx file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import IO, Any

from hmmcore.errors import InputError, LimitError
from hmmcore.exports import FORMULA
from hmmcore.tables.progress import Progress, reporting, untold
from hmmcore.tables.table import Cell, Formatted, Row, Table, cell_text

FORMATS = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
Added = Mapping[str, list[str]]
"""For each new column's name, its cell in each row."""

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
# Those that Excel would show just as they are written: no leading or trailing zero, and no long id.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?:0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9])")
_WIDEST_COLUMN = 60


def require_format(extension: str) -> None:
    if extension not in FORMATS:
        raise InputError("A table is written as .xlsx, .csv or .tsv.")


def write_table(
    table: Table, added: Added, extension: str, file: IO[bytes], progress: Progress = untold
) -> None:
    require_format(extension)
    if extension == "xlsx":
        _write_workbook(table, added, file, progress)
    else:
        kept = table.separator if table.separator in (";", "|") else ","
        _write_delimited(table, added, "\t" if extension == "tsv" else kept or ",", file, progress)


def _joined(table: Table, added: Added, progress: Progress) -> Iterator[tuple[Row, Iterable[str]]]:
    """Each row of the file: its own cells, and the new ones."""
    yield from ((row, ()) for row in table.above)
    if table.header is not None:
        yield table.header, list(added)
    rows = zip(table.rows, zip(*added.values(), strict=True), strict=True)
    yield from reporting(rows, len(table.rows), progress)


def _write_delimited(
    table: Table, added: Added, separator: str, file: IO[bytes], progress: Progress
) -> None:
    """With the byte-order mark that Excel needs. The cells of a CSV go out as they came in."""
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    writer = csv.writer(text, delimiter=separator)
    own = cell_text if table.sheet is None else _as_text
    writer.writerows(
        [*map(own, row), *map(_as_text, new)] for row, new in _joined(table, added, progress)
    )
    text.detach()


def _as_text(cell: Cell) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell_text(cell)


def _write_workbook(table: Table, added: Added, file: IO[bytes], progress: Progress) -> None:
    import xlsxwriter

    _require_room(table, added)
    numeric = _numeric_columns(table) if table.sheet is None else set()
    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(file, options | {"use_zip64": True}) as book:
        sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", table.sheet or "")[:31] or None)
        style = cache(lambda shown: book.add_format({"num_format": shown}))
        _lay_out(sheet, table, added)
        for number, (row, new) in enumerate(_joined(table, added, progress)):
            for index, cell in enumerate(chain(row, new)):
                if cell is None or cell == "":
                    continue
                if _is_long_id(cell):
                    sheet.write_string(number, index, cell_text(cell))
                elif isinstance(cell, Formatted):
                    sheet.write(number, index, cell.value, style(cell.number_format))
                elif not isinstance(cell, str):
                    sheet.write(number, index, cell)
                elif index in numeric and number >= table.header_row:
                    sheet.write_number(number, index, float(cell))
                else:
                    sheet.write_string(number, index, cell)


def _is_long_id(cell: Cell) -> bool:
    """Some programs store one as a number, of which XlsxWriter would keep 16 digits."""
    value = cell.value if isinstance(cell, Formatted) else cell
    return type(value) is int and abs(value) >= 10**16


def _require_room(table: Table, added: Added) -> None:
    """XlsxWriter would drop the excess in silence."""
    width = len(table.columns) + len(added)
    if table.header_row + len(table.rows) > _EXCEL_ROWS or width > _EXCEL_COLUMNS:
        raise LimitError("The table has more rows or columns than xlsx holds. Choose CSV.")
    for number, (row, new) in enumerate(_joined(table, added, untold), 1):
        for cell in chain(row, new):
            if type(cell) is str and len(cell) > _EXCEL_CHARACTERS:
                raise LimitError(
                    "A cell in row %(row)s would pass the 32,767 characters that xlsx holds. "
                    "Choose CSV.",
                    row=number,
                )


def _numeric_columns(table: Table) -> set[int]:
    """A CSV has only text. Ratings should come out as numbers, but no id or postcode."""
    return {
        index
        for index in range(len(table.columns))
        if all(_PLAIN_NUMBER.fullmatch(str(row[index])) for row in table.rows if row[index])
    }


def _lay_out(sheet: Any, table: Table, added: Added) -> None:
    """Wide enough that no date shows as ####, with the header in view."""
    own = ([cell_text(row[i]) for row in table.rows[:50]] for i in range(len(table.columns)))
    columns = zip(chain(table.columns, added), chain(own, added.values()), strict=True)
    for index, (name, cells) in enumerate(columns):
        # In GB18030 a Chinese character has two bytes, as it has the width of two digits.
        widest = max(len(cell.encode("gb18030", "replace")) for cell in [name, *cells[:50]])
        sheet.set_column(index, index, min(max(widest + 2, 10), _WIDEST_COLUMN))
    if 0 < table.header_row <= 5:
        sheet.freeze_panes(table.header_row, 0)
