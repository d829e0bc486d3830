"""Where a sentence may end, as far as the characters next to a stop can tell."""

import numpy as np
from numpy import uintp

from hmmcore.native.arena import Arena, empty
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.text.abbreviation_lookup import TITLE_WORDS, is_among, is_letter
from hmmcore.text.characters import (
    BREAKS_LINE,
    CLOSES,
    GOES_ON,
    HAN,
    LOWER,
    MARKS,
    SPACE,
    STOPS_SENTENCE,
    Codes,
    kind_of,
    role_of,
)
from hmmcore.text.tokens import Offsets

_POINT, _BLANK = ord("."), ord(" ")
_FIRST_WIDE = 0x80
_CLOSERS_AFTER_A_SPACE = tuple(map(ord, '”’)]"'))


@kernel
def find_endings(table: Codes, codes: Codes, arena: Arena) -> Offsets:
    """Returns a row for each place inside a paragraph where a sentence may end.

    It has where the stops start and end, where the sentence ends, where the next starts, and
    whether that is sure. Most English stops are unsure, since they depend on their words.
    """
    endings = empty(arena, (len(codes) // 2 + 1, 5), np.int64)
    count, at, end = 0, np.int64(0), len(codes)
    while at < end:
        at += 1
        if role_of(table, codes[uintp(at - 1)]) != STOPS_SENTENCE:
            continue
        stop = at - 1
        while at < end and role_of(table, codes[at]) in (STOPS_SENTENCE, MARKS):
            at += 1
        after_stops = at
        while at < end and _closer_width(table, codes, at, end):
            at += _closer_width(table, codes, at, end)
        closed = at
        while at < end and kind_of(table, codes[at]) == SPACE:
            at += 1
        if at == end or role_of(table, codes[at]) == GOES_ON:
            continue
        is_sure, is_point = codes[stop] >= _FIRST_WIDE, codes[stop] == _POINT
        if is_point and after_stops == stop + 1 and _follows_a_title(table, codes, stop):
            continue
        if not is_sure and at == closed:
            before = kind_of(table, codes[stop - 1]) if stop else SPACE
            is_sure = before == HAN
            # Between Chinese characters, a dot parts a foreign name.
            if (is_point and before != LOWER) or not (is_sure or kind_of(table, codes[at]) == HAN):
                continue
        for column, value in enumerate((stop, after_stops, closed, at, np.int64(is_sure))):
            endings[count, column] = value
        count += 1
    return endings[:count]


@subroutine
def plain_endings(table: Codes, codes: Codes, arena: Arena) -> tuple[bool, Offsets]:
    """Returns whether a text is one line whose sentence endings are all sure, and those endings."""
    is_plain = True
    for code in codes:
        is_plain &= role_of(table, code) != BREAKS_LINE
    endings = find_endings(table, codes, arena)
    for row in range(len(endings)):
        is_plain &= endings[row, 4] != 0
    return is_plain, endings


@inlined
def _follows_a_title(table: Codes, codes: Codes, stop: int) -> bool:
    start = stop
    while start > 0 and is_letter(codes[start - 1]):
        start -= 1
    stands_apart = start == 0 or kind_of(table, codes[start - 1]) == SPACE
    return stands_apart and is_among(TITLE_WORDS, codes, start, stop)


@inlined
def _closer_width(table: Codes, codes: Codes, at: int, end: int) -> int:
    """Returns the length of a closing mark at `at`, with the space that tokenised English adds."""
    if role_of(table, codes[at]) in (CLOSES, MARKS):
        return 1
    if codes[at] == _BLANK and at + 1 < end and np.int64(codes[at + 1]) in _CLOSERS_AFTER_A_SPACE:
        return 2 * (at + 2 == end or kind_of(table, codes[at + 2]) == SPACE)
    return 0
