"""Search mode: a long word together with the words inside it, for building an index."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hmmcore.analysis import Span
from hmmcore.text.sentences import HAN

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model

_INNER_LENGTHS = range(2, 5)


def search_terms(
    words: Iterable[str], model: "Model", dictionary: "Dictionary | None" = None
) -> list[str]:
    """Each word, after those inside it that the model or the dictionary knows, shortest first."""
    terms: list[str] = []
    for word in filter(str.strip, words):
        if len(word) > _INNER_LENGTHS[0]:
            terms += [word[start:end] for start, end in _inner_words(word, model, dictionary)]
        terms.append(word)
    return terms


def search_spans(
    words: Iterable[Span], model: "Model", dictionary: "Dictionary | None" = None
) -> list[Span]:
    """The same terms with their offsets. Inner words have no probability."""
    spans: list[Span] = []
    for word in words:
        for start, end in _inner_words(word.text, model, dictionary):
            spans.append(Span(word.start + start, word.start + end, word.text[start:end], None))
        spans.append(word)
    return spans


def _inner_words(
    word: str, model: "Model", dictionary: "Dictionary | None"
) -> list[tuple[int, int]]:
    return [
        (start, start + length)
        for length in _INNER_LENGTHS
        if length < len(word)
        for start in range(len(word) - length + 1)
        # Pieces of a number or of a Latin word are of no use as terms.
        if HAN.match(word, start) and HAN.match(word, start + length - 1)
        if model.knows(inner := word[start : start + length]) or inner in (dictionary or ())
    ]
