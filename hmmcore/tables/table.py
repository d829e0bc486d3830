"""A table in memory, whichever format it came in."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from hmmcore.errors import InputError

Value = str | int | float | date | time | timedelta | None

_SAMPLED_ROWS = 200
_LETTER = re.compile(r"[^\W\d_]")
_CHINESE = re.compile("[\u3400-\u9fff]")


class Formatted(NamedTuple):
    """A number or date with the format that a spreadsheet shows it in, such as `000000`."""

    value: Value
    number_format: str


Cell = Value | Formatted
Row = list[Cell]


@dataclass(frozen=True)
class TableLimits:
    unpacked_bytes: int = 512 * 2**20
    """Of the files inside an xlsx."""
    cells: int = 10_000_000
    characters: int = 100_000_000


@dataclass(frozen=True, eq=False)
class Table:
    header: Row | None
    rows: list[Row]
    """All as wide as the header. Empty ones are kept, so that rows keep their numbers."""
    above: list[Row]
    """What stands before the header, such as a title."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """A distinct name for each column: its heading, or else its letter."""
        names: dict[str, None] = {}
        for index, cell in enumerate(self.header or [None] * len(self.rows[0])):
            name, letter = " ".join(cell_text(cell).split()), column_letter(index)
            while not name or name in names:
                name = f"{name} ({letter})" if name else letter
            names[name] = None
        return tuple(names)

    @property
    def header_row(self) -> int:
        """As a spreadsheet numbers it, or 0 if there is none."""
        return 0 if self.header is None else len(self.above) + 1

    @property
    def first_row(self) -> int:
        """The number that a spreadsheet gives to `rows[0]`."""
        return self.header_row + 1

    def index(self, column: str) -> int:
        """Finds a column by its name, in any case or width, or else by its letter."""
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
        """The column's cell in each row, as text. An empty cell is an empty string."""
        index = self.index(column)
        return [cell_text(row[index]) for row in self.rows]

    def text_column(self) -> str:
        """The column that most looks like prose."""
        sample = self.rows[:_SAMPLED_ROWS]

        def prose(index: int) -> int:
            text = "".join({cell_text(row[index]) for row in sample})
            # Addresses and ids are long too, but have no Chinese and no spaces.
            words = len(_CHINESE.findall(text)) + text.count(" ")
            return 20 * words + len(_LETTER.findall(text))

        return self.columns[max(range(len(self.columns)), key=prose)]


def cell_text(cell: Cell) -> str:
    """Dates are written as in ISO 8601, and a number keeps the zeros that its format adds."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case Formatted(int(number), zeros) if not zeros.strip("0"):
            return str(number).zfill(len(zeros))
        case Formatted(datetime() as day, shown) if day.time() == time() and "h" not in shown:
            return str(day.date())
        case Formatted(value):
            return cell_text(value)
        case float() if cell.is_integer() and abs(cell) < 1e21:
            return str(int(Decimal(repr(cell))))  # Without the digits that binary makes up.
    return str(cell)


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
