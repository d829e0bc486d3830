"""All that training learns: how often each three tagged tokens in a row were seen.

Both kinds of model derive their scores from these, so adding a corpus is adding counts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hmmcore.errors import require_at_most
from hmmcore.scoring.hashing import group, hash_rows
from hmmcore.scoring.tags import OUTSIDE, Tags
from hmmcore.text.vocabulary import intern

_BITS = 21
MARKS, _TAGS = 1 << 8, 1 << 16
MOST_ITEMS = 1 << _BITS


@dataclass(frozen=True, eq=False)
class TrigramCounts:
    labels: tuple[str, ...]
    vocabulary: Sequence[str]
    """The first entry is "", the padding that stands twice before and after every sequence."""
    items: NDArray[np.int32]
    """Distinct rows of (index into `vocabulary`, mark, tag). The first is the padding's: zeros."""
    trigrams: NDArray[np.int32]
    """Three rows of indices into `items`, earliest first."""
    times: NDArray[np.int64]
    """How often each trigram was seen."""
    lists: Mapping[str, Mapping[str, int]]
    """Words with their counts: a word model's own "words", or the name lists that it was given."""

    @classmethod
    def of(
        cls,
        labels: tuple[str, ...],
        vocabulary: Sequence[str],
        tokens: NDArray[np.int32],
        marks: NDArray[np.uint8],
        tags: Tags,
        bounds: NDArray[np.int64],
    ) -> "TrigramCounts":
        vocabulary, renumbered = intern(["", *vocabulary])
        items, numbers = _distinct_items(renumbered[tokens + 1], marks, tags)
        padded = np.insert(numbers, np.repeat(bounds, 2), 0)
        keys, times = np.unique(_pack(padded[:-2], padded[1:-1], padded[2:]), return_counts=True)
        return cls(labels, vocabulary, items, _unpack(keys), times, {})

    def scaled(self, weight: int) -> "TrigramCounts":
        return replace(self, times=self.times * weight)

    def item_times(self) -> NDArray[np.int64]:
        """Returns how often each item was seen. The padding counts as never."""
        times = np.bincount(self.trigrams[2], self.times, len(self.items)).astype(np.int64)
        times[0] = 0
        return times


def add_counts(parts: Sequence[TrigramCounts]) -> TrigramCounts:
    if len(parts) == 1:
        return parts[0]
    labels = tuple(sorted({label for part in parts for label in part.labels}))
    vocabulary, renumbered = intern(chain.from_iterable(part.vocabulary for part in parts))
    all_items, lists = [], dict[str, Counter[str]]()
    for part in parts:
        tokens, marks, tags = part.items.T
        moved = np.array([labels.index(label) - k for k, label in enumerate(part.labels)] or [0])
        tags = np.where(tags == OUTSIDE, OUTSIDE, tags + 4 * moved[(tags - 1) // 4])
        all_items.append([renumbered[tokens], marks, tags])
        renumbered = renumbered[len(part.vocabulary) :]
        for name, words in part.lists.items():
            lists.setdefault(name, Counter()).update(words)
    items, numbers = _distinct_items(*np.concatenate(all_items, axis=1))
    keys = []
    for part in parts:
        keys.append(_pack(*numbers[part.trigrams]))
        numbers = numbers[len(part.items) :]
    # Each part is nearly in order already, which a stable sort exploits.
    joined = np.concatenate(keys)
    order = np.argsort(joined, kind="stable")
    firsts = np.flatnonzero(np.diff(joined[order], prepend=-1))
    times = np.add.reduceat(np.concatenate([part.times for part in parts])[order], firsts)
    return TrigramCounts(labels, vocabulary, items, _unpack(joined[order[firsts]]), times, lists)


def _distinct_items(
    tokens: NDArray[np.integer], marks: NDArray[np.integer], tags: NDArray[np.integer]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    keys = (tokens.astype(np.int64) * MARKS + marks) * _TAGS + tags
    # Grouped first, as sorting every token would take three times as long.
    numbers, firsts = group(hash_rows(keys))
    distinct = np.union1d(keys[firsts], [0])
    require_at_most(
        len(distinct), MOST_ITEMS, "The corpus has more than %(limit)s different tagged tokens."
    )
    items = np.column_stack(np.unravel_index(distinct, (1 << 31, MARKS, _TAGS)))
    return items.astype(np.int32), np.searchsorted(distinct, keys[firsts]).astype(np.int32)[numbers]


def _pack(*columns: NDArray[np.int32]) -> NDArray[np.int64]:
    first, second, third = columns
    return (first.astype(np.int64) << _BITS | second) << _BITS | third


def _unpack(keys: NDArray[np.int64]) -> NDArray[np.int32]:
    return np.array([keys >> shift & (MOST_ITEMS - 1) for shift in (2 * _BITS, _BITS, 0)], np.int32)
