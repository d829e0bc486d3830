"""The words that set each group of texts apart from the others.

A word's score is the log-likelihood ratio of its table of four counts: this word or another, in
this group or another. Each is compared with what it would be if all groups used the word alike:

    G² = 2 Σ observed × log(observed / expected)
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from hmmcore.errors import InputError, LimitError
from hmmcore.frequencies.counting import rank_counts
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.tally import keys_of

MAX_GROUPS = 100


class DistinctiveWord(NamedTuple):
    word: str
    score: float
    count: int  # type: ignore[assignment]
    elsewhere: int
    """Its count in the other groups."""


def rows_by_group(names: Iterable[str]) -> dict[str, list[int]]:
    """From each row's group. Numbers come in their order, and a row with none is in no group."""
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
    groups: Mapping[str, Mapping[str, int]], n: int | None = 20, keep: WordFilter = DEFAULT_FILTER
) -> dict[str, list[DistinctiveWord]]:
    """From each group's counts of words, the `n` that it most uses more than the others do."""
    everywhere: Counter[str] = Counter()
    for counts in groups.values():
        everywhere.update(counts)
    keys = dict(zip(everywhere, keys_of(list(everywhere)).tolist(), strict=True))
    totals = {keys[found.word]: found for found in rank_counts(everywhere, keep)}
    total_size = sum(found.count for found in totals.values())

    def of_group(counts: Mapping[str, int]) -> list[DistinctiveWord]:
        own: Counter[int] = Counter()
        for word, count in counts.items():
            if (key := keys[word]) in totals:
                own[key] += count
        size, found = own.total(), []
        for key, count in own.items():
            word, total = totals[key]
            if count * total_size > total * size:
                score = _likelihood_ratio(count, total, size, total_size)
                found.append(DistinctiveWord(word, score, count, total - count))
        return sorted(found, key=attrgetter("score"), reverse=True)[:n]

    return {group: of_group(counts) for group, counts in groups.items()}


def _likelihood_ratio(count: int, total: int, size: int, total_size: int) -> float:
    others, rest = total_size - total, total_size - size
    cells = (
        (count, total * size),
        (total - count, total * rest),
        (size - count, others * size),
        (rest - total + count, others * rest),
    )
    return 2 * sum(seen * math.log(seen * total_size / margins) for seen, margins in cells if seen)
