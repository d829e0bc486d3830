"""Word boundaries and word classes, as evidence for Chinese entities.

`zh-words` cuts the text and keeps a list of words for each class. A character's mark is
4 × its word's class + its place in the word.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hmmcore.compiled import inlined, kernel
from hmmcore.scoring.cutting import Cutter, word_starts
from hmmcore.scoring.hashing import Index, Keys, find, group, mix
from hmmcore.scoring.views import Marks, character_symbol, next_digit_mark
from hmmcore.tags import BEGIN, END, MIDDLE, SINGLE
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.gaps import CUT, mark_gaps
from hmmcore.tokens import Offsets, Tokens

# Unlisted words of one, two and more characters; Peking University's parts of speech; and two
# lists of THUOCL. Saved models hold these numbers, so a new class goes at the end.
CLASSES = (
    *("unknown 1", "unknown 2", "unknown 3"),
    *("Ag", "Bg", "Dg", "Mg", "Ng", "Rg", "Tg", "Vg", "Yg", "a", "ad", "an", "b", "c", "d", "e"),
    *("f", "h", "i", "j", "k", "l", "m", "n", "nr", "ns", "nt", "nx", "nz", "o", "p", "q", "r"),
    *("s", "t", "u", "v", "vd", "vn", "w", "y", "z", "place", "term"),
)
UNKNOWN_CLASSES = 3
_NEWLINE = ord("\n")


class Segmenter(NamedTuple):
    cutter: Cutter
    classes: Index


def index_classes(lists: Mapping[str, Iterable[str]]) -> Index:
    listed = [(word, number) for number, name in enumerate(CLASSES) for word in lists.get(name, ())]
    words = Tokens.of_strings([word for word, _ in listed])
    keys = _word_keys(words.codes, words.offsets, character_table())
    _, firsts = group(keys)
    return Index.of(keys[firsts], np.array([number for _, number in listed], np.int64)[firsts])


@kernel
def word_marks(segmenter: Segmenter, tokens: Tokens) -> Marks:
    pilots, rows, table = segmenter.cutter
    # The tokens as a text of their own, a sequence a line.
    codes = np.full(len(tokens.offsets) + len(tokens.bounds), _NEWLINE, np.uint32)
    for line in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[line], tokens.bounds[line + 1]):
            codes[t + line] = tokens.codes[tokens.offsets[t, 0]]
    gaps = np.empty(len(codes) + 1, np.float32)
    mark_gaps(codes, table, gaps)
    for line in range(len(tokens.bounds) - 1):
        gaps[tokens.bounds[line + 1] + line] = CUT
    starts, marks = (
        word_starts(pilots, rows, table, codes, gaps),
        np.empty(len(tokens.offsets), np.uint8),
    )
    for line in range(len(tokens.bounds) - 1):
        first = tokens.bounds[line]
        for end in range(first + 1, tokens.bounds[line + 1] + 1):
            if starts[end + line]:
                listed = find(segmenter.classes, _word_key(codes, first + line, end + line, table))
                base = 4 * (listed or min(end - first, UNKNOWN_CLASSES) - 1)
                for t in range(first, end):
                    marks[t] = base + (BEGIN if t == first else MIDDLE)
                marks[end - 1] = base + (SINGLE if end - first == 1 else END)
                first = end
    return marks


@inlined
def _word_key(codes: Codes, start: int, end: int, table: Codes) -> int:
    key = mark = 0
    for i in range(start, end):
        mark = next_digit_mark(table, codes[i], mark)
        key = mix(key, character_symbol(table, codes[i], mark))
    return key


@kernel
def _word_keys(codes: Codes, offsets: Offsets, table: Codes) -> Keys:
    keys = np.empty(len(offsets), np.int64)
    for word in range(len(offsets)):
        keys[word] = _word_key(codes, offsets[word, 0], offsets[word, 1], table)
    return keys
