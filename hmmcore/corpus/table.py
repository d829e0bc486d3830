"""Every format is parsed into a table, with a row for each token and the line that it was on.

A corpus repeats itself, so each distinct string is handled once in Python and the rest in numpy.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus, relabel_spans
from hmmcore.corpus.document import CorpusText
from hmmcore.tasks import Task
from hmmcore.text.vocabulary import intern


@dataclass(frozen=True, eq=False)
class StringColumn:
    values: list[str]
    ids: NDArray[np.int32]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "StringColumn":
        return cls(*intern(strings))

    def __getitem__(self, row: int | np.integer) -> str:
        return self.values[self.ids[row]]

    def recode(self, values: Iterable[str]) -> "StringColumn":
        """Returns the column with a new string in place of each of its distinct values."""
        distinct, ids = intern(values)
        if len(distinct) == len(self.values):
            return StringColumn(distinct, self.ids)
        return StringColumn(distinct, ids[self.ids])

    def spread(self, flags: Iterable[Any]) -> NDArray[np.bool_]:
        """Turns a flag for each distinct value into a flag for each row."""
        return np.fromiter(map(bool, flags), np.bool_)[self.ids]

    def select(self, keep: NDArray[np.bool_]) -> "StringColumn":
        """Returns the flagged rows, without the values that no longer occur."""
        ids = self.ids[keep]
        used = np.zeros(len(self.values), np.bool_)
        used[ids] = True
        values = [self.values[index] for index in np.flatnonzero(used).tolist()]
        return StringColumn(values, (np.cumsum(used, dtype=np.int32) - 1)[ids])

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.ids, minlength=len(self.values))
        return dict(zip(self.values, counts.tolist(), strict=True))

    def head(self, size: int = 2_000) -> list[str]:
        return [self.values[index] for index in self.ids[:size].tolist()]


class Extract(NamedTuple):
    """An extract is one file, read for one task."""

    corpus: Corpus
    lines: NDArray[np.int32]
    """This is the line of each token."""
    malformed: NDArray[np.bool_] | bool = False
    """This flags the spans that break their tag scheme. It is False in a format without one."""


Extent = tuple[int, int, int]
"""An extent is a sentence's number of tokens, its line, and the number of its document."""
Offer = dict[Task, Callable[[], Extract]]
"""The tasks that a file can serve, the default first, each with the function that reads it so."""


@dataclass(frozen=True, eq=False)
class TokenTable:
    tokens: StringColumn
    lines: NDArray[np.int32]
    sentences: NDArray[np.int32]
    """Each token has a number, which changes where a sentence starts."""
    documents: NDArray[np.int32]
    """Each token has a number, which changes where a document starts and is 0 before the first."""

    @classmethod
    def of_lines(cls, document: CorpusText, split: Callable[[str], list[str]]) -> "TokenTable":
        """Reads a format that has a sentence on each line."""
        sizes: list[int] = []

        def counted(line: str) -> list[str]:
            sizes.append(len(items := split(line)))
            return items

        tokens = StringColumn.of(chain.from_iterable(map(counted, document.lines())))
        lines = np.repeat(np.arange(1, len(sizes) + 1, dtype=np.int32), sizes)
        return cls(tokens, lines, lines, np.zeros_like(lines))

    @classmethod
    def of_sentences(cls, tokens: StringColumn, sentences: list[Extent]) -> "TokenTable":
        sizes, lines, documents = np.array(sentences, np.int32).reshape(-1, 3).T
        columns = lines, np.arange(len(sizes), dtype=np.int32), documents
        return cls(tokens, *(np.repeat(column, sizes) for column in columns))

    def select(self, keep: NDArray[np.bool_]) -> "TokenTable":
        if keep.all():
            return self
        numbers = self.lines[keep], self.sentences[keep], self.documents[keep]
        return TokenTable(self.tokens.select(keep), *numbers)

    def bounds(self) -> NDArray[np.int64]:
        starts = np.ones(len(self.sentences) + 1, np.bool_)
        starts[1:-1] = self.sentences[1:] != self.sentences[:-1]
        return np.flatnonzero(starts)

    def extract(
        self, task: Task, spans: NDArray[np.int32], labels: Sequence[str], scheme: str
    ) -> Extract:
        bounds = self.bounds()
        opens_document = np.diff(self.documents[bounds[:-1]], prepend=0) != 0
        tokens, (labels, spans) = self.tokens, relabel_spans(labels, spans, {})  # It sorts them.
        corpus = Corpus(
            task, tokens.values, tokens.ids, bounds, opens_document, labels, spans, scheme
        )
        return Extract(corpus, self.lines)

    def as_words(self, starts_word: NDArray[np.bool_] | None = None) -> Extract:
        """Each token is a word, or the flagged ones start one. Whitespace is in no word."""
        tokens = self.tokens.recode("".join(token.split()) for token in self.tokens.values)
        visible = tokens.spread(tokens.values)
        table = replace(self, tokens=tokens).select(visible)
        # The spans are made last and only once, since they are most of the memory.
        corpus = table.extract("words", np.empty((0, 3), np.int32), (), "BMES").corpus
        corpus = corpus.by_characters()
        sizes = np.fromiter(map(len, table.tokens.values), np.int32)[table.tokens.ids]
        edges = np.zeros(len(sizes) + 1, np.int32)
        np.cumsum(sizes, out=edges[1:])
        lines = np.repeat(table.lines, sizes)
        if starts_word is not None:
            is_edge = np.append((starts_word | np.roll(~visible, 1))[visible], True)
            is_edge[table.bounds()] = True
            edges = edges[is_edge]
        spans = np.zeros((len(edges) - 1, 3), np.int32)
        spans[:, 0], spans[:, 1] = edges[:-1], edges[1:]
        return Extract(replace(corpus, spans=spans), lines)

    def as_tags(self, tags: StringColumn) -> Extract:
        """Makes a corpus of tags, and leaves out the tokens whose tag is empty."""
        tagged = tags.spread(tags.values)
        tags = tags.select(tagged)
        starts = np.arange(len(tags.ids), dtype=np.int32)
        spans = np.column_stack([starts, starts + 1, tags.ids])
        return self.select(tagged).extract("tags", spans, tags.values, "plain")

    def as_entities(self, spans: Sequence[tuple[int, int, str]]) -> Extract:
        """Makes a corpus of separate entities, each (first row, one past the last, label)."""
        labels, ids = intern(label for _, _, label in spans)
        rows = sorted((*span[:2], label) for span, label in zip(spans, ids.tolist(), strict=True))
        return self.extract("entities", np.array(rows, np.int32).reshape(-1, 3), labels, "BIO")
