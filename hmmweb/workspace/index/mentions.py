"""Every word or name of a text and where it stands, in arrays: a book has half a million."""

import re
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmmweb.workspace.snapshot import Mention, pack_array, unpack_array

Integers = NDArray[np.int32]
Form = tuple[str, str | None]
"""A text, with any whitespace as one space, and its label."""

TITLE = re.compile(
    "(Mr|Mrs|Ms|Miss|Dr|Doctor|Prof|Professor|Sir|Lady|Lord|Dame|Madame|Mme|Monsieur|Aunt|Uncle"
    r"|Colonel|Captain|Major|General|Sergeant)\.?"
)
_TITLE_BEFORE = re.compile(rf"\b{TITLE.pattern}\s{{1,8}}\Z")
_LONGEST_TITLE = 20


@dataclass(frozen=True)
class Mentions:
    forms: list[Form]
    """In the order of their first mention."""
    numbers: Integers
    """For each mention, its index into `forms`."""
    starts: Integers
    ends: Integers

    @classmethod
    def collect(cls, text: str, mentions: Iterable[Mention]) -> "Mentions":
        forms: dict[Form, int] = {}
        numbers, starts, ends = array("i"), array("i"), array("i")
        for start, word, label in mentions:
            starts.append(start)
            ends.append(start + len(word))
            form = listed_name(text, start, word, label) if label else word, label
            numbers.append(forms.setdefault(form, len(forms)))
        return cls(list(forms), *(np.array(column, np.int32) for column in (numbers, starts, ends)))

    @property
    def firsts(self) -> Integers:
        """Where each form first stands."""
        return self.starts[np.diff(np.maximum.accumulate(self.numbers), prepend=-1) > 0]

    def pack(self) -> dict[str, Any]:
        """JSON data. Differences compress far better than offsets."""
        columns = self.numbers, np.diff(self.starts, prepend=0), self.ends - self.starts
        return {"forms": self.forms, "columns": [pack_array(c, "<i4") for c in columns]}

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> "Mentions":
        numbers, steps, lengths = (unpack_array(column, "<i4") for column in packed["columns"])
        starts = steps.cumsum(dtype=np.int32)
        return cls(list(map(tuple, packed["forms"])), numbers, starts, starts + lengths)


def listed_name(text: str, start: int, name: str, label: str | None) -> str:
    """A model may leave the title out of a name, but Mr. and Mrs. Bennet are two people."""
    title = label == "PER" and _TITLE_BEFORE.search(text, max(start - _LONGEST_TITLE, 0), start)
    return " ".join((title[0] + name if title else name).split())
