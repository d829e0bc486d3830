"""A Chinese document's own names.

Each candidate gets log-odds of being a name, from what the first pass made of all its occurrences
and, if it may be a person, from the company it keeps. Above 0 it becomes evidence for itself.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.labels import is_person
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.discovery.company import Company, company_of
from hmmcore.discovery.surnames import opens_with_surname
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.text.tokens import Offsets

Flags = NDArray[np.bool_]

# Costs of words, as in `word_costs`.
_VERY_COMMON, _COMMON, _UNHEARD_OF = 7.0, 8.5, 16.0
K = dict(one=-1.8, share=0.45, surest=3.3, left=.3, word=-0.2, big=1.5, unity=.8, covered=-1.7, frag=-1.5, fc=-.5, sur=.6,
  comp=12, thr=.62, up=.25, det=-20, word2=-2, frag2=-15, b=1.3, mu=.15, bg=1.5, lp=.8, sc=1., neg=1., ext=.5,pr=.5, lo=.03)


def judge_names(found: Candidates, labels: tuple[str, ...], words: WordReader) -> Verdicts:
    people = np.array([is_person(label) for label in labels])
    expected, is_long = found.expected.sum(axis=1), found.lengths > 1
    # What the model never proposed can only show itself to be a person.
    label = np.where(expected > 0, found.expected.argmax(axis=1), people.argmax())
    person, first_share = people[label], (expected / found.times).clip(max=1)
    cost = words.costs_of(found.texts)[0].clip(max=_UNHEARD_OF)
    first_cost, last_cost = found.end_costs(words)
    has_surname = opens_with_surname(found)
    rightful = _rightful_names(found, person, cost, np.where(has_surname, np.inf, first_cost), last_cost)
    is_scrap = rightful != np.arange(len(rightful))
    expected = np.bincount(rightful, expected, len(rightful))

    free = found.uncovered((2 * first_share).clip(max=1) * ~is_scrap).clip(0.01)
    times = found.total(free)
    share = (expected + 0.02) / (np.maximum(times, expected) + 0.3)
    share_odds, frequent = _log_odds(share), person * times / (times + 10)
    is_example = person & is_long & (share > np.where(cost < _UNHEARD_OF, 0.7, 0.4))
    company = company_of(found, free, is_example)
    familiarity = (_UNHEARD_OF - cost) * ~has_surname
    odds = (
        K["one"]
        + K["share"] * share_odds
        + K["surest"] * found.surest
        + K["big"] * frequent
        + K["unity"] * found.unity
        + K["sur"] * person * has_surname
        + K["left"] * person * company.likeness
        + K["word"] * familiarity * (1 - share**3)
        + K["covered"] * (1 - times / found.times)
        + K["frag"] * company.attached
        + (K["fc"] * (_COMMON - first_cost).clip(0) * ~has_surname + K["word2"] * (familiarity - 5).clip(0)) * (1 - share) ** 2
    )
    by_company = frequent * _company_odds(company, times * is_example, share, has_surname)
    odds += by_company
    global DEBUG; DEBUG = locals()

    # The less the model sees a name by itself, the more help it needs.
    for_it = (K["b"] - K["mu"] * share_odds + K["bg"] * frequent).clip(0) * np.where(person, 1, K["lp"])
    against = K["neg"] * frequent * np.maximum(odds - share_odds, -5).clip(max=0) * (by_company < -1)
    weights = np.where(odds > 0, for_it, against * (first_share > 0.05)) * (is_long & (found.times > 1) & (times > 0.5))
    weights[is_scrap] = -K["sc"] * (found.surest[is_scrap] > 0.3)
    return Verdicts(label, found.shielded(weights, (first_share > K["pr"]) & ~is_scrap, K["ext"]))


def _rightful_names(
    found: Candidates, person: Flags, cost: Floats, first_cost: Floats, last_cost: Floats
) -> Offsets:
    """For a scrap such as 贾母道 or 见宝玉, the name in it. For any other candidate, itself."""
    first, end = found.spans.T
    times, expected = found.times, found.expected.sum(axis=1)
    rightful = np.arange(len(times))
    for inner, extra_cost in (found.at(first + 1, end), first_cost), (found.at(first, end - 1), last_cost):
        is_likelier = (times[inner] > times) & (expected[inner] > np.maximum(0.5, 0.7 * expected))
        is_common = extra_cost < _COMMON
        is_stray = np.where(
            person,
            is_common | ((times[inner] > 8 * times) & (extra_cost < np.inf)),
            is_common & (times[inner] > 4 * times) & (cost == _UNHEARD_OF),
        )
        is_scrap = (inner >= 0) & (found.lengths > 2) & person[inner] & is_likelier & is_stray
        rightful[is_scrap] = inner[is_scrap]
    return rightful


def _company_odds(company: Company, examples: Floats, share: Floats, has_surname: Flags) -> Floats:
    """Likeness counts as far as the document's people, weighed by `examples`, do keep one company."""
    usual = (examples * company.likeness).sum() / (examples.sum() + 50)
    likeness = company.likeness / max(usual, 0.5) - np.where(has_surname, K["thr"] / 2, K["thr"])
    return (
        K["comp"] * np.clip((usual - 0.2) / 0.6, 0, 1) * likeness.clip(-1, K["up"]) * (1 - share**4)
        + K["det"] * (company.counted - 0.08).clip(0, 0.3)
        + K["frag2"] * (company.attached - 0.7).clip(0)
    )


def _log_odds(share: Floats) -> Floats:
    share = share.clip(K["lo"], 0.97)
    return np.log(share / (1 - share))
