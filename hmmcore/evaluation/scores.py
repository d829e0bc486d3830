"""The figures that an evaluation reports: precision, recall, F1 and calibration."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Agreement:
    """How many items are gold, how many were predicted, and how many are both."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.predicted or 1)

    def to_dict(self) -> dict[str, Any]:
        names = ("precision", "recall", "f1", "gold", "predicted", "correct")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Breakdown(Agreement):
    """The agreement over all labels, with that of each label."""

    labels: dict[str, Agreement]

    def to_dict(self) -> dict[str, Any]:
        labels = {label: each.to_dict() for label, each in self.labels.items()}
        return super().to_dict() | {"labels": labels}


class Bin(NamedTuple):
    """The predicted spans whose probability lies between `low` and `high`."""

    low: float
    high: float
    spans: int
    probability: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation(Breakdown):
    """A model's scores. A span is correct only if both its ends and its label are right."""

    tokens: Breakdown
    """The agreement on each token's BIO tag, leaving out O; for words, on its B, M, E or S."""
    tokens_bmes: Agreement
    """The agreement on each token's BMES tag, which also says whether it ends its span."""
    calibration: list[Bin]
    """The bins that hold a span. The list is empty if the predictions have no probabilities."""
    rule: str
    """How tags became spans: "conlleval" or "strict"."""

    @property
    def calibration_error(self) -> float | None:
        """The expected gap between a span's probability and how often such spans are right."""
        if not self.calibration:
            return None
        gaps = (found.spans * abs(found.probability - found.accuracy) for found in self.calibration)
        return sum(gaps) / self.predicted

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "tokens": self.tokens.to_dict(),
            "tokens_bmes": self.tokens_bmes.to_dict(),
            "calibration_error": self.calibration_error,
            "calibration": [found._asdict() for found in self.calibration],
            "rule": self.rule,
        }
