"""A text's words as they are counted: all of them, or those of some parts of speech."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.frequencies.filters import WORD_KINDS, WordFilter
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.pipeline.pins import Pin


def counted_words(
    texts: str | Iterable[str],
    model: Model,
    dictionary: Dictionary | None,
    keep: WordFilter,
    pins: Sequence[Pin] = (),
) -> list[str] | Counter[str]:
    """Returns the words of one text, or the counts of the words of several, ready to be ranked.

    A merged word is given as its heading. Of the rules in `keep`, only the parts of speech apply.
    """
    if not isinstance(texts, str):
        return Counter(
            chain.from_iterable(counted_words(t, model, dictionary, keep) for t in texts)
        )
    if keep.pos:
        require_known_tags(model, keep)
        words = [
            s.text for s in tagged_spans(texts, model, dictionary, pins) if s.label in keep.tags
        ]
    elif pins:
        words = [span.text for span in model.spans(texts, dictionary, pins)]
    else:
        words = model.cut(texts, dictionary)
    if dictionary is not None and dictionary.headings:
        return [dictionary.headings.get(word, word) for word in words]
    return words


def tagged_spans(
    text: str, model: Model, dictionary: Dictionary | None, pins: Sequence[Pin] = ()
) -> list[Span]:
    """Returns words with their parts of speech, which `zh-pos` gives if the model cannot."""
    if model.task == "tags":
        return model.spans(text, dictionary, pins)
    tagger = load("zh-pos")
    for whole in True, False:
        if model is load("zh-words").with_names(whole):  # The tagger cuts the same words, faster.
            return tagger.spans(text, dictionary, pins, whole)
    words = model.spans(text, dictionary, pins)
    breaks = [match.start() for match in re.finditer("\n", text)]
    lines = groupby(words, lambda word: bisect_left(breaks, word.end))
    tags = chain.from_iterable(tagger.tag([word.text for word in line]) for _, line in lines)
    return [
        word._replace(label=dictionary.tag_of(word.text, tagger.knows(word.text)) or tag)
        if dictionary
        else word._replace(label=tag)
        for word, tag in zip(words, tags, strict=True)
    ]


def require_known_tags(model: Model, keep: WordFilter) -> None:
    known = (model if model.task == "tags" else load("zh-pos")).labels
    if unknown := [name for name in keep.pos if name not in known and name not in WORD_KINDS]:
        raise InputError(
            "There is no part of speech called “%(name)s”. Choose from: %(names)s.",
            name=unknown[0],
            names=", ".join((*WORD_KINDS, *known)),
        )
