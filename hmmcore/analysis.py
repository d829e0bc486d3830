"""Results as plain data. Offsets count code points in the text as given, end exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Task

Source = Literal["model", "dictionary", "pin"]


class Span(NamedTuple):
    """A word (no label), an entity, or a token with its tag."""

    start: int
    end: int
    text: str
    label: str | None
    probability: float | None = None
    """That of the whole span with exactly these ends; None where it was not computed."""
    source: Source = "model"

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, *self[2:])


class Token(NamedTuple):
    start: int
    end: int
    state: str
    probabilities: dict[str, float]


class Reading(NamedTuple):
    spans: list[Span]
    probability: float

    def to_dict(self) -> dict[str, Any]:
        return {"spans": [span._asdict() for span in self.spans], "probability": self.probability}


@dataclass(frozen=True, eq=False)
class Analysis:
    text: str
    model: str
    task: Task
    spans: list[Span]
    sentences: list[tuple[int, int]]
    states: Sequence[str]
    """The labels that a user knows: B, M, E and S; or O and the entity types; or the tags."""
    offsets: NDArray[np.int64]
    """A row of (start, end) for each token."""
    path: NDArray[np.int32]
    """Each token's index into `states` on the best path."""
    posteriors: NDArray[np.float64]
    """Tokens by `states`."""

    @property
    def tokens(self) -> list[Token]:
        return [
            Token(start, end, self.states[state], dict(zip(self.states, row, strict=True)))
            for (start, end), state, row in zip(
                self.offsets.tolist(), self.path.tolist(), self.posteriors.tolist(), strict=True
            )
        ]

    def _repr_html_(self) -> str:
        from hmmcore.notebook import render

        return render(self)

    def to_dict(self) -> dict[str, Any]:
        """The record that pages, links, the JSON API and `--format jsonl` share."""
        return {
            "text": self.text,
            "model": self.model,
            "task": self.task,
            "spans": [span._asdict() for span in self.spans],
            "sentences": [list(sentence) for sentence in self.sentences],
            "tokens": [token._asdict() for token in self.tokens],
        }
