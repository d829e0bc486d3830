"""This module writes a plain xlsx file, for a table that came in another format."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import IO, NamedTuple
from xml.sax.saxutils import quoteattr

from hmmcore.documents.archive import write_archive
from hmmcore.documents.sheet_xml import DATE_STYLES, value_cells
from hmmcore.tables.table import Cell, cell_text

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_ROLES = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_STYLES = (
    f'<styleSheet {_MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills>'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/>'
    "</fill></fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>"
    + "".join(f'<xf numFmtId="{n}" applyNumberFormat="1"/>' for n in (0, *DATE_STYLES.values()))
    + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_WIDEST_COLUMN, _LONGEST_TITLE = 60, 31


class NewSheet(NamedTuple):
    rows: Sequence[Sequence[Cell]]
    header_row: int = 0
    is_visible: bool = True


def write_workbook(sheets: Mapping[str, NewSheet], file: IO[bytes]) -> None:
    """Write the sheets under their titles."""
    paths = [f"worksheets/sheet{number}.xml" for number in range(1, len(sheets) + 1)]
    roles = dict.fromkeys(paths, "worksheet") | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{role}+xml"/>'
        for path, role in (roles | {"workbook.xml": "sheet.main"}).items()
    )
    titles: list[str] = []
    listed = ""
    for number, (title, sheet) in enumerate(sheets.items(), 1):
        titles.append(sheet_title(title, titles))
        state = "visible" if sheet.is_visible else "hidden"
        listed += f'<sheet name={quoteattr(titles[-1])} sheetId="{number}" state="{state}" '
        listed += f'r:id="rId{number}"/>'
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default '
        f'Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _links({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_ROLES}"><sheets>{listed}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": _links(roles),
        "xl/styles.xml": _STYLES,
    }
    written = [
        (f"xl/{path}", _sheet(own)) for path, own in zip(paths, sheets.values(), strict=True)
    ]
    write_archive(file, [*((path, text.encode()) for path, text in parts.items()), *written])


def sheet_title(wanted: str, taken: Sequence[str]) -> str:
    """Return the nearest title that a spreadsheet allows and that is not taken."""
    stem = re.sub(r"[:*?/\\]", " ", wanted).replace("[", "(").replace("]", ")").strip("'")
    title, number = stem[:_LONGEST_TITLE], 1
    while title.casefold() in map(str.casefold, taken):
        title = f"{stem[: _LONGEST_TITLE - 4]} {(number := number + 1)}"
    return title


def column_width(cells: Sequence[Cell]) -> int:
    """Return a width, in digits, at which no date shows as ####."""
    # In GB18030 a Chinese character has two bytes, as it has the width of two digits.
    widths = (len(cell_text(cell).encode("gb18030", "replace")) for cell in cells[:50])
    return min(max(max(widths, default=0) + 2, 10), _WIDEST_COLUMN)


def _links(roles: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_ROLES}/{role}" Target="{path}"/>'
        for number, (path, role) in enumerate(roles.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _sheet(sheet: NewSheet) -> bytes:
    rows, header, view = sheet.rows, sheet.header_row, ""
    if 0 < header <= 5:
        view = f'<sheetViews><sheetView workbookViewId="0"><pane ySplit="{header}" state="frozen" '
        view += f'topLeftCell="A{header + 1}" activePane="bottomLeft"/></sheetView></sheetViews>'
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{column_width(cells)}" customWidth="1"/>'
        for n, cells in enumerate(zip(*rows[max(header - 1, 0) :][:50], strict=False), 1)
    )
    columns = (value_cells(number, cells) for number, cells in enumerate(zip_longest(*rows)))
    body = (
        b'<row r="%d">%b</row>' % (n, b"".join(row))
        for n, row in enumerate(zip(*columns, strict=True), 1)
    )
    head = f"<worksheet {_MAIN}>{view}{widths and f'<cols>{widths}</cols>'}<sheetData>"
    return b"".join([head.encode(), *body, b"</sheetData></worksheet>"])
