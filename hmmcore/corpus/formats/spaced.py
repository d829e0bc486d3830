"""A sentence on each line, with spaces between its words: `他 来到 了 北京`."""

import re
from collections.abc import Callable

import numpy as np

from hmmcore.corpus.document import Document, is_unspaced
from hmmcore.corpus.table import Offer, TokenTable
from hmmcore.errors import Message

# Chinese words average under two characters; the clauses of raw text are far longer.
_MAX_MEAN_LENGTH = 4.5
_UNSEGMENTED = re.compile("[\u4e00-\u9fff]{24}|[\u4e00-\u9fff]{4}[，。][\u4e00-\u9fff]{4}")


def recognise(document: Document) -> bool:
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


def parse(document: Document) -> Offer:
    table = TokenTable.of_lines(document, _splitter(document))
    raw = table.tokens.spread(map(_UNSEGMENTED.search, table.tokens.values))
    raw_lines = np.unique(table.lines[raw])
    for line in raw_lines:
        document.note(line, Message("The line is not cut into words."), Message("It was left out."))
    return {"words": table.select(~np.isin(table.lines, raw_lines)).as_words}


def _splitter(document: Document) -> Callable[[str], list[str]]:
    """Segmenters also print a slash or a bar between words."""
    sample = "".join("".join(document.head).split())
    for mark in "/|":
        if 5 * sample.count(mark) > len(sample):
            return lambda line: line.replace(mark, " ").split()
    return str.split
