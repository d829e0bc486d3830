"""A `SheetXml` searches and extends the XML of one xlsx sheet without parsing its rows.

A sheet is a list of rows like `<row r="2"><c r="A2" s="1"><f>B2*2</f><v>8</v></c></row>`, where
`r` is a place, `s` a style, `f` a formula and `v` the value. A tree of a million such cells would
take ten times the time and memory that regular expressions take.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from math import isfinite

from hmmcore.documents.archive import Element, parse, serialised
from hmmcore.tables.table import Cell, column_index, column_letter

DATE_STYLES = {date: 14, datetime: 22, time: 21, timedelta: 46}
"""A new workbook has a style for each of these, in this order, with these built-in formats."""
_SHEET_DATA = re.compile(rb"<(\w+:|)sheetData\b[^>]*?(/?)>")
_PLACE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_SPANS = re.compile(rb' spans="[^"]*"')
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
        pattern = self._pattern(rb"<~f\b[^>]*+>(?:[^<]*+</~f>)?\s*+(?:<~v>([^<]*+))?")
        values = {found.start(): found[1] for found in pattern.finditer(self.xml, 0, self._end)}
        all_zero = recalculates and set(values.values()) == {b"0"}
        tags = (self._tag_before(at) for at, value in values.items() if all_zero or not value)
        # The type `str` marks a text, and an empty text is a value.
        return [place for tag in tags if b't="str"' not in tag and (place := _place(tag))]

    def frame(self) -> Element:
        """Return the sheet without its rows as a tree, which `extended` takes back."""
        return parse(self.xml[: self._start] + self.xml[self._end :])

    def extended(
        self, frame: Element, first: int, cells_of: Callable[[int], Sequence[str]], header: int
    ) -> bytes:
        """Return the sheet with the texts `cells_of(row)` in each row, from the column `first`.

        In the row `header` they take the style of the cell before them.
        """
        prefix, number = self.prefix.decode(), -1
        cell_pattern = self._pattern(rb"<~c\b([^>]*?)(?:/>|>.*?</~c>)")

        def extend(found: re.Match[bytes]) -> bytes:
            nonlocal number
            tag, content = found[1], found[2] or b""
            number = int(given[2]) - 1 if (given := _PLACE.search(tag)) else number + 1
            if not any(texts := cells_of(number)):
                return found[0]
            last = _PLACE.search(content, content.rfind(b"<%bc " % self.prefix))
            before, after, style = content, b"", ""
            if number == header or not last or column_index(last[1].decode()) >= first:
                # Empty cells that have a style may stand where the new ones go, and beyond.
                before, column = b"", -1
                for cell in cell_pattern.finditer(content):
                    column = place[1] if (place := _place(cell[1])) else column + 1
                    if column < first:
                        before += cell[0]
                        own = _STYLE.search(cell[1])
                        style = own[0].decode() if own and number == header else ""
                    elif column >= first + len(texts) and place:
                        after += cell[0]
            new = cells_xml(number, first, texts, prefix, style).encode()
            opening = b"<%brow%b>" % (self.prefix, _SPANS.sub(b"", tag))
            return b"%b%b%b%b</%brow>" % (opening, before, new, after, self.prefix)

        row_pattern = self._pattern(rb"<~row\b([^>]*?)(?:/>|>(.*?)</~row>)")
        rows = row_pattern.sub(extend, self.xml[self._start : self._end])
        frame.find("{*}sheetData").text = "ROWS"
        head, _, tail = serialised(frame).partition(b"sheetData>ROWS")
        return b"".join([head, b"sheetData>", rows, tail])

    def _pattern(self, pattern: bytes) -> re.Pattern[bytes]:
        """Compile a pattern in which ~ stands for the prefix of the sheet's tags, such as `x:`."""
        return re.compile(pattern.replace(b"~", self.prefix), re.DOTALL)

    def _tag_before(self, offset: int) -> bytes:
        start = self.xml.rfind(b"<%bc " % self.prefix, max(offset - 100_000, 0), offset + 1)
        return self.xml[start : self.xml.find(b">", start)] if start >= 0 else b""

    def _place_before(self, offset: int) -> tuple[int, int] | None:
        return _place(self._tag_before(offset))


def _place(tag: bytes) -> tuple[int, int] | None:
    found = _PLACE.search(tag)
    return (int(found[2]) - 1, column_index(found[1].decode())) if found else None


def cells_xml(
    row: int, first: int, cells: Sequence[Cell], prefix: str = "", style: str = ""
) -> str:
    """Return the XML of cells from the column `first` on. No text becomes a formula."""
    pieces = []
    for column, cell in enumerate(cells, first):
        opening = f'<{prefix}c r="{column_letter(column)}{row + 1}"{style}'
        if isinstance(cell, str):
            if cell:
                text = escaped(cell).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                pieces.append(
                    f'{opening} t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">{text}'
                    f"</{prefix}t></{prefix}is></{prefix}c>"
                )
        elif isinstance(cell, bool):
            pieces.append(f'{opening} t="b"><v>{cell:d}</v></c>')
        elif isinstance(cell, date | time | timedelta):
            own = list(DATE_STYLES).index(type(cell)) + 1
            pieces.append(f'{opening} s="{own}"><v>{_days(cell)!r}</v></c>')
        elif cell is not None and isfinite(cell):
            pieces.append(f"{opening}><v>{cell!r}</v></c>".replace(".0<", "<"))
    return "".join(pieces)


def escaped(text: str) -> str:
    """Return a text with each character that XML cannot hold written as a spreadsheet does."""
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _days(moment: date | time | timedelta) -> float:
    if isinstance(moment, time):
        moment = datetime.combine(_DAY_ZERO, moment)
    if isinstance(moment, date):
        moment = datetime.fromisoformat(moment.isoformat()) - _DAY_ZERO
    return moment / timedelta(days=1)
