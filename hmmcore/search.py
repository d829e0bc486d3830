"""Search mode: a long word together with the words inside it, for building an index."""

from collections.abc import Iterable

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.model import Model


def search_spans(
    words: Iterable[Span], model: Model, dictionary: Dictionary | None = None
) -> list[Span]:
    """Lists the terms of `cut_for_search` with their offsets. Inner words have no probability."""
    return model.word_reader.with_inner_spans(list(words), dictionary)
