"""Judges a document's own words: those that the model lacks, or takes to be rarer than they are.

The factors were chosen by F1 on a novel, patents and news.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.word_costs import UNKNOWN

_LEAST_WEIGHT, _MOST_WEIGHT, _SURE = 0.3, 7.0, 8.0
_LEAST_SURPLUS = 0.7
_MOST_AS_A_UNIT = 20
"""The occurrences that a run may claim without the model's having proposed it."""
_MOST_CUTS = 5
_COMMON = 9.0


def judge_words(found: Candidates, reader: WordReader) -> Verdicts:
    expected, times, lengths = found.expected[:, 0], found.times, found.lengths
    cost, spelled = reader.costs_of(found.texts)
    # How often a document of this size would have it, were it written in the model's own words.
    by_chance = max(expected.sum(), 1) * np.exp(-spelled.clip(max=100))
    # An occurrence is no evidence for itself.
    elsewhere = expected * (1 - 1 / times)
    as_a_unit = ((times - 1) * found.unity**2 * (lengths <= 3)).clip(max=_MOST_AS_A_UNIT)
    if_new = (
        -1
        + 3.25 * np.log1p(np.maximum(elsewhere, as_a_unit))
        + 0.25 * np.log(np.maximum(times / by_chance, 1))
        - 2.0 * np.log1p(_times_of_parts(found) / times)
        - 0.5 * (_COMMON - found.end_costs(reader).min(axis=0)).clip(0)
    )
    is_new = (cost == UNKNOWN) & (lengths > 1)
    # 袭 is no commoner as a word for being in 袭人.
    outside = found.total(found.uncovered(1.0 * (is_new & (if_new > _SURE) & (found.unity > 0.3))))
    surplus = np.log(np.maximum(np.minimum(elsewhere, outside) / by_chance, 1))
    if_known = np.where(lengths > 1, 1 + 0.75 * surplus, 0.5 + 0.5 * surplus)
    weights = np.where(is_new, if_new, if_known * (surplus > _LEAST_SURPLUS)) / lengths
    is_chinese = found.symbols[found.spans - (0, 1)].all(axis=1)
    weights *= (times > 1) & is_chinese & (weights > _LEAST_WEIGHT) & ~_is_fragment(found)
    weights = _with_full_names(found, weights.clip(0, _MOST_WEIGHT))
    return Verdicts(np.zeros(len(times), np.int64), weights)


def _times_of_parts(found: Candidates) -> Floats:
    """Gives how often both halves of a candidate are words by themselves, as 红 and 光 of 红光."""
    expected, most = np.append(found.expected[:, 0], 0), np.zeros(len(found.texts))
    for cut in range(1, _MOST_CUTS + 1):
        longer = (found.lengths > cut) & (found.times > 1)
        first, end = found.spans[longer].T
        parts = found.at(np.append(first, first + cut), np.append(first + cut, end))
        most[longer] = np.maximum(most[longer], expected[parts].reshape(2, -1).min(axis=0))
    return most


def _is_fragment(found: Candidates) -> NDArray[np.bool_]:
    """Tells which candidates are seldom seen outside a likelier word, as 邢夫 outside 邢夫人."""
    expected, whole = found.expected[:, 0], np.flatnonzero((found.lengths > 2) & (found.times > 1))
    first, end = found.spans[whole].T
    parts, whole = found.at(np.append(first, first + 1), np.append(end - 1, end)), np.tile(whole, 2)
    is_bound = (found.times[whole] > 0.9 * found.times[parts]) & (expected[whole] > expected[parts])
    return np.isin(np.arange(len(expected)), parts[is_bound])


def _with_full_names(found: Candidates, weights: Floats) -> Floats:
    """Raises a full name's weight, so that 林黛玉 gains a little more than 黛玉 does inside it."""
    is_full = (found.lengths == 3) & (found.shares > 0.5) & found.have_surnames
    first, end = found.spans[is_full].T
    given_names = np.append(weights, 0)[found.at(first + 1, end)]
    weights[is_full] = np.maximum(weights[is_full], 0.6 * given_names)
    return weights
