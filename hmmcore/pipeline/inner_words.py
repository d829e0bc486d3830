"""Search mode lists each word after the words inside it, shortest first."""

import numpy as np

from hmmcore.dictionary import Dictionary
from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import kernel
from hmmcore.pipeline.listing import Stretches
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.word_costs import UNKNOWN, word_cost
from hmmcore.text.characters import HAN, Codes, character_table, kind_of

_SHORTEST, _LONGEST = 2, 4
WHOLE, KNOWN, UNKNOWN_INSIDE = range(3)


def search_stretches(
    costs: HashTable, text: str, codes: Codes, words: Stretches, dictionary: Dictionary | None
) -> Stretches:
    """Adds to `words`, which it labels WHOLE, the inner words of the model and the dictionary."""
    found = with_inner_words(costs, character_table(), codes, words, dictionary is not None, HEAP)
    if dictionary is None:
        return found
    kept = found.labels == WHOLE
    for k in np.flatnonzero(~kept).tolist():
        inner = text[found.firsts[k] : found.ends[k]]
        kept[k] = (found.labels[k] == KNOWN or inner in dictionary) and not dictionary.removes(
            inner
        )
    return Stretches(*(column[kept] for column in found))


@kernel
def with_inner_words(
    costs: HashTable, table: Codes, codes: Codes, words: Stretches, unknown_too: bool, arena: Arena
) -> Stretches:
    """Lists each word after those inside it, labelled WHOLE, KNOWN or UNKNOWN_INSIDE."""
    found, count = empty(arena, (3, (_LONGEST - _SHORTEST + 1) * len(codes)), np.int64), 0
    for k in range(len(words.firsts)):
        first, end = words.firsts[k], words.ends[k]
        for length in range(_SHORTEST, min(_LONGEST + 1, end - first)):
            for start in range(first, end - length + 1):
                # Pieces of a number or of a Latin word are of no use as terms.
                if kind_of(table, codes[start]) == kind_of(table, codes[start + length - 1]) == HAN:
                    known = word_cost(costs, table, codes, start, start + length) < UNKNOWN
                    found[0, count], found[1, count] = start, start + length
                    found[2, count] = KNOWN if known else UNKNOWN_INSIDE
                    count += known | unknown_too
        found[0, count], found[1, count], found[2, count] = first, end, WHOLE
        count += 1
    return Stretches(found[0, :count], found[1, :count], found[2, :count])
