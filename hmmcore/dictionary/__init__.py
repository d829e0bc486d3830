"""Users' word lists: entries that keep a word whole, force a cut, label an entity, or, with a
frequency, are evidence for the model to weigh."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Span
from hmmcore.dictionary import trie
from hmmcore.dictionary.entries import Entry, read_entries
from hmmcore.errors import InputError, LimitError

MAX_ENTRIES = 1_000_000
MAX_CHARACTERS = 30_000_000

# The log-odds that a weighed entry adds at each of its gaps: most for one that has the whole
# dictionary to itself, and less by `_FADING` for each nat by which its share is smaller.
_STRONGEST, _FADING, _WEAKEST = 8.0, 0.5, 1.0


class Dictionary:
    """Immutable, so one can serve many threads. The order of its lines never matters."""

    def __init__(self, lines: Iterable[str], max_entries: int = MAX_ENTRIES) -> None:
        if isinstance(lines, str | bytes | PathLike):
            raise InputError("Give Dictionary a list of entries, or give Dictionary.read a file.")
        entries = list(read_entries(lines, max_entries))
        self._size = len(entries)
        self._slots, nodes = _build_trie([entry.word for entry in entries])
        frequencies = np.array([entry.frequency for entry in entries], np.float64)
        forced = np.isnan(frequencies)
        self._slots[nodes[forced]] |= trie.FORCED
        self._forces = bool(forced.any())
        self._strengths = _add_costs(self._slots, nodes[~forced], frequencies[~forced])

        placed = list(zip(nodes.tolist(), entries, strict=True))
        self._labels = _greatest((node, entry.label) for node, entry in placed if entry.label)
        self._tags = _greatest((node, entry.tag) for node, entry in placed if entry.tag)
        bars = sorted({(node, offset) for node, entry in placed for offset in _cuts(entry)})
        self._cut_nodes, self._cut_offsets = np.array(bars, np.int64).reshape(-1, 2).T.copy()
        self._slots[self._cut_nodes] |= trie.FORCED
        self._forces |= bool(bars)

    @classmethod
    def read(
        cls,
        source: str | PathLike[str] | bytes,
        encoding: str | None = None,
        max_entries: int = MAX_ENTRIES,
    ) -> "Dictionary":
        """From a file's path or its bytes, in any usual encoding."""
        from hmmcore.text.decoding import decode

        text, _ = decode(
            source if isinstance(source, bytes) else Path(source).read_bytes(), encoding
        )
        return cls(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), max_entries)

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Dictionary of {self._size:,} entries>"

    def __contains__(self, word: str) -> bool:
        node = trie.find(self._slots, _codes(word))
        is_entry = node >= 0 and self._slots[node] & (trie.FORCED | trie.WEIGHED)
        return bool(is_entry) and node not in self._cut_nodes

    def tag_of(self, word: str) -> str | None:
        """The part of speech that the entry for `word` gives it."""
        return self._tags.get(trie.find(self._slots, _codes(word)))

    def weigh_gaps(self, text: str, gaps: NDArray[np.float32]) -> None:
        """Edit `gaps`, where `gaps[i]` is the log-odds that there is no cut before `text[i]`."""
        if len(gaps) != len(text) + 1:
            raise ValueError("There must be a gap before each character, and one after the last.")
        codes = _codes(text)
        if self._forces:
            trie.force_gaps(self._slots, codes, self._cut_nodes, self._cut_offsets, gaps)
        if len(self._strengths):
            trie.weigh_gaps(self._slots, codes, self._strengths, gaps)

    def forced_spans(self, text: str) -> list[Span]:
        """Where entries keep a word whole or label it, in order and not overlapping."""
        if not self._forces:
            return []
        matches = trie.match_forced(self._slots, _codes(text))
        cut = np.isin(matches[:, 2], self._cut_nodes).tolist()
        return [
            Span(start, end, text[start:end], self._labels.get(node), None, "dictionary")
            for (start, end, node), is_cut in zip(matches.tolist(), cut, strict=True)
            if not is_cut or node in self._labels
        ]


def _codes(text: str) -> trie.Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _build_trie(words: list[str]) -> tuple[trie.Slots, trie.Integers]:
    """The table, and each word's node in it."""
    ends = np.cumsum(np.fromiter(map(len, words), np.int64))
    characters = int(ends[-1]) if words else 0
    if characters > MAX_CHARACTERS:
        raise LimitError(
            "The dictionary is too large: the limit is %(limit)s characters.",
            limit=f"{MAX_CHARACTERS:,}",
        )
    # A small table is kept almost empty, so that a character in no entry costs one look.
    slots = np.zeros(characters * 3 // 2 + 4096, np.int64)
    return slots, trie.insert(slots, _codes("".join(words)), ends)


def _add_costs(
    slots: trie.Slots, nodes: trie.Integers, frequencies: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Give each node the negative log of its share, and return the strength of each cost."""
    nodes, repeats = np.unique(nodes[frequencies > 0], return_inverse=True)
    if not len(nodes):
        return np.empty(0, np.float32)
    greatest = np.zeros(len(nodes))
    np.maximum.at(greatest, repeats, frequencies[frequencies > 0].clip(1e-30, 1e30))
    nats = np.log(greatest.sum() / greatest)
    costs = np.minimum(nats * trie.COSTS_PER_NAT, trie.MAX_COST - trie.COSTS_PER_NAT).astype(
        np.int64
    )
    slots[nodes] |= trie.WEIGHED | costs << trie.COST_SHIFT
    # A character in no entry costs a little more than the rarest entry does.
    scale = np.arange(costs.max() + trie.COSTS_PER_NAT + 1) / trie.COSTS_PER_NAT
    return np.maximum(_STRONGEST - _FADING * scale, _WEAKEST).astype(np.float32)


def _cuts(entry: Entry) -> tuple[int, ...]:
    """In jieba a frequency of 0 marks what must not be a word, so it is cut in the middle."""
    if entry.frequency == 0 and len(entry.word) > 1:
        return (len(entry.word) // 2,)
    return entry.cuts


def _greatest(pairs: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Of two values for one entry the same one wins, whichever came first."""
    return dict(sorted(pairs))
