"""A `Dictionary` holds a user's entries.

An entry keeps a word whole, forces a cut or labels an entity. With a frequency, it is only evidence
for the model to weigh.
"""

import copy
from collections.abc import Iterable
from functools import cached_property
from itertools import tee
from os import PathLike

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import matching, trie
from hmmcore.dictionary.entries import Entries, read_entries, too_many_entries
from hmmcore.dictionary.findings import HEADING, Finder, Finding, Findings, set_findings_aside
from hmmcore.dictionary.labels import is_person
from hmmcore.dictionary.merges import headings_in
from hmmcore.dictionary.strengths import add_costs, in_a_lexicon
from hmmcore.documents.lists import list_text
from hmmcore.errors import InputError
from hmmcore.native.arena import HEAP
from hmmcore.native.binding import Unpacked
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.word_costs import no_costs
from hmmcore.text.characters import Codes, character_table, codes_of, fold
from hmmcore.text.gaps import Gaps, find_gaps

File = str | PathLike[str] | bytes

MAX_ENTRIES = 1_000_000


class Dictionary:
    """A user's entries, in any order. It is immutable, so one can serve many threads."""

    def __init__(
        self,
        lines: Iterable[str],
        max_entries: int = MAX_ENTRIES,
        other_lists: Iterable[Iterable[str]] = (),
    ) -> None:
        """Reads entries. A general lexicon in `other_lists` leaves those in `lines` as strong."""
        if isinstance(lines, str | bytes | PathLike):
            raise InputError("Give Dictionary a list of entries, or give Dictionary.read a file.")
        entries, findings, list_ends = Entries(), list[Finding](), []
        self.sources: list[str] = []
        """The text of each of its lists, from which it can be made again with more entries."""
        for each, again in map(tee, (lines, *other_lists)):
            read_entries(set_findings_aside(each, findings), max_entries, entries)
            list_ends.append(len(entries.words))
            self.sources.append("\n".join(again))
        if len(entries.words) + len(findings) > max_entries:
            raise too_many_entries(max_entries)
        self._size = len(entries.words)
        self._slots, nodes = trie.build(entries.words)
        # A word's removal outranks its other lines, and its label any frequency.
        frequencies = np.array(entries.frequencies)
        # No evidence outweighs the cut at a space, so an entry that has one is forced too.
        spaced = [index for index, word in enumerate(entries.words) if " " in word]
        frequencies[np.isin(nodes, nodes[[*entries.removed, *entries.labels, *spaced]])] = 0
        forced = (frequencies == 0) & ~np.isin(nodes, nodes[entries.removed])
        self._slots[nodes[forced]] |= trie.FORCED
        self._forces = bool(forced.any())
        weights = add_costs(self._slots, nodes, frequencies, in_a_lexicon(entries, list_ends))
        self._labels = _by_node(nodes, entries.labels)
        for node, label in self._labels.items():
            mark = matching.PERSONAL_NAME if is_person(label) else matching.NAME
            self._slots[node] |= mark << trie.COST_SHIFT
        self._removed_nodes = frozenset(nodes[entries.removed].tolist())
        removed = [entries.words[entry] for entry in entries.removed]
        self.removed = Finder(removed) if removed else None
        """Finds the entries with a frequency of 0."""
        self._tags = _by_node(nodes, entries.tags)
        bars = sorted({(int(nodes[entry]), offset) for entry, offset in entries.bars})
        self._cut_nodes = frozenset(node for node, _ in bars)
        bar_rows = np.array(bars, np.int64).reshape(-1, 2).T.copy()
        self.matcher: matching.Matcher = self._slots, self._forces, bar_rows, *weights
        self.evidence = self._unless_removed(findings)

    @classmethod
    def read(
        cls, *files: File, encoding: str | None = None, max_entries: int = MAX_ENTRIES
    ) -> "Dictionary":
        """Reads one dictionary from files, each a path or bytes, in any usual encoding."""
        return cls((), max_entries, [list_text(file, encoding).split("\n") for file in files])

    def with_findings(self, findings: Iterable[Finding]) -> "Dictionary":
        """Returns a copy with these findings in place of any that this dictionary had."""
        other = copy.copy(self)
        vars(other).pop("unpacked", None)
        other.evidence = self._unless_removed(findings)
        return other

    @cached_property
    def unpacked(self) -> Unpacked | None:
        """The matcher for a quick loop, or None if findings or removed words need the general
        steps.
        """
        return None if self.evidence or self.removed else Unpacked(self.matcher)

    @cached_property
    def headings(self) -> dict[str, str]:
        """Maps each name that a line merges into another to the name that it is listed under."""
        return headings_in("\n".join(self.sources))

    @property
    def findings(self) -> list[Finding]:
        """What `discover` found, the commonest first."""
        return list(self.evidence.all) if self.evidence else []

    def lines(self) -> list[str]:
        """Returns the findings as the lines of a dictionary file."""
        return [HEADING, *(finding.line() for finding in self.findings)]

    def __len__(self) -> int:
        return self._size + len(self.findings)

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self):,} entries>"

    def __contains__(self, word: str) -> bool:
        node = self._find(word)
        is_entry = self._slots[node] & (trie.FORCED | trie.WEIGHED)
        if is_entry or not self.evidence:
            return bool(is_entry) and node not in self._cut_nodes
        return fold(word) in self.evidence.favoured

    def tag_of(self, word: str, forced_only: bool = False) -> str | None:
        """Returns the part of speech that the entry for `word` gives it."""
        node = self._find(word)
        return self._tags.get(node) if self._slots[node] & trie.FORCED or not forced_only else None

    def removes(self, word: str) -> bool:
        return bool(self._removed_nodes) and self._find(word) in self._removed_nodes

    def weigh_gaps(self, codes: Codes, gaps: Gaps, costs: HashTable | None = None) -> None:
        """Edits `gaps`, where `gaps[i]` is the log-odds that there is no cut before `codes[i]`.

        `costs` are those of the model's own words, to which an entry may give way.
        """
        matching.weigh_gaps(self.matcher, costs or no_costs(), character_table(), codes, gaps, HEAP)

    def forced_spans(self, text: str) -> list[Span]:
        """Returns where entries keep a word whole or label it, in order and not overlapping."""
        if not self._forces:
            return []
        codes = codes_of(text)
        chosen = matching.choose_forced(
            self._slots, character_table(), codes, find_gaps(text, codes), HEAP
        )
        return [
            Span(start, end, text[start:end], self._labels.get(node), None, "dictionary")
            for start, end, node in sorted(chosen.tolist())
            if node in self._labels or node not in self._cut_nodes
        ]

    def _unless_removed(self, findings: Iterable[Finding]) -> Findings | None:
        kept = [f for f in findings if f.weight < 0 or not self.removes(f.text)]
        return Findings(kept) if kept else None

    def _find(self, word: str) -> int:
        return trie.find(self._slots, character_table(), codes_of(word))


def require_dictionary(given: object) -> None:
    if not isinstance(given, Dictionary):
        raise TypeError('`dictionary` must be a Dictionary, such as `Dictionary(["云计算"])`.')


def _by_node(nodes: trie.Integers, values: dict[int, str]) -> dict[int, str]:
    """Files values under their words' nodes. Of two for one word, the same wins in any order."""
    entries = sorted(values, key=values.__getitem__)
    return dict(zip(nodes[entries].tolist(), map(values.__getitem__, entries), strict=True))
