"""From a file's bytes to a `Table`: its format, its sheet and its header."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePath

from hmmcore.errors import InputError, LimitError
from hmmcore.tables.delimited import delimited_rows, find_separator
from hmmcore.tables.progress import Progress, reporting, untold
from hmmcore.tables.table import Cell, Row, Table, TableLimits, cell_text, loosely
from hmmcore.text.encodings import decode

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".et", ".numbers")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEADER_WITHIN = 30


def is_table(name: str) -> bool:
    """By its name. True also of the spreadsheets that `read_table` says how to convert."""
    return PurePath(name).suffix.lower() in SUFFIXES + _OTHER_SPREADSHEETS


def read_table(
    data: bytes,
    name: str,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    header_row: int | None = None,
    max_rows: int | None = None,
    progress: Progress = untold,
    limits: TableLimits = TableLimits(),  # noqa: B008
) -> Table:
    """The content decides the format, and `name` is for messages.

    `column` helps to find the sheet and the header. `header_row` counts from 1, and is 0 for a
    table with none. `max_rows` reads only the top of the file, for a preview.
    """
    is_zip = data.startswith(_ZIP)
    if data.startswith(_OLD_OFFICE) or (
        is_zip and PurePath(name).suffix.lower() in _OTHER_SPREADSHEETS[1:]
    ):
        raise InputError(
            "%(name)s has a password, or a format that cannot be read. "
            "Save it as xlsx or CSV, without a password.",
            name=name,
        )
    if is_zip:
        from hmmcore.tables.workbooks import find_sheet, open_sheets, sheet_rows

        sheets = open_sheets(data, name, limits.unpacked_bytes)
        heights = {title: found.max_row or 0 for title, found in sheets.items()}

        tops = {
            title: _gather(islice(sheet_rows(found, name), _HEADER_WITHIN), limits)
            for title, found in sheets.items()
            if not sheet
        }
        title = find_sheet(sheets, sheet) if sheet else _likeliest_sheet(tops, column)
        source = reporting(sheet_rows(sheets[title], name), heights[title], progress)
        rows = _gather(islice(source, max_rows), limits)
        table = _with_header(rows, name, column, header_row)
        return replace(table, sheet=title, sheets=tuple(sheets))

    try:
        text, encoding = decode(data, encoding)
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=name, cause=error) from None
    separator = find_separator(text)
    records = reporting(delimited_rows(text, separator), text.count("\n"), progress)
    lines = _gather(islice(records, max_rows), limits, trim=False)
    table = _with_header(lines, name, column, header_row, separator)
    return replace(table, separator=separator or ",", encoding=encoding)


def _likeliest_sheet(tops: dict[str, list[Row]], column: str | None) -> str:
    """The first with the column, or else with much text: a cover or a note may come before it."""
    sizes = {
        title: sum(len(cell) for row in top for cell in row if isinstance(cell, str))
        for title, top in tops.items()
    }
    most = max(sizes.values())
    named = (title for title, top in tops.items() if _row_naming(top, column))
    return next(chain(named, (title for title in tops if 2 * sizes[title] >= most)))


def _gather(source: Iterable[Sequence[Cell]], limits: TableLimits, trim: bool = True) -> list[Row]:
    """The rows down to the last that holds anything. `trim` drops the empty cells that end one."""
    rows: list[Row] = []
    width = height = cells = characters = 0
    for row in source:
        reach = _reach(row)
        rows.append(list(row[:reach] if trim else row))
        if reach:
            width, height = max(width, len(rows[-1])), len(rows)
        cells += len(row) or 1
        characters += sum([len(cell) for cell in row if type(cell) is str])
        if max(cells, width * height) > limits.cells:
            raise LimitError(
                "The table has more than %(limit)s cells. Split it into smaller files.",
                limit=f"{limits.cells:,}",
            )
        if characters > limits.characters:
            raise LimitError(
                "The table has more than %(limit)s characters. Split it into smaller files.",
                limit=f"{limits.characters:,}",
            )
    return rows[:height]


def _with_header(
    rows: list[Row],
    name: str,
    column: str | None,
    header_row: int | None,
    separator: str | None = None,
) -> Table:
    if not rows:
        raise InputError("The file %(name)s is empty.", name=name)
    if header_row is None:
        header_row = _find_header(rows[:_HEADER_WITHIN], column)
    if not 0 <= header_row <= len(rows):
        raise InputError("The table has no row %(row)s.", row=header_row)
    start = max(header_row - 1, 0)
    above, body = rows[:start], rows[start:]
    width = max(len(body[0]), *map(_reach, body))
    if separator and header_row and width > len(body[0]):
        # The text of such a row would be cut short, or read from another column.
        raise InputError(
            "Row %(row)s has more cells than the header. If a text holds “%(separator)s”, put it "
            "in quotation marks. Otherwise give every column a name.",
            row=next(n for n, row in enumerate(body, header_row) if _reach(row) > len(body[0])),
            separator=separator.replace("\t", "⇥"),
        )
    for row in body:
        if len(row) != width:
            row[:] = row[:width] + [None] * (width - len(row))
    return Table(body[0], body[1:], above) if header_row else Table(None, body, above)


def _find_header(top: list[Row], column: str | None) -> int:
    """The first row as wide as most are, since titles and notes are narrower."""
    reaches = Counter(filter(None, map(_reach, top)))
    usual = max(reaches, key=lambda reach: (reaches[reach], reach), default=0)

    def is_wide(row: Row, below: Row) -> bool:
        names_most = sum(cell not in (None, "") for cell in row) > max(1, usual / 2)
        return _reach(row) >= usual or (names_most and _reach(below) > 0)

    number = list(map(is_wide, top, [*top[1:], []])).index(True) + 1
    if _row_naming([top[number - 1]], column):
        return number
    return _row_naming(top, column) or number


def _row_naming(top: list[Row], column: str | None) -> int | None:
    # A lone letter may mean a column by its place, and be some row's value.
    if column and not (len(column) == 1 and column.isascii()):
        wanted = loosely(column)
        for number, row in enumerate(top, 1):
            if any(loosely(cell_text(cell)) == wanted for cell in row):
                return number
    return None


def _reach(row: Sequence[Cell]) -> int:
    """How many cells there are up to the last that holds anything."""
    reach = len(row)
    while reach and row[reach - 1] in (None, ""):
        reach -= 1
    return reach
