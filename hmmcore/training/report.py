"""Training with a report on the result, as data ready for JSON.

    task, kind, base    the model's task and kind, and the name of the model it started from
    training            sentences, tokens and spans of the whole corpus, which the model is made of
    base_labels         the labels of the base that were renamed, or dropped (None)
    source              what was scored: "test", "held-out", or None if nothing could be
    left_out            how many sentences could not be scored, since the model has seen them:
                        test_in_corpus and test_in_base of the test file; in_base and repeated of
                        the corpus, which is used where there is no test file or none of it is new
    terms               only from a `Lesson` with terms: given, found, and the raw sentences

With a source, there are also:

    scored              its sentences, tokens and spans
    seed                of the held-out slice, else None
    seen_as_words       how many of its sentences `zh-words` was trained on, if this model reads
                        through that one's words and they are most of them; else 0
    rough               whether it has too few spans for the figures to be trusted
    scarce_labels       the labels with too few spans in it to judge them by
    scores              `Evaluation.to_dict()`: by span, by label, by token, and calibration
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

from hmmcore.corpus.data import Corpus
from hmmcore.evaluation import Comparison, evaluate
from hmmcore.evaluation.mistakes import confusion_matrix, list_mistakes, text_between
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.tasks import Kind
from hmmcore.training.base_labels import Renamings, with_labels
from hmmcore.training.fitting import train
from hmmcore.training.unseen import SEED, seen_by, shuffled_ranks, split_for_scoring

MAX_ERRORS = 10_000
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
    base_labels: Renamings | None = None,
) -> tuple[Model, dict[str, Any]]:
    """A model of the whole corpus, and its report from `test` or from a held-out slice.

    A `trainer` other than `train` may know more than the corpus, which can then be empty.
    """
    renamed = {old: new for old, new in (base_labels or {}).items() if new != old}
    start = base and with_labels(base, renamed)
    fit = partial(trainer, base=start, name=name, weights=None if weight is None else [weight])
    source, trained, scored, left_out = split_for_scoring(corpus, test, base)
    report: dict[str, Any] = {
        "task": corpus.task,
        "kind": kind,
        "base": base.name if base else None,
        "base_labels": renamed,
        "training": corpus.counts(),
        "source": source,
        "left_out": left_out,
    }
    if scored is None:
        return fit(corpus, kind=kind, progress=progress), report

    # Each model is let go before the next is made, since its tables are most of the memory.
    steps = _steps(progress, [0.7, 1.3, 0 if source == "test" else 1])
    other_kind: Kind = "textbook" if kind == "context" else "context"
    seen = corpus.select(trained)
    beside: dict[str, Any] = {
        other_kind: evaluate(fit(seen, kind=other_kind, progress=steps[0]), scored).to_dict()
    }
    if base:
        beside["base"] = evaluate(base, scored, mapping=renamed).to_dict()
    model = fit(seen, kind=kind, progress=steps[1])
    report |= {
        "seed": None if source == "test" else SEED,
        "scored": scored.counts(),
        "seen_as_words": _seen_as_words(model, scored),
        "beside": beside,
        **_assessment(model, seen, scored),
    }
    if source != "test":
        del model, seen
        model = fit(corpus, kind=kind, progress=steps[2])
    if progress:
        progress(1)
    return model, report


def learning_curve(
    corpus: Corpus,
    test: Corpus | None = None,
    kind: Kind = "context",
    base: Model | None = None,
    weight: int | None = None,
    progress: Progress | None = None,
    trainer: Callable[..., Model] = train,
    base_labels: Renamings | None = None,
) -> dict[str, Any]:
    """F1 on what the report scored, as the training data doubles.

    `points` have sentences and f1. `gain` is what the last doubling brought, and
    `more_data_helps` whether that is worth another; both are None if there is too little to tell.
    """
    points = []
    _, trained, scored, _ = split_for_scoring(corpus, test, base)
    if scored is not None:
        seen, start = corpus.select(trained), base and with_labels(base, base_labels or {})
        ranks = shuffled_ranks(np.cumsum(seen.opens_document))
        weights = None if weight is None else [weight]
        for share, step in zip(_CURVE_SHARES, _steps(progress, _CURVE_SHARES), strict=True):
            part = seen.select(ranks < int(share * len(seen)))
            if len(part.spans):
                model = trainer(part, kind=kind, base=start, weights=weights, progress=step)
                points.append({"sentences": len(part), "f1": evaluate(model, scored).f1})
                del model
    gain = points[-1]["f1"] - points[-2]["f1"] if len(points) > 1 else None
    helps = None if gain is None else gain >= _WORTHWHILE_GAIN
    return {"points": points, "gain": gain, "more_data_helps": helps}


def _seen_as_words(model: Model, scored: Corpus) -> int:
    if not model.scorers.segmenter or model.kind == "textbook":
        return 0
    count = int(seen_by(load("zh-words"), scored).sum())
    return count if 2 * count > len(scored) else 0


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
        knows = set(_span_texts(seen)).__contains__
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
