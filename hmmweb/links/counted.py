"""A shared book's index keeps its counts and no places, so the text cannot be rebuilt from it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from hmmcore.collection.index import UNLISTED, Entry, Index
from hmmcore.collection.outline import Outline
from hmmweb.workspace.snapshot import pack_array, unpack_array


@dataclass
class CountedIndex(Index):
    """An entry's `first` is only its number: the first places of rare words would spell phrases."""

    has_places = False

    entries: list[Entry]
    outline: Outline
    first_pages: list[int]
    sections: list[np.ndarray]
    """This gives, for each entry, the section of each occurrence."""
    groups: list[list[int]]
    """Each group is the entries of one paragraph. The groups and their members are sorted."""

    @classmethod
    def counting(cls, index: Index, with_groups: bool) -> "CountedIndex":
        # Equal counts stood in the order of the text.
        ranked = sorted(index.entries, key=lambda e: (-e.occurrences, e.text, e.label or ""))
        entries = [
            entry._replace(number=number, first=number, spellings=_by_count(entry.spellings))
            for number, entry in enumerate(ranked)
        ]
        members: dict[int, set[int]] = {}
        if with_groups:
            renumbered = {entry.number: number for number, entry in enumerate(ranked)}
            for paragraph, number in zip(*(each.tolist() for each in index.members), strict=True):
                if number != UNLISTED:
                    members.setdefault(paragraph, set()).add(renumbered[number])
        return cls(
            entries,
            # Pages ask only whether there are several paragraphs.
            replace(index.outline, paragraphs=index.outline.paragraphs[:2]),
            list(map(index.first_page, ranked)),
            list(map(index.sections_of, ranked)),
            sorted(sorted(group) for group in members.values() if len(group) > 1),
        )

    def pack(self) -> dict[str, Any]:
        return {
            "entries": self.entries,
            "outline": asdict(self.outline),
            "first_pages": self.first_pages,
            "sections": pack_array(np.concatenate([np.empty(0, int), *self.sections]), "<i4"),
            "groups": self.groups,
        }

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> "CountedIndex":
        entries = list(map(Entry._make, packed["entries"]))
        sections = unpack_array(packed["sections"], "<i4")
        edges = np.cumsum([0, *(entry.occurrences for entry in entries)]).tolist()
        return cls(
            entries,
            Outline.unpack(packed["outline"]),
            packed["first_pages"],
            [sections[start:end] for start, end in pairwise(edges)],
            packed["groups"],
        )

    def entry_at(self, offset: int) -> Entry | None:
        return self.entries[offset] if 0 <= offset < len(self.entries) else None

    def first_page(self, entry: Entry) -> int:
        return self.first_pages[entry.number]

    def sections_of(self, entry: Entry) -> np.ndarray:
        return self.sections[entry.number]

    @cached_property
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.fromiter(map(len, self.groups), int)
        return np.arange(len(sizes)).repeat(sizes), np.fromiter(chain(*self.groups), int)


def _by_count(spellings: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(spellings.items(), key=lambda item: (-item[1], item[0])))
