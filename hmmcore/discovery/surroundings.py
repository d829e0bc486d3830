"""The characters just before and after a string, its *neighbours*, tell whether it is a person.

In 红楼梦 a person follows a comma or 见 and comes before 道 or 笑. Discovery learns that from the
names that the model is surest of, so it suits any style of writing. A common noun such as 丫头
follows 个 and comes before 们.

A *candidate* is a string that might be a name. An occurrence of it counts by its weight in `free`,
which is the chance that it stands alone there, and not inside a longer name.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hmmcore.discovery.candidates import Candidates
from hmmcore.discovery.recurring import group_pairs
from hmmcore.inference.lattice import Floats
from hmmcore.scoring.neighbours import NeighbourRatios, count_neighbours
from hmmcore.scoring.scorers import Scorers
from hmmcore.text.characters import codes_of, fold

_COUNTING, _PLURAL = fold("个那这些几两位众每各该此群"), fold("们")
# The neighbours of names are smoothed with the text's ordinary characters: first by adding this
# many of those, and then by mixing in this share of them.
_PSEUDO_COUNT, _BY_CHANCE = 30, 0.15

_ratios: WeakKeyDictionary[Scorers, NeighbourRatios] = WeakKeyDictionary()


class Surroundings(NamedTuple):
    """These three measures of the neighbours each have one number for each candidate."""

    likeness: Floats
    """This is the mean log of how much likelier they are beside a person than anywhere."""
    counted: Floats
    """This share of the occurrences follow or open with a word such as 个, or precede 们."""
    attached: Floats
    """This share have the commonest neighbour. Near 1, the candidate is part of a longer word."""


def surroundings_of(found: Candidates, free: Floats, is_example: NDArray[np.bool_]) -> Surroundings:
    """Compares each candidate's neighbours with those of the sure persons in the same text.

    `is_example` marks the candidates that are surely persons. None is compared with itself.
    """
    symbols = found.symbols
    anywhere = np.bincount(symbols) / len(symbols)
    first, end, owner = found.occurrences.T
    before, after, times = symbols[first - 1], symbols[end], found.total(free)
    # The main character must not be the only example that matters.
    votes = free * (is_example / np.sqrt(times.clip(1)))[owner]
    other_votes = votes.sum() - found.total(votes)[owner]
    likeness, attached = np.zeros((2, len(times)))
    for neighbours in before, after:
        pairs, firsts = group_pairs(owner, neighbours)
        beside_others = (
            np.bincount(neighbours, votes)[neighbours] - np.bincount(pairs, votes)[pairs]
        )
        ratios = (beside_others / anywhere[neighbours] + _PSEUDO_COUNT) / (
            other_votes + _PSEUDO_COUNT
        )
        likeness += found.total(free * np.log(_BY_CHANCE + (1 - _BY_CHANCE) * ratios))
        np.maximum.at(attached, owner[firsts], np.bincount(pairs, free * (neighbours > 0)) - 1)
    is_counted = np.isin([before, symbols[first]], codes_of(_COUNTING)).any(axis=0)
    is_counted |= after == ord(_PLURAL)
    counted = found.total(free * is_counted)
    return Surroundings(likeness / (times + 2), counted / (times + 1), attached / (times + 1))


def likeness_to_training(found: Candidates, free: Floats, scorers: Scorers) -> Floats:
    """Compares each candidate's neighbours with those of each label in the model's training.

    The result holds summed log-ratios, with a row for each candidate and a column for each label.
    """
    if scorers not in _ratios:
        arrays = scorers.keep(
            "neighbours", lambda: count_neighbours(scorers.read_counts())._asdict()
        )
        _ratios[scorers] = NeighbourRatios(**arrays)
    (first, end, _), seen = found.occurrences.T, _ratios[scorers]
    before, after = seen.columns(found.symbols[first - 1]), seen.columns(found.symbols[end])
    logs = np.log(_BY_CHANCE + (1 - _BY_CHANCE) * seen.ratios).swapaxes(0, 1)
    return np.column_stack(
        [found.total(free * (each[0, before] + each[1, after])) for each in logs]
    )
