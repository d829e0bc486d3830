"""Training with a report on the result, as data ready for JSON.

    task, kind, base    the model's task and kind, and the name of the model it started from
    training            sentences, tokens and spans of the whole corpus, which the model is made of
    source              what was scored: "test", "held-out", or None if there was too little
    terms               only from a `Lesson` with terms: given, found, and the raw sentences

With a source, there are also:

    scored              its sentences, tokens and spans
    seed                of the held-out slice, else None
    rough               whether it has too few spans for the figures to be trusted
    scarce_labels       the labels with too few spans in it to judge them by
    scores              `Scores.to_dict()`: by span, by label, by token, and the calibration bins
    beside              such scores under "textbook" (or "context": the other kind) and "base"
    familiarity         under "known" and "unseen": gold, correct and recall
    confusion           labels, and counts[gold][predicted] of tokens
    error_counts        by kind: boundary, missed, spurious and label, or split and merged
    errors              the first ones, each with its kind, the [gold, predicted] `cells` of the
                        matrix that it is in, the number of its `sentence`, the strings `before`,
                        `text` and `after`, and `gold` and `predicted`: lists of {text, label}
    joiner              what stands between tokens: a space, or nothing in Chinese
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.evaluation import Comparison, as_read_by, evaluate
from hmmcore.evaluation.mistakes import confusion_matrix, list_mistakes, text_between
from hmmcore.model import Model
from hmmcore.tasks import Kind
from hmmcore.training import train

SEED = 0
MIN_SENTENCES = 10
MAX_ERRORS = 10_000
_MAX_HELD_OUT_TOKENS = 200_000
_MIN_DOCUMENTS = 50
_TRUSTED_SPANS, _TRUSTED_SPANS_OF_A_LABEL = 100, 10
_CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_WORTHWHILE_GAIN = 0.005

Progress = Callable[[float], None]


def train_and_report(
    corpus: Corpus,
    test: Corpus | None = None,
    kind: Kind = "context",
    base: Model | None = None,
    name: str = "custom",
    weight: int | None = None,
    progress: Progress | None = None,
    trainer: Callable[..., Model] = train,
) -> tuple[Model, dict[str, Any]]:
    """A model of the whole corpus, and its report from `test` or from a held-out slice.

    A `trainer` other than `train` may know more than the corpus, which can then be empty.
    """
    fit = partial(trainer, base=base, name=name, weights=None if weight is None else [weight])
    split = (corpus, test) if test is not None else hold_out(corpus)
    steps = _steps(progress, [1, 0 if test is not None else 1, 1, 0.3] if split else [1])
    model = fit(corpus, kind=kind, progress=steps[0])
    report: dict[str, Any] = {
        "task": corpus.task,
        "kind": kind,
        "base": base.name if base else None,
        "training": corpus.counts(),
        "source": None,
    }
    if split is None:
        return model, report

    seen, scored = split
    judged = model if test is not None else fit(seen, kind=kind, progress=steps[1])
    other_kind: Kind = "textbook" if kind == "context" else "context"
    rivals: dict[str, Model] = {other_kind: fit(seen, kind=other_kind, progress=steps[2])}
    if base:
        rivals["base"] = base
    report |= {
        "source": "held-out" if test is None else "test",
        "seed": SEED if test is None else None,
        "scored": scored.counts(),
        "beside": {key: evaluate(rival, scored).to_dict() for key, rival in rivals.items()},
        **_assessment(judged, seen, scored),
    }
    steps[3](1)
    return model, report


def learning_curve(
    corpus: Corpus,
    test: Corpus | None = None,
    kind: Kind = "context",
    base: Model | None = None,
    weight: int | None = None,
    progress: Progress | None = None,
    trainer: Callable[..., Model] = train,
) -> dict[str, Any]:
    """F1 on what the report scored, as the training data doubles.

    `points` have sentences and f1. `gain` is what the last doubling brought, and
    `more_data_helps` whether that is worth another; both are None if there is too little to tell.
    """
    points = []
    if split := (corpus, test) if test is not None else hold_out(corpus):
        seen, scored = split
        ranks = _shuffled_ranks(seen)
        weights = None if weight is None else [weight]
        for share, step in zip(_CURVE_SHARES, _steps(progress, _CURVE_SHARES), strict=True):
            part = seen.select(ranks < int(share * len(seen)))
            if len(part.spans):
                model = trainer(part, kind=kind, base=base, weights=weights, progress=step)
                points.append({"sentences": len(part), "f1": evaluate(model, scored).f1})
    gain = points[-1]["f1"] - points[-2]["f1"] if len(points) > 1 else None
    helps = None if gain is None else gain >= _WORTHWHILE_GAIN
    return {"points": points, "gain": gain, "more_data_helps": helps}


def hold_out(corpus: Corpus) -> tuple[Corpus, Corpus] | None:
    """Sentences to train on and sentences to score, or None if either would have no spans."""
    if len(corpus) < MIN_SENTENCES:
        return None
    share = min(0.2 if len(corpus) < 1_000 else 0.1, _MAX_HELD_OUT_TOKENS / len(corpus.tokens))
    held = _shuffled_ranks(corpus) < max(1, round(share * len(corpus)))
    parts = corpus.select(~held), corpus.select(held)
    return parts if all(len(part.spans) for part in parts) else None


def _shuffled_ranks(corpus: Corpus) -> NDArray[np.intp]:
    """Each sentence's place in a seeded order. A document stays together, as its names recur."""
    by_document = corpus.opens_document.sum() >= _MIN_DOCUMENTS
    groups = np.cumsum(corpus.opens_document) if by_document else np.arange(len(corpus))
    keys = np.random.default_rng(SEED).permutation(groups[-1] + 1)[groups]
    return np.argsort(np.argsort(keys, kind="stable"))


