"""Brings corpora that were labelled to different standards to one, before they are counted."""

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from hmmcore.corpus import Corpus, Sentence
from hmmcore.model import Model
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.text.characters import PAIRS, fold

_SURE, _LIKELY = 0.8, 0.4
_NEIGHBOURS = 3
_PAIRED_MARKS = frozenset(fold(PAIRS))
_INNER_BRACKETS = re.compile(r"(?<=.)\(\w+\)(?=.)")
_CLITICS = {"s", "re", "ve", "ll", "d", "m"}
_HONORIFIC = re.compile(r"(?:Mr|Mrs|Ms|Dr|Prof)\.?")
_TITLE = re.compile(r"Mr|Mrs|Ms|Dr|Prof|St|Gen|Sen|Rep|Gov|Lt|Col|Jr|Inc|Corp|Ltd|Co|[A-Z]")


def in_standard_of(model: Model, corpus: Corpus) -> Corpus:
    """The spans that `model` is sure of, then the corpus's own, then those it thinks likely."""
    predicted, probabilities = model.predict(corpus)
    own = corpus.spans.copy()
    own[:, 2] = np.array([model.labels.index(label) for label in corpus.labels])[own[:, 2]]
    taken, kept = np.zeros(len(corpus.tokens), np.bool_), []
    for spans in (
        predicted[probabilities >= _SURE],
        own,
        predicted[probabilities >= _LIKELY],
    ):
        for start, end, label in spans.tolist():
            if not taken[start:end].any():
                taken[start:end] = True
                kept.append((start, end, label))
    return replace(corpus, labels=model.labels, spans=np.array(sorted(kept), np.int32))


def with_patterns(
    corpus: Corpus, label: Callable[[Sequence[str]], Iterable[tuple[int, int, str]]]
) -> Corpus:
    """Adds the dates, times, quantities and money that the corpus's own labels leave out."""
    sentences = []
    for tokens, spans, opens_document in corpus:
        added = [
            (start, end, name)
            for start, end, name in label(tokens)
            if name not in corpus.labels and all(end <= a or b <= start for a, b, _ in spans)
        ]
        sentences.append(Sentence(tokens, sorted([*spans, *added]), opens_document))
    return Corpus.from_sentences("entities", sentences)


def with_raw_spelling(corpus: Corpus) -> Corpus:
    """Every other sentence as the tokeniser would give it: `'s` and `Mr.` whole, `3 pm` parted."""
    return Corpus.from_sentences(
        "entities", (_respelled(s) if number % 2 else s for number, s in enumerate(corpus))
    )


def _respelled(sentence: Sentence) -> Sentence:
    tokens, spans, opens_document = sentence
    pieces = [token.split() for token in tokens]
    starts = {start for start, _, _ in spans}
    for t, (before, token) in enumerate(pairwise(tokens[:-1]), 1):
        clitic = before in ("'", "’") and token in _CLITICS
        if (clitic or (token == "." and _TITLE.fullmatch(before))) and t not in starts:
            pieces[t - 1][-1] += pieces[t].pop()
    places = [0, *accumulate(map(len, pieces))]
    moved = [(places[a], places[b], label) for a, b, label in spans if places[a] < places[b]]
    return Sentence([piece for group in pieces for piece in group], moved, opens_document)


def without_spans(corpus: Corpus, unwanted: Callable[[str], object]) -> Corpus:
    text = corpus.strings()
    kept = [not unwanted("".join(text[start:end])) for start, end, _ in corpus.spans.tolist()]
    return replace(corpus, spans=corpus.spans[kept])


def without_paired_marks(corpus: Corpus) -> Corpus:
    """Drops each sentence in which a span holds a bracket or a quotation mark.

    Round brackets may stand in the middle of a company's name. A model that has seen no others in
    a span keeps them out of its own, by the rule in `pipeline/paired_marks.py`.
    """
    text, keep = corpus.strings(), np.ones(len(corpus), np.bool_)
    for start, end, label in corpus.spans.tolist():
        name = fold("".join(text[start:end]))
        name = _INNER_BRACKETS.sub("", name) if corpus.labels[label] == "ORG" else name
        if not _PAIRED_MARKS.isdisjoint(name):
            keep[corpus.bounds.searchsorted(start, "right") - 1] = False
    return corpus.select(keep)


def with_dull_runs_once(counts: TrigramCounts, few: int) -> TrigramCounts:
    """Counts a run of tokens only once if it holds no span and was counted at most `few` times.

    Such a run takes no room in the tables if it was seen once, and weighting a corpus undoes that.
    """
    is_dull = ~counts.items[:, 2][counts.trigrams].any(axis=0) & (counts.times <= few)
    return replace(counts, times=np.where(is_dull, 1, counts.times))


def without_titles(corpus: Corpus) -> Corpus:
    """`Dr.` and `Mr` are left outside a name, as the news corpora leave them."""
    tokens, spans = corpus.strings(), corpus.spans.copy()
    for number, (start, end, label) in enumerate(corpus.spans.tolist()):
        if (
            corpus.labels[label] == "PER"
            and _HONORIFIC.fullmatch(tokens[start])
            and end - start > 1
        ):
            spans[number, 0] = min(start + 1 + (tokens[start + 1] == "."), end - 1)
    return replace(corpus, spans=spans)


def with_names_swapped(corpus: Corpus, names: Mapping[str, Sequence[Sequence[str]]]) -> Corpus:
    """Each listed name in the place of a sentence's only name, with a few words on either side."""
    choose = random.Random(0).choice
    places: dict[str | None, list[tuple[Sequence[str], Sequence[str]]]] = {n: [] for n in names}
    for tokens, spans, _ in corpus:
        if len(spans) == 1 and spans[0][2] in places:
            start, end, label = spans[0]
            places[label].append((tokens[:start][-_NEIGHBOURS:], tokens[end:][:_NEIGHBOURS]))
    sentences = []
    for label, listed in names.items():
        for name in listed:
            before, after = choose(places[label])
            span = len(before), len(before) + len(name), label
            sentences.append(Sentence([*before, *name, *after], [span]))
    return Corpus.from_sentences("entities", sentences)
