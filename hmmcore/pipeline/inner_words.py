"""The words inside a longer one."""

from collections.abc import Iterable

from hmmcore.dictionary import Dictionary
from hmmcore.scoring.scorers import Scorers
from hmmcore.text.characters import fold
from hmmcore.text.sentences import HAN

_INNER_LENGTHS = range(2, 5)


def search_terms(
    words: Iterable[str], scorers: Scorers, dictionary: Dictionary | None = None
) -> list[str]:
    """Each word, after those inside it that the model or the dictionary knows, shortest first."""
    terms: list[str] = []
    for word in filter(str.strip, words):
        if len(word) > _INNER_LENGTHS[0]:
            terms += [word[start:end] for start, end in inner_words(word, scorers, dictionary)]
        terms.append(word)
    return terms


def inner_words(
    word: str, scorers: Scorers, dictionary: Dictionary | None
) -> list[tuple[int, int]]:
    return [
        (start, start + length)
        for length in _INNER_LENGTHS
        if length < len(word)
        for start in range(len(word) - length + 1)
        # Pieces of a number or of a Latin word are of no use as terms.
        if HAN.match(word, start) and HAN.match(word, start + length - 1)
        if fold(inner := word[start : start + length]) in scorers.known
        or inner in (dictionary or ())
        if not (dictionary and dictionary.removes(inner))
    ]