def _assessment(model: Model, seen: Corpus, scored: Corpus) -> dict[str, Any]:
    comparison = Comparison.of_model(model, scored)
    scores = comparison.scores()
    joiner = "" if model.language == "zh" else " "
    error_counts, errors = list_mistakes(comparison, joiner, MAX_ERRORS)
    support = dict.fromkeys(seen.labels, 0) | {
        label: tally.gold for label, tally in scores.labels.items() if tally.gold
    }
    return {
        "rough": scores.gold < _TRUSTED_SPANS,
        "scarce_labels": sorted(
            label for label, count in support.items() if count < _TRUSTED_SPANS_OF_A_LABEL
        ),
        "scores": scores.to_dict(),
        "familiarity": _familiarity(model, seen, comparison),
        "confusion": confusion_matrix(comparison),
        "error_counts": error_counts,
        "errors": errors,
        "joiner": joiner,
    }


def _familiarity(model: Model, seen: Corpus, comparison: Comparison) -> dict[str, Any]:
    """Recall on words that the model has met, or names that the corpus labels, and on the rest."""
    knows: Callable[[str], bool] = cache(model.knows)
    if model.task == "entities":
        knows = set(_span_texts(as_read_by(model, seen))).__contains__
    known = np.fromiter(map(knows, _span_texts(comparison.gold)), np.bool_)
    figures = {}
    for name, members in (("known", known), ("unseen", ~known)):
        gold, correct = int(members.sum()), int(comparison.found[members].sum())
        figures[name] = {"gold": gold, "correct": correct, "recall": correct / (gold or 1)}
    return figures


def _span_texts(corpus: Corpus) -> list[str]:
    return [text_between(corpus, start, end, "") for start, end, _ in corpus.spans.tolist()]


def _steps(progress: Progress | None, costs: Sequence[float]) -> list[Progress]:
    """One callback for each step of a job, which together run from 0 to 1."""

    def advance(start: float, end: float, fraction: float) -> None:
        if progress:
            progress((start + fraction * (end - start)) / sum(costs))

    return [partial(advance, *ends) for ends in pairwise(accumulate(costs, initial=0))]
