"""A `SheetXml` searches and extends the XML of one xlsx sheet without parsing its rows.

A sheet is a list of rows like `<row r="2"><c r="A2" s="1"><f>B2*2</f><v>8</v></c></row>`, where
`r` is a place, `s` a style, `f` a formula and `v` the value. A tree of a million such cells would
take ten times the time and memory that regular expressions take.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from html import escape
from math import isfinite

from hmmcore.documents.archive import Element, parse, serialised
from hmmcore.tables.table import Cell, column_index, column_letter

DATE_STYLES = {date: 14, datetime: 22, time: 21, timedelta: 46}
"""A new workbook has a style for each of these, in this order, with these built-in formats."""
_SHEET_DATA = re.compile(rb"<(\w+:|)sheetData\b[^>]*?(/?)>")
_PLACE = re.compile(rb"""[^>]*?\sr=["']([A-Z]*)(\d+)""")
_ROW_AND_CELL_TAGS = b"<%brow", b"<%bc ", b"</%brow>"
_SPANS = re.compile(rb' spans="[\d: ]*"(?=[^<>]*><)')
_STYLE = re.compile(rb'\ss="\d+"')
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAY_ZERO = datetime(1899, 12, 30)


class SheetXml:
    """Rows and columns count from 0 here."""

    def __init__(self, xml: bytes) -> None:
        opening = _SHEET_DATA.search(xml)
        if not opening:
            raise ValueError("The sheet has no list of rows.")
        self.xml, self.prefix = xml, opening[1]
        self._start = opening.end()
        self._end = self._start if opening[2] else xml.rindex(b"</%bsheetData" % self.prefix)

    def cell_count(self) -> int:
        """Return how many cells are stored, those that have only a style included."""
        return self.xml.count(b"<%bc" % self.prefix, self._start, self._end)

    def merges_rows(self) -> bool:
        pattern = self._pattern(rb'<~mergeCell ref="[A-Z]+(\d+):[A-Z]+(?!\1")\d')
        return bool(pattern.search(self.xml, self._end))

    def grid_size(self, limit: int) -> int:
        """Return the size of the smallest grid that holds every value, if it may pass `limit`."""
        last = self._place_before(self.xml.rfind(b"</%bc>" % self.prefix))
        height = last[0] + 1 if last else 1
        shortest = 2 if 26 * height <= limit else 1
        columns = set(re.findall(rb' r="([A-Z]{%d,3})\d+"[^>]*+(?<!/)>' % shortest, self.xml))
        return height * max((column_index(name.decode()) + 1 for name in columns), default=0)

    def long_numbers(self) -> Iterator[tuple[int, int, str]]:
        """Yield the place and digits of each whole number that is too long for a float."""
        for found in self._pattern(rb"<~v>(\d{16,})<").finditer(self.xml):
            if place := self._place_before(found.start()):
                yield *place, found[1].decode()

    def numbers_with_style(self, style: int) -> Iterator[tuple[int, int]]:
        for found in self._pattern(rb' s="%d"[^>]*+><~v>\d' % style).finditer(self.xml):
            if place := self._place_before(found.start()):
                yield place

    def formulas_without_values(self, recalculates: bool) -> list[tuple[int, int]]:
        """Return their places. A writer that has the sheet recalculated may store 0 for each."""
        pattern = self._pattern(rb"<~f\b[^>]*+>(?:[^<]*+</~f>)?\s*+(?:<~v/?>([^<]*+))?")
        values = {found.start(): found[1] for found in pattern.finditer(self.xml, 0, self._end)}
        all_zero = recalculates and set(values.values()) == {b"0"}
        tags = {self._tag_before(at): own for at, own in values.items() if all_zero or not own}
        # The type `str` marks a text, and an empty text is a value.
        lacking = (tag for tag, value in tags.items() if value is None or b't="str"' not in tag)
        return list(filter(None, map(_place, lacking)))

    def frame(self) -> Element:
        """Return the sheet without its rows as a tree, which `extended` takes back."""
        return parse(self.xml[: self._start] + self.xml[self._end :])

    def extended(
        self, frame: Element, first: int, top: int, columns: list[list[str]], has_header: bool
    ) -> bytes:
        """Return the sheet with texts added from the column `first` and the row `top` on."""
        prefix = self.prefix.decode()
        cells = (text_cells(top, n, texts, prefix) for n, texts in enumerate(columns, first))
        added = dict(enumerate(map(b"".join, zip(*cells, strict=True)), top))
        row_start, cell_start, row_end = (tag % self.prefix for tag in _ROW_AND_CELL_TAGS)
        rows, number = _SPANS.sub(b"", self.xml[self._start : self._end]).split(row_end), -1
        for index, row in enumerate(rows[:-1]):
            last = _place(row, row.rfind(cell_start))
            # Empty rows, as in `<row r="3"/>`, stand at the start of the next piece.
            given = last or _place(row, row.rfind(row_start))
            number = given[0] if given else number + row.count(row_start)
            if not (new := added.get(number)):
                continue
            is_header = has_header and number == top
            if last and last[1] < first and not is_header:
                rows[index] = row + new
            else:
                start = row.index(b">", row.rfind(row_start)) + 1
                taken = range(first, first + len(columns))
                rows[index] = row[:start] + self._inserted(row[start:], new, taken, is_header)
        frame.find("{*}sheetData").text = "ROWS"
        head, _, tail = serialised(frame).partition(b"sheetData>ROWS")
        rows[0] = head + b"sheetData>" + rows[0]
        rows[-1] += tail
        return row_end.join(rows)

    def _inserted(self, cells: bytes, new: bytes, taken: range, copies_style: bool) -> bytes:
        """Return a row's cells with the new ones among them, in place of any empty ones there."""
        before, after, column, style = [], [], -1, None
        for cell in self._pattern(rb"<~c\b([^>]*?)(?:/>|>.*?</~c>)").finditer(cells):
            column = place[1] if (place := _place(cell[1])) else column + 1
            if column < taken.start:
                before.append(cell[0])
                style = _STYLE.search(cell[1])
            elif column >= taken.stop and place:
                after.append(cell[0])
        if style and copies_style:
            new = new.replace(b' t="inlineStr"><', style[0] + b' t="inlineStr"><')
        return b"".join([*before, new, *after])

    def _pattern(self, pattern: bytes) -> re.Pattern[bytes]:
        """Compile a pattern in which ~ stands for the prefix of the sheet's tags, such as `x:`."""
        return re.compile(pattern.replace(b"~", self.prefix), re.DOTALL)

    def _tag_before(self, offset: int) -> bytes:
        start = self.xml.rfind(b"<%bc " % self.prefix, max(offset - 100_000, 0), offset + 1)
        return self.xml[start : self.xml.find(b">", start)] if start >= 0 else b""

    def _place_before(self, offset: int) -> tuple[int, int] | None:
        return _place(self._tag_before(offset))


