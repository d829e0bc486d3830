"""Keywords by TF-IDF.

A word model knows how often each word occurred in training, but not in how many documents. If a
word falls at random at its rate r, a document of L words holds it with probability 1 - exp(-rL):

    idf = -log(1 - exp(-rL))        weight = idf × count / number of candidate words
"""

from collections.abc import Iterable
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.tally import Keyword, Tally, Weights
from hmmcore.frequencies.words import counted_words
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.word_costs import keys_of

_DOCUMENT_WORDS = 300
_UNSEEN_COUNT = 0.5

# Weak, so that nothing is left of a model or a filter that its user has let go.
_IDFS: "WeakKeyDictionary[Scorers, Weights]" = WeakKeyDictionary()
_TALLIES: "WeakKeyDictionary[Model, WeakKeyDictionary[WordFilter, Tally]]" = WeakKeyDictionary()


def keywords(
    text: str,
    n: int = 20,
    dictionary: Dictionary | None = None,
    whole_names: bool = True,
    model: Model | None = None,
    keep: WordFilter = DEFAULT_FILTER,
) -> list[Keyword]:
    """Finds the words that best tell `text` from the training text of `model`, or of `zh-words`."""
    model = model or _built_in()
    if dictionary is None and not keep.pos:  # For a sentence, one call more would cost a tenth.
        return rank_keywords(model.cut(text, None, whole_names), model, n, keep)
    words = counted_words(text, model.with_names(whole_names), dictionary, keep)
    return rank_keywords(words, model, n, keep)


def rank_keywords(
    words: Iterable[str], model: Model, n: int = 20, keep: WordFilter = DEFAULT_FILTER
) -> list[Keyword]:
    """Returns the `n` weightiest of some words or their counts, whatever their parts of speech."""
    if n < 1:
        raise InputError("The number of keywords must be at least 1.")
    try:
        tally = _TALLIES[model][keep]
    except KeyError:
        tally = keep.keyword_tally(idf_of(model))
        _TALLIES.setdefault(model, WeakKeyDictionary())[keep] = tally
    return tally.rank(words, n)


def idf_of(model: Model) -> Weights:
    if model.scorers not in _IDFS:
        of_word = model.word_counts()
        keys, places = np.unique(keys_of(list(of_word)), return_inverse=True)
        counts = np.bincount(places, np.fromiter(of_word.values(), float), len(keys))
        rates = np.append(counts, _UNSEEN_COUNT) / (counts.sum() or 1)
        idf = -np.log(-np.expm1(-rates * _DOCUMENT_WORDS))
        _IDFS[model.scorers] = Weights.of(keys, idf[:-1], idf[-1])
    return _IDFS[model.scorers]


@cache
def _built_in() -> Model:
    return load("zh-words")
