"""Results as plain data. Offsets count code points in the text as given, end exclusive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis.notebook import render
from hmmcore.analysis.spans import DOUBTFUL_BELOW, Span, span_rows
from hmmcore.tasks import Task

__all__ = ["DOUBTFUL_BELOW", "Analysis", "Reading", "Span", "Token", "filled", "span_rows"]

_TOKENS_AT_A_TIME = 1_000


class Token(NamedTuple):
    start: int
    end: int
    state: str
    probabilities: dict[str, float]


class Reading(NamedTuple):
    spans: list[Span]
    probability: float

    def to_dict(self) -> dict[str, Any]:
        return {"spans": list(span_rows(self.spans)), "probability": self.probability}


@dataclass(eq=False)  # Freezing it would add a tenth to the time of a sentence.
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
        return [Token(**row) for row in self.token_rows()]

    def token_rows(self) -> Iterator[dict[str, Any]]:
        firsts = range(0, len(self.path), _TOKENS_AT_A_TIME)
        return chain.from_iterable(self.rows_of(slice(t, t + _TOKENS_AT_A_TIME)) for t in firsts)

    def rows_of(self, tokens: slice, offset: int = 0) -> list[dict[str, Any]]:
        """Some of the tokens as a record has them, moved on by `offset`."""
        states, (starts, ends) = self.states, (self.offsets[tokens] + offset).T.tolist()
        shares = map(dict, map(zip, repeat(states), self.posteriors[tokens].tolist()))
        columns = zip(starts, ends, self.path[tokens].tolist(), shares, strict=True)
        return [
            {"start": start, "end": end, "state": states[state], "probabilities": row}
            for start, end, state, row in columns
        ]

    def _repr_html_(self) -> str:
        return render(self.text, self.spans)

    def to_dict(self) -> dict[str, Any]:
        """The record that pages, links, the JSON API and `--format jsonl` share."""
        return filled(self.to_lazy_dict())

    def to_lazy_dict(self) -> dict[str, Any]:
        """The record with iterators for its lists, which for a book would take a gigabyte."""
        return {
            "text": str(self.text),
            "model": self.model,
            "task": self.task,
            "spans": span_rows(self.spans),
            "sentences": map(list, self.sentences),
            "tokens": self.token_rows(),
        }


def filled(record: dict[str, Any]) -> dict[str, Any]:
    """A lazy record with its iterators read into lists."""
    return {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in record.items()
    }
