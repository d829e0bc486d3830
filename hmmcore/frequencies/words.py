"""A text's words as they are counted: all of them, or those of some parts of speech."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hmmcore.errors import InputError
from hmmcore.frequencies.filters import WORD_KINDS, WordFilter
from hmmcore.model.loading import load

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model


def tagged_words(
    text: str, model: "Model", dictionary: "Dictionary | None" = None
) -> list[tuple[str, str]]:
    """Words with tags: those of a model of tags, or a word model's words tagged by `zh-pos`."""
    if model is load("zh-words"):
        model = load("zh-pos")
    if model.task == "tags":
        return [(span.text, span.label or "") for span in model.spans(text, dictionary)]
    tagger, found = load("zh-pos"), list[tuple[str, str]]()
    for line in text.splitlines():
        if words := list(filter(str.strip, model.cut(line, dictionary))):
            found += zip(words, tagger.tag(words), strict=True)
    if dictionary is None:
        return found
    return [(word, dictionary.tag_of(word, tagger.knows(word)) or tag) for word, tag in found]


def word_finder(
    model: "Model", dictionary: "Dictionary | None", keep: WordFilter
) -> Callable[[str], list[str]]:
    """From a text to its words of the parts of speech in `keep`, whose other rules come later."""
    if not (tags := keep.tags):
        return lambda text: model.cut(text, dictionary)
    known = (model if model.task == "tags" else load("zh-pos")).labels
    if unknown := [name for name in keep.pos if name not in (*known, *WORD_KINDS)]:
        raise InputError(
            "There is no part of speech called “%(name)s”. Choose from: %(names)s.",
            name=unknown[0],
            names=", ".join((*WORD_KINDS, *known)),
        )
    return lambda text: [word for word, tag in tagged_words(text, model, dictionary) if tag in tags]
