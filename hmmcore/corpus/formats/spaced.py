"""This format has a sentence on each line, with spaces between its words: `他 来到 了 北京`."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.document import CorpusText, is_unspaced
from hmmcore.corpus.table import Offer, StringColumn, TokenTable
from hmmcore.errors import Message

# Chinese words average under two characters; the clauses of raw text are far longer.
_MAX_MEAN_LENGTH = 4.5
_LONGEST_SAYING = 16
_UNCUT_MEAN_LENGTH = 6
_QUOTES = {"「」", "『』", "“”", "‘’", "《》", "〈〉", '""'}
_UNSEGMENTED = re.compile("[\u4e00-\u9fff]{24}|[\u4e00-\u9fff]{4}[，。][\u4e00-\u9fff]{4}")
_PHRASE = re.compile("(?=.*[\u4e00-\u9fff])(?:.{5}|.*[，。！？；：、])")
_TAGGED = re.compile(r"\[?(.+?)[/_][A-Za-z]{1,6}(?:\][a-z]+)?")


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
    if document.is_prediction:
        return {"words": table.as_words}
    table = _without_tags(document, table)
    raw_lines = np.union1d(_uncut_lines(table), _hardly_cut_lines(table))
    for line in raw_lines:
        document.note(line, Message("The line is not cut into words."))
    return {"words": table.select(~np.isin(table.lines, raw_lines)).as_words}


def _without_tags(document: CorpusText, table: TokenTable) -> TokenTable:
    """Takes the tags off the lines that are mostly `word/pos`, and leaves “米/s” in other lines."""
    items = [_TAGGED.fullmatch(token) for token in table.tokens.values]
    is_tagged = table.tokens.spread(items)
    is_tagged &= (2 * np.bincount(table.lines, is_tagged) > np.bincount(table.lines))[table.lines]
    if not is_tagged.any():
        return table
    for line in np.unique(table.lines[is_tagged]):
        message = Message("The line has tags, which the other lines lack.")
        document.note(line, message, Message("Its words were read without them."))
    values = table.tokens.values
    bare = [item[1] if item else token for item, token in zip(items, values, strict=True)]
    both = StringColumn(values + bare, table.tokens.ids + np.int32(len(values)) * is_tagged)
    return replace(table, tokens=both.recode(both.values).select(np.ones_like(is_tagged)))


def _hardly_cut_lines(table: TokenTable) -> NDArray[np.int32]:
    """Finds the lines with few spaces for their length and a piece that is no word elsewhere."""
    tokens, lines = table.tokens, table.lines
    sizes = np.fromiter(map(len, tokens.values), np.int32)[tokens.ids]
    counts = np.bincount(lines)
    is_loose = ((counts == 1) | (np.bincount(lines, sizes) >= _UNCUT_MEAN_LENGTH * counts))[lines]
    is_word = np.bincount(tokens.ids[~is_loose], minlength=len(tokens.values)) > 0
    return lines[is_loose & ~is_word[tokens.ids] & tokens.spread(map(_PHRASE.match, tokens.values))]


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
