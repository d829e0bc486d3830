"""Works out what a model's streams observe of each token.

A word model has neither a segmenter nor a lexicon, a model of Chinese entities has a segmenter, and
any other model has a lexicon. Each function is compiled with only the branch that applies.
"""

from typing import NamedTuple

import numpy as np

from hmmcore.native.arena import Arena, empty, full
from hmmcore.native.compiled import kernel
from hmmcore.scoring.lexicon import Lexicon, Spellings, spell
from hmmcore.scoring.views import (
    Marks,
    Views,
    caseless_marks,
    character_views,
    digit_marks,
    symbol_views,
    word_views,
)
from hmmcore.scoring.word_marks import Segmenter, word_marks
from hmmcore.text.characters import Codes
from hmmcore.text.tokens import Tokens


class Observed(NamedTuple):
    views: Views
    styles: Marks
    """CASELESS or 0 for each token, the same throughout a sequence."""
    spellings: Spellings


@kernel
def observe(
    table: Codes, segmenter: Segmenter | None, lexicon: Lexicon | None, tokens: Tokens, arena: Arena
) -> Observed:
    styles = full(arena, len(tokens.offsets), 0, np.uint8)
    if lexicon is not None:
        if lexicon.reads_case:
            styles = caseless_marks(tokens, table, arena)
            views = word_views(tokens, styles, table, lexicon.words, lexicon.classes, arena)
        else:
            views = symbol_views(tokens, table, arena)
        return Observed(
            views, styles, spell(lexicon, table, tokens.codes, tokens.offsets, views, arena)
        )
    if segmenter is not None:
        marks = word_marks(segmenter, tokens, arena)
    else:
        marks = digit_marks(tokens, table, arena)
    views = character_views(tokens, marks, table, segmenter is None, arena)
    return Observed(views, styles, empty(arena, (len(views), 0), np.int32))
