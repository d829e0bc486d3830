"""Word boundaries and word classes, as evidence for Chinese entities.

`zh-words` cuts the text and keeps a list of words for each class. A character's mark is
4 × its word's class + its place in the word.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.hashing import Index, Keys, ask_for_slots, group, mix, value_in
from hmmcore.scoring.packed.cutter import Cutter, word_starts
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE
from hmmcore.scoring.views import Marks, character_symbol, next_digit_mark
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.gaps import CUT, mark_gaps
from hmmcore.text.tokens import Offsets, Tokens

# Unlisted words of one, two and more characters; Peking University's parts of speech; and two
# lists of THUOCL. Saved models hold these numbers, so a new class goes at the end.
CLASSES = (
    *("unknown 1", "unknown 2", "unknown 3"),
    *("Ag", "Bg", "Dg", "Mg", "Ng", "Rg", "Tg", "Vg", "Yg", "a", "ad", "an", "b", "c", "d", "e"),
    *("f", "h", "i", "j", "k", "l", "m", "n", "nr", "ns", "nt", "nx", "nz", "o", "p", "q", "r"),
    *("s", "t", "u", "v", "vd", "vn", "w", "y", "z", "place", "term"),
)
UNKNOWN_CLASSES = 3
_PLACES = np.array([[MIDDLE, END], [BEGIN, SINGLE]], np.uint8)
"""By whether a character opens its word, and whether it closes it."""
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
    starts = word_starts(pilots, rows, table, codes, gaps)
    # Arithmetic in place of branches: where a word ends is hard to predict.
    marks, found = np.empty(len(tokens.offsets), np.uint8), np.empty((3, len(codes)), np.int64)
    keys, lengths, slots, word = found[0], found[1], found[2], uintp(0)
    for line in range(len(tokens.bounds) - 1):
        key = digits = length = 0
        for t in range(tokens.bounds[line], tokens.bounds[line + 1]):
            at = uintp(t + line)
            key, digits = _extend_word(table, key, digits, codes[at])
            keys[word], lengths[word], closes = key, length, starts[at + uintp(1)]
            marks[uintp(t)] = _PLACES[uintp(length == 0), uintp(closes)]
            goes_on = int(not closes)
            key, digits, length = key * goes_on, digits * goes_on, (length + 1) * goes_on
            word += uintp(closes)
    ask_for_slots(segmenter.classes, keys[:word], slots)
    word = uintp(0)
    for t in range(len(marks)):
        place, listed = marks[t], value_in(segmenter.classes, uintp(slots[word]), keys[word])
        marks[t] = place + 4 * (listed + min(lengths[word], UNKNOWN_CLASSES - 1) * (listed == 0))
        word += uintp(place >= END)
    return marks


@inlined
def _extend_word(table: Codes, key: int, digits: int, code: int) -> tuple[int, int]:
    digits = next_digit_mark(table, code, digits)
    return mix(key, character_symbol(table, code, digits)), digits


@kernel
def _word_keys(codes: Codes, offsets: Offsets, table: Codes) -> Keys:
    keys = np.zeros(len(offsets), np.int64)
    for word in range(len(offsets)):
        digits = 0
        for i in range(offsets[word, 0], offsets[word, 1]):
            keys[word], digits = _extend_word(table, keys[word], digits, codes[i])
    return keys
