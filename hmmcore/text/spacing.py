"""Words written out with a separator, without making a string of each."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, empty
from hmmcore.native.compiled import kernel
from hmmcore.text.characters import SPACE, Codes, character_table, codes_of, kind_of, text_of

_NEWLINE = ord("\n")


def spaced(codes: Codes, starts: NDArray[np.bool_], separator: str) -> str:
    """Of the whitespace between words, only line feeds are kept."""
    return text_of(_spaced(codes, character_table(), starts, codes_of(separator)))


@kernel
def _spaced(codes: Codes, table: Codes, starts: NDArray[np.bool_], separator: Codes) -> Codes:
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
