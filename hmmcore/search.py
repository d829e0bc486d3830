"""Search mode: a long word together with the words inside it, for building an index."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hmmcore.analysis import Span
from hmmcore.text.sentences import HAN

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model

_INNER_LENGTHS = range(2, 5)


def search_spans(
    words: Iterable[Span], model: "Model", dictionary: "Dictionary | None" = None
) -> list[Span]:
    """Each word, after those inside it that the model or the dictionary knows, shortest first."""
    spans: list[Span] = []
    for word in words:
        if len(word.text) > _INNER_LENGTHS[0]:
            spans += _inner_words(word, model, dictionary)
        spans.append(word)
    return spans


def _inner_words(word: Span, model: "Model", dictionary: "Dictionary | None") -> Iterator[Span]:
    for length in _INNER_LENGTHS[: len(word.text) - _INNER_LENGTHS[0]]:
        for offset in range(len(word.text) - length + 1):
            inner, start = word.text[offset : offset + length], word.start + offset
            # Pieces of a number or of a Latin word are of no use as terms.
            if not (HAN.match(inner) and HAN.match(inner[-1])):
                continue
            if model.knows(inner):
                yield Span(start, start + length, inner, None)
            elif dictionary and inner in dictionary:
                yield Span(start, start + length, inner, None, source="dictionary")
