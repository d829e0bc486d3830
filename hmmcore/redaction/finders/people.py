"""People, from a model's best reading and from how likely it finds each word to be in a name.

A name on the best path is found wherever it occurs. So is a run of words that the model doubts, and
its probability is then the mean over all its occurrences: what is a name in one place of a
document is seldom an ordinary word in ten others.
"""

import re
from collections import defaultdict

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.analysis import Span
from hmmcore.frequencies.stop_words import STOP_WORDS
from hmmcore.native.compiled import kernel
from hmmcore.redaction.labels import PERSON
from hmmcore.redaction.searching import EDGE, SearchableText, is_spelled, spelling_of
from hmmcore.redaction.titles import CHINESE_ROLES, CHINESE_TITLES, TITLES
from hmmcore.text.characters import DIGIT, Codes, character_table, kind_of
from hmmcore.text.tokens import Offsets

NAMED = 0.5
"""A name on the best path has at least this probability, and any other has less."""

NEVER_ENDING_A_NAME = "不没未说问已"
"""Hiding one of these with the name before it would change what the sentence says."""

_LEAST = 0.01
"""What is less likely to be a name is not found at all."""
# Two words are parts of one name only if neither is this many times as likely as the other.
_MOST_UNLIKE = 2.5
_LINKS = tuple(map(ord, " -'’·•・"))
_LONGEST_NAME = 40
_ORDINARY = frozenset(STOP_WORDS)
# A title or a little word is often doubted, since it stands beside a name.
_BEFORE_A_NAME = re.compile(
    rf"(?:(?:{TITLES})(?:\.? |\Z)|\W|\d+(?=[^\W\d])"
    rf"|老?(?:{CHINESE_TITLES}|{CHINESE_ROLES})(?=\w\w))*"
)
_LITTLE_WORDS = "的了着也都就是在把被这那说道我你他她们以对给跟又还很和与称不没未无别勿已问"
_AFTER_A_NAME = re.compile(rf"(?:\s\d+|(?<=[一-鿿]{{2}})[{NEVER_ENDING_A_NAME}])\Z")
_MONTH = "(?:[一二三四五六七八九十]|十[一二])月份?"
_NO_NAME = re.compile(
    rf"(?:(?:{TITLES}|the|and|but|they|she|his|her|this|that|with|dear|hi|hello|thanks|cc)"
    rf"(?:\.? |\Z))*(?:(?:[老小]?(?:{CHINESE_TITLES}|{CHINESE_ROLES})|{_MONTH})\Z)?"
)


def find_people(
    searched: SearchableText, named: list[Span], chances: NDArray[np.float32]
) -> list[Span]:
    """Returns the names of a text, and the words that may be names.

    `named` are the people on the best path, and `chances` has for each character the probability
    that it is in a person's name. It is used up.
    """
    text, folded, edges, found = searched.text, searched.folded, searched.edges, []
    totals = np.concatenate([[0], chances.cumsum(dtype=float)]).data
    for start, end, *_ in named:
        chances[start:end] = 0
        start = _BEFORE_A_NAME.match(folded, start, end).end()  # type: ignore[union-attr]
        if stray := _AFTER_A_NAME.search(folded[start:end]):
            end = start + stray.start()
        while end > start and not spelling_of(text[end - 1]) and edges[end - 1] == EDGE:
            end -= 1
        if start < end:
            chance = (totals[end] - totals[start]) / (end - start)
            found.append(Span(start, end, text[start:end], PERSON, min(max(chance, NAMED), 1.0)))
    places: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for start, end in _likely_runs(character_table(), searched.codes, edges, chances).tolist():
        while start < end and folded[start] in _LITTLE_WORDS and edges[start + 1] == EDGE:
            start += 1
        while start < end and folded[end - 1] in _LITTLE_WORDS and edges[end - 1] == EDGE:
            end -= 1
        start = _NO_NAME.match(folded, start, end).end()  # type: ignore[union-attr]
        if start < end:
            places[text[start:end]].add((start, end))
    followed = {name for name in places if not is_too_common_to_follow(name)}
    for start, end, _ in searched.search([*{*map(spelling_of, followed)}]):
        if edges[start] == edges[end] == EDGE and text[start:end] in followed:
            places[text[start:end]].add((start, end))
    for name, own in places.items():
        each = [(totals[end] - totals[start]) / len(name) for start, end in own]
        if name in followed:
            each = [sum(each) / len(each)] * len(each)
        for (start, end), chance in zip(own, each, strict=True):
            if chance >= _LEAST:
                found.append(Span(start, end, name, PERSON, min(chance, 0.99 * NAMED)))
    return found


def is_doubtful(span: Span) -> bool:
    """Tells whether a span is a person only off the model's best path."""
    return span.label == PERSON and (span.probability or 0) < NAMED


def is_too_common_to_follow(name: str) -> bool:
    """Tells whether a name is also a word such as `will` or 高, to be judged a place at a time."""
    return len(name) == 1 or name in _ORDINARY


@kernel
def _likely_runs(table: Codes, codes: Codes, edges: bytes, chances: NDArray[np.float32]) -> Offsets:
    """Returns the start and end of each run of words that are about as likely to be in a name."""
    runs, start, previous = [0][:0], 0, 0.0
    total, is_number = 0.0, True
    for end in range(1, len(codes) + 1):
        total += chances[uintp(end - 1)]
        is_number &= kind_of(table, codes[uintp(end - 1)]) == DIGIT
        if edges[end] != EDGE:
            continue
        chance = total / (end - start)
        if chance >= _LEAST and not is_number and is_spelled(table, codes[uintp(start)]):
            gap = start - runs[-1] if runs else 2
            is_linked = gap == 0 or (gap == 1 and np.int64(codes[start - 1]) in _LINKS)
            is_alike = max(chance, previous) < _MOST_UNLIKE * min(chance, previous)
            if is_linked and is_alike and end - runs[-2] <= _LONGEST_NAME:
                runs[-1] = end
            else:
                runs.extend((start, end))
            previous = chance
        start, total, is_number = end, 0.0, True
    return np.array(runs).reshape(-1, 2)
