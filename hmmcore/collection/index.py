"""The entries of a text by count, with where each occurs and which others it appears with."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hmmcore.collection.mentions import Integers, Mentions
from hmmcore.collection.outline import Outline
from hmmcore.frequencies.filters import WordFilter
from hmmcore.text.characters import fold

UNLISTED = -1


class Entry(NamedTuple):
    number: int
    """The entries are numbered from 0, in the order of the index."""
    text: str
    label: str | None
    occurrences: int
    first: int
    """The entry first occurs at this offset. Links name it by this, so no text is in a URL."""
    spellings: dict[str, int]
    """The entry gathers these spellings, each with its count, the commonest first."""

    @property
    def others(self) -> list[str]:
        return [spelling for spelling in self.spellings if spelling != self.text]


class Index:
    """Lists `entries`, the most frequent first, and knows which of them each mention belongs to.

    `numbers` has an entry's number, or UNLISTED, for each of the `mentions`.
    """

    has_places = True

    def __init__(
        self, entries: list[Entry], outline: Outline, numbers: Integers, mentions: Mentions
    ) -> None:
        self.entries = entries
        self.outline = outline
        self.numbers = numbers
        self.mentions = mentions

    @staticmethod
    def of(
        mentions: Mentions,
        outline: Outline,
        headings: Mapping[str, str],
        keep: WordFilter | None = None,
        by_label: bool = True,
    ) -> "Index":
        """Lists a merged name under its heading, with the label that the heading mostly has.

        `keep` filters words, and lists together those that differ only in case or script. Without
        `by_label`, a word is one entry whatever its labels.
        """
        forms, firsts = mentions.forms, mentions.firsts.tolist()
        counts = np.bincount(mentions.numbers, minlength=len(forms)).tolist()
        names = [headings.get(text, text) for text, _ in forms]
        labels = dict(forms[form] for form in np.argsort(counts).tolist()) if headings else {}
        groups: dict[tuple[Any, str | None], list[int]] = {}
        for form, key in enumerate(keep.keys_of(names) if keep else names):
            text, label = forms[form]
            if key and not (keep and keep.tags and label and label not in keep.tags):
                label = labels.setdefault(names[form], label) if text in headings else label
                groups.setdefault((key, label if by_label else None), []).append(form)
        ranked = sorted(groups.items(), key=lambda item: -sum(map(counts.__getitem__, item[1])))
        entries, numbers = [], [UNLISTED] * len(forms)
        for number, ((_, label), members) in enumerate(ranked):
            spellings: dict[str, int] = {}
            for form in members:
                numbers[form] = number
                spellings[forms[form][0]] = spellings.get(forms[form][0], 0) + counts[form]
            if len(spellings) > 1:
                spellings = dict(Counter(spellings).most_common())
            text, total = next(iter(spellings)), sum(spellings.values())
            first = firsts[members[0]]
            entries.append(Entry(number, headings.get(text, text), label, total, first, spellings))
        return Index(entries, outline, np.array(numbers, np.int32)[mentions.numbers], mentions)

    @cached_property
    def counts(self) -> Counter[str]:
        """This counts each entry's text, under all its labels together."""
        counts = Counter[str]()
        for entry in self.entries:
            counts[entry.text] = counts.get(entry.text, 0) + entry.occurrences
        return counts

    @cached_property
    def label_counts(self) -> dict[str, int]:
        """This counts the occurrences of each label, the commonest first."""
        counts = Counter[str]()
        for entry in self.entries:
            if entry.label:
                counts[entry.label] += entry.occurrences
        return dict(counts.most_common())

    def search(self, sought: str = "", label: str = "") -> list[Entry]:
        """Returns the entries that have `label`, and `sought` in one of their spellings."""
        found = [entry for entry in self.entries if not label or entry.label == label]
        if sought := fold(" ".join(sought.split())).casefold():
            found = [entry for entry in found if sought in self._folded[entry.number]]
        return found

    def entry_at(self, offset: int) -> Entry | None:
        mention = self.mentions.starts.searchsorted(offset, "right") - 1
        if mention < 0 or offset >= self.mentions.ends[mention]:
            return None
        return None if (number := self.numbers[mention]) == UNLISTED else self.entries[number]

    def places(self, entry: Entry) -> tuple[Integers, Integers]:
        """Returns the starts and the ends of an entry's occurrences."""
        own = self._by_entry[entry.number]
        return self.mentions.starts[own], self.mentions.ends[own]

    def first_page(self, entry: Entry) -> int:
        return self.outline.page_at(entry.first)

    def sections_of(self, entry: Entry) -> np.ndarray:
        """Returns, for each of an entry's occurrences, the number of its section of the outline."""
        return self._section_starts.searchsorted(self.places(entry)[0], "right") - 1

    def spread(self, entry: Entry) -> list[int]:
        """Returns how often an entry occurs in each section of the outline."""
        return np.bincount(self.sections_of(entry), minlength=len(self.outline.sections)).tolist()

    def shared_paragraphs(self, entry: Entry, among: Sequence[Entry]) -> list[int]:
        """Returns, for each of `among`, the number of paragraphs that have both it and `entry`."""
        paragraphs, numbers = self.members
        has_it = np.zeros(paragraphs.max(initial=0) + 1, bool)
        has_it[paragraphs[numbers == entry.number]] = True
        near = has_it[paragraphs] & (numbers != UNLISTED)
        pairs = np.unique(paragraphs[near] * len(self.entries) + numbers[near])
        counts = np.bincount(pairs % len(self.entries), minlength=len(self.entries))
        return counts[[other.number for other in among]].tolist()

    @cached_property
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        """These two arrays give each mention the number of its paragraph, and of its entry."""
        paragraphs = np.searchsorted(self.outline.paragraphs, self.mentions.starts, "right") - 1
        return paragraphs, self.numbers

    @cached_property
    def _by_entry(self) -> list[Integers]:
        order = np.argsort(self.numbers, kind="stable").astype(np.int32)
        return np.split(order, self.numbers[order].searchsorted(np.arange(len(self.entries))))[1:]

    @cached_property
    def _section_starts(self) -> np.ndarray:
        return np.array([section.start for section in self.outline.sections])

    @cached_property
    def _folded(self) -> list[str]:
        names = ("\t".join([entry.text, *entry.others]) for entry in self.entries)
        return fold("\n".join(names)).casefold().split("\n")
