"""The rows of an xlsx file.

openpyxl streams them, so limits apply as they arrive, and it knows each number's format. Readers
that build the whole grid first can be made to ask for gigabytes by one far-off cell.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from hmmcore.errors import InputError, LimitError
from hmmcore.tables.table import Cell, Formatted, Row, loosely

# It warns of each feature that it would drop on saving, and nothing is saved with it.
warnings.filterwarnings("ignore", module="openpyxl")


def open_sheets(data: bytes, name: str, max_bytes: int) -> dict[str, Any]:
    """The sheets by their names, hidden ones last."""
    with _damage_reported(name):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > max_bytes:
            raise LimitError(
                "%(name)s unpacks to more than %(limit)s MB. Split it into smaller files.",
                name=name,
                limit=f"{max_bytes / 2**20:,.0f}",
            )
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if not book.worksheets:
        raise InputError("The file %(name)s is empty.", name=name)
    in_order = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return {sheet.title: sheet for sheet in in_order}


def find_sheet(sheets: dict[str, Any], wanted: str) -> str:
    for title in sheets:
        if loosely(title) == loosely(wanted):
            return wanted if wanted in sheets else title
    raise InputError(
        "There is no sheet called “%(name)s”. The sheets are: %(sheets)s.",
        name=wanted,
        sheets=", ".join(sheets),
    )


def sheet_rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # Many programs declare a wrong size.
    with _damage_reported(name):
        for cells in sheet.iter_rows():
            yield list(map(_cell, cells))


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, str):
        return unescape(value) if "_x00" in value else value
    if value is None or cell.number_format == "General":
        return value
    return Formatted(value, cell.number_format)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The zip, XML and cell parsers each raise their own.
        raise InputError("%(name)s is damaged, or is not an xlsx file.", name=name) from error
