"""Both standards for personal names, from one set of counts.

A word model counts a name as one word. Where its corpus said so, the characters on either side of
the surname's end have a flag in their marks, which no stream reads.
"""

from dataclasses import replace

import numpy as np

from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.tags import BEGIN, END, SINGLE, tag_of

ENDS_SURNAME, FOLLOWS_SURNAME = 8, 16

# What each of B, M, E and S becomes once there is a cut after it, or before it.
_CUT_AFTER = np.array([tag_of(0, place) for place in (SINGLE, END, END, SINGLE)])
_CUT_BEFORE = np.array([tag_of(0, place) for place in (BEGIN, BEGIN, SINGLE, SINGLE)])


def flags_surnames(counts: TrigramCounts) -> bool:
    return bool((counts.items[:, 1] & ENDS_SURNAME).any())


def split_names(counts: TrigramCounts) -> TrigramCounts:
    """Returns the counts that the corpus would have given with each flagged surname cut off."""
    items = counts.items.copy()
    for flag, becomes in (ENDS_SURNAME, _CUT_AFTER), (FOLLOWS_SURNAME, _CUT_BEFORE):
        flagged = items[:, 1] & flag != 0
        items[flagged, 2] = becomes[items[flagged, 2] - 1]
    items[:, 1] &= ~(ENDS_SURNAME | FOLLOWS_SURNAME)
    return replace(counts, items=items)
