"""This reads files with a token on each row and a blank row between sentences."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.table import StringColumn, TokenTable
from hmmcore.errors import Message

_DOCUMENT = re.compile(r'\s*"?(-DOCSTART-|# newdoc\b)', re.IGNORECASE)
_METADATA = re.compile(r'\s*"?# [\w.:-]{1,40}( [\w.-]{1,40})? ?=')


class Mark(Enum):
    """A row that holds no token."""

    BLANK = auto()
    DOCUMENT = auto()
    COMMENT = auto()
    UNREADABLE = auto()

    @classmethod
    def of_line(cls, line: str) -> "Mark | None":
        if not line.strip():
            return cls.BLANK
        if _DOCUMENT.match(line):
            return cls.DOCUMENT
        return cls.COMMENT if _METADATA.match(line) else None


class FileRow(NamedTuple):
    token: str
    label: str
    part_of_speech: str = ""
    opens_sentence: bool = False
    sentence_id: str = ""


_NO_ROW = FileRow("", "")


def read_rows(
    document: CorpusText, parse_row: Callable[[str], FileRow | Mark], skip: int = 0
) -> tuple[TokenTable, StringColumn, StringColumn]:
    """Reads the tokens after the first `skip` lines, with their labels and parts of speech."""
    lines = StringColumn.of(document.lines())
    parsed = [parse_row(line) for line in lines.values]
    rows = [row if isinstance(row, FileRow) else _NO_ROW for row in parsed]
    in_body = np.ones(len(lines.ids), np.bool_)
    in_body[:skip] = False
    is_token = lines.spread(row.token for row in rows) & in_body
    for line in np.flatnonzero(lines.spread(row is Mark.UNREADABLE for row in parsed) & in_body):
        document.note(int(line) + 1, Message("The row does not fit the file's columns."))

    opens_document = lines.spread(row is Mark.DOCUMENT for row in parsed)
    opens_sentence = opens_document | lines.spread(row is Mark.BLANK for row in parsed)
    opens_sentence |= lines.spread(row.opens_sentence for row in rows)
    named = np.flatnonzero(lines.spread(row.sentence_id for row in rows))
    names = lines.recode(row.sentence_id for row in rows).ids[named]
    opens_sentence[named[np.diff(names, prepend=-1) != 0]] = True

    tokens = lines.recode(row.token for row in rows).select(is_token)
    labels = lines.recode(row.label for row in rows).select(is_token)
    parts_of_speech = lines.recode(row.part_of_speech for row in rows).select(is_token)
    table = TokenTable(
        tokens,
        np.arange(1, len(is_token) + 1, dtype=np.int32)[is_token],
        np.cumsum(opens_sentence, dtype=np.int32)[is_token],
        np.cumsum(opens_document, dtype=np.int32)[is_token],
    )
    return table, labels, parts_of_speech
