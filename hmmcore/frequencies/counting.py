"""How often each word occurs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.words import word_finder
from hmmcore.model.loading import load

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model


class WordCount(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]


def count_words(
    texts: str | Iterable[str],
    dictionary: "Dictionary | None" = None,
    *,
    model: "Model | None" = None,
    keep: WordFilter = DEFAULT_FILTER,
) -> list[WordCount]:
    """The words of a text, or of several together, the most frequent first."""
    find = word_finder(model or load("zh-words"), dictionary, keep)
    words = find(texts) if isinstance(texts, str) else chain.from_iterable(map(find, texts))
    return rank_counts(Counter(words), keep)


def rank_counts(counts: Mapping[str, int], keep: WordFilter = DEFAULT_FILTER) -> list[WordCount]:
    """Those that `keep` allows, each under its commonest spelling, the most frequent first."""
    merged: dict[str, WordCount] = {}
    for word, count in sorted(counts.items(), key=itemgetter(1), reverse=True):
        if key := keep.key_of(word):
            spelling, before = merged.get(key, (word, 0))
            merged[key] = WordCount(spelling, before + count)
    return sorted(merged.values(), key=itemgetter(1), reverse=True)
