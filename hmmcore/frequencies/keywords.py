"""Keywords by TF-IDF.

A word model knows how often each word occurred in training, but not in how many documents. If a
word falls at random at its rate r, a document of L words holds it with probability 1 - exp(-rL):

    idf = -log(1 - exp(-rL))        weight = idf × count / number of candidate words
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from hmmcore.errors import InputError
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.words import word_finder
from hmmcore.model.loading import load
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import fold

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model

_DOCUMENT_WORDS = 300
_UNSEEN_COUNT = 0.5
_MOST_TERMS = 200_000
_LETTER = re.compile(r"[^\W\d_]")
_AMOUNT = re.compile(
    r"[-+第]?(?:\d[\d.,:]*+|[一二两三四五六七八九十几]++[百千万亿]?)[年月日时点分个万亿元]*+"
)

Idf = Callable[[str], float]
"""Of a folded word."""


class Keyword(NamedTuple):
    word: str
    weight: float
    count: int  # type: ignore[assignment]


class Terms(dict[str, tuple[str, str, float] | None]):
    """For each word met: the word, its folded form and its IDF, or None if it is no keyword."""

    def __init__(self, idf: Idf, keep: WordFilter = DEFAULT_FILTER) -> None:
        self._idf = idf
        self._keep = replace(keep, min_length=keep.min_length or min(2, keep.max_length or 2))

    def __missing__(self, word: str) -> tuple[str, str, float] | None:
        if len(self) >= _MOST_TERMS:
            self.clear()
        key = self._keep.key_of(word)
        term = self[word] = (word, key, self._idf(key)) if key and _has_topic(key) else None
        return term

    def rank(self, words: Iterable[str] | Mapping[str, int], n: int | None) -> list[Keyword]:
        """The `n` weightiest of some words, or of a `Counter` of them."""
        tallies: dict[str, list] = {}
        counts = words if isinstance(words, dict) else _count(filter(self.__getitem__, words))
        size = 0
        for word, key, idf in filter(None, map(self.__getitem__, counts)):
            size += (count := counts[word])
            if (tally := tallies.get(key)) is None:
                tallies[key] = [word, idf * count, count]
                continue
            if count > counts[tally[0]]:
                tally[0] = word
            tally[1] += idf * count
            tally[2] += count
        best = sorted(tallies.values(), key=_WEIGHT, reverse=True)[:n]
        return [_new(Keyword, (word, weight / size, count)) for word, weight, count in best]


def keywords(
    text: str,
    n: int = 20,
    dictionary: "Dictionary | None" = None,
    whole_names: bool = True,
    model: "Model | None" = None,
    keep: WordFilter = DEFAULT_FILTER,
) -> list[Keyword]:
    """The words that best tell `text` from the training text of `model`, or of `zh-words`."""
    model = model or load("zh-words")
    words = word_finder(model.with_names(whole_names), dictionary, keep)(text)
    return rank_keywords(words, model, n, keep)


def rank_keywords(
    words: Iterable[str], model: "Model", n: int = 20, keep: WordFilter = DEFAULT_FILTER
) -> list[Keyword]:
    """The `n` weightiest of `words`, or of a `Counter`. The caller picks the parts of speech."""
    if n < 1:
        raise InputError("The number of keywords must be at least 1.")
    try:
        terms = _TERMS[model][keep]
    except KeyError:
        terms = Terms(idf_of(model), keep)
        _TERMS.setdefault(model, WeakKeyDictionary())[keep] = terms
    return terms.rank(words, n)


def idf_of(model: "Model") -> Idf:
    if model not in _IDFS:
        counts, background = model.word_counts(), dict[str, float]()
        for key, count in zip(fold("\n".join(counts)).split("\n"), counts.values(), strict=False):
            background[key] = background.get(key, 0) + count
        scale = -_DOCUMENT_WORDS / (sum(counts.values()) or 1)
        _IDFS[model] = lambda key: (
            -math.log(-math.expm1(background.get(key, _UNSEEN_COUNT) * scale))
        )
    return _IDFS[model]


def _has_topic(key: str) -> bool:
    return bool(_LETTER.search(key)) and not (_AMOUNT.fullmatch(key) or ADDRESS.match(key))


def _count(words: Iterable[str]) -> dict[str, int]:
    """For a sentence, making a `Counter` would take longer than the counting."""
    counts: dict[str, int] = {}
    for word in words:
        counts[word] = counts[word] + 1 if word in counts else 1
    return counts


_WEIGHT, _new = itemgetter(1), tuple.__new__
# Weak, so that nothing is left of a model or a filter that its user has let go.
_IDFS: "WeakKeyDictionary[Model, Idf]" = WeakKeyDictionary()
_TERMS: "WeakKeyDictionary[Model, WeakKeyDictionary[WordFilter, Terms]]" = WeakKeyDictionary()
