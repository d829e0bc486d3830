"""This module adds columns to one sheet of an xlsx file, and leaves all else in it as it was."""

import re
from collections.abc import Mapping
from copy import copy
from typing import IO

from lxml import etree

from hmmcore.documents.archive import Archive, Element, links_path, serialised, write_archive
from hmmcore.documents.new_workbook import column_width
from hmmcore.documents.refusals import refusing_damage
from hmmcore.documents.sheet_xml import SheetXml, escaped
from hmmcore.documents.workbooks import Workbook
from hmmcore.tables.table import Table, column_index, column_letter


def extend_workbook(
    book: Workbook, table: Table, added: Mapping[str, list[str]], file: IO[bytes]
) -> None:
    archive, path = book.archive, book.paths[table.sheet or ""]
    assert archive
    with refusing_damage(book.file.name):
        sheet = SheetXml(archive.read(path))
        frame, first = sheet.frame(), len(table.columns)
    # A cell that is merged into its neighbour shows nothing of its own.
    for merged in frame.iterfind("{*}mergeCells/{*}mergeCell"):
        column, row = _corner(merged)
        if table.header_row <= row <= table.header_row + len(table.rows):
            first = max(first, column + 1)
    has_header = table.header is not None
    columns = [[name, *cells] if has_header else cells for name, cells in added.items()]
    _set_widths(frame, first, list(map(column_width, columns)))
    for stated in frame.findall("{*}dimension"):
        corner = f"{column_letter(first + len(added) - 1)}{table.header_row + len(table.rows)}"
        stated.set("ref", f"A1:{corner}")
    # Sorting by a filter that stopped short of the new columns would part them from their rows.
    _widen(frame.findall("{*}autoFilter"), table, first, len(added))
    changed = {path: sheet.extended(frame, first, len(table.above), columns, has_header)}
    for part in archive.linked(path, "table"):
        root = archive.tree(part)
        if _widen([root, *root.findall("{*}autoFilter")], table, first, len(added)):
            _list_columns(root.find("{*}tableColumns"), list(added))
            changed[part] = serialised(root)
    changed |= _without_macros(archive)
    kept = (part for part in archive if "vbaProject" not in part)
    write_archive(file, ((part, changed.get(part) or archive.read(part)) for part in kept))


def _without_macros(archive: Archive) -> dict[str, bytes]:
    """Return the parts that make an xlsm file an xlsx. Excel opens neither under the other name."""
    parts = "[Content_Types].xml", links_path(archive.main_part)
    old, new = b"ms-excel.sheet.macroEnabled", b"openxmlformats-officedocument.spreadsheetml.sheet"
    return {
        part: re.sub(rb"<(?=[^<>]*vbaProject)[^<>]*/>", b"", archive.read(part)).replace(old, new)
        for part in archive
        if part in parts
    }


def _corner(area: Element) -> tuple[int, int]:
    """Return the last column of an area such as A1:C9, counted from 0, and its last row."""
    corner = area.get("ref", "A1").rpartition(":")[2]
    letters = corner.rstrip("0123456789")
    return column_index(letters), int(corner[len(letters) :] or 0)


def _widen(areas: list[Element], table: Table, first: int, count: int) -> bool:
    """Widen the areas that start in the header and end at the new columns. Return if any did."""
    widened = False
    for area in areas:
        start, (column, row) = area.get("ref", "").partition(":")[0], _corner(area)
        if column == first - 1 and start.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == str(
            table.header_row
        ):
            area.set("ref", f"{start}:{column_letter(column + count)}{row}")
            widened = True
    return widened


def _list_columns(columns: Element, names: list[str]) -> None:
    for number, name in enumerate(names, max(int(column.get("id")) for column in columns) + 1):
        etree.SubElement(columns, columns[0].tag, id=str(number), name=escaped(name))
    columns.set("count", str(len(columns)))


def _set_widths(frame: Element, first: int, widths: list[int]) -> None:
    """Give the new columns their widths, in place of any setting that would hide them."""
    namespace, last = frame.tag.removesuffix("worksheet"), first + len(widths)
    if (columns := frame.find("{*}cols")) is None:
        frame.find("{*}sheetData").addprevious(columns := etree.Element(f"{namespace}cols"))
    settings = [
        etree.Element(f"{namespace}col", min=str(n), max=str(n), width=str(width), customWidth="1")
        for n, width in enumerate(widths, first + 1)
    ]
    for old in columns:
        low, high = int(old.get("min")), int(old.get("max"))
        for start, end in (low, min(high, first)), (max(low, last + 1), high):
            if start <= end:
                settings.append(kept := copy(old))
                kept.attrib.update({"min": str(start), "max": str(end)})
    columns[:] = sorted(settings, key=lambda setting: int(setting.get("min")))
