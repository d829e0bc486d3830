"""Judges the names of an English document, where capitals show most names but not their labels.

A name's occurrences vote on its label, and a full name votes for its first and last words,
unless the model reads that word by itself as something else: the company Ford beside Gerald Ford.
"""

import re

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.labels import is_person
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.inference.lattice import Floats
from hmmcore.text.abbreviations import TITLE
from hmmcore.text.characters import codes_of

_BEFORE_A_CAPITAL = '.!?"“‘'
_TITLED = re.compile(rf"(?:{TITLE}|(?i:president|minister)) ?\.? \w")
# What an occurrence of a full name gives one of its words, for as many as `_MOST_VOTERS` of them.
_OF_A_PERSON, _OF_ANOTHER_NAME, _MOST_VOTERS = 3.0, 0.5, 2
_MOST_BY_ODDS, _AGAINST = 5.0, -3.0
# A word keeps the label that the first pass gives it, against full names, from this chance up.
_LEAST_FOR_OWN_LABEL = 0.4


def judge_names(found: Candidates, labels: tuple[str, ...]) -> Verdicts:
    people, expected = np.array([is_person(label) for label in labels]), found.expected.sum(axis=1)
    times = np.maximum(found.total(found.uncovered((1.5 * found.shares).clip(max=1))), expected)
    # An occurrence has no vote on itself.
    elsewhere = 1 - 1 / times.clip(1)
    # Among few votes, those for a person have proved the more reliable.
    votes = found.expected * (1 + people * 5 / (times[:, None] + 10)) * elsewhere[:, None]
    votes += _votes_of_full_names(found, people)
    label, winning = (votes + 1e-3 * found.expected).argmax(axis=1), votes.max(axis=1)
    for_no_name = (times - expected) * elsewhere
    losing = votes.sum(axis=1) - winning + for_no_name

    by_odds = (2 * np.log((winning + 1) / (losing + 1))).clip(0, _MOST_BY_ODDS)
    # A clear lead among many votes settles it. A person is seldom anything else in one document.
    rival = np.maximum(np.sort(votes, axis=1)[:, :-1].max(axis=1, initial=0), for_no_name)
    majority = np.sqrt((winning - rival).clip(0) / (winning + rival + 20)) * (winning > 3)
    weights = (by_odds + majority * np.where(people[label], 13, 9)) / found.lengths * (times > 0.8)
    is_titled = people[label] & [_TITLED.match(text) is not None for text in found.texts]
    is_opener = _opens_sentences(found) & (found.shares < 0.7) & (found.lengths == 1)
    weights[is_titled | is_opener] = _AGAINST
    return Verdicts(label, found.shielded(weights, True, 0.5))


def _votes_of_full_names(found: Candidates, people: NDArray[np.bool_]) -> Floats:
    (first, end), votes = found.spans.T, np.zeros_like(found.expected)
    each = np.where(people, _OF_A_PERSON, _OF_ANOTHER_NAME)
    for word in found.at(first, first + 1), found.at(end - 1, end):
        full = (word >= 0) & (found.lengths > 1) & (found.surest > 0.25)
        np.add.at(votes, word[full], found.expected[full].clip(max=_MOST_VOTERS) * each)
    rows, usual = np.arange(len(votes)), found.expected.argmax(axis=1)
    has_own_label = found.surest_by_label[rows, usual] > _LEAST_FOR_OWN_LABEL
    return votes * (~has_own_label[:, None] | (np.arange(len(people)) == usual[:, None]))


def _opens_sentences(found: Candidates) -> NDArray[np.bool_]:
    """Tells which candidates have their capital only where any word would, as Oh does."""
    codes, offsets, bounds = found.tokens
    opens = np.append(True, np.isin(codes[offsets[:-1, 1] - 1], codes_of(_BEFORE_A_CAPITAL)))
    opens[bounds[:-1]] = True
    return found.total(opens[found.occurrences[:, 0]]) > 0.8 * found.times + 3