def _place(xml: bytes, start: int = 0) -> tuple[int, int] | None:
    """Return the row and column that the tag at `start` names, if there is one and it does."""
    found = _PLACE.match(xml, start) if start >= 0 else None
    return (int(found[2]) - 1, column_index(found[1].decode())) if found else None


def text_cells(top: int, column: int, texts: Sequence[str], prefix: str = "") -> list[bytes]:
    """Return the XML of each text in a column, from the row `top` down. None becomes a formula."""
    form = f'<~c r="{column_letter(column)}%d" t="inlineStr"><~is><~t xml:space="preserve">%b'
    cell = (form + "</~t></~is></~c>").replace("~", prefix).encode()
    # Ordinary text needs no escaping, which `isprintable` tells sooner than a search does.
    plain = (text if text.isprintable() and "_x" not in text else escaped(text) for text in texts)
    contents = (escape(text, quote=False).encode() for text in plain)
    return [content and cell % (row, content) for row, content in enumerate(contents, top + 1)]


def value_cells(column: int, cells: Sequence[Cell]) -> list[bytes]:
    """Return the XML of each cell in a column of a new workbook."""
    written = text_cells(0, column, [cell if isinstance(cell, str) else "" for cell in cells])
    for row, cell in enumerate(cells):
        if isinstance(cell, bool):
            rest = f' t="b"><v>{cell:d}'
        elif isinstance(cell, int | float) and isfinite(cell):
            rest = f"><v>{cell!r}".removesuffix(".0")
        elif isinstance(cell, date | time | timedelta):
            rest = f' s="{list(DATE_STYLES).index(type(cell)) + 1}"><v>{_days(cell)!r}'
        else:
            continue
        written[row] = f'<c r="{column_letter(column)}{row + 1}"{rest}</v></c>'.encode()
    return written


def escaped(text: str) -> str:
    """Return a text with each character that XML cannot hold written as a spreadsheet does."""
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _days(moment: date | time | timedelta) -> float:
    if isinstance(moment, time):
        moment = datetime.combine(_DAY_ZERO, moment)
    if isinstance(moment, date):
        moment = datetime.fromisoformat(moment.isoformat()) - _DAY_ZERO
    return moment / timedelta(days=1)
