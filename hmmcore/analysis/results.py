"""An analysis is a text's spans, with how sure the model is of each span and token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis.notebook import render
from hmmcore.analysis.rows import Rows, TokenBatch, span_rows
from hmmcore.analysis.spans import Span
from hmmcore.tasks import Task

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
    """The index into `states` of each token's label on the best path."""
    posteriors: NDArray[np.float64]
    """The probability of each of `states` (column) for each token (row)."""

    @property
    def tokens(self) -> list[Token]:
        return [Token(**row) for row in Rows.of(self.token_batches())]

    def token_batches(
        self, first: int = 0, end: int | None = None, offset: int = 0
    ) -> Iterator[TokenBatch]:
        """Yields the tokens from `first` to `end` for a record, with `offset` added to each."""
        end = len(self.path) if end is None else min(end, len(self.path))
        for start in range(first, end, _TOKENS_AT_A_TIME):
            own = slice(start, min(start + _TOKENS_AT_A_TIME, end))
            yield TokenBatch(
                self.states, self.offsets[own], self.path[own], self.posteriors[own], offset
            )

    def among_states(self, states: Sequence[str]) -> "Analysis":
        """Returns this analysis with a column for each of `states`, which include its own."""
        columns = np.array([states.index(state) for state in self.states], np.int32)
        posteriors = np.zeros((len(self.path), len(states)))
        posteriors[:, columns] = self.posteriors
        return replace(self, states=states, path=columns[self.path], posteriors=posteriors)

    def _repr_html_(self) -> str:
        return render(self.text, self.spans)

    def to_dict(self) -> dict[str, Any]:
        """Returns the record that pages, links, the JSON API and `--format jsonl` share."""
        return filled(self.to_lazy_dict())

    def to_lazy_dict(self) -> dict[str, Any]:
        """Returns the record with iterators for its lists, which for a book take a gigabyte."""
        return {
            "text": str(self.text),
            "model": self.model,
            "task": self.task,
            "spans": span_rows(self.spans),
            "sentences": map(list, self.sentences),
            "tokens": Rows.of(self.token_batches()),
        }


def filled(record: dict[str, Any]) -> dict[str, Any]:
    """Reads the iterators of a lazy record into lists."""
    return {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in record.items()
    }
