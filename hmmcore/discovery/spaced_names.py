"""The names of a document in spaced words, where capitals show most names but not their labels.

A name's occurrences vote on its label, and a person's full name votes for its first and last words.
"""

import re

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.labels import is_person
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.text.characters import codes_of

_BEFORE_A_CAPITAL = ".!?\"“‘"
_TITLED = re.compile(r"(?i:mrs?|ms|dr) ?\.? \w")
K = dict(ti=3., mn=.5, last=3., first=1., org=.5, lam=2., a=.5, cap=5., o=1., cred=1.5, lp=1., ext=1., pr=.5, m=2., per=1., bias=0., bg=5., bp=8., neg=2., op=3.)


def judge_names(found: Candidates, labels: tuple[str, ...]) -> Verdicts:
    people = np.array([is_person(label) for label in labels])
    expected = found.expected.sum(axis=1)
    share = (expected / found.times).clip(max=1)
    times = np.maximum(found.total(found.uncovered((K["cred"] * share).clip(max=1))), expected)
    # An occurrence has no vote on itself.
    elsewhere = (1 - 1 / times.clip(1))[:, None]
    votes = found.expected * elsewhere * np.where(people, K["per"], 1)
    first, end = found.spans.T
    for word, weight in (found.at(first, first + 1), K["first"]), (found.at(end - 1, end), K["last"]):
        full = (word >= 0) & (found.lengths > 1)
        np.add.at(votes, word[full], found.expected[full].clip(max=K["m"]) * np.where(people, weight, K["org"]))
    label, winning = (votes + 1e-3 * found.expected).argmax(axis=1), votes.max(axis=1)
    losing = votes.sum(axis=1) - winning + K["o"] * (times - expected) * elsewhere[:, 0]
    weights = (K["lam"] * np.log((winning + K["a"]) / (losing + K["a"])) + K["bias"] * (winning > losing + .2)).clip(0, K["cap"]) / found.lengths ** K["lp"]
    frequent = np.maximum(winning - losing, 0) / (winning + losing + 20)
    weights += np.where(people[label], K["bp"] + K["bg"], K["bg"]) * frequent ** 0.5 * (winning > 3) / found.lengths
    weights -= K["neg"] * (losing > 2 * winning + 2) * (found.surest > 0.4) * (found.lengths > 1)
    weights *= times > K["mn"]
    is_titled = np.array([_TITLED.match(text) is not None for text in found.texts]) & people[label]
    weights[is_titled] = -K["ti"]
    weights[_opens_sentences(found) & (share < 0.7) & (found.lengths == 1)] = -K["op"]
    return Verdicts(label, found.shielded(weights, share > K["pr"], K["ext"]))


def _opens_sentences(found: Candidates) -> NDArray[np.bool_]:
    """Whether it has its capital only where any word would, as Oh does."""
    codes, offsets, bounds = found.tokens
    opens = np.append(True, np.isin(codes[offsets[:-1, 1] - 1], codes_of(_BEFORE_A_CAPITAL)))
    opens[bounds[:-1]] = True
    return found.total(opens[found.occurrences[:, 0]]) > 0.8 * found.times + 1.5
