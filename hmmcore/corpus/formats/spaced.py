"""A sentence on each line, with spaces between its words: `他 来到 了 北京`."""

import re
from collections.abc import Callable

import numpy as np

from hmmcore.corpus.document import CorpusText, is_unspaced
from hmmcore.corpus.table import Offer, TokenTable
from hmmcore.errors import Message

# Chinese words average under two characters; the clauses of raw text are far longer.
_MAX_MEAN_LENGTH = 4.5
_LONGEST_SAYING = 16
_QUOTES = {"「」", "『』", "“”", "‘’", "《》", "〈〉", '""'}
_UNSEGMENTED = re.compile("[\u4e00-\u9fff]{24}|[\u4e00-\u9fff]{4}[，。][\u4e00-\u9fff]{4}")


def recognise(document: CorpusText) -> bool:
    if document.is_prediction:
        return True
    lines = list(map(_splitter(document), document.head))
    words = [word for line in lines for word in line]
    lengths = [len(word) for word in words if not word.isascii()]
    return (
        is_unspaced(words)
        and sum(lengths) < _MAX_MEAN_LENGTH * len(lengths)
        and 3 * sum(len(line) > 1 for line in lines) >= len(lines)
        # A word and its frequency on every line make a dictionary.
        and 10 * sum(len(line) in (2, 3) and line[1].isdigit() for line in lines) < 9 * len(lines)
    )


def parse(document: CorpusText) -> Offer:
    table = TokenTable.of_lines(document, _splitter(document))
    raw_lines = [] if document.is_prediction else _uncut_lines(table)
    for line in raw_lines:
        document.note(line, Message("The line is not cut into words."), Message("It was left out."))
    return {"words": table.select(~np.isin(table.lines, raw_lines)).as_words}


def _uncut_lines(table: TokenTable) -> list[int]:
    """Some standards keep a saying or a title whole, commas and all, in a line that is cut."""
    rows = np.flatnonzero(table.tokens.spread(map(_UNSEGMENTED.search, table.tokens.values)))
    starts, ends = np.searchsorted(table.lines, [table.lines[rows], table.lines[rows] + 1])
    uncut = set()
    for row, start, end in zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True):
        near = [table.tokens[each] for each in range(max(start, row - 9), min(end, row + 10))]
        is_quoted = (
            start < row < end - 1 and table.tokens[row - 1] + table.tokens[row + 1] in _QUOTES
        )
        is_among_words = sum(map(len, near)) < _MAX_MEAN_LENGTH * len(near)
        if not is_quoted and not (is_among_words and len(table.tokens[row]) <= _LONGEST_SAYING):
            uncut.add(int(table.lines[row]))
    return sorted(uncut)


def _splitter(document: CorpusText) -> Callable[[str], list[str]]:
    """Segmenters also print a slash or a bar between words."""
    sample = "".join("".join(document.head).split())
    for mark in "/|":
        if 5 * sample.count(mark) > len(sample):
            return lambda line: line.replace(mark, " ").split()
    return str.split
