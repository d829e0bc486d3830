"""Predicted spans are set against gold ones here: by exact span, by token and by probability."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus, relabel_spans
from hmmcore.errors import InputError
from hmmcore.evaluation.scores import Agreement, Bin, Breakdown, Evaluation

if TYPE_CHECKING:
    from hmmcore.model import Model

CALIBRATION_BINS = 10
POSITIONS = ("B", "M", "E", "S")


@dataclass(frozen=True, eq=False)
class Comparison:
    """A comparison has gold and predicted spans over the same tokens, with one list of labels."""

    gold: Corpus
    predicted: NDArray[np.int32]
    probabilities: NDArray[np.float64] | None = None

    @classmethod
    def of_spans(
        cls,
        gold: Corpus,
        predicted: NDArray[np.int32],
        predicted_labels: Sequence[str],
        probabilities: NDArray[np.float64] | None = None,
        labels: Collection[str] | None = None,
        mapping: Mapping[str, str | None] | None = None,
    ) -> "Comparison":
        """Labels of both sides are renamed by `mapping`; then only `labels` are kept."""
        if gold.task == "words":
            if labels or mapping:
                raise InputError("Words have no labels to choose or to rename.")
            return cls(gold, predicted, probabilities)
        names = [*gold.labels, *predicted_labels]
        renaming = {name: (mapping or {}).get(name, name) for name in names}
        if labels:
            if set(labels).isdisjoint(renaming.values()):
                known = ", ".join(sorted(set(filter(None, renaming.values()))))
                raise InputError("The labels to choose from are %(labels)s.", labels=known)
            renaming = {old: new if new in labels else None for old, new in renaming.items()}
        changes = {old: new for old, new in renaming.items() if new != old}
        both = np.concatenate([gold.spans, predicted])
        both[len(gold.spans) :, 2] += len(gold.labels)
        shared, both = relabel_spans(names, both, changes)
        gold_spans, predicted = np.split(both, [len(gold.spans)])
        kept = predicted[:, 2] >= 0
        return cls(
            replace(gold, labels=shared, spans=gold_spans[gold_spans[:, 2] >= 0]),
            predicted[kept],
            None if probabilities is None else probabilities[kept],
        )

    @classmethod
    def of_model(
        cls,
        model: "Model",
        gold: Corpus,
        labels: Collection[str] | None = None,
        mapping: Mapping[str, str | None] | None = None,
    ) -> "Comparison":
        if gold.task != model.task:
            raise InputError(
                "The model is for %(model)s, but the corpus was read for %(corpus)s.",
                model=model.task,
                corpus=gold.task,
            )
        gold = as_read_by(model, gold)
        spans, probabilities = model.predict(gold)
        return cls.of_spans(gold, spans, model.labels, probabilities, labels, mapping)

    @cached_property
    def correct(self) -> NDArray[np.bool_]:
        """Flags the predicted spans that are gold."""
        return _found_in(self.predicted, self.gold.spans)

    @cached_property
    def found(self) -> NDArray[np.bool_]:
        """Flags the gold spans that were predicted."""
        return _found_in(self.gold.spans, self.predicted)

    @property
    def states(self) -> Sequence[str]:
        """Lists what a token can be: B, M, E or S in a word, and otherwise a label or O."""
        if self.gold.task == "words":
            return POSITIONS
        return self.gold.labels if self.gold.task == "tags" else (*self.gold.labels, "O")

    @cached_property
    def token_states(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Returns each token's gold and predicted index into `states`."""
        gold, predicted = self._token_tags
        field = 1 if self.gold.task == "words" else 0
        return gold[field], predicted[field]

    @cached_property
    def _token_tags(self) -> list[tuple[NDArray[np.int32], NDArray[np.int32]]]:
        outside = max(len(self.gold.labels), 1)
        sides = self.gold.spans, self.predicted
        return [_tag_tokens(spans, len(self.gold.tokens), outside) for spans in sides]

    def scores(self, rule: str = "conlleval") -> Evaluation:
        labels = self.gold.labels
        right = self.predicted[self.correct]
        spans = _breakdown(labels, self.gold.spans[:, 2], self.predicted[:, 2], right[:, 2])

        (gold_types, gold_places), (types, places) = self._token_tags
        outside = max(len(labels), 1)
        same_type = (gold_types == types) & (types != outside)
        in_gold, in_predicted = gold_types[gold_types != outside], types[types != outside]
        same_place = same_type & (gold_places == places)
        if self.gold.task == "words":
            tokens = _breakdown(POSITIONS, gold_places, places, places[same_place])
        else:
            opens = np.array([position in "BS" for position in POSITIONS])
            same_tag = same_type & (opens[gold_places] == opens[places])
            tokens = _breakdown(labels, in_gold, in_predicted, types[same_tag])
        return Evaluation(
            **vars(spans),
            tokens=tokens,
            tokens_bmes=Agreement(len(in_gold), len(in_predicted), int(same_place.sum())),
            calibration=[]
            if self.probabilities is None
            else _bins(self.probabilities, self.correct),
            rule=rule,
        )


