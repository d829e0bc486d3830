"""Every word or name of a text and where it stands, in arrays: a book has half a million."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int32]
Form = tuple[str, str | None]
"""A word or a name as the index lists it, and its label."""

TITLE = re.compile(
    "(Mr|Mrs|Ms|Miss|Dr|Doctor|Prof|Professor|Sir|Lady|Lord|Dame|Madame|Mme|Monsieur|Aunt|Uncle"
    r"|Colonel|Captain|Major|General|Sergeant)\.?"
)
_TITLE_BEFORE = re.compile(rf"\b{TITLE.pattern}\s{{1,8}}\Z")
_LONGEST_TITLE = 20


@dataclass(frozen=True)
class Mentions:
    forms: list[Form]
    """The different forms stand in the order of their first mention."""
    numbers: Integers
    """Each mention has here the place of its form in `forms`."""
    starts: Integers
    ends: Integers

    @classmethod
    def gather(cls, text: str, parts: Iterable[tuple[int, Sequence[Any]]]) -> "Mentions":
        """Takes each part's start in `text` with its spans, or with the pieces that `cut` gave."""
        numbers: dict[Form | str, int] = defaultdict(count().__next__)
        columns = [np.empty((3, 0), np.int32)]
        for offset, found in filter(lambda part: part[1], parts):
            if isinstance(found[0], str):  # A book is cut in half the time that its spans take.
                lengths = np.fromiter(map(len, found), np.int32, len(found))
                ends = lengths.cumsum()
                forms, starts = found, ends - lengths
            else:
                starts, ends = np.array([[s.start for s in found], [s.end for s in found]])
                forms = [
                    (listed_name(text, offset + s.start, s.text, s.label), s.label) for s in found
                ]
            own = np.fromiter(map(numbers.__getitem__, forms), np.int32, len(found))
            columns.append(np.array([own, offset + starts, offset + ends], np.int32))
        listed = [(form, None) if isinstance(form, str) else form for form in numbers]
        return cls(listed, *np.concatenate(columns, axis=1))

    def counts(self, headings: Mapping[str, str], tags: Container[str] = ()) -> Counter[str]:
        """Counts the words under their headings, for a list that needs no index.

        If there are `tags`, a word counts only where it has one of them.
        """
        counts = Counter[str]()
        for (text, label), own in zip(self.forms, np.bincount(self.numbers).tolist(), strict=True):
            if not tags or label in tags:
                text = headings.get(text, text)
                counts[text] = counts.get(text, 0) + own
        return counts

    @property
    def firsts(self) -> Integers:
        """Each form has here the offset of its first mention."""
        return self.starts[np.diff(np.maximum.accumulate(self.numbers), prepend=-1) > 0]


def listed_name(text: str, start: int, name: str, label: str | None) -> str:
    """Returns a name with single spaces, and a person's with any title that stands before it.

    A model may leave the title out of a name, but Mr. and Mrs. Bennet are two people.
    """
    title = label == "PER" and _TITLE_BEFORE.search(text, max(start - _LONGEST_TITLE, 0), start)
    return " ".join((title[0] + name if title else name).split())


def with_entries(record: Mapping[str, Any], headings: Mapping[str, str]) -> dict[str, Any]:
    """Gives each span of a record the `entry` that it counts as, if any names were merged."""

    def listed() -> Iterator[dict[str, Any]]:
        for span in record["spans"]:
            name = listed_name(record["text"], span["start"], span["text"], span["label"])
            yield span | {"entry": headings.get(name, name)}

    return {**record, "spans": listed() if headings else record["spans"]}
