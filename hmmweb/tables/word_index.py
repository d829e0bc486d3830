"""A column's words, row by row, so that a new filter or grouping needs no second analysis."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hmmcore.frequencies.tally import keys_of
from hmmcore.frequencies.words import tagged_words
from hmmcore.tables.progress import Progress, reporting
from hmmweb.tables.method import Method

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class WordIndex:
    """A *type* is a distinct word, or a distinct word with its tag."""

    words: list[str]
    """Of each type."""
    tags: list[str]
    """Of each type, or none at all."""
    types: NDArray[np.intc]
    """Of each word of each row in turn."""
    bounds: NDArray[np.int64]
    """Where each row starts in `types`, and then where the last one ends."""

    @classmethod
    def of(
        cls, texts: Sequence[str], method: Method, tagged: bool, progress: Progress
    ) -> "WordIndex":
        method, progress = method.prepared(texts, ["words"], progress)
        model = method.tagger if tagged else method.model("words")
        dictionary = method.dictionary_for("words")
        numbers: dict = defaultdict(count().__next__)
        types, bounds = array("i"), [0]
        for text in reporting(texts, len(texts), progress):
            found = tagged_words(text, model, dictionary) if tagged else model.cut(text, dictionary)
            types.extend(map(numbers.__getitem__, found))
            bounds.append(len(types))
        words = [word for word, _ in numbers] if tagged else list(numbers)
        tags = [tag for _, tag in numbers] if tagged else []
        return cls(words, tags, np.array(types, np.intc), np.array(bounds, np.int64))

    def with_tags(self, tags: Collection[str]) -> Flags:
        """A flag for each type. No tags at all allow every one."""
        return np.isin(self.tags, list(tags)) if tags else np.ones(len(self.words), np.bool_)

    def spelling(self, word: str) -> Flags:
        """The types that are counted as this word."""
        return keys_of(self.words) == keys_of([word])[0]

    def counts(self, allowed: Flags, rows: Sequence[int] | None = None) -> Counter[str]:
        types = self.types
        if rows is not None:
            edges = zip(self.bounds[rows].tolist(), self.bounds[1:][rows].tolist(), strict=True)
            types = np.concatenate([types[start:end] for start, end in edges])
        of_type = np.bincount(types, minlength=len(self.words)) * allowed
        counts: Counter[str] = Counter()
        for number, found in zip(
            of_type.nonzero()[0].tolist(), of_type[of_type > 0].tolist(), strict=True
        ):
            counts[self.words[number]] = counts.get(self.words[number], 0) + found
        return counts

    def rows_with(self, wanted: Flags) -> list[int]:
        places = np.flatnonzero(wanted[self.types])
        return np.unique(self.bounds.searchsorted(places, "right") - 1).tolist()

    def places_in(self, row: int, text: str, wanted: Flags) -> Iterator[tuple[int, int]]:
        """Where the wanted words are in a row's text."""
        end = 0
        for number in self.types[self.bounds[row] : self.bounds[row + 1]].tolist():
            start = text.index(self.words[number], end)
            end = start + len(self.words[number])
            if wanted[number]:
                yield start, end