def evaluate(
    model: "Model",
    gold: Corpus,
    labels: Collection[str] | None = None,
    mapping: Mapping[str, str | None] | None = None,
    whole_names: bool = True,
) -> Evaluation:
    """Score `model` on `gold`, after renaming labels by `mapping`, over `labels` or all."""
    return Comparison.of_model(model.with_names(whole_names), gold, labels, mapping).scores()


def as_read_by(model: "Model", corpus: Corpus) -> Corpus:
    """A Chinese entity model reads characters, even where the file has a word on each row."""
    return corpus.by_characters() if model.reads_characters else corpus


def _found_in(spans: NDArray[np.int32], others: NDArray[np.int32]) -> NDArray[np.bool_]:
    if not len(others):
        return np.zeros(len(spans), np.bool_)
    nearest = np.searchsorted(others[:, 0], spans[:, 0]).clip(max=len(others) - 1)
    return np.all(others[nearest] == spans, axis=1)


def _tag_tokens(
    spans: NDArray[np.int32], length: int, outside: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Returns each token's label, and its place in its span as an index into `POSITIONS`."""
    starts, ends, labels = spans.T
    steps = np.zeros(length + 1, np.int32)
    steps[starts] += labels - outside
    steps[ends] -= labels - outside
    places = np.full(length, POSITIONS.index("M"), np.int32)
    places[starts] = POSITIONS.index("B")
    places[ends - 1] = np.where(ends - starts == 1, POSITIONS.index("S"), POSITIONS.index("E"))
    return np.cumsum(steps[:-1], dtype=np.int32) + np.int32(outside), places


def _breakdown(labels: Sequence[str], *label_ids: NDArray[np.int32]) -> Breakdown:
    """Counts the gold, the predicted and the correct items, given the label of each."""
    columns = [np.bincount(ids, minlength=len(labels)).tolist() for ids in label_ids]
    rows = zip(labels, *columns, strict=False)
    gold, predicted, correct = map(len, label_ids)
    tallies = {label: Agreement(*counts) for label, *counts in rows if any(counts)}
    return Breakdown(gold, predicted, correct, tallies)


def _bins(probabilities: NDArray[np.float64], correct: NDArray[np.bool_]) -> list[Bin]:
    indices = (probabilities * CALIBRATION_BINS).astype(np.intp).clip(0, CALIBRATION_BINS - 1)
    return [
        Bin(
            index / CALIBRATION_BINS,
            (index + 1) / CALIBRATION_BINS,
            int(members.sum()),
            float(probabilities[members].mean()),
            float(correct[members].mean()),
        )
        for index in range(CALIBRATION_BINS)
        if (members := indices == index).any()
    ]
