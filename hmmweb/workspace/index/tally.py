"""Entries by count, and for each its occurrences, its spread and its company."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmmcore.frequencies.filters import WordFilter
from hmmcore.text.characters import fold
from hmmweb.workspace.index.mentions import Form, Integers, Mentions
from hmmweb.workspace.index.outline import Outline

UNLISTED = -1


class Entry(NamedTuple):
    number: int
    """Its place in the index, from 0."""
    text: str
    label: str | None
    occurrences: int
    first: int
    """Where it first occurs. Links name an entry by this, so that no text is put in a URL."""
    spellings: dict[str, int]
    """All that is listed under it, with counts."""

    @property
    def others(self) -> list[str]:
        return [spelling for spelling in self.spellings if spelling != self.text]


@dataclass(frozen=True)
class Index(ABC):
    entries: list[Entry]
    """The most frequent first."""
    outline: Outline

    @abstractmethod
    def entry_at(self, offset: int) -> Entry | None: ...

    @abstractmethod
    def first_page(self, entry: Entry) -> int: ...

    @abstractmethod
    def spread(self, entry: Entry) -> list[int]:
        """How often it occurs in each section."""

    @property
    @abstractmethod
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        """Paragraphs, and beside each the number of an entry that it has."""

    @cached_property
    def label_counts(self) -> list[tuple[str, int]]:
        counts = Counter[str]()
        for entry in self.entries:
            if entry.label:
                counts[entry.label] += entry.occurrences
        return counts.most_common()

    def search(self, sought: str = "", label: str = "") -> list[Entry]:
        found = [entry for entry in self.entries if not label or entry.label == label]
        if sought := fold(" ".join(sought.split())).casefold():
            found = [entry for entry in found if sought in self._folded[entry.number]]
        return found

    def company(self, entry: Entry, among: Sequence[Entry]) -> list[int]:
        """For each of `among`, the number of paragraphs that have both."""
        paragraphs, numbers = self.members
        has_it = np.zeros(paragraphs.max(initial=0) + 1, bool)
        has_it[paragraphs[numbers == entry.number]] = True
        near = has_it[paragraphs] & (numbers != UNLISTED)
        pairs = np.unique(paragraphs[near] * len(self.entries) + numbers[near])
        counts = np.bincount(pairs % len(self.entries), minlength=len(self.entries))
        return counts[[other.number for other in among]].tolist()

    @cached_property
    def _folded(self) -> list[str]:
        names = ("\t".join([entry.text, *entry.others]) for entry in self.entries)
        return fold("\n".join(names)).casefold().split("\n")


@dataclass(frozen=True)
class PlacedIndex(Index):
    """It knows where each occurrence stands, so an index of words holds the text itself."""

    numbers: Integers
    """For each of the mentions, its entry's number, or UNLISTED."""
    mentions: Mentions

    @classmethod
    def tally(
        cls,
        mentions: Mentions,
        outline: Outline,
        headings: Mapping[str, str],
        keep: WordFilter | None,
    ) -> "PlacedIndex":
        """`keep` filters words, and lists together those that differ only in case or script."""
        forms, firsts = mentions.forms, mentions.firsts.tolist()
        counts = np.bincount(mentions.numbers, minlength=len(forms)).tolist()
        commonest_first = sorted(range(len(forms)), key=lambda form: -counts[form])
        labels = dict(forms[form] for form in reversed(commonest_first))
        groups: dict[Form, list[int]] = {}
        for form in commonest_first:
            text, label = forms[form]
            if keep and keep.tags and label and label not in keep.tags:
                continue
            if text in headings:
                text = headings[text]
                label = labels.setdefault(text, label)
            if key := keep.key_of(text) if keep else text:
                groups.setdefault((key, label), []).append(form)
        ranked = sorted(groups.items(), key=lambda item: -sum(map(counts.__getitem__, item[1])))
        entries, numbers = [], [UNLISTED] * len(forms)
        for number, ((_, label), members) in enumerate(ranked):
            spellings: dict[str, int] = {}
            for form in members:
                numbers[form] = number
                spellings[forms[form][0]] = spellings.get(forms[form][0], 0) + counts[form]
            text, first = forms[members[0]][0], firsts[min(members)]
            total = sum(spellings.values())
            entries.append(Entry(number, headings.get(text, text), label, total, first, spellings))
        return cls(entries, outline, np.array(numbers, np.int32)[mentions.numbers], mentions)

    def entry_at(self, offset: int) -> Entry | None:
        mention = self.mentions.starts.searchsorted(offset, "right") - 1
        if mention < 0 or offset >= self.mentions.ends[mention]:
            return None
        return None if (number := self.numbers[mention]) == UNLISTED else self.entries[number]

    def places(self, entry: Entry) -> tuple[Integers, Integers]:
        """The starts and the ends of its occurrences."""
        own = self._by_entry[entry.number]
        return self.mentions.starts[own], self.mentions.ends[own]

    def first_page(self, entry: Entry) -> int:
        return self.outline.page_at(entry.first)

    def spread(self, entry: Entry) -> list[int]:
        return np.diff(self.places(entry)[0].searchsorted(self._section_edges)).tolist()

    @cached_property
    def _by_entry(self) -> list[Integers]:
        order = np.argsort(self.numbers, kind="stable").astype(np.int32)
        return np.split(order, self.numbers[order].searchsorted(np.arange(len(self.entries))))[1:]

    @cached_property
    def _section_edges(self) -> Integers:
        return np.array([*(s.start for s in self.outline.sections), self.outline.edges[-1]])

    @cached_property
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        paragraphs = np.searchsorted(self.outline.paragraphs, self.mentions.starts, "right") - 1
        return paragraphs, self.numbers
