"""What a stream can observe of a token, each as one number that is never 0.

A token's views depend on its characters and its mark. The mark is whatever needs its neighbours:
a digit's place in its number, a character's word and place in it, or that a sentence is caseless.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import Arena, empty
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.native.integers import either
from hmmcore.scoring.hashing import HashTable, find, mix
from hmmcore.text.characters import DIGIT, HAN, LOWER, UPPER, Codes, folded, kind_of
from hmmcore.text.tokens import Offsets, Tokens

Marks = NDArray[np.uint8]
Views = NDArray[np.int64]

VIEWS = (
    *("symbol", "mark", "case", "shape", "beginning", "ending", "lists", "commonness", "opening"),
    *("role", "cluster"),
)
SYMBOL, MARK, CASE, SHAPE, BEGINNING, ENDING, LISTS, COMMONNESS, OPENING, ROLE, CLUSTER = range(11)
CASELESS = 1
NO_LETTERS, SMALL_LETTERS, CAPITALISED, CAPITALS, MIXED_CASE = range(1, 6)
# A lexicon's value is, from the low bits up: the lists that hold the word, how common it is in
# small letters, and its row among the known words' spelling scores.
LIST_BITS, ROW_SHIFT = 16, 18
# A value among the English word classes is the word's role, and in these low bits its cluster. A
# word that is not among them has the role and cluster UNLISTED, or one less if it has no letters.
CLUSTER_BITS, UNLISTED = 16, 2
LONGEST_SPELLING = 30

_ZERO, _SMALL_A, _CAPITAL_A, _ANY_HAN = map(ord, "0aA字")
_CAPITAL = 1 << 24
_YEAR_DIGITS = 4
_TITLE_WORDS = 6


@inlined
def next_digit_mark(table: Codes, code: int, mark: int) -> int:
    """Counts the digits of a number up to five, which tells a year from other numbers."""
    return min(mark + 1, _YEAR_DIGITS + 1) if kind_of(table, code) == DIGIT else 0


@kernel
def digit_marks(tokens: Tokens, table: Codes, arena: Arena) -> Marks:
    marks = empty(arena, len(tokens.offsets), np.uint8)
    for sequence in range(len(tokens.bounds) - 1):
        mark = 0
        for t in range(tokens.bounds[sequence], tokens.bounds[sequence + 1]):
            marks[t] = mark = next_digit_mark(table, tokens.codes[tokens.offsets[t, 0]], mark)
    return marks


@kernel
def caseless_marks(tokens: Tokens, table: Codes, arena: Arena) -> Marks:
    """Marks as CASELESS a sentence that is all small letters, all capitals or in title case."""
    marks = empty(arena, len(tokens.offsets), np.uint8)
    for sequence in range(len(tokens.bounds) - 1):
        first, end = tokens.bounds[sequence], tokens.bounds[sequence + 1]
        small = capitals = capitalised = plain = 0
        for t in range(first, end):
            start, stop = tokens.offsets[t, 0], tokens.offsets[t, 1]
            for i in range(start, stop):
                kind = kind_of(table, tokens.codes[i])
                small, capitals = small + (kind == LOWER), capitals + (kind == UPPER)
                if i == start:
                    plain, capitalised = plain + (kind == LOWER), capitalised + (kind == UPPER)
        title = plain == 0 and capitalised >= max(_TITLE_WORDS, 0.8 * (end - first))
        marks[first:end] = CASELESS if small == 0 or capitals == 0 or title else 0
    return marks


@inlined
def character_symbol(table: Codes, code: int, digit_mark: int) -> int:
    """Returns a character as a word model sees it: Latin letters alike, and digits by their
    place.
    """
    kind = kind_of(table, code)
    if kind == DIGIT:
        return _ZERO + digit_mark
    return _SMALL_A if kind in (LOWER, UPPER) else folded(table, code) + (code == 0)


@kernel
def character_views(
    tokens: Tokens, marks: Marks, table: Codes, marks_digits: bool, arena: Arena
) -> Views:
    views = empty(arena, (len(marks), MARK + 1), np.int64)
    for t in range(len(marks)):
        mark, views[t, SYMBOL], views[t, MARK] = marks[t], 0, 0
        if tokens.offsets[t, 0] < tokens.offsets[t, 1]:
            code = tokens.codes[np.uintp(tokens.offsets[t, 0])]
            if marks_digits:
                views[t, SYMBOL] = character_symbol(table, code, mark)
            else:
                views[t, SYMBOL] = letter(table, code) + _CAPITAL * (kind_of(table, code) == UPPER)
            views[t, MARK] = mark + 1
    return views


@inlined
def letter(table: Codes, code: int) -> int:
    """Returns a character as the spelling model sees it."""
    return _ZERO if kind_of(table, code) == DIGIT else folded(table, code) + (code == 0)


@subroutine
def symbol_views(tokens: Tokens, table: Codes, arena: Arena) -> Views:
    """Returns the first column of `word_views` alone."""
    views = empty(arena, (len(tokens.offsets), 1), np.int64)
    for t in range(len(views)):
        start, symbol = tokens.offsets[t, 0], 0
        length = min(tokens.offsets[t, 1] - start, LONGEST_SPELLING)
        if length > 0:
            # Most words have one or two letters, and a branch between those is hard to predict.
            first = tokens.codes[np.uintp(start)]
            second = tokens.codes[np.uintp(start + (length > 1))]
            symbol = mix(symbol, letter(table, first))
            symbol = either(length > 1, mix(symbol, letter(table, second)), symbol)
        for i in range(start + 2, start + length):
            symbol = mix(symbol, letter(table, tokens.codes[np.uintp(i)]))
        views[t, SYMBOL] = symbol
    return views


@kernel
def word_views(
    tokens: Tokens, marks: Marks, table: Codes, lexicon: HashTable, classes: HashTable, arena: Arena
) -> Views:
    views = empty(arena, (len(marks), len(VIEWS)), np.int64)
    for t in range(len(marks)):
        for view in range(len(VIEWS)):
            views[t, view] = 0
        if tokens.offsets[t, 0] < tokens.offsets[t, 1]:
            _view_word(tokens.codes, tokens.offsets, t, table, views)
            views[t, MARK] = marks[t] + 1
    # In a loop of their own, the look-ups wait for memory together.
    for t in range(len(marks)):
        if views[t, SYMBOL]:
            known = find(lexicon, views[t, SYMBOL]) % (1 << ROW_SHIFT)
            views[t, LISTS] = known % (1 << LIST_BITS) + 1
            views[t, COMMONNESS] = (known >> LIST_BITS) + 1
            listed = find(classes, views[t, SYMBOL])
            unlisted = UNLISTED - (views[t, CASE] == NO_LETTERS)
            views[t, ROLE] = max(listed >> CLUSTER_BITS, unlisted)
            views[t, CLUSTER] = max(listed % (1 << CLUSTER_BITS), unlisted)
    # Training sees every item as a sequence of its own, so a stream given this view learns from all
    # tokens, and applies only to a first word, whose capital says nothing.
    for sequence in range(len(tokens.bounds) - 1):
        opening = True
        for t in range(tokens.bounds[sequence], tokens.bounds[sequence + 1]):
            views[t, OPENING] = (1 if opening else 2) * (views[t, SYMBOL] != 0)
            opening &= views[t, CASE] == NO_LETTERS
    return views


@inlined
def _view_word(codes: Codes, offsets: Offsets, t: int, table: Codes, views: Views) -> None:
    start = offsets[t, 0]
    end = min(offsets[t, 1], start + LONGEST_SPELLING)
    symbol = ending = shape = shape_length = small = capitals = previous = run = 0
    for i in range(start, end):
        kind, seen = kind_of(table, codes[i]), letter(table, codes[i])
        symbol = mix(symbol, seen)
        if i < start + 3:
            views[t, BEGINNING] = symbol
        ending = mix(ending, seen) if i >= end - 3 else 0
        small, capitals = small + (kind == LOWER), capitals + (kind == UPPER)
        # "McDonald's" has the shape AaAa'a, "NASA" AA, and "2024" 0000.
        outline = _SMALL_A if kind == LOWER else _CAPITAL_A if kind == UPPER else seen
        outline = _ANY_HAN if kind == HAN else outline
        run, previous = run + 1 if outline == previous else 1, outline
        if (
            run <= (1 if kind == LOWER else _YEAR_DIGITS if kind == DIGIT else 2)
            and shape_length < 6
        ):
            shape, shape_length = mix(shape, outline), shape_length + 1
    if capitals == 0:
        case = SMALL_LETTERS if small else NO_LETTERS
    elif capitals == 1 and kind_of(table, codes[start]) == UPPER:
        case = CAPITALISED
    else:
        case = MIXED_CASE if small else CAPITALS
    views[t, SYMBOL] = symbol
    views[t, CASE] = case
    views[t, SHAPE] = shape
    views[t, ENDING] = ending
