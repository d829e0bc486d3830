"""Search mode: a long word together with the words inside it, for building an index."""

from collections.abc import Iterable

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.model import Model
from hmmcore.pipeline.inner_words import inner_words


def search_spans(
    words: Iterable[Span], model: Model, dictionary: Dictionary | None = None
) -> list[Span]:
    """The terms of `cut_for_search` with their offsets. Inner words have no probability."""
    spans: list[Span] = []
    for word in words:
        for start, end in inner_words(word.text, model.scorers, dictionary):
            spans.append(Span(word.start + start, word.start + end, word.text[start:end], None))
        spans.append(word)
    return spans
