"""How often each word occurs."""

from collections.abc import Iterable
from typing import NamedTuple

from hmmcore.dictionary import Dictionary
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.words import counted_words
from hmmcore.model import Model
from hmmcore.model.loading import load


class WordCount(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]


def count_words(
    texts: str | Iterable[str],
    dictionary: Dictionary | None = None,
    *,
    model: Model | None = None,
    keep: WordFilter = DEFAULT_FILTER,
) -> list[WordCount]:
    """Counts the words of a text, or of several together, and puts the most frequent first."""
    words = counted_words(texts, model or load("zh-words"), dictionary, keep)
    return [WordCount(word, count) for word, _, count in keep.tally.rank(words)]
