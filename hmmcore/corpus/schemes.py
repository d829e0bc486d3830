"""These functions turn spans into one tag for each token, and back.

Tags of any scheme are read by conlleval's rule: a span opens at B or S, after E, S or O, and
where the type changes. The scheme only decides which of those spans are well formed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

# The prefixes of a span's first, middle, last and only token.
SCHEMES = {
    "BIO": ("B-", "I-", "I-", "B-"),
    "IOB1": ("I-", "I-", "I-", "I-"),
    "BMES": ("B-", "M-", "E-", "S-"),
    "BIOES": ("B-", "I-", "E-", "S-"),
    "BILOU": ("B-", "I-", "L-", "U-"),
    "plain": ("", "", "", ""),
}
UNNAMED_TYPE = "ENTITY"
_PREFIXED = re.compile(r"(?P<prefix>[BIMESLU])(?:[-_](?P<type>.+))?", re.IGNORECASE | re.ASCII)
_SUFFIXED = re.compile(r"(?P<type>.+)[-_](?P<prefix>[BIMESLU])")


def split_tag(tag: str) -> tuple[str, str] | None:
    """`B-PER`, `B_PER`, `b-per` and `PER-B` give ("B", "PER"); what marks no span gives None."""
    tag = normalize("NFKC", tag[:2]) + tag[2:]  # a prefix typed in full width
    if tag in ("O", "o"):
        return "O", ""
    if not (match := _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)):
        return None
    prefix, label = match["prefix"], match["type"] or UNNAMED_TYPE
    if label == "O":  # A script that put a prefix on every tag writes `B-O`.
        return "O", ""
    return prefix.upper(), label.upper() if prefix.islower() else label


@dataclass(frozen=True, eq=False)
class Chunks:
    """The spans that a run of tags marks, with the prefixes that marked them."""

    labels: tuple[str, ...]
    spans: NDArray[np.int32]
    prefixes: NDArray[np.bytes_]
    """There is one letter for each token."""

    @classmethod
    def find(
        cls, parts: Sequence[tuple[str, str]], ids: NDArray[np.int32], bounds: NDArray[np.int64]
    ) -> "Chunks":
        """`ids` index the (prefix, type) pairs of `parts`; no span crosses one of `bounds`."""
        labels = tuple(sorted({label for prefix, label in parts if prefix != "O"}))
        label_ids = {label: index for index, label in enumerate(labels)}
        types = np.array([label_ids.get(label, -1) for _, label in parts], np.int32)[ids]
        prefixes = np.array([prefix for prefix, _ in parts], "S1")[ids]
        opens = np.array([prefix in "BSU" for prefix, _ in parts], np.bool_)[ids]
        closes = np.array([prefix in "ELSU" for prefix, _ in parts], np.bool_)[ids]
        breaks = np.ones(len(ids) + 1, np.bool_)
        breaks[1:-1] = opens[1:] | closes[:-1] | (types[1:] != types[:-1])
        breaks[bounds] = True
        edges = np.flatnonzero(breaks).astype(np.int32)
        spans = np.column_stack([edges[:-1], edges[1:], types[edges[:-1]]])
        return cls(labels, spans[spans[:, 2] >= 0], prefixes)

    def scheme(self) -> str:
        """Returns the scheme that most spans follow, so that one slip does not decide it."""
        first, last = self.prefixes[self.spans[:, 0]], self.prefixes[self.spans[:, 1] - 1]
        half = len(self.spans) / 2
        if _among(last, "LU").sum() > half:
            return "BILOU"
        if _among(last, "ES").sum() > half or _among(self.prefixes, "M").sum() > half:
            middles = [_among(self.prefixes, letter).sum() for letter in "IM"]
            return "BIOES" if middles[0] > middles[1] else "BMES"
        follows_same_type = np.zeros(len(self.spans), np.bool_)
        follows_same_type[1:] = (self.spans[1:, [0, 2]] == self.spans[:-1, [1, 2]]).all(axis=1)
        free = first[~follows_same_type]
        return "IOB1" if _among(free, "I").sum() > len(free) / 2 else "BIO"

    def faults(self, scheme: str) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Flags the spans that lack the start that `scheme` requires, then those with no end."""
        first, middle, last, _ = SCHEMES[scheme]
        no_start = ~_among(self.prefixes[self.spans[:, 0]], "BSU") & (first != middle)
        no_end = ~_among(self.prefixes[self.spans[:, 1] - 1], "ELSU") & (last != middle)
        return no_start, no_end


def _among(prefixes: NDArray[np.bytes_], letters: str) -> NDArray[np.bool_]:
    return np.logical_or.reduce([prefixes.view(np.uint8) == letter for letter in letters.encode()])


def tags_from_spans(
    spans: Iterable[tuple[int, int, str | None]], length: int, scheme: str
) -> list[str]:
    """Tags each of `length` tokens. A word has no label, and so gets bare letters."""
    first, middle, last, only = SCHEMES[scheme]
    tags = ["O"] * length
    previous = None
    for start, end, label in spans:
        name = label or ""
        if end - start == 1:
            tags[start] = only + name
        else:
            tags[start:end] = first + name, *[middle + name] * (end - start - 2), last + name
        if scheme == "IOB1" and previous == (start, label):
            tags[start] = "B-" + name
        if label is None:
            tags[start:end] = [tag[:1] for tag in tags[start:end]]
        previous = end, label
    return tags


def numbered_tags(scheme: str, labels: Sequence[str]) -> list[str]:
    """Lists the scheme's name for each number that `mark_neighbours` gives."""
    names = ["O", "O"]
    for label in labels or [""]:
        for prefix in SCHEMES[scheme]:
            name = prefix + label if label else prefix[:1]
            names += [name, f"B-{label}" if scheme == "IOB1" else name]
    return names
