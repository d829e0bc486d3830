"""Training from a base model, in whichever of three ways serves the corpus best.

    added       the base's counts are added to the corpus's. This suits a corpus in its standard
    relabelled  the base writes sentences, which are labelled in the corpus's standard and added
    alone       the base is left out, because it would make the model worse

A base has seen far more than most corpora, so its standard wins wherever the two differ. Each way
is therefore tried on parts of the corpus that are held out in turn.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus, concatenate, relabel
from hmmcore.evaluation.comparison import Comparison, as_read_by
from hmmcore.model import Model
from hmmcore.progress import Progress, untold
from hmmcore.tasks import Kind
from hmmcore.training.base_labels import Renamings, with_labels
from hmmcore.training.fitting import counted_as, fit, require_trainable
from hmmcore.training.imitation import imitation, relabelled_by
from hmmcore.training.name_standard import cuts_surnames
from hmmcore.training.steering import labelled_by, with_spans_of
from hmmcore.training.unseen import MIN_SENTENCES, fingerprints, shuffled_ranks

Way = Literal["added", "relabelled", "alone"]

TOLERANCE = 0.005
"""How much F1 a base may cost, for the sake of all else that it knows."""
_FOLDS, _ENOUGH_SPANS, _MOST_HELD_TOKENS = 5, 2_000, 100_000
_WRITTEN_TOKENS, _TRIAL_SHARE = 2_000_000, 0.15
_MOST_MOVES = 2_000_000_000
"""Labelling takes time for each move between states at each token, so many labels get less text."""

Outcomes = NDArray[np.float64]
"""Two rows with a column for each sentence: twice its correct spans, and its gold and predicted."""


def train(
    corpus: Corpus | Sequence[Corpus],
    kind: Kind = "context",
    base: Model | None = None,
    name: str = "custom",
    weights: Sequence[int] | None = None,
    progress: Progress | None = None,
    name_lists: Mapping[str, Iterable[str]] | None = None,
) -> Model:
    """Trains a model on one corpus or several, and on what `base` knows as far as that helps.

    `weights` multiply each corpus's counts. If they are given, the base's counts are simply added.
    An English entity model learns how far each of `name_lists` points to each type.
    """
    if base and weights is None:
        corpora = [corpus] if isinstance(corpus, Corpus) else list(corpus)
        require_trainable(corpora, kind, base)
        start, whole = Start(base, kind), concatenate(corpora)
        base = start.model(start.best_way(whole), whole)
    return fit(corpus, kind, base, name, weights, progress or untold, name_lists)


@dataclass(frozen=True, eq=False)
class Start:
    """What a new model of this kind starts from: a base model, or nothing."""

    base: Model | None
    kind: Kind
    renamings: Renamings = field(default_factory=dict)

    def model(self, way: Way, corpus: Corpus) -> Model | None:
        """Returns the model whose counts are to be added to those of `corpus`."""
        if way != "relabelled" or not self.base:
            return self._renamed if way == "added" else None
        corpus = as_read_by(self.base, corpus)
        writer, alone = self.in_standard_of(corpus), self._trial(corpus)
        written = imitation(writer, corpus, _tokens_to_write(writer, alone))
        if not len(written):
            return None
        relabelled = relabelled_by(alone, written, corpus, labelled_by(writer, corpus))
        if corpus.task == "entities":  # The base keeps the labels that the corpus lacks.
            own = relabel(relabel(written, self.renamings), dict.fromkeys(corpus.labels))
            relabelled = with_spans_of(relabelled, own)
        return counted_as(self.base, relabelled)

    def best_way(self, corpus: Corpus, progress: Progress = untold) -> Way:
        """Chooses the best way among those that are unlikely to lose against the corpus alone."""
        if not self.base or not (folds := _folds(corpus)):
            return "added"
        corpus = as_read_by(self.base, corpus)
        writer, written = self.in_standard_of(corpus), None
        outcomes: dict[str, list[Outcomes]] = {"alone": [], "relabelled": [], "base": []}
        for is_held in folds:
            seen, held = corpus.select(~is_held), corpus.select(is_held)
            alone = self._trial(seen)
            if written is None:
                written = imitation(
                    writer, seen, int(_TRIAL_SHARE * _tokens_to_write(writer, alone))
                )
            if len(written):
                text = relabelled_by(alone, written, seen, labelled_by(writer, seen))
                both = self._trial(seen, counted_as(self.base, text))
                outcomes["relabelled"].append(_outcomes(both, held))
            outcomes["alone"].append(_outcomes(alone, held))
            outcomes["base"].append(_outcomes(writer, held, self.renamings))
            progress(len(outcomes["base"]) / (len(folds) + 1))
        gains = {way: _gain(own, outcomes["alone"]) for way, own in outcomes.items() if own}
        # A model with all of a base's counts takes seconds to make. The base alone is no better.
        if self.kind == self.base.kind and max(gains.values()) == gains["base"] > 0:
            return "added"
        added = self._trial(corpus.select(~folds[0]), self._renamed)
        trial = _outcomes(added, corpus.select(folds[0]))
        ways: dict[Way, float] = {
            "added": _gain([trial], outcomes["alone"][:1]),
            "relabelled": gains.get("relabelled", -1),
            "alone": -TOLERANCE,
        }
        if ways["added"] > -TOLERANCE:
            ways["added"] += 2 * TOLERANCE  # It keeps more of what the base knows of other text.
        return max(ways, key=ways.__getitem__)

    @cached_property
    def _renamed(self) -> Model | None:
        return self.base and with_labels(self.base, self.renamings)

    def _trial(self, corpus: Corpus, base: Model | None = None) -> Model:
        return fit(corpus, self.kind, base, calibrates=False)

    def in_standard_of(self, corpus: Corpus) -> Model:
        """Returns the base, which cuts off surnames if it is a word model and the corpus does."""
        assert self.base
        return self.base.with_names(
            self.base.task != "words" or not cuts_surnames(corpus, self.base)
        )


def _tokens_to_write(writer: Model, labeller: Model) -> int:
    """A small base has little to say, and would only repeat it."""
    known = 2 * int(writer.scorers.read_counts().times.sum())
    return min(_WRITTEN_TOKENS, known, _MOST_MOVES // int(labeller.graph.first_edge[-1]))


def _folds(corpus: Corpus) -> list[NDArray[np.bool_]]:
    """Flags the sentences to hold out in each trial. There is none if the corpus is too small."""
    _, firsts, copies = np.unique(fingerprints(corpus), return_index=True, return_inverse=True)
    if len(firsts) < MIN_SENTENCES:
        return []
    parts = max(_FOLDS, len(corpus.tokens) // _MOST_HELD_TOKENS)
    ranks = shuffled_ranks(np.cumsum(corpus.opens_document))[firsts[copies]]
    fold_of = ranks * parts // len(corpus)
    homes = corpus.span_sentences()
    folds = [fold_of == fold for fold in range(_FOLDS)]
    folds = [held for held in folds if held.any() and not held[homes].all()]
    return folds[: 1 + np.cumsum([held[homes].sum() for held in folds]).searchsorted(_ENOUGH_SPANS)]


def _outcomes(model: Model, held: Corpus, renamings: Renamings | None = None) -> Outcomes:
    found = Comparison.of_model(model, held, held.labels, renamings)

    def by_sentence(spans: NDArray[np.int32]) -> NDArray[np.intp]:
        return np.diff(np.searchsorted(spans[:, 0], held.bounds))

    correct = by_sentence(found.predicted[found.correct])
    return np.array([2.0 * correct, by_sentence(found.gold.spans) + by_sentence(found.predicted)])


def _gain(ours: list[Outcomes], theirs: list[Outcomes]) -> float:
    """Returns how much higher our F1 is than theirs, less one standard error."""
    scores, shares = [], []
    for right, spans in np.hstack(ours), np.hstack(theirs):
        scores.append(right.sum() / max(spans.sum(), 1))
        shares.append((right - scores[-1] * spans) / max(spans.sum(), 1))
    return float(scores[0] - scores[1] - np.linalg.norm(shares[0] - shares[1]))
