"""A `Workbook` reads the sheets of an xlsx, xls or ods file as rows of values.

The library calamine reads the values. It builds a sheet's whole grid and knows nothing of formats
or formulas, so an xlsx sheet's XML is also searched for the few things that it would miss.
"""

import io
import re
from dataclasses import replace
from functools import cached_property
from itertools import chain

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from hmmcore.documents.archive import Archive, attribute
from hmmcore.documents.choices import ReadingChoices
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.refusals import encrypted
from hmmcore.documents.sheet_xml import SheetXml
from hmmcore.errors import InputError, LimitError
from hmmcore.tables.header import HEADER_WITHIN, row_naming, with_header
from hmmcore.tables.table import Row, Table, column_letter, loosely, require_cells

_ZEROS_FORMAT = re.compile(rb'formatCode="00+"')
_ODS_FORMULA_CELL = re.compile(rb'<table:table-cell [^<]*?table:formula="[^"]*"[^<>]*')
_CELL_WEIGHT = 20
"""In the search for the sheet with the most in it, a cell counts as so many characters."""


class Workbook:
    def __init__(self, file: OpenFile, kind: str) -> None:
        self.file, self._kind = file, kind
        self.archive = Archive(file) if kind == "xlsx" else None
        self._merged: dict[str, list[tuple[tuple[int, int], tuple[int, int]]]] = {}
        self._uncomputed: dict[str, frozenset[int]] = {}

    @cached_property
    def sheets(self) -> dict[str, bool]:
        """Each sheet's title is mapped to whether the sheet is visible."""
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}

    @cached_property
    def _book(self) -> CalamineWorkbook:
        try:
            return CalamineWorkbook.from_filelike(io.BytesIO(self.file.data))
        except PasswordError:
            raise encrypted(self.file.name) from None

    def table(self, choices: ReadingChoices) -> Table:
        """Return the chosen sheet, or else the likeliest one."""
        titles = sorted(self.sheets, key=lambda title: not self.sheets[title])
        if choices.sheet:
            title = self._title(choices.sheet)
            rows, others = self.rows(title), list[str]()
        else:
            title, rows, others = self._likeliest(titles, choices.column)
        table = with_header(rows, choices.column, choices.header_row)
        if others:
            self.file.add_notice(
                "Only the sheet “%(sheet)s” of %(file)s was read. It also has: %(others)s.",
                sheet=title,
                others=", ".join(others),
            )
        if uncomputed := self._uncomputed.get(title, frozenset()):
            self.file.add_notice(
                "%(file)s has formulas without saved values, which were read as empty cells, "
                "in these columns: %(columns)s. Open it in a spreadsheet program and save it.",
                columns=", ".join(map(column_letter, sorted(uncomputed))),
            )
        if self._kind == "ods" and self._has_uncomputed_ods():
            self.file.add_notice(
                "%(file)s has formulas without saved values, which were read as empty cells. "
                "Open it in a spreadsheet program and save it."
            )
        merged = tuple((left, top, end[0]) for (top, left), end in self._merged.get(title, ()))
        return replace(
            table, sheet=title, sheets=tuple(titles), uncomputed=uncomputed, merged=merged
        )

    def rows(self, title: str) -> list[Row]:
        """Return a sheet's rows from the cell A1 on, all of one width."""
        xml = SheetXml(self.archive.read(self.paths[title])) if self.archive else None
        if xml:
            require_cells(xml.cell_count(), self.file.limits.cells)
            require_cells(xml.grid_size(self.file.limits.cells), self.file.limits.cells)
        # To find the merged cells, calamine reads an xlsx sheet a second time.
        has_merged = xml.merges_rows() if xml else self._kind == "xls"
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=has_merged)
        self._merged[title] = sheet.merged_cell_ranges if has_merged else []
        last_row, last_column = sheet.end or (0, 0)
        require_cells((last_row + 1) * (last_column + 1), self.file.limits.cells)
        rows: list = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        length = sum([len(cell) for cell in chain.from_iterable(rows) if type(cell) is str])
        self.file.require_short(length)
        if CellError in set(map(type, chain.from_iterable(rows))):
            rows = [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]
        if xml:
            self._add_what_is_missed(title, rows, xml)
        return rows

    @cached_property
    def paths(self) -> dict[str, str]:
        """Each sheet's title is mapped to its part in the archive of an xlsx file."""
        assert self.archive
        links, main = self.archive.links(self.archive.main_part), self.archive.main_part
        sheets = self.archive.tree(main).iterfind("{*}sheets/{*}sheet")
        return {
            s.get("name"): links[key].path for s in sheets if (key := attribute(s, "id")) in links
        }

    def _has_uncomputed_ods(self) -> bool:
        content = Archive(self.file).read("content.xml")
        return any(b":value-type=" not in cell for cell in _ODS_FORMULA_CELL.findall(content))

    def _title(self, wanted: str) -> str:
        for title in self.sheets:
            if loosely(title) == loosely(wanted):
                return wanted if wanted in self.sheets else title
        raise InputError(
            "There is no sheet called “%(name)s”. The sheets are: %(sheets)s.",
            name=wanted,
            sheets=", ".join(self.sheets),
        )

    def _likeliest(self, titles: list[str], column: str | None) -> tuple[str, list[Row], list[str]]:
        """Return a sheet's title and rows, and the titles of the others that hold anything.

        It is the first with the column, or else with much text, as a cover may come before it.
        """
        tops: dict[str, list[Row]] = {}
        title, rows = "", []
        for title in titles:
            try:
                rows = self.rows(title)
            except LimitError:
                if title == titles[0]:
                    raise
                rows = [[""]]  # A huge sheet further on need not stop the reading of another.
            tops[title] = rows[:HEADER_WITHIN]
        sizes = {
            name: sum(len(str(cell)) + _CELL_WEIGHT for row in top for cell in row if cell)
            for name, top in tops.items()
            if self.sheets[name] or not self.sheets[titles[0]]
        }
        named = (name for name, top in tops.items() if row_naming(top, column))
        full = (name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
        chosen = next(chain(named, full), title)
        others = [name for name, top in tops.items() if top and name != chosen]
        return chosen, rows if chosen == title else self.rows(chosen), others

    def _add_what_is_missed(self, title: str, rows: list[Row], xml: SheetXml) -> None:
        """Restore the digits of long ids and the zeros that a format adds, and note formulas."""
        assert self.archive
        for row, column, digits in xml.long_numbers():
            rows[row][column] = digits
        for style, length in self._zero_padded_styles:
            for row, column in xml.numbers_with_style(style):
                if type(value := rows[row][column]) is float and value.is_integer():
                    rows[row][column] = str(int(value)).zfill(length)
        recalculates = b"fullCalcOnLoad" in self.archive.read(self.archive.main_part)
        places = xml.formulas_without_values(recalculates)
        self._uncomputed[title] = frozenset(column for _, column in places)
        if places:
            height = max(len(rows), places[-1][0] + 1)
            width = max(len(rows[0]) if rows else 0, max(self._uncomputed[title]) + 1)
            rows += [[] for _ in range(height - len(rows))]
            for cells in rows:
                cells += [""] * (width - len(cells))
            for row, column in places:
                rows[row][column] = ""

    @cached_property
    def _zero_padded_styles(self) -> list[tuple[int, int]]:
        """Each style with a format such as `000000` is listed with its number of digits."""
        assert self.archive
        paths = self.archive.linked(self.archive.main_part, "styles")
        if not paths or not _ZEROS_FORMAT.search(self.archive.read(paths[0])):
            return []
        root = self.archive.tree(paths[0])
        formats = {f.get("numFmtId"): f.get("formatCode") for f in root.iterfind("*/{*}numFmt")}
        codes = [formats.get(xf.get("numFmtId")) for xf in root.iterfind("{*}cellXfs/{*}xf")]
        return [(n, len(code)) for n, code in enumerate(codes) if code and not code.strip("0")]
