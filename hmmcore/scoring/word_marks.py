"""Word boundaries and word classes, as evidence for Chinese entities.

`zh-words` cuts the text, and words in a row that make a listed name count as one. A character's
mark is 4 × its word's class + its place in the word.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.native.arena import Arena, empty, full
from hmmcore.native.compiled import allocating, inlined, kernel
from hmmcore.native.integers import either
from hmmcore.scoring.hashing import AT_ONCE, Keys, ask_for_slots, find, value_in
from hmmcore.scoring.packed.cutter import Cutter, Flags, word_starts
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE
from hmmcore.scoring.views import Marks
from hmmcore.scoring.word_classes import (
    CLASS_BITS,
    GOES_ON,
    JOINS,
    WordClasses,
    extend_word,
    unlisted_class,
)
from hmmcore.text.characters import DIGIT, UPPER, Codes, kind_of
from hmmcore.text.gaps import CUT, join_identifiers, mark_gaps
from hmmcore.text.tokens import Tokens

_NEWLINE = ord("\n")


class Segmenter(NamedTuple):
    cutter: Cutter
    classes: WordClasses


@kernel
def word_marks(segmenter: Segmenter, tokens: Tokens, arena: Arena) -> Marks:
    table, classes = segmenter.cutter.table, segmenter.classes
    codes, closes = _cut(segmenter.cutter, tokens, arena)
    found = empty(arena, (5, len(codes) + AT_ONCE), np.int64)
    keys, ends, slots = found[0], found[1], found[2]
    # Arithmetic in place of branches: where a word ends is hard to predict.
    key = digits = words = 0
    for t in range(len(codes)):
        key, digits = extend_word(table, key, digits, codes[t])
        keys[uintp(words)], ends[uintp(words)], goes_on = key, t + 1, int(not closes[t])
        key, digits, words = key * goes_on, digits * goes_on, words + 1 - goes_on
    ask_for_slots(classes.entries, keys, slots, words)
    _ask_for_pairs(classes, table, codes, ends[:words], keys, found[3], found[4])

    marks, word, start = empty(arena, len(codes), np.uint8), 0, 0
    for bound in tokens.bounds[1:]:
        while start < bound:
            entry = value_in(classes.entries, uintp(slots[word]), keys[word])
            if entry & GOES_ON:
                word, entry = _longest_name(
                    classes, table, codes[:bound], ends, word, keys[word], entry
                )
            end, number = ends[word], entry & CLASS_BITS
            base = 4 * (number if number else unlisted_class(classes, table, codes, start, end))
            for t in range(start, end):
                marks[uintp(t)] = base + MIDDLE
            marks[uintp(end - 1)] = base + END
            marks[uintp(start)] = base + (BEGIN if end - start > 1 else SINGLE)
            word, start = word + 1, end
    return marks


@allocating
def _cut(cutter: Cutter, tokens: Tokens, arena: Arena) -> tuple[Codes, Flags]:
    """Returns each token's character, and whether a word ends with it.

    The tokens are cut as a text of their own, a sequence a line. A space counts only between
    letters or digits, so `2024 年` is read as `2024年`.
    """
    pilots, rows, table = cutter
    size, offsets = len(tokens.offsets), tokens.offsets
    codes, places = empty(arena, size, np.uint32), empty(arena, size, np.int64)
    lines, at = full(arena, 2 * size, _NEWLINE, np.uint32), 0
    for line in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[line], tokens.bounds[line + 1]):
            codes[t] = tokens.codes[offsets[t, 0]]
            if t > tokens.bounds[line] and offsets[t, 0] != offsets[t - 1, 1]:
                at += _is_spaced(table, codes[t - 1]) and _is_spaced(table, codes[t])
            lines[at], places[t] = codes[t], at
            at += 1
        at += 1
    gaps = empty(arena, at + 1, np.float32)
    if mark_gaps(lines[:at], table, gaps):
        join_identifiers(lines[:at], table, gaps)
    for end in tokens.bounds[1:]:
        gaps[places[end - 1] + 1] = CUT
    starts = word_starts(pilots, rows, table, lines[:at], gaps, arena)
    closes = empty(arena, size, np.bool_)
    for t in range(size):
        closes[t] = starts[uintp(places[t] + 1)]
    return codes, closes


@inlined
def _ask_for_pairs(
    classes: WordClasses,
    table: Codes,
    codes: Codes,
    ends: Keys,
    keys: Keys,
    pairs: Keys,
    slots: Keys,
) -> None:
    """Prefetches the entry for each two words in a row, which `_longest_name` may look up."""
    word = key = digits = 0
    for t in range(ends[0] if len(ends) else 0, len(codes)):
        opens = t == ends[uintp(word)]
        key, digits = either(opens, keys[uintp(word)], key), either(opens, 0, digits)
        key, digits = extend_word(table, key, digits, codes[uintp(t)])
        word += opens
        pairs[uintp(word - 1)] = key
    ask_for_slots(classes.entries, pairs, slots, word)


@inlined
def _is_spaced(table: Codes, code: int) -> bool:
    return DIGIT <= kind_of(table, code) <= UPPER


@inlined
def _longest_name(
    classes: WordClasses, table: Codes, codes: Codes, ends: Keys, word: int, key: int, entry: int
) -> tuple[int, int]:
    """Returns the last word and the entry of the longest name that starts at `word`.

    If no name of several words does, it returns the word and the entry that it was given.
    """
    last, reached, digits = word, entry, 0
    while reached & GOES_ON and ends[word] < len(codes):
        word += 1
        for t in range(ends[word - 1], ends[word]):
            key, digits = extend_word(table, key, digits, codes[t])
        reached = find(classes.entries, key)
        if reached & JOINS:
            last, entry = word, reached
    return last, entry
