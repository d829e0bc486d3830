"""How often each word occurs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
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
    each = map(find, [texts] if isinstance(texts, str) else texts)
    return rank_counts(Counter(chain.from_iterable(each)), keep)


def rank_counts(counts: Mapping[str, int], keep: WordFilter = DEFAULT_FILTER) -> list[WordCount]:
    """Those that `keep` allows, each under its commonest spelling, the most frequent first."""
    return [WordCount(word, count) for word, _, count in keep.tally.rank(counts)]
