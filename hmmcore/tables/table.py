"""A `Table` holds rows in memory, whichever format they came in."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache, cached_property

from hmmcore.errors import InputError, LimitError

Cell = str | int | float | date | time | timedelta | None
Row = list[Cell]

_SAMPLED_ROWS = 200
_LETTER = re.compile(r"[^\W\d_]")
_CHINESE = re.compile("[\u3400-\u9fff]")


@dataclass(frozen=True, eq=False)
class Table:
    header: Row | None
    rows: list[Row]
    """The rows are all of one width. Empty ones are kept, so that rows keep their numbers."""
    above: list[Row]
    """These rows stand before the header, as a title does."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    quoted: bool = True
    """This says whether quotation marks enclosed the cells of a CSV, or were part of them."""
    uncomputed: frozenset[int] = frozenset()
    """These columns have formulas for which the file holds no value."""
    merged: tuple[tuple[int, int, int], ...] = ()
    """Each merged cell has here its column, its first row and its last, counted from 0."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Each column has a distinct name, which is its heading or else its letter."""
        names: dict[str, None] = {}
        for index, cell in enumerate(self.header or [None] * len(self.rows[0])):
            name, letter = " ".join(cell_text(cell).split()), column_letter(index)
            while not name or name in names:
                name = f"{name} ({letter})" if name else letter
            names[name] = None
        return tuple(names)

    @property
    def header_row(self) -> int:
        """The header's row is numbered as in a spreadsheet, and is 0 if there is none."""
        return 0 if self.header is None else len(self.above) + 1

    @property
    def first_row(self) -> int:
        """This is the number that a spreadsheet gives to `rows[0]`."""
        return self.header_row + 1

    def index(self, column: str) -> int:
        """Find a column by its name, in any case or width, or else by its letter."""
        if column in self.columns:
            return self.columns.index(column)
        for names in self.columns, map(column_letter, range(len(self.columns))):
            if (wanted := loosely(column)) in (keys := list(map(loosely, names))):
                return keys.index(wanted)
        raise InputError(
            "There is no column called “%(name)s”. The columns are: %(columns)s.",
            name=column,
            columns=", ".join(name[:40] for name in self.columns[:50]),
        )

    def texts(self, column: str) -> list[str]:
        """Return the column's cell in each row as text. An empty cell is an empty string."""
        index = self.index(column)
        texts = [cell_text(row[index]) for row in self.rows]
        if index in self.uncomputed and not any(texts):
            raise InputError(
                "The column “%(name)s” has formulas without saved values. Open the file in a "
                "spreadsheet program and save it, so that they are worked out.",
                name=self.columns[index],
            )
        return texts

    def groups(self, column: str) -> list[str]:
        """Return the column's texts, with that of a merged cell in every row that it covers."""
        names, index = self.texts(column), self.index(column)
        for own, top, bottom in self.merged:
            if own == index and top >= self.header_row:
                rows = slice(top - self.header_row, bottom - self.header_row + 1)
                names[rows] = names[rows][:1] * len(names[rows])
        return names

    def text_column(self) -> str:
        """Return the name of the column that most looks like prose."""
        sample = self.rows[:_SAMPLED_ROWS]

        def prose(index: int) -> int:
            text = "".join({cell_text(row[index]) for row in sample})
            # Addresses and ids are long too, but have no Chinese and no spaces.
            words = len(_CHINESE.findall(text)) + text.count(" ")
            return 20 * words + len(_LETTER.findall(text))

        return self.columns[max(range(len(self.columns)), key=prose)]


def cell_text(cell: Cell) -> str:
    """Return a cell as text, with a date as in ISO 8601 and a duration as in 26:30:00."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case float() if cell.is_integer() and abs(cell) < 1e21:
            return str(int(Decimal(repr(cell))))  # Without the digits that binary makes up.
        case float():
            return f"{cell:.15g}"  # A spreadsheet shows 0.1 + 0.2 as 0.3.
    return str(cell)


def require_cells(count: int, limit: int) -> None:
    if count > limit:
        raise LimitError(
            "The table has more than %(limit)s cells. Split it into smaller files.",
            limit=f"{limit:,}",
        )


@cache
def column_index(letters: str) -> int:
    return 26 * (column_index(letters[:-1]) + 1) + ord(letters[-1]) - ord("A") if letters else -1


@cache
def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
