"""Training with a report on the result, as data ready for JSON.

    task, kind, base    the model's task and kind, and the name of the model it started from
    base_use            how the base was used: "added", "relabelled" or "alone" (see `starting`)
    cuts_surnames       whether the base's surnames were cut off, because the corpus cuts them off
    training            sentences, tokens and spans of the whole corpus, which the model is made of
    base_labels         the labels of the base that were renamed, or dropped (None)
    test_labels         the test file's labels that the model lacks, with its names for them or None
    source              what was scored: "test", "held-out", or None if nothing could be
    left_out            how many sentences could not be scored, since the model has seen them:
                        test_in_corpus and test_in_base of the test file; in_base and repeated of
                        the corpus, which is used where there is no test file or none of it is new
    terms               only from a `Lesson` with terms: given, found, and the raw sentences
    sample              with those, what the model marks: see `hmmcore.labelling.samples`

With a source, there are also:

    scored              its sentences, tokens and spans
    seed                of the held-out slice, else None
    seen_as_words       how many of its sentences `zh-words` was trained on, if this model reads
                        through that one's words and they are most of them; else 0
    rough               whether it has too few spans for the figures to be trusted
    scarce_labels       the labels with too few spans in it to judge them by
    scores              `Evaluation.to_dict()`: by span, by label, by token, and calibration
    beside              such scores under "textbook" (or "context": the other kind), "base", and
                        "alone" for the corpus without the base
    unscored_labels     the model's labels that neither the corpus nor the test file marks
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
from hmmcore.evaluation import Comparison, Evaluation, evaluate
from hmmcore.evaluation.mistakes import confusion_matrix, list_mistakes
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.progress import Progress, portion, untold
from hmmcore.tasks import Kind
from hmmcore.training.fitting import fit
from hmmcore.training.ingredients import Ingredients
from hmmcore.training.starting import TOLERANCE, Start, Way
from hmmcore.training.unseen import SEED, Split, seen_by, shuffled_ranks, split_for_scoring

MAX_ERRORS = 10_000
_TRUSTED_SPANS, _TRUSTED_SPANS_OF_A_LABEL = 100, 10
_CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_WORTHWHILE_GAIN = 0.005


def train_and_report(
    given: Ingredients,
    kind: Kind = "context",
    name: str = "custom",
    progress: Progress = untold,
    trainer: Callable[..., Model] = fit,
    way: Way | None = None,
    scores: bool = True,
) -> tuple[Model, dict[str, Any]]:
    """Trains a model on the whole corpus, and `scores` it on the test file or a held-out slice.

    A `trainer` other than `fit` may know more than the corpus, which can then be empty. Unless
    the `way` of using the base is given, it is chosen.
    """
    corpus, test, base, base_labels, test_labels = given
    renamed = {old: new for old, new in base_labels.items() if new != old}
    unscored = Split(None, np.ones(len(corpus), np.bool_), None, {})
    source, trained, scored, left_out = (
        split_for_scoring(corpus, test, base) if scores else unscored
    )
    seen, start, may_choose = corpus.select(trained), Start(base, kind, renamed), way is None
    steps = _steps(progress, [2 * bool(base), 0.7 * scores, 1.3 * scores, source != "test"])
    way = way or start.best_way(seen, steps[0])
    report: dict[str, Any] = {
        "task": corpus.task,
        "kind": kind,
        "base": base.name if base else None,
        "base_labels": renamed,
        "test_labels": dict(test_labels),
        "training": corpus.counts(),
        "source": source,
        "left_out": left_out,
    }
    if scored is not None:
        # Each model is let go before the next is made, since its tables are most of the memory.
        marked = _marked_labels(corpus, scored)
        other: Kind = "textbook" if kind == "context" else "context"
        score, inherited = partial(evaluate, gold=scored, labels=marked), start.model(way, seen)
        beside = {str(other): score(trainer(seen, other, inherited, progress=steps[1]))}
        if base:
            beside["base"] = score(start.in_standard_of(seen), mapping=renamed)
        if inherited and len(seen.spans):
            beside["alone"] = score(trainer(seen, kind))
        model = trainer(seen, kind, inherited, name, progress=steps[2])
        if may_choose and _is_clearly_worse(score(model), beside.get("alone")):
            way, model = "alone", trainer(seen, kind, None, name)
            del beside["alone"]
        report |= {
            "seed": None if source == "test" else SEED,
            "scored": scored.counts(),
            "seen_as_words": _seen_as_words(model, scored),
            "unscored_labels": sorted(set(model.labels) - set(marked)),
            "beside": {rival: own.to_dict() for rival, own in beside.items()},
            **_assessment(model, seen, Comparison.of_model(model, scored, marked)),
        }
        if source != "test":
            del model, seen, inherited
    if source != "test":
        model = trainer(corpus, kind, start.model(way, corpus), name, progress=steps[3])
    if base:
        report["base_use"] = way
        report["cuts_surnames"] = way != "alone" and start.in_standard_of(corpus) is not base
    progress(1)
    return model, report


def learning_curve(
    given: Ingredients,
    kind: Kind = "context",
    progress: Progress = untold,
    trainer: Callable[..., Model] = fit,
    way: Way | None = None,
) -> dict[str, Any]:
    """Measures F1 on what the report scored, as the training data doubles.

    `points` have sentences and f1. `gain` is what the last doubling brought, and
    `more_data_helps` whether that is worth another; both are None if there is too little to tell.
    """
    (corpus, test, base, base_labels, _), points = given, []
    _, trained, scored, _ = split_for_scoring(corpus, test, base)
    if scored is not None:
        seen, start = corpus.select(trained), Start(base, kind, base_labels)
        way, marked = way or start.best_way(seen), _marked_labels(corpus, scored)
        ranks = shuffled_ranks(np.cumsum(seen.opens_document))
        for share, step in zip(_CURVE_SHARES, _steps(progress, _CURVE_SHARES), strict=True):
            part = seen.select(ranks < int(share * len(seen)))
            if len(part.spans):
                model = trainer(part, kind, start.model(way, part), progress=step)
                points.append({"sentences": len(part), "f1": evaluate(model, scored, marked).f1})
                del model
    gain = points[-1]["f1"] - points[-2]["f1"] if len(points) > 1 else None
    helps = None if gain is None else gain >= _WORTHWHILE_GAIN
    return {"points": points, "gain": gain, "more_data_helps": helps}


def _marked_labels(corpus: Corpus, scored: Corpus) -> list[str]:
    """A base may find dates, which are no errors if nobody marked dates."""
    return sorted({*corpus.labels, *scored.labels})


def _is_clearly_worse(scores: Evaluation, alone: Evaluation | None) -> bool:
    return alone is not None and scores.gold >= _TRUSTED_SPANS and scores.f1 < alone.f1 - TOLERANCE


def _seen_as_words(model: Model, scored: Corpus) -> int:
    if not model.scorers.segmenter or model.kind == "textbook":
        return 0
    count = int(seen_by(load("zh-words"), scored).sum())
    return count if 2 * count > len(scored) else 0


def _assessment(model: Model, seen: Corpus, comparison: Comparison) -> dict[str, Any]:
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
    """Measures recall on the words or names that training had, and on the rest."""
    knows: Callable[[str], bool] = cache(model.knows)
    if model.task == "entities":
        knows = set(seen.span_texts()).__contains__
    known = np.fromiter(map(knows, comparison.gold.span_texts()), np.bool_)
    figures = {}
    for name, members in (("known", known), ("unseen", ~known)):
        gold, correct = int(members.sum()), int(comparison.found[members].sum())
        figures[name] = {"gold": gold, "correct": correct, "recall": correct / (gold or 1)}
    return figures


def _steps(progress: Progress, costs: Sequence[float]) -> list[Progress]:
    """Makes one progress function for each step of a job, which together run from 0 to 1."""
    edges = (done / sum(costs) for done in accumulate(costs, initial=0))
    return [portion(progress, start, end) for start, end in pairwise(edges)]
