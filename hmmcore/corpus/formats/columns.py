"""A token and its label on each row, and a blank row between sentences.

The cells are separated by tabs, spaces, commas or semicolons. Other columns may stand beside them.
"""

from functools import partial
from itertools import islice

from hmmcore.corpus.document import Document
from hmmcore.corpus.layout import Layout, find_layout
from hmmcore.corpus.rows import Row, read_rows
from hmmcore.corpus.schemes import split_tag
from hmmcore.corpus.table import Column, Offer, Table
from hmmcore.corpus.tagged import offer_tasks
from hmmcore.errors import InputError, Message

_MAX_TITLE_LINES = 5


def recognise(document: Document) -> bool:
    return find_layout(document.head).label is not None


def read(document: Document) -> tuple[Table, Column, Column]:
    """Its tokens, and its labels and parts of speech, which are empty where it has none."""
    layout = find_layout(document.head)
    if layout.label is not None:
        return read_rows(document, layout.parse_row, _title_lines(document, layout))
    if not layout.regular or (layout.separator == " " and layout.width > 2):
        raise InputError("%(file)s does not have one token on each row.", file=document.name)
    return read_rows(document, layout.parse_row)


def parse(document: Document) -> Offer:
    if not recognise(document):
        raise InputError("None of its columns holds labels.")
    table, labels, parts = read(document)
    offer = offer_tasks(document, table, labels)
    if any(parts.values):
        offer.setdefault("tags", partial(table.as_tags, parts))
    return offer


def _title_lines(document: Document, layout: Layout) -> int:
    """How many lines stand before the data: a title, and a header row."""
    lines = list(islice(document.lines(), 2 * _MAX_TITLE_LINES))
    titles = []
    for number, line in enumerate(lines, 1):
        row = layout.parse_row(line)
        if not isinstance(row, Row):
            continue
        is_data = bool(row.label) and (not layout.marks_spans or split_tag(row.label) is not None)
        if is_data and layout.header not in lines[number:]:
            break
        # A bare type such as PER, between rows of O, is a label too.
        if row.label.isupper() and f"{row.label}\n" in document.text[len(line) + 1 : 50_000]:
            break
        titles.append(number)
    else:
        if layout.header not in lines:
            return 0
    for number in titles:
        message = Message("The row has no label, and may be a title.")
        document.note(number, message, Message("It was left out."))
    return max(titles, default=0)
