"""The words that set each group of texts apart from the others.

A word's score is the log-likelihood ratio of its table of four counts: this word or another, in
this group or another. Each is compared with what it would be if all groups used the word alike:

    G² = 2 Σ observed × log(observed / expected)
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmmcore.collection.index import UNLISTED, Index
from hmmcore.errors import InputError, LimitError

MAX_GROUPS = 100


class DistinctiveWord(NamedTuple):
    word: str
    score: float
    count: int  # type: ignore[assignment]
    elsewhere: int
    """The word occurs this often in the other groups."""


def rows_by_group(names: Iterable[str]) -> dict[str, list[int]]:
    """Lists the rows of each group, given each row's. Groups that are numbers come in order."""
    groups: dict[str, list[int]] = {}
    for row, name in enumerate(map(str.strip, names)):
        if name:
            groups.setdefault(name, []).append(row)
    if len(groups) < 2:
        raise InputError("Every row is in the same group. Group by another column.")
    if len(groups) > MAX_GROUPS:
        raise LimitError(
            "That column has %(count)s different values, and at most %(limit)s groups can be "
            "compared. Group by a column such as a rating or a category.",
            count=f"{len(groups):,}",
            limit=MAX_GROUPS,
        )
    try:
        return dict(sorted(groups.items(), key=lambda group: float(group[0])))
    except ValueError:
        return groups


def distinctive_words(
    index: Index, groups: Mapping[str, Sequence[int]], n: int | None = 20
) -> dict[str, list[DistinctiveWord]]:
    """Gives each group of rows the `n` entries that it most uses more than the others do."""
    group_of = np.full(len(index.outline.paragraphs), UNLISTED)
    for number, members in enumerate(groups.values()):
        group_of[members] = number
    rows, entries = index.members
    shape, own = (len(groups), len(index.entries)), group_of[rows]
    cells = (own * shape[1] + entries)[(own != UNLISTED) & (entries != UNLISTED)]
    table = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    totals, everything = table.sum(axis=0), table.sum()

    def of_group(counts: np.ndarray) -> list[DistinctiveWord]:
        size = counts.sum()
        more = np.flatnonzero(counts * everything > totals * size)
        count, total, rest = counts[more], totals[more], everything - size
        observed = np.array([[count, size - count], [total - count, rest - total + count]])
        expected = np.multiply.outer([size, rest], [total, everything - total]) / (everything or 1)
        scores = 2 * (observed * np.log(np.maximum(observed, 1) / expected)).sum(axis=(0, 1))
        words = (index.entries[entry].text for entry in more)
        found = map(DistinctiveWord, words, *(a.tolist() for a in (scores, count, total - count)))
        return sorted(found, key=lambda word: -word.score)[:n]

    return dict(zip(groups, map(of_group, table), strict=True))
