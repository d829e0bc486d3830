"""A document's own words: those that the model lacks, and those that it takes to be rarer."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.discovery.surnames import opens_with_surname
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.word_costs import UNKNOWN

_MOST_CUTS = 5
K = dict(U=-1, Uc=3.25, pmi=.25, bind=-2, edge=-.5, unit=20,ul=3,sat=6,fr=1, K=1., Ks=.75, S=.5, Ss=.5, cap=6., least=.3,neg=1.,thr=.7)


def judge_words(found: Candidates, reader: WordReader) -> Verdicts:
    expected, times, lengths = found.expected[:, 0], found.times, found.lengths
    cost, spelled = reader.costs_of(found.texts)
    # What chance would give: how often the document would have it, in the model's own words.
    by_chance = max(expected.sum(), 1) * np.exp(-spelled)
    # An occurrence is no evidence for itself.
    elsewhere = expected * (1 - 1 / times)
    as_a_unit = ((times - 1) * found.unity**2 * (lengths <= K["ul"])).clip(max=K["unit"])
    if_new = (
        K["U"]
        + K["Uc"] * np.log1p(np.maximum(elsewhere, as_a_unit)).clip(max=K["sat"])
        + K["pmi"] * np.log(np.maximum(times / by_chance, 1))
        + K["bind"] * np.log1p(_times_of_parts(found) / times)
        + K["edge"] * (9 - found.end_costs(reader).min(axis=0)).clip(0)
    )
    surplus = np.log(np.maximum(elsewhere / by_chance, 1))
    if_known = np.where(lengths > 1, K["K"] + K["Ks"] * surplus, K["S"] + K["Ss"] * surplus) * (surplus > K["thr"])
    weights = np.where((cost == UNKNOWN) & (lengths > 1), if_new, if_known) / lengths
    weights *= (times > 1) & found.symbols[found.spans - (0, 1)].all(axis=1) & ~(_is_fragment(found) & (K["fr"] > 0)) & (abs(weights) > K["least"])
    weights *= np.where(weights < 0, K["neg"] * (expected > 0.3), 1)
    is_full_name = (lengths == 3) & (expected > 0.5 * times) & opens_with_surname(found)
    return Verdicts(np.zeros(len(times), np.int64), _with_full_names(found, weights.clip(max=K["cap"]), is_full_name))


def _times_of_parts(found: Candidates) -> Floats:
    """The most that two parts of each are both words of the document, as 红 and 光 are of 红光."""
    expected, most = np.append(found.expected[:, 0], 0), np.zeros(len(found.texts))
    for cut in range(1, _MOST_CUTS + 1):
        longer = found.lengths > cut
        first, end = found.spans[longer].T
        parts = found.at(np.append(first, first + cut), np.append(first + cut, end))
        most[longer] = np.maximum(most[longer], expected[parts].reshape(2, -1).min(axis=0))
    return most


def _is_fragment(found: Candidates) -> NDArray[np.bool_]:
    """Whether it is hardly seen but in a likelier word that is a character longer: 邢夫 of 邢夫人."""
    expected, (first, end) = found.expected[:, 0], found.spans.T
    whole = np.flatnonzero((found.lengths > 2) & (found.times > 1))
    parts = found.at(np.append(first[whole], first[whole] + 1), np.append(end[whole] - 1, end[whole]))
    whole = np.tile(whole, 2)
    is_bound = (found.times[whole] > 0.9 * found.times[parts]) & (expected[whole] > expected[parts])
    return np.isin(np.arange(len(expected)), parts[is_bound])


def _with_full_names(found: Candidates, weights: Floats, is_full_name: Floats) -> Floats:
    """However rare 林黛玉 is, it gains as much as 黛玉 does in it."""
    first, end = found.spans[is_full_name].T
    given_names = np.append(weights, 0)[found.at(first + 1, end)]
    weights[is_full_name] = np.maximum(weights[is_full_name], 0.6 * given_names)
    return weights
