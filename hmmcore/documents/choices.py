"""These classes hold what a user may choose about reading a file, and what a host may limit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadingChoices:
    """The choices say how to read a file. One that is None is guessed, or does not apply."""

    encoding: str | None = None
    joins_lines: bool | None = None
    """This says whether the lines of a hard-wrapped paragraph become one line."""
    as_table: bool | None = None
    """This says whether a text file is CSV or TSV. The guess goes by the file's name."""
    sheet: str | None = None
    header_row: int | None = None
    """The header's row counts from 1, and is 0 in a table that has none."""
    column: str | None = None
    """The column of texts is given by its name or its letter."""


@dataclass(frozen=True)
class ReadingLimits:
    """A file that passes one of these limits is refused with a `LimitError`."""

    characters: int = 100_000_000
    cells: int = 10_000_000
    unpacked_bytes: int = 512 << 20
    pages: int = 3_000


GUESSED, USUAL_LIMITS = ReadingChoices(), ReadingLimits()
