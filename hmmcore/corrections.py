"""This finds the sentences that most need a person's eye, and teaches a model the answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmcore.analysis import Analysis, Span
from hmmcore.corpus.data import Corpus, Sentence
from hmmcore.evaluation import Comparison
from hmmcore.model import Model
from hmmcore.pipeline.decoding import lattice_for
from hmmcore.progress import Progress, untold
from hmmcore.scoring.tags import write_tags
from hmmcore.training.fitting import fit

WEIGHTS = (2, 8, 32, 128, 512)
"""How many more times a corrected phrase counts, at each attempt that finds it still missed."""
CONTEXT = 2
"""Tokens kept on each side of a phrase: as far as any count reaches."""


class Doubt(NamedTuple):
    """The least certain word, entity or token of a sentence."""

    probability: float
    start: int
    end: int
    sentence: tuple[int, int]

    def moved(self, by: int) -> "Doubt":
        first, last = self.sentence
        return Doubt(self.probability, self.start + by, self.end + by, (first + by, last + by))


def least_certain(analysis: Analysis) -> list[Doubt]:
    """Lists each sentence's doubt, gravest first. Tokens count too: an entity may be missing."""
    certainty = analysis.posteriors[np.arange(len(analysis.path)), analysis.path]
    places = analysis.offsets.copy()
    starts = analysis.offsets[:, 0]
    for span in analysis.spans:
        tokens = slice(*starts.searchsorted(span[:2]))
        certainty[tokens], places[tokens] = span.probability, span[:2]
    doubts = []
    for sentence in analysis.sentences:
        first, last = starts.searchsorted(sentence)
        if first < last:
            worst = first + certainty[first:last].argmin()
            start, end = places[worst].tolist()
            doubts.append(Doubt(float(certainty[worst]), start, end, sentence))
    return sorted(doubts)


def learn(
    base: Model,
    corrected: Corpus,
    name: str = "corrected",
    progress: Progress = untold,
    attempts: Sequence[int] = WEIGHTS,
) -> Model:
    """Adds the counts of the corrected sentences to those of `base`.

    Against a corpus of millions, a sentence seen once changes little, and one repeated until it
    tells would be learned by heart, with all that was right in it already. So each sentence counts
    once, and only the phrases that the model gets wrong count more, each no more than it needs.
    """
    model, corpora, weights = base, [corrected], [1]
    for attempt, weight in enumerate(attempts, 1):
        if phrases := list(_missed_phrases(model, corrected)):
            corpora.append(Corpus.from_sentences(corrected.task, phrases, corrected.scheme))
            weights.append(weight)
        elif model is not base:
            break
        model = fit(corpora, kind=base.kind, base=base, name=name, weights=weights)
        progress(attempt / len(attempts))
    return model


def unlearnable(model: Model, text: str, spans: Sequence[Span]) -> list[Span]:
    """Finds the spans that no training could make this model give.

    Rules come before its counts: they make the tokens, and keep a word such as iPhone15 whole.
    """
    passage = model.reader.read(text, None, ())
    (starts, ends), bounds = passage.tokens.offsets.T, passage.tokens.bounds[1:-1]
    is_allowed = lattice_for(model.scorers, passage).emissions > -np.inf

    def is_possible(span: Span) -> bool:
        first, last = starts.searchsorted(span.start), ends.searchsorted(span.end, "right")
        crosses_sentences = any((first < bounds) & (bounds < last))
        if crosses_sentences or span.start not in starts or span.end not in ends:
            return False
        if model.task == "tags":
            return bool(last - first == 1)
        if last < len(starts) and not (is_allowed[last] & ~model.graph.continues).any():
            return False
        label = model.labels.index(span.label) if span.label in model.labels else 0
        rows = np.array([[0, last - first, label]], np.int32)
        tags = write_tags(rows, np.zeros(last - first, np.int32))
        return bool(
            (is_allowed[first:last] & (model.graph.tags == tags[:, None])).any(axis=1).all()
        )

    return [span for span in spans if not is_possible(span)]


def _missed_phrases(model: Model, corrected: Corpus) -> Iterator[Sentence]:
    """Yields each stretch that the model reads otherwise, with its context, in whole spans."""
    comparison = Comparison.of_model(model, corrected)
    gold = comparison.gold
    wrong = [*gold.spans[~comparison.found], *comparison.predicted[~comparison.correct]]
    near = np.zeros(len(gold.tokens), np.bool_)
    for start, end, _label in wrong:
        first, last = gold.bounds[gold.bounds.searchsorted(start, "right") + np.array([-1, 0])]
        near[max(first, start - CONTEXT) : min(last, end + CONTEXT)] = True
    for start, end, _label in gold.spans:
        near[start:end] = near[start:end].any()
    for sentence, flags in zip(gold, np.split(near, gold.bounds[1:-1]), strict=True):
        edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
        for first, last in edges.reshape(-1, 2).tolist():
            spans = [(a - first, b - first, c) for a, b, c in sentence.spans if first <= a < last]
            yield Sentence(sentence.tokens[first:last], spans)
