"""Finds the candidates of a Chinese document that stand where names do, and yet are none.

A title such as 贤弟 speaks and is spoken to as often as a person is, and so is a set phrase such as
因笑. Their neighbours cannot tell them from names, but the classes of their words can. An
exclamation such as 善哉 differs in that the narrator never uses it.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.discovery.candidates import Candidates
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import SINGLE
from hmmcore.scoring.word_classes import ClassSet
from hmmcore.text.characters import codes_of
from hmmcore.text.tokens import Tokens

Flags = NDArray[np.bool_]

_FOR_PEOPLE = "address", "title", "office", "noun after PER", "r"
_GRAMMATICAL = "c", "d", "p", "u", "verb after PER"
_NAMES = "sure PER", "PER", "likely PER", "PER or word"
_ENDS_A_TITLE, _ENDS_A_FORMULA = codes_of("们师丞爷怪魔妖"), codes_of("道曰说")
_HAVING_DONE = codes_of("毕罢")
_COLONS = codes_of("：:")
_OPENS_SPEECH, _CLOSES_SPEECH = codes_of("“「"), codes_of("”」\n")
# These surnames also open a plea or a question in old books.
_DO_NOT_OR_WHY = codes_of("莫何")
# A model that takes a string for a name more often than this was taught to.
_TAUGHT = 0.75


def are_ordinary(found: Candidates, scorers: Scorers, classes: ClassSet) -> Flags:
    """Flags each candidate that is a title, a pronoun, a grammatical word or a phrase."""
    bounds = np.append(0, np.cumsum(found.lengths))
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    places = np.repeat(found.spans[:, 0] - firsts, found.lengths) + np.arange(bounds[-1])
    marks = scorers.marks(Tokens(found.tokens.codes, found.tokens.offsets[places], bounds))

    def is_among(*names: str) -> Flags:
        return np.isin(classes.names, names)[marks // 4]

    # A mark is 4 × a word's class + a character's place in the word.
    is_one_word = np.add.reduceat(marks % 4 == SINGLE, firsts) == 0
    is_one_word &= np.minimum.reduceat(marks // 4, firsts) == np.maximum.reduceat(
        marks // 4, firsts
    )
    last, is_bare = found.symbols[found.spans[:, 1] - 1], ~found.have_surnames
    is_bare |= is_among(*_GRAMMATICAL)[firsts] & (marks[firsts] % 4 != SINGLE)
    is_title = is_one_word & is_among(*_FOR_PEOPLE, *_GRAMMATICAL, "other name")[firsts]
    is_title |= is_bare & np.isin(last, _ENDS_A_TITLE) & ~is_among(*_NAMES)[firsts]
    is_phrase = np.logical_or.reduceat(is_among(*_GRAMMATICAL), firsts) & (found.shares < 0.2)
    is_phrase |= is_among("other name")[lasts] | np.isin(last, _HAVING_DONE)
    # 云 is "says" too, but after one character it is more often part of a name.
    says = np.isin(last, _ENDS_A_FORMULA) | (last == ord("云")) & (found.lengths > 2)
    is_formula = says & (_share_before_colons(found) > 0.5)
    is_said = _are_only_spoken(found) & (found.shares < 0.6) & ~is_among(*_NAMES)[firsts]
    is_said &= is_bare | np.isin(found.symbols[found.spans[:, 0]], _DO_NOT_OR_WHY)
    return (is_title | is_phrase & is_bare | is_formula | is_said) & (found.shares < _TAUGHT)


def _are_only_spoken(found: Candidates) -> Flags:
    """Flags the frequent candidates that keep to quotations, in a text that does not."""
    codes, offsets, _ = found.tokens
    opens = np.isin(codes, _OPENS_SPEECH)
    turns = np.flatnonzero(opens | np.isin(codes, _CLOSES_SPEECH))
    starts = offsets[found.occurrences[:, 0], 0]
    is_spoken = np.append(False, opens[turns])[turns.searchsorted(starts)]
    share = found.total(is_spoken.astype(float)) / found.times
    return (share > 0.8) & (found.times > 15) & (is_spoken.sum() < 0.65 * len(is_spoken))


def _share_before_colons(found: Candidates) -> NDArray[np.float64]:
    codes, offsets, _ = found.tokens
    after = codes.take(offsets[found.occurrences[:, 1] - 1, 1], mode="clip")
    return found.total(np.isin(after, _COLONS).astype(float)) / found.times
