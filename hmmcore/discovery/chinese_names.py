"""Judges which candidates of a Chinese document are names.

Each candidate gets log-odds of being a name, from what the first pass made of all its occurrences
and from the characters around them. If they are above 0, it gets a weight in its favour. A *scrap*
is a name with a stray character attached, such as 贾母道, and gets a weight against it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.findings import Finding
from hmmcore.dictionary.labels import is_person
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.discovery.ordinary_words import are_ordinary
from hmmcore.discovery.surroundings import Surroundings, likeness_to_training, surroundings_of
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.word_classes import ClassSet
from hmmcore.text.tokens import Offsets

Flags = NDArray[np.bool_]

# A word's cost is minus the log of its frequency, so a rarer word costs more.
_COMMON, _FAMILIAR, _UNHEARD_OF = 8.5, 12.0, 16.0
_AGAINST_A_SCRAP, _MOST_AGAINST = -2.0, -5.0
_OFTEN = 50


@dataclass(frozen=True, eq=False)
class Signs:
    """What is known of the candidates. Each field has one value for each candidate."""

    times: Floats
    """The number of its occurrences outside longer names."""
    share: Floats
    """The share of those that the first pass takes for this name, or for a scrap that holds it."""
    person: Flags
    has_surname: Flags
    cost: Floats
    first_cost: Floats
    """The cost of its first character as a word. It is infinite for a surname."""
    last_cost: Floats
    likeness: Floats
    """The mean log of how much likelier its neighbours were beside its label in training."""
    surroundings: Surroundings

    @property
    def frequent(self) -> Floats:
        """Rises from 0 to 1 as a person occurs often enough for its neighbours to be evidence."""
        return self.person * self.times / (self.times + 10)

    @property
    def share_odds(self) -> Floats:
        share = self.share.clip(0.03, 0.97)
        return np.log(share / (1 - share))


def judge_names(
    found: Candidates, scorers: Scorers, words: WordReader, classes: ClassSet
) -> Verdicts:
    people = np.array([is_person(label) for label in scorers.labels])
    has_surname, (first_cost, last_cost) = found.have_surnames, found.end_costs(words)
    cost, first_cost[has_surname] = words.costs_of(found.texts)[0].clip(max=_UNHEARD_OF), np.inf
    name_of = _names_in_scraps(found, people, cost, first_cost, last_cost)
    is_scrap = name_of != np.arange(len(name_of))
    expected = np.bincount(name_of, found.expected.sum(axis=1), len(name_of))

    free = found.uncovered((2 * found.shares).clip(max=1) * ~is_scrap).clip(0.01)
    times, likeness = found.total(free), likeness_to_training(found, free, scorers)
    labels = _labels(found, people, times, likeness)
    share = (expected + 0.02) / (np.maximum(times, expected) + 0.3)
    is_ordinary = people[labels] & are_ordinary(found, scorers, classes)
    is_example = people[labels] & ~is_ordinary & (share > np.where(cost < _UNHEARD_OF, 0.7, 0.4))
    # 方才 only looks as if it had one.
    has_surname = has_surname & ((cost == _UNHEARD_OF) | (share > 0.45))
    own_likeness = likeness[np.arange(len(labels)), labels] / (times + 3)
    surroundings = surroundings_of(found, free, is_example)
    signs = Signs(
        times,
        share,
        people[labels],
        has_surname,
        cost,
        first_cost,
        last_cost,
        own_likeness,
        surroundings,
    )

    by_surroundings = _odds_by_surroundings(signs, is_example)
    odds = _odds_by_first_pass(found, signs) + by_surroundings
    # The less the model sees a name by itself, the more help it needs. One that is also a word
    # gets no more than that, so that a context can outweigh it.
    is_only_a_name = has_surname | (cost == _UNHEARD_OF)
    in_favour = (1.7 - 0.15 * signs.share_odds) * (1 - 1 / (times + 0.5).clip(1.5))
    # A place that the model already sees would only break the longer names that hold it.
    in_favour *= np.where(signs.person, 1, 1 - share)
    in_favour += signs.frequent * (0.2 - 0.35 * signs.share_odds + 3 * share * is_only_a_name)
    # Only its neighbours count against a name, since the model's doubts are in its scores.
    against = (odds - signs.share_odds).clip(_MOST_AGAINST, 0) * signs.frequent
    against *= (by_surroundings < -1) & (times > 4) & (found.surest > 0.25) & (found.shares > 0.05)
    weights = np.where(odds > 0, in_favour, against)
    # A common word that the model never believes in needs many occurrences to become a name.
    weights *= (weights < 0) | (cost == _UNHEARD_OF) | (found.surest > 0.2) | (times > _OFTEN)
    weights[is_ordinary] = (_MOST_AGAINST * signs.frequent * (found.surest > 0.25))[is_ordinary]
    weights *= times > 1.2
    weights[is_scrap] = _AGAINST_A_SCRAP * (found.surest[is_scrap] > 0.5)
    return Verdicts(labels, found.shielded(weights, ~is_scrap, 1.0))


def _names_in_scraps(
    found: Candidates, people: Flags, cost: Floats, first_cost: Floats, last_cost: Floats
) -> Offsets:
    """Maps a scrap such as 贾母道 to the name in it, and any other candidate to itself."""
    (first, end), times, expected = found.spans.T, found.times, found.expected.sum(axis=1)
    person, name_of = (
        people[found.expected.argmax(axis=1)] | (expected == 0),
        np.arange(len(times)),
    )
    for inner, extra_cost in [
        (found.at(first + 1, end), first_cost),
        (found.at(first, end - 1), last_cost),
    ]:
        is_likelier = (times[inner] > times) & (expected[inner] > np.maximum(0.5, 0.7 * expected))
        is_common, rarity = extra_cost < _COMMON, times[inner] / times
        # A place or a body is often a person's name and one character more.
        is_stray = np.where(
            person,
            is_common | ((rarity > 8) & (extra_cost < np.inf)),
            is_common & (rarity > 4) & (cost == _UNHEARD_OF),
        )
        is_scrap = (inner >= 0) & (found.lengths > 2) & person[inner] & is_likelier & is_stray
        name_of[is_scrap] = inner[is_scrap]
    # A name and a word of two characters, as in 宝玉听说, or two names in a row.
    inner = found.at(first, np.maximum(end - 2, first + 1))
    is_scrap = (inner >= 0) & (found.lengths > 3) & person & person[inner] & (found.shares < 0.2)
    is_scrap &= (times[inner] > 5 * times) & (found.shares[inner] > 0.1)
    name_of[is_scrap] = inner[is_scrap]
    return name_of


def against_bare_surnames(findings: list[Finding]) -> list[Finding]:
    """Returns a finding against 孙 where 老孙 is frequent and no name, but means "I"."""
    rejected = (each for each in findings if each.weight < 0 and each.count > _OFTEN)
    return [f._replace(text=f.text[1]) for f in rejected if len(f.text) == 2 and f.text[0] == "老"]


def _labels(found: Candidates, people: Flags, times: Floats, likeness: Floats) -> Offsets:
    """Chooses each candidate's label, more by its neighbours than by its spelling.

    The model weighs a spelling anew at each occurrence; here it counts once.
    So 宁城, spelled like a town, is a person if it keeps speaking. What the model never proposed
    can only show itself to be a person.
    """
    expected = found.expected.sum(axis=1, keepdims=True)
    spelled = np.log(found.expected / (expected + 1e-9) + 0.01 * people + 1e-4)
    trust = (times[:, None] > 5) * (expected > 0) * 0.6 / np.sqrt(times[:, None] + 2)
    return (spelled + trust * likeness).argmax(axis=1)


def _odds_by_first_pass(found: Candidates, signs: Signs) -> Floats:
    """Gives the log-odds of a name, with factors fitted on novels that the model had not seen."""
    share, ordinary = signs.share, ~signs.has_surname
    is_phrase = (signs.first_cost < _COMMON + 1.5) & (signs.last_cost < _COMMON + 0.5)
    return (
        -2.3
        + 0.45 * signs.share_odds
        + 3.3 * found.surest
        + 1.5 * signs.frequent
        + 0.8 * found.unity
        + 0.6 * signs.person * signs.has_surname
        + 0.3 * signs.person * signs.surroundings.likeness
        + 0.5 * (signs.likeness - 0.5 * signs.times / (signs.times + 3))
        - 1.7 * (1 - signs.times / found.times)
        - 1.5 * signs.surroundings.attached
        - 0.2 * ordinary * (_UNHEARD_OF - signs.cost) * (1 - share**3)
        - 2.0 * ordinary * (_FAMILIAR - signs.cost).clip(0) * (1 - share) ** 2
        - (0.5 + signs.frequent) * (_COMMON - signs.first_cost).clip(0) * (1 - share) ** 2
        - 6.0 * signs.frequent * is_phrase * (found.unity < 0.3) * (1 - share)
    )


def _odds_by_surroundings(signs: Signs, is_example: Flags) -> Floats:
    """Gives what neighbours add to the log-odds: more if the surest people have the same ones."""
    around, examples = signs.surroundings, signs.times * is_example
    usual = (examples * around.likeness).sum() / (examples.sum() + 50)
    surplus = around.likeness / max(usual, 0.5) - np.where(signs.has_surname, 0.3, 0.62)
    return signs.frequent * (
        12 * np.clip((usual - 0.2) / 0.6, 0, 1) * surplus.clip(-1, 0.25) * (1 - signs.share**4)
        - 20 * (around.counted - 0.08).clip(0, 0.3)
        - 30 * (around.attached - 0.7).clip(0)
    )
