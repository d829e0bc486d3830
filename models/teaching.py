"""A slower, better cutter, which labels raw text for the word model to count.

It adds to a word model's score the weighted log frequency of each whole word, which no HMM over
characters can do. A second round mixes in the frequencies of the text itself.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from hmmcore.inference import Lattice
from hmmcore.model import Model
from hmmcore.pipeline.decoding import blocks, lattice_for
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.word_reader import word_passage
from hmmcore.scoring.hashing import HashTable, find, mix
from hmmcore.text.characters import HAN, Codes, codes_of, kinds
from hmmcore.text.gaps import CUT, JOIN, find_gaps
from hmmcore.text.tokens import Offsets

from .spaced_text import SURNAME_END

_WEIGHT = 0.6
# The log probability of a word that has no frequency, and what each Chinese character adds to it.
_UNLISTED, _UNLISTED_CHARACTER = -5.0, -7.0
_MOST_CHARACTERS = 40
_COSTS_PER_NAT = 1000
_M, _B, _E, _S = range(4)


class RawText(NamedTuple):
    text: str
    people: list[tuple[int, int]]
    """Where its corpus marks a personal name, if it does."""
    words: Sequence[tuple[int, int]] = ()
    """Stretches that are known to be one word each."""


def labelled(
    raw: RawText, model: Model, rates: Mapping[str, float], surnames: Collection[str]
) -> str:
    """As spaced text. `rates` are occurrences in a million words."""
    text, codes, surname_ends = raw.text, codes_of(raw.text), set()
    gaps = find_gaps(text, codes)
    for start, end in raw.words:
        gaps[start:end], gaps[[start, end]] = JOIN, CUT
    for start, end in raw.people:
        given = start + 1 + (text[start : start + 2] in surnames and end - start > 2)
        is_chinese = (kinds(codes[start:end]) == HAN).all()
        if is_chinese and text[start:given] in surnames and 1 <= end - given <= 2:
            gaps[start:end], gaps[[start, end]] = JOIN, CUT
            surname_ends.add(given)
    passage = word_passage(codes, gaps)
    words = [text[a:b].strip() for a, b in pairwise([0, *_word_ends(model, passage, rates)])]
    mixed = Counter({word: rate / 2 for word, rate in rates.items()})
    mixed.update({w: 0.5e6 * (n - 1) / len(words) for w, n in Counter(words).items() if n > 1})
    ends = {0, *_word_ends(model, passage, mixed)}

    whole, split = (
        set(accumulate(map(len, model.cut(text, None, each)))) for each in (True, False)
    )
    surname_ends |= {gap for gap in split - whole if gap - 1 in ends and text[gap - 1] in surnames}
    separators = dict.fromkeys(surname_ends, SURNAME_END) | dict.fromkeys(ends, " ")
    cut = "".join(character + separators.get(end, "") for end, character in enumerate(text, 1))
    return re.sub(r" *\n\s*", "\n", re.sub(r"[^\S\t\n]+", " ", cut))


def _word_ends(model: Model, passage: Passage, rates: Mapping[str, float]) -> list[int]:
    costs = (-np.log(np.array(list(rates.values())) / 1e6) * _COSTS_PER_NAT).clip(min=1)
    index = HashTable.of(_keys(codes_of("".join(rates)), np.cumsum(list(map(len, rates)))), costs)
    edges, ends = model.graph.edges(*np.indices((4, 4))), []
    for block in blocks(model.scorers, passage):
        codes = block.tokens.codes[block.tokens.offsets[:, 0]]
        lattice = lattice_for(model.scorers, block)
        closes = _best_words(lattice, edges, codes, kinds(codes) == HAN, index)
        ends += block.tokens.offsets[closes, 1].tolist()
    return ends


@njit
def _keys(codes: Codes, ends: Offsets) -> Offsets:
    keys, start = np.zeros(len(ends), np.int64), 0
    for word, end in enumerate(ends):
        for code in codes[start:end]:
            keys[word] = mix(keys[word], np.int64(code))
        start = end
    return keys


@njit
def _best_words(
    lattice: Lattice, edges: np.ndarray, codes: Codes, is_han: np.ndarray, index: HashTable
) -> np.ndarray:
    """Viterbi over words. A cell is a place, and whether the word before it ended in E or in S."""
    moves, emissions, closes = lattice.moves, lattice.emissions, np.zeros(len(codes), np.bool_)
    for sequence in range(len(lattice.bounds) - 1):
        first, end = lattice.bounds[sequence], lattice.bounds[sequence + 1]
        best = np.full((end - first + 1, 4), -np.inf)
        came_from, best[0, _S] = np.zeros(best.shape, np.int64), 0.0
        for start in range(first, end):
            for before in _E, _S:
                score, state, key, han = best[start - first, before], before, np.int64(0), 0
                for t in range(start, end):
                    if score == -np.inf or han > _MOST_CHARACTERS:
                        break
                    key, han = mix(key, np.int64(codes[t])), han + is_han[t]
                    closing, going_on = (_S, _B) if t == start else (_E, _M)
                    prior = _UNLISTED + _UNLISTED_CHARACTER * han
                    if han == t + 1 - start and find(index, key):
                        prior = max(prior, -find(index, key) / _COSTS_PER_NAT)
                    total = score + emissions[t, closing] + _WEIGHT * prior
                    total += moves[t, edges[state, closing]] * (t > first)
                    if total > best[t + 1 - first, closing]:
                        best[t + 1 - first, closing] = total
                        came_from[t + 1 - first, closing] = 4 * (start - first) + before
                    score += emissions[t, going_on] + moves[t, edges[state, going_on]] * (t > first)
                    state = going_on
        place, state = end - first, int(np.argmax(best[-1]))
        while place:
            closes[first + place - 1] = True
            place, state = divmod(came_from[place, state], 4)
    return closes
