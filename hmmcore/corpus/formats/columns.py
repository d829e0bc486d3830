"""This format has a token and its label on each row, and a blank row between sentences.

The cells are separated by tabs, spaces, commas or semicolons. Other columns may stand beside them.
"""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.layout import ColumnLayout, find_layout
from hmmcore.corpus.rows import FileRow, read_rows
from hmmcore.corpus.schemes import split_tag
from hmmcore.corpus.table import Offer, StringColumn, TokenTable
from hmmcore.corpus.tagged import offer_tasks
from hmmcore.errors import InputError, Message

_MAX_TITLE_LINES = 10
_LONGEST_SENTENCE = 2_000
_CLAUSE = re.compile("[\u4e00-\u9fff]{2}[。，！？；]")
_LONG_RUN = re.compile("[\u4e00-\u9fff]{5}")
_STOPS = frozenset(".!?。！？")


def recognise(document: CorpusText) -> bool:
    return find_layout(document.head).label is not None


def read(
    document: CorpusText, labelled: bool = False
) -> tuple[TokenTable, StringColumn, StringColumn]:
    """Returns the file's tokens, labels and parts of speech. A missing column is left empty."""
    layout = find_layout(document.head)
    if labelled and layout.label is None:
        if layout.token == layout.width - 1 or not layout.regular:
            raise InputError("None of its columns holds labels.")
        # The user says that these are columns, however unlike labels the last one looks.
        layout = replace(layout, label=layout.width - 1)
    if layout.label is not None:
        return read_rows(document, layout.parse_row, _title_lines(document, layout))
    if not layout.regular or (layout.separator == " " and layout.width > 2):
        raise InputError("%(file)s does not have one token on each row.", file=document.name)
    return read_rows(document, layout.parse_row)


def parse(document: CorpusText) -> Offer:
    table, labels, parts = read(document, labelled=True)
    _require_cut(table, labels)
    table = _with_sentences(document, table, labels)
    offer = offer_tasks(document, table, labels)
    if any(parts.values):
        offer.setdefault("tags", partial(table.as_tags, parts))
    return offer


def _require_cut(table: TokenTable, labels: StringColumn) -> None:
    """A tool that cuts at spaces writes a Chinese sentence as one token, with one label."""
    tokens = table.tokens.head()
    outside = [token for token, label in zip(tokens, labels.head(), strict=True) if label == "O"]
    clauses = [token for token in tokens if _CLAUSE.search(token)]
    long = [token for token in outside if _LONG_RUN.search(token)]
    if 3 * len(clauses) > len(tokens) or 2 * len(long) > len(outside):
        raise InputError(
            "Its tokens are whole sentences, such as “%(token)s”, so the labels do not say where "
            "a name is. Label Studio writes Chinese so: export JSON in place of CoNLL.",
            token=(clauses or long)[0][:40],
        )


def _with_sentences(document: CorpusText, table: TokenTable, labels: StringColumn) -> TokenTable:
    """A spreadsheet may have lost its blank rows, and a corpus of one sentence cannot be scored."""
    if len(table.lines) <= _LONGEST_SENTENCE or table.sentences[0] != table.sentences[-1]:
        return table
    is_stop = table.tokens.spread(token in _STOPS for token in table.tokens.values)
    is_stop &= labels.spread(len(label) < 2 or not split_tag(label) for label in labels.values)
    message = Message("The file has no blank rows between its sentences.")
    document.note(table.lines[0], message, Message("It was cut at full stops."))
    return replace(table, sentences=np.cumsum(np.roll(is_stop, 1), dtype=np.int32))


def _title_lines(document: CorpusText, layout: ColumnLayout) -> int:
    """Counts the lines before the data, and notes a problem for each that has text."""
    lines = list(islice(document.lines(), _MAX_TITLE_LINES))
    last_title = 0
    for number, line in enumerate(lines, 1):
        if isinstance(row := layout.parse_row(line), FileRow):
            if _is_label(row.label, layout) and layout.header not in lines[number:]:
                break
            document.note(number, Message("The row has no label, and may be a title."))
            last_title = number
    return last_title


def _is_label(cell: str, layout: ColumnLayout) -> bool:
    if layout.marks_spans:
        return bool(split_tag(cell)) or cell == "0" or cell.isupper()
    return bool(cell)
