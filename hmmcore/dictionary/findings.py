"""A finding is a word or a name that discovery found in a document. It is evidence, never a rule.

In a dictionary file each is a line of five columns:

    宝玉<TAB>PER<TAB>3843<TAB>0.99<TAB>+4.5
"""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmmcore.dictionary import trie
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.text.characters import Codes, character_table, fold
from hmmcore.text.tokens import Offsets, Tokens

LONGEST_FINDING = 80
HEADING = "# text\tlabel\tcount\tconfidence\tweight"

_LINE = re.compile(
    rf"\ufeff?(?P<text>\S[^\t]{{,{LONGEST_FINDING}}})\t(?P<label>[^\t]*+)\t(?P<count>[0-9]{{1,12}}+)"
    r"\t(?P<confidence>[01](?:\.[0-9]++)?)\t(?P<weight>[-+]?[0-9]{1,2}+(?:\.[0-9]++)?)\s*+"
)
_HEADING = re.compile(
    r'(?i)[\ufeff"# ]*+text"?([\t,;])"?label"?\1"?count"?\1"?confidence"?\1"?weight"?\s*+'
)
_SPACE = ord(" ")


class Finding(NamedTuple):
    text: str
    label: str | None
    """The label of a name, or None for a word."""
    count: int  # type: ignore[assignment]
    """How often the document has this text."""
    confidence: float
    """The probability that this text is a word, or a name, in the document."""
    weight: float
    """The log-odds added at each of its tokens. It is below 0 for a fragment or a common
    word that the model tends to take for a name."""

    def line(self) -> str:
        text, label, count, confidence, weight = self
        return f"{text}\t{label or ''}\t{count}\t{confidence:.2f}\t{weight:+.2f}"


class Finder:
    """Finds strings among tokens. Any whitespace in the text matches one space."""

    def __init__(self, strings: list[str]) -> None:
        self._slots, nodes = trie.build(strings)
        self._numbers = np.full(len(self._slots), -1, np.int32)
        self._numbers[nodes] = np.arange(len(strings))

    def occurrences(self, tokens: Tokens) -> Offsets:
        """Returns rows of (first token, one past the last, which string), which may overlap."""
        return _occurrences(self._slots, self._numbers, character_table(), tokens)


class Weighable(NamedTuple):
    """The findings that one model weighs, with a column for each thing that its loops need."""

    findings: list[Finding]
    finder: Finder
    weights: Floats
    labels: Offsets
    """Indices into the model's labels."""


class Findings:
    """A document's words and names. Each model takes those that it has the label for."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.all = sorted(
            set(findings), key=lambda f: (f.weight < 0, -f.count, f.text, f.weight, f.label or "")
        )
        self._by_labels: dict[tuple[str, ...], Weighable] = {}

    @cached_property
    def favoured(self) -> frozenset[str]:
        """The folded texts of the findings whose weight is not negative."""
        return frozenset(fold("\n".join(f.text for f in self.all if f.weight >= 0)).splitlines())

    def weighable_by(self, labels: tuple[str, ...]) -> Weighable:
        """Returns the findings for a model with these labels.

        A word model has no labels, and takes the names for words if no words were found.
        """
        if labels not in self._by_labels:
            own = [f for f in self.all if f.weight and f.label in (labels or (None,))]
            if not (own or labels):
                own = [f for f in self.all if f.weight > 0]
            numbers = [labels.index(f.label or "") if labels else 0 for f in own]
            self._by_labels[labels] = Weighable(
                own,
                Finder([f.text for f in own]),
                np.array([f.weight for f in own], np.float64),
                np.array(numbers, np.int64),
            )
        return self._by_labels[labels]


def set_findings_aside(lines: Iterable[str], findings: list[Finding]) -> Iterator[str]:
    """Moves the lines that are findings to `findings`, and yields a blank in place of each.

    Under a heading that is written so, their columns may be a spreadsheet's CSV.
    """
    separator = None
    for line in lines:
        columns = line
        if "onfidence" in line and (heading := _HEADING.fullmatch(line)):
            separator, line = heading[1].strip(), ""
        elif separator and line.count(separator) >= 4 and len(line) < 4 * LONGEST_FINDING:
            columns = "\t".join(next(csv.reader([" ".join(line.split())], delimiter=separator)))
        if "\t" in columns and (match := _LINE.fullmatch(columns)):
            text, label, count, confidence, weight = match.groups()
            numbers = int(count), float(confidence), float(weight)
            findings.append(Finding(" ".join(text.split()), label.strip() or None, *numbers))
            line = ""
        yield line


@kernel
def _occurrences(slots: trie.Slots, numbers: Offsets, table: Codes, tokens: Tokens) -> Offsets:
    codes, offsets, bounds = tokens
    found = [0][:0]
    for sequence in range(len(bounds) - 1):
        for first in range(bounds[sequence], bounds[sequence + 1]):
            node = trie.ROOT
            for last in range(first, bounds[sequence + 1]):
                if last > first and offsets[last, 0] > offsets[last - 1, 1]:
                    node = trie.child(slots, table, node, _SPACE)
                at = offsets[last, 0]
                while at < offsets[last, 1] and node != trie.NOWHERE:
                    node = trie.child(slots, table, node, codes[at])
                    at += 1
                if node == trie.NOWHERE:
                    break
                if numbers[node] >= 0:
                    found.append(first)
                    found.append(last + 1)
                    found.append(numbers[node])
    return np.array(found).reshape(-1, 3)
