"""CoNLL-U, the ten columns of Universal Dependencies."""

import re

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.rows import FileRow, Mark, read_rows
from hmmcore.corpus.table import Offer, StringColumn, TokenTable
from hmmcore.corpus.tagged import offer_tasks, words_first

_ID = re.compile(r"\d+([-.]\d+)?")
_FORM, _UPOS, _XPOS, _HEAD, _WIDTH = 1, 3, 4, 6, 10


def recognise(document: CorpusText) -> bool:
    rows = [_cells(line) for line in document.head if not line.startswith("#")]
    fitting = [row for row in rows if len(row) == _WIDTH and _ID.fullmatch(row[0])]
    return 2 * sum(row[_HEAD] == "_" or row[_HEAD].isdigit() for row in fitting) > len(rows)


def read(document: CorpusText) -> tuple[TokenTable, StringColumn, StringColumn]:
    return read_rows(document, _parse_row)


def parse(document: CorpusText) -> Offer:
    table, tags, _ = read(document)
    offer = offer_tasks(document, table, tags)
    if not any(tags.values):
        offer.pop("tags", None)
    return words_first(offer)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _parse_row(line: str) -> FileRow | Mark:
    if mark := Mark.of_line(line):
        return mark
    cells = _cells(line)
    if line.lstrip().startswith("#"):
        return Mark.COMMENT
    if len(cells) <= _XPOS or not _ID.fullmatch(cells[0]) or not cells[_FORM]:
        return Mark.UNREADABLE
    if not cells[0].isdigit():
        return Mark.COMMENT  # a contraction, whose words follow, or a word that is only implied
    tag = next((cells[column] for column in (_UPOS, _XPOS) if cells[column] != "_"), "")
    return FileRow(cells[_FORM], tag, opens_sentence=cells[0] == "1")
