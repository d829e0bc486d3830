"""How common a string is as an ordinary word, by what the built-in models saw in training."""

from functools import cache

import numpy as np

from hmmcore.model.loading import load
from hmmcore.native.cache import Arrays
from hmmcore.scoring.tags import OUTSIDE
from hmmcore.text.characters import codes_of, text_of

# A word that was seen this many times is known, usual and common.
_COMMON_FROM = (2, 10, 50)


def chinese_cost(word: str) -> float:
    """Returns how rare a Chinese word is, as the negative logarithm of its share of all words."""
    return float(load("zh-words").word_reader.costs_of([word])[0, 0])


def english_commonness(words: str) -> int:
    """Returns how common the rarest of some words is, from 0 for `john` to 3 for `call`."""
    known = _english_words()
    return min(known.get(word, 0) for word in words.lower().split())


@cache
def _english_words() -> dict[str, int]:
    """Returns the commonness of each word that mostly stood outside names when in small letters."""
    scorers = load("en-news").scorers

    def derive() -> Arrays:
        counts = scorers.read_counts()
        words, times, size = counts.items[:, 0], counts.item_times(), len(counts.vocabulary)
        outside = np.bincount(words, times * (counts.items[:, 2] == OUTSIDE), size)
        levels = np.digitize(outside, _COMMON_FROM) * (
            5 * outside > np.bincount(words, times, size)
        )
        kept = [n for n in levels.nonzero()[0].tolist() if counts.vocabulary[n].islower()]
        lines = "\n".join(counts.vocabulary[number] for number in kept)
        return {"words": codes_of(lines), "levels": levels[kept].astype(np.uint8)}

    arrays = scorers.keep("ordinary-words", derive)
    return dict(zip(text_of(arrays["words"]).split("\n"), arrays["levels"].tolist(), strict=True))
