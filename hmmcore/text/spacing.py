"""Spaces in Chinese text: writing them between words, and finding them between characters."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, empty
from hmmcore.native.compiled import inlined, kernel
from hmmcore.text.characters import (
    BREAKS_LINE,
    HAN,
    SPACE,
    STOPS_SENTENCE,
    Codes,
    kind_of,
    role_of,
)

_NEWLINE = ord("\n")


@kernel
def spaced(codes: Codes, table: Codes, starts: NDArray[np.bool_], separator: Codes) -> Codes:
    """Returns the words with the separator between them. Of other whitespace, line feeds stay."""
    result = empty(HEAP, len(codes) * (1 + len(separator)), np.uint32)
    size, blank, line_is_open = 0, False, False
    for i in range(len(codes)):
        code, opens_word = codes[i], starts[i] | blank
        blank = (kind_of(table, code) == SPACE) & opens_word
        if not blank:
            # Always written and sometimes kept, since a branch on each word is hard to predict.
            for k in range(len(separator)):
                result[size + k] = separator[k]
            size += len(separator) * (opens_word & line_is_open)
        if not blank or code == _NEWLINE:
            result[size] = code
            size, line_is_open = size + 1, not blank
    return result[:size]


@inlined
def is_spaced_out(table: Codes, codes: Codes, at: int) -> tuple[bool, int]:
    """Returns whether no two Chinese characters touch in the sentence around `at`, and its end.

    Text recognition writes such sentences, and their spaces say nothing about words.
    """
    while at > 0 and not _ends_sentence(table, codes[at - 1]):
        at -= 1
    touch, before = False, SPACE
    while at < len(codes) and not _ends_sentence(table, codes[at]):
        kind = kind_of(table, codes[at])
        touch, before, at = touch or kind == before == HAN, kind, at + 1
    return not touch, at


@inlined
def _ends_sentence(table: Codes, code: int) -> bool:
    return role_of(table, code) in (STOPS_SENTENCE, BREAKS_LINE)
