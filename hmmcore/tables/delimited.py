"""The rows of a CSV or TSV file."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from hmmcore.errors import InputError

_SEPARATORS = "\t,;|"
_SAMPLED_ROWS, _SAMPLED_CHARACTERS = 200, 200_000

csv.field_size_limit(2**31 - 1)  # The default refuses a cell that holds a chapter.


def find_separator(text: str) -> str | None:
    """The one that gives the most rows the same number of cells. None for a single column.

    `csv.Sniffer` would take the commas inside the texts, or a common letter, for the separator.
    """

    def agreeing_rows(separator: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        widths = [len(row) for row in islice(reader, _SAMPLED_ROWS) if any(row)]
        wide = Counter(width for width in widths if width > 1)
        width, rows = max(wide.items(), key=lambda found: found[::-1], default=(1, 0))
        # Under a first line of one cell, which may be a title, nearly all rows must agree.
        if rows and widths[0] == 1 and rows < max(2, 0.9 * (len(widths) - widths.index(width))):
            return 0, 0
        return (rows, width) if rows >= widths.count(1) - 3 else (0, 0)

    sample = text[:_SAMPLED_CHARACTERS]
    best = max(_SEPARATORS, key=agreeing_rows)
    return best if agreeing_rows(best)[0] else None


def delimited_rows(text: str, separator: str | None) -> Iterator[list[str]]:
    """In a TSV or a single column, quotes that don't pair up are part of the text."""
    delimiter = separator or "\uffff"  # No text holds this.
    fault = _line_of_stray_quote(text, delimiter) if '"' in text else None
    if fault and separator not in ("\t", None):
        raise InputError(
            "The quotation marks in the row at line %(line)s do not pair up. Put the whole cell "
            "in quotation marks and double those inside it, or save the table as xlsx.",
            line=fault,
        )
    lines = io.StringIO(text, newline="")
    return csv.reader(
        lines, delimiter=delimiter, quoting=csv.QUOTE_NONE if fault else csv.QUOTE_MINIMAL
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
