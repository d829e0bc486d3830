"""Finds runs of Chinese characters that behave as units, whatever a model makes of them.

袭人 is one in 红楼梦: nearly every 袭 is in it, and its neighbours on both sides keep changing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.scoring.hashing import group, hash_rows
from hmmcore.scoring.tags import Tags
from hmmcore.text.characters import HAN, character_table, kinds
from hmmcore.text.tokens import Offsets, Tokens

_LONGEST, _FEWEST = 4, 3
_LEAST_COHESION, _LEAST_FREEDOM = 0.1, 0.2


class Runs(NamedTuple):
    spans: Offsets
    """One occurrence of each run, as (first token, one past the last)."""
    unity: Floats
    """A run's unity is its cohesion times its freedom, each from 0 to 1.

    For cohesion, cut the run in two and take the share of the rarer part's occurrences that lie in
    the run; the worst cut counts. Freedom is the share of the run's occurrences that lack its
    commonest neighbour.
    """


def group_pairs(left: NDArray[np.integer], right: NDArray[np.integer]) -> tuple[Tags, Tags]:
    """Numbers the distinct pairs, as `group` does keys. Both numbers must be below 2³¹."""
    return group(hash_rows(left.astype(np.int64) << 32 | right))


def recurring_runs(tokens: Tokens) -> Runs:
    codes = tokens.codes[tokens.offsets[:, 0]]
    symbols, is_han = character_table()[codes].astype(np.int64), kinds(codes) == HAN
    goes_on = np.append(is_han[1:] & (tokens.offsets[1:, 0] == tokens.offsets[:-1, 1]), False)
    # For each length: how often the run that starts at each token occurs, if it recurs at all.
    times = np.zeros((_LONGEST + 2, len(codes) + 1), np.int32)
    starts, levels = np.flatnonzero(is_han), []
    numbers = np.zeros(len(starts), np.int32)
    for length in range(1, _LONGEST + 2):
        numbers, firsts = group_pairs(numbers, symbols[starts + length - 1])
        times[length, starts] = counts = np.bincount(numbers)[numbers]
        levels.append((starts, numbers, firsts))
        longer = (counts >= _FEWEST) & goes_on[starts + length - 1]
        starts, numbers = starts[longer], numbers[longer]

    found = []
    for length, (starts, numbers, firsts) in enumerate(levels[1:_LONGEST], 2):
        extended = np.zeros(len(firsts), np.int32)
        np.maximum.at(extended, numbers, times[length + 1, starts])
        np.maximum.at(extended, numbers, times[length + 1, starts - 1])
        first = starts[firsts]
        count = times[length, first]
        parts = [
            np.minimum(times[k, first], times[length - k, first + k]) for k in range(1, length)
        ]
        cohesion, freedom = count / np.max([count, *parts], axis=0), 1 - extended / count
        kept = (count >= _FEWEST) & (cohesion >= _LEAST_COHESION) & (freedom >= _LEAST_FREEDOM)
        found.append(Runs(first[kept, None] + (0, length), (cohesion * freedom)[kept]))
    return Runs(*map(np.concatenate, zip(*found, strict=True)))
