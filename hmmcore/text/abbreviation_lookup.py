"""The words of `abbreviations`, as compiled loops look them up."""

import numpy as np
from numpy import uintp

from hmmcore.native.compiled import inlined
from hmmcore.native.strings import Codes, Integers
from hmmcore.text.abbreviations import LONGEST, TITLES, WORDS

_SMALL, _A, _Z = 0x20, ord("a"), ord("z")


def _numbered(pattern: str) -> Integers:
    words = pattern.lower().split("|")
    return np.sort([int.from_bytes(word.encode()) for word in words if word.isalpha()])


TITLE_WORDS = _numbered(TITLES)
ALL_WORDS = _numbered(WORDS)


@inlined
def is_letter(code: int) -> bool:
    """Tells whether a character is a letter from A to Z, in either case."""
    return _A <= code | _SMALL <= _Z


@inlined
def is_among(words: Integers, codes: Codes, start: int, end: int) -> bool:
    """Tells whether these letters, in any case, are one of TITLE_WORDS or of ALL_WORDS."""
    number, found = 0, False
    for at in range(start, min(end, start + LONGEST + 1)):
        number = number << 8 | codes[uintp(at)] | _SMALL
    for k in range(len(words)):
        found |= words[k] == number
    return found
