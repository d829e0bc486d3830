"""This module reads a CSV or TSV file as a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from hmmcore.errors import InputError
from hmmcore.progress import ROWS_AT_A_TIME, Progress
from hmmcore.tables.header import HEADER_WITHIN, are_figures, find_header, reach, with_header
from hmmcore.tables.table import Table, require_cells

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
"""A spreadsheet would run a cell of a CSV file as a formula if it starts so."""
NO_SEPARATOR = "\uffff"
"""A table of one column has this separator, which no text holds."""
_SEPARATORS = "\t,;|"
_SAMPLED_ROWS, _SAMPLED_CHARACTERS = 200, 200_000

csv.field_size_limit(2**31 - 1)  # The default refuses a cell that holds a chapter.


def read_delimited(
    text: str, column: str | None, header_row: int | None, max_cells: int, progress: Progress
) -> Table:
    separator = _find_separator(text)
    if separator == "," and _are_bare_texts(text, column):
        separator = NO_SEPARATOR
    quoted = '"' not in text or _is_quoted(text, separator)
    rows: list = []
    records, lines, cells = _records(text, separator, quoted), text.count("\n") + 1, 0
    while block := list(islice(records, ROWS_AT_A_TIME)):
        progress(min(len(rows) / lines, 1))
        rows += block
        require_cells(cells := cells + sum(len(row) or 1 for row in block), max_cells)
    while rows and not reach(rows[-1]):
        rows.pop()
    require_cells(len(rows) * max(map(len, rows), default=0), max_cells)
    table = with_header(rows, column, header_row, separator)
    return replace(table, separator=separator, quoted=quoted)


def _find_separator(text: str) -> str:
    """Return the separator that gives the most rows the same number of cells.

    `csv.Sniffer` would take the commas inside the texts, or a common letter, for the separator.
    """

    def agreeing_rows(separator: str) -> tuple[int, int]:
        rows_read = islice(_records(sample, separator), _SAMPLED_ROWS)
        # A table that was copied from a chat has a fence above it and below it.
        widths = [len(row) for row in rows_read if any(row) and not row[0].startswith("```")]
        wide = Counter(width for width in widths if width > 1)
        width, rows = max(wide.items(), key=lambda found: found[::-1], default=(1, 0))
        # Under a first line of one cell, which may be a title, nearly all rows must agree.
        if rows and widths[0] == 1 and rows < max(2, 0.9 * (len(widths) - widths.index(width))):
            return 0, 0
        return (rows, width) if rows >= widths.count(1) - 3 else (0, 0)

    sample = text[:_SAMPLED_CHARACTERS]
    best = max(_SEPARATORS, key=agreeing_rows)
    return best if agreeing_rows(best)[0] else NO_SEPARATOR


def _are_bare_texts(text: str, column: str | None) -> bool:
    """Return whether the commas are those of sentences that stand one on each line.

    Such lines have uneven numbers of cells, with no header over them and no column of figures.
    """
    records = islice(_records(text[:_SAMPLED_CHARACTERS], ","), HEADER_WITHIN)
    rows: list = [row for row in records if any(row)]
    header = find_header(rows, column)
    if header and len(rows[header - 1]) > 1:
        return False
    columns = zip(*(row for row in rows if len(row) > 1), strict=False)
    return len(set(map(len, rows))) > 1 and not any(map(are_figures, columns))


def _is_quoted(text: str, separator: str) -> bool:
    """Return whether quotation marks enclose cells. In a TSV they may be part of the text."""
    fault = _line_of_stray_quote(text, separator)
    if fault and separator not in ("\t", NO_SEPARATOR):
        raise InputError(
            "The quotation marks in the row at line %(line)s do not pair up. Put the whole cell "
            "in quotation marks and double those inside it, or save the table as xlsx.",
            line=fault,
        )
    if fault or separator == NO_SEPARATOR:
        return not fault
    # Two stray marks may pair up by chance, and swallow lines that are whole rows by themselves.
    lines = [line for line in re.split("[\r\n]", text) if separator in line]
    counts = {line.count(separator) for line in lines}
    if len(counts) > 1 or (separator != "\t" and not all(line[0].isdigit() for line in lines[1:])):
        return True
    return sum(len(row) > 1 for row in _records(text, separator)) == len(lines)


def _records(text: str, separator: str, quoted: bool = True) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(
        lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )


def _line_of_stray_quote(text: str, delimiter: str) -> int | None:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    last_good_line = 0
    try:
        for _ in reader:
            last_good_line = reader.line_num
    except csv.Error:
        return last_good_line + 1
    return None
