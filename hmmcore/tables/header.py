"""These functions find which row of a table, if any, holds the names of its columns."""

import re
from collections import Counter
from collections.abc import Sequence

from hmmcore.errors import InputError
from hmmcore.tables.table import Cell, Row, Table, cell_text, loosely

HEADER_WITHIN = 30
_FIGURE = re.compile(r"[-+(¥$€£]?\d[\d\s.,:/%)T年月日-]*")
_USUAL_HEADING = re.compile(
    r"(?i:(?:\w+[ _-])?(?:id|no|name|text|title|body|content|review|comment|message|sentence|post"
    r"|note|answer|description|label|type|category|date|word|term)s?)"
    r"|\w{0,4}(?:[内內]容|[评評][论論价價语語]|文本|正文|[标標][题題签籤]|名[称稱字]|姓名|[序编編][号號]"
    r"|[类類][别別型]|[备備][注註]|描述|摘要|留言|意[见見]|句子|[词詞][语語条條]|日期|地址)"
)
_PROSE = re.compile(r"[。！!]|\w{3}\.$")


def with_header(
    rows: list[Row], column: str | None, header_row: int | None, separator: str | None = None
) -> Table:
    """Return the rows as a table. The name of a `column` helps to guess the `header_row`."""
    if not any(map(reach, rows)):
        raise InputError("It is empty.")
    if header_row is None:
        header_row = find_header(rows, column)
    if not 0 <= header_row <= len(rows):
        raise InputError("The table has no row %(row)s.", row=header_row)
    start = max(header_row - 1, 0)
    above, body = rows[:start], rows[start:]
    width = max([len(body[0]), *(reach(row) for row in body if len(row) > len(body[0]))])
    if separator and header_row and width > len(body[0]):
        # The text of such a row would be cut short, or read from another column.
        raise InputError(
            "Row %(row)s has more cells than the header. If a text holds “%(separator)s”, put it "
            "in quotation marks. Otherwise give every column a name.",
            row=next(n for n, row in enumerate(body, header_row) if reach(row) > len(body[0])),
            separator=separator.replace("\t", "⇥"),
        )
    for row in body:
        if len(row) != width:
            row[:] = row[:width] + [None] * (width - len(row))
    return Table(body[0], body[1:], above) if header_row else Table(None, body, above)


def find_header(rows: list[Row], column: str | None) -> int:
    """Return the header's row, counted from 1, or 0 if the table starts with its data."""
    start = next((number for number, row in enumerate(rows) if reach(row)), 0)
    top = rows[start : start + HEADER_WITHIN]
    reaches = Counter(filter(None, map(reach, top)))
    usual = max(reaches, key=lambda width: (reaches[width], width), default=0)

    def is_wide(row: Row, below: Row) -> bool:
        """Titles and notes are narrower than the header, or fill fewer of its columns."""
        fills_most = _filled(row) > max(1, usual / 2) and reach(below) > 0
        return fills_most or (reach(row) >= usual and 2 * _filled(row) >= usual)

    wide = list(map(is_wide, top, [*top[1:], []]))
    first = wide.index(True) if any(wide) else list(map(reach, top)).index(usual)
    if row_naming([top[first]], column):
        return start + first + 1
    if named := row_naming(top, column):
        return start + named
    # Of a header in two rows, the first groups the columns and the second names each.
    if top[first + 2 :] and _names(top[first + 1]) > _names(top[first][:usual]):
        first += _is_header(top, first + 1, surely=True)
    # If that row is data, a narrower one above it may still name some of the columns.
    for number in range(first, -1, -1):
        if (number == first or _filled(top[number]) > 1) and _is_header(top, number):
            return start + number + 1
    return 0


def _is_header(top: list[Row], number: int, surely: bool = False) -> bool:
    """Return whether a row differs from those below it as names differ from values.

    If it must do so `surely`, the lengths of its cells are not evidence enough.
    """
    below = [row for row in top[number + 1 :] if reach(row)]
    pairs = [
        (name, [text for row in below if row[index:] and (text := cell_text(row[index]).strip())])
        for index, cell in enumerate(top[number])
        if (name := cell_text(cell).strip())
    ]
    over_figures = [name for name, values in pairs if are_figures(values)]
    if over_figures:
        return not all(map(_FIGURE.fullmatch, over_figures))
    if any(_USUAL_HEADING.fullmatch(name) and name not in values for name, values in pairs):
        return True
    if surely or any(_PROSE.search(name) or name in values for name, values in pairs):
        return False
    return not all(_is_like(name, values) for name, values in pairs)


def are_figures(values: Sequence[str]) -> bool:
    """Return whether nearly all of a column's values are numbers or dates."""
    return sum(bool(_FIGURE.fullmatch(value)) for value in values) > 0.7 * len(values)


def _is_like(name: str, values: list[str]) -> bool:
    """Return whether a cell could be one of the values, by its script and its length."""
    alike = [value for value in values if value.isascii() == name.isascii()]
    is_question = name.endswith(("?", "？"))
    return bool(alike) and len(name) >= 0.7 * min(map(len, alike)) and not is_question


def row_naming(top: list[Row], column: str | None) -> int | None:
    """Return the first row, counted from 1, that has the column's name in a cell."""
    # A lone letter may mean a column by its place, and be some row's value.
    if column and not (len(column) == 1 and column.isascii()):
        wanted = loosely(column)
        for number, row in enumerate(top, 1):
            if any(loosely(cell_text(cell)) == wanted for cell in row):
                return number
    return None


def reach(row: Sequence[Cell]) -> int:
    """Return how many cells a row has up to the last that holds anything."""
    count = len(row)
    while count and row[count - 1] in (None, ""):
        count -= 1
    return count


def _filled(row: Row) -> int:
    return sum(cell not in (None, "") for cell in row)


def _names(row: Row) -> int:
    return len(set(row) - {None, ""})
