"""A labelled corpus as flat arrays, whatever file it came from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Task = Literal["words", "entities", "tags"]


class Sentence(NamedTuple):
    """Tokens, and spans over them as (first token, one past the last, label).

    For words the tokens are characters and the label is None. For tags every token is a span.
    """

    tokens: Sequence[str]
    spans: Sequence[tuple[int, int, str | None]]
    opens_document: bool = False


@dataclass(frozen=True, eq=False)
class Corpus:
    task: Task
    vocabulary: Sequence[str]
    tokens: NDArray[np.int32]
    """Indices into `vocabulary`, sentence after sentence."""
    bounds: NDArray[np.int64]
    """Where each sentence starts in `tokens`, then the end of the last. No sentence is empty."""
    opens_document: NDArray[np.bool_]
    """One flag a sentence. All false when the file marks no documents."""
    labels: tuple[str, ...]
    """Sorted. Empty for words."""
    spans: NDArray[np.int32]
    """Rows of (start, end, index into `labels` or 0 for a word), sorted and not overlapping."""
    scheme: str = "BIO"

    @classmethod
    def from_sentences(
        cls, task: Task, sentences: Iterable[Sentence], scheme: str = "BIO"
    ) -> "Corpus":
        token_ids: dict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        bounds, opens_document = [0], []
        spans: list[tuple[int, int, str | None]] = []
        for sentence in sentences:
            if not sentence.tokens:
                continue
            offset = len(tokens)
            spans += [(offset + start, offset + end, label) for start, end, label in sentence.spans]
            tokens += map(token_ids.__getitem__, sentence.tokens)
            bounds.append(len(tokens))
            opens_document.append(sentence.opens_document)
        labels = tuple(sorted({label for _, _, label in spans if label is not None}))
        label_ids = {None: 0} | {label: index for index, label in enumerate(labels)}
        rows = [(start, end, label_ids[label]) for start, end, label in spans]
        return cls(
            task,
            list(token_ids),
            np.array(tokens, np.int32),
            np.array(bounds, np.int64),
            np.array(opens_document, np.bool_),
            labels,
            np.array(rows, np.int32).reshape(-1, 3),
            scheme,
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Sentence:
        start, end = self.bounds[index : index + 2].tolist()
        first, last = np.searchsorted(self.spans[:, 0], np.array([start, end], np.int32))
        labels: Sequence[str | None] = self.labels or (None,)
        return Sentence(
            [self.vocabulary[token] for token in self.tokens[start:end].tolist()],
            [(a - start, b - start, labels[c]) for a, b, c in self.spans[first:last].tolist()],
            bool(self.opens_document[index]),
        )

    def select(self, keep: NDArray[np.bool_]) -> "Corpus":
        """The sentences flagged in `keep`, with the same vocabulary and labels."""
        lengths = np.diff(self.bounds)
        kept_tokens = np.repeat(keep, lengths)
        spans = self.spans[kept_tokens[self.spans[:, 0]]]
        spans[:, :2] -= np.cumsum(~kept_tokens, dtype=np.int32)[spans[:, :1]]
        document = np.cumsum(self.opens_document)[keep]
        return Corpus(
            self.task,
            self.vocabulary,
            self.tokens[kept_tokens],
            np.concatenate([[0], np.cumsum(lengths[keep])]),
            np.diff(document, prepend=0) > 0,
            self.labels,
            spans,
            self.scheme,
        )
