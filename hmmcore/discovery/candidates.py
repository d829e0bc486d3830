"""Candidates are the strings that might be a document's own words or names."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.findings import Finder
from hmmcore.dictionary.surnames import open_with_surnames
from hmmcore.discovery.proposals import Proposals
from hmmcore.discovery.recurring import recurring_runs
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.hashing import Keys, group, mix
from hmmcore.scoring.neighbours import chinese_symbols
from hmmcore.text.characters import (
    UPPER,
    Codes,
    character_table,
    folded,
    kind_of,
    text_of,
)
from hmmcore.text.tokens import Offsets, Tokens

_LEAST_IF_ONCE = 0.3
# Words such as 研究研究 and 来来往往 are this long.
_LONGEST_DOUBLED = 4


class Verdicts(NamedTuple):
    """The label and the weight that each candidate's `Finding` will have."""

    labels: Offsets
    weights: Floats


@dataclass(frozen=True, eq=False)
class Candidates:
    """The candidates of a document. An array has a row for each, unless it says otherwise."""

    tokens: Tokens
    texts: list[str]
    spans: Offsets
    """One occurrence of each candidate, as (first token, one past the last)."""
    expected: Floats
    """This sums, for each label, the chances that the first pass gave the candidate."""
    surest_by_label: Floats
    """This is the greatest of those chances, for each label."""
    unity: Floats
    """How far it behaves as a unit, as `Runs` explains. It is 0 if it is no recurring run."""
    occurrences: Offsets
    """Rows of (first token, one past the last, candidate), wherever the text spells one."""

    @classmethod
    def of(
        cls, text: str, tokens: Tokens, seen: Proposals, labels: int, least: float, runs: bool
    ) -> "Candidates":
        """Gathers the strings expected `least` times or more and, if asked, the recurring runs."""
        recurring = recurring_runs(tokens if runs else tokens._replace(offsets=tokens.offsets[:0]))
        spans = np.concatenate([seen.spans[:, :2], recurring.spans])
        numbers, firsts = group(_keys(character_table(), tokens, spans))
        proposed, recurs = np.split(numbers.astype(np.int64), [len(seen.spans)])
        cells = np.bincount(
            proposed * labels + seen.spans[:, 2], seen.chances, len(firsts) * labels
        )
        expected, unity = cells.reshape(-1, labels), np.zeros(len(firsts))
        surest = np.zeros(expected.shape)
        np.maximum.at(surest, (proposed, seen.spans[:, 2]), seen.chances)
        unity[recurs] = recurring.unity
        sums, recurs_at_all = expected.sum(axis=1), np.bincount(proposed, minlength=len(firsts)) > 1
        is_expected = sums >= np.where(recurs_at_all, least, _LEAST_IF_ONCE)
        kept = np.flatnonzero(is_expected | (unity > 0))
        starts, ends = tokens.offsets[spans[firsts[kept]] - (0, 1), (0, 1)].T.tolist()
        texts = [" ".join(text[start:end].split()) for start, end in zip(starts, ends, strict=True)]
        # A single token, such as Murmur, cannot overlap itself.
        is_token = np.diff(spans[firsts[kept]]).ravel() == 1
        is_plain = is_token | ~np.array(list(map(_repeats_itself, texts)), np.bool_)
        texts, kept = list(compress(texts, is_plain)), kept[is_plain]
        spans, occurrences = spans[firsts[kept]], Finder(texts).occurrences(tokens)
        return cls(tokens, texts, spans, expected[kept], surest[kept], unity[kept], occurrences)

    @property
    def lengths(self) -> Offsets:
        """Each candidate's number of tokens."""
        return self.spans[:, 1] - self.spans[:, 0]

    @cached_property
    def surest(self) -> Floats:
        """The greatest chance that the first pass gave each candidate, under any label."""
        return self.surest_by_label.max(axis=1)

    @cached_property
    def symbols(self) -> Codes:
        """Each token's folded character, or 0 if it is not Chinese. One more 0 is for both ends."""
        codes = self.tokens.codes[self.tokens.offsets[:, 0]]
        return np.append(chinese_symbols(codes), np.uint32(0))

    @cached_property
    def times(self) -> Offsets:
        return np.bincount(self.occurrences[:, 2], minlength=len(self.texts)).clip(1)

    @cached_property
    def shares(self) -> Floats:
        """The share of each candidate's occurrences that the first pass takes for a span."""
        return (self.expected.sum(axis=1) / self.times).clip(max=1)

    @cached_property
    def have_surnames(self) -> NDArray[np.bool_]:
        return open_with_surnames(self.symbols[self.spans[:, :1] + (0, 1)])

    def end_costs(self, words: WordReader) -> Floats:
        """Gives two rows: the cost of each first character as a word, and of each last."""
        ends, which = np.unique(self.symbols[self.spans - (0, 1)].T, return_inverse=True)
        return words.costs_of(list(text_of(ends)))[1][which]

    def total(self, by_occurrence: Floats) -> Floats:
        """Sums a value over each candidate's occurrences."""
        return np.bincount(self.occurrences[:, 2], by_occurrence, len(self.texts)).astype(float)

    def at(self, firsts: Offsets, ends: Offsets) -> Offsets:
        """Gives the candidate that each of these stretches of tokens spells, or -1."""
        spans = np.concatenate([self.spans, np.column_stack([firsts, ends])])
        numbers, _ = group(_keys(character_table(), self.tokens, spans))
        own = np.full(len(spans), -1)
        own[numbers[: len(self.spans)]] = np.arange(len(self.spans))
        return own[numbers[len(self.spans) :]]

    def uncovered(self, credible: Floats) -> Floats:
        """Gives each occurrence's chance of lying in no longer one, each as `credible` as said."""
        return 1 - _greatest_nested(self.occurrences, credible, True)

    def shielded(self, weights: Floats, allowed: NDArray[np.bool_] | bool, part: float) -> Floats:
        """Gives a likely name `part` of the weight of a name inside it, which would break it."""
        inside = np.zeros(len(weights))
        by_occurrence = _greatest_nested(self.occurrences, weights, False)
        np.maximum.at(inside, self.occurrences[:, 2], by_occurrence)
        is_likely = allowed & (self.shares > 0.5) & (weights >= 0)
        return np.where(is_likely, np.maximum(weights, part * inside), weights)

    def surest_rivals(self, labels: Offsets) -> Floats:
        """Gives the greatest chance that each candidate had of a label other than this one."""
        is_rival = np.arange(self.expected.shape[1]) != labels[:, None]
        return (self.surest_by_label * is_rival).max(axis=1)


def _repeats_itself(text: str) -> bool:
    """Tells a string such as 哈哈哈哈哈, which would overlap itself all along a row of laughter."""
    periods = range(1, len(text) // 2 + 1)
    return len(text) > _LONGEST_DOUBLED and any(text.startswith(text[p:]) for p in periods)


@kernel
def _greatest_nested(occurrences: Offsets, values: Floats, around: bool) -> Floats:
    """Gives each occurrence the greatest value of a candidate `around` it, or else inside it.

    The occurrences come in order of their first tokens, and then of their last.
    """
    greatest, opening = np.zeros(len(occurrences)), 0
    for outer in range(len(occurrences)):
        first, end = occurrences[outer, 0], occurrences[outer, 1]
        if occurrences[opening, 0] != first:
            opening = outer
        for inner in range(opening, len(occurrences)):
            if occurrences[inner, 0] >= end:
                break
            if inner != outer and occurrences[inner, 1] <= end:
                own, other = (inner, outer) if around else (outer, inner)
                greatest[own] = max(greatest[own], values[occurrences[other, 2]])
    return greatest


@kernel
def _keys(table: Codes, tokens: Tokens, spans: Offsets) -> Keys:
    """Gives each span a hash, which is the same for spans that one dictionary entry would match."""
    codes, offsets, _ = tokens
    keys = np.zeros(len(spans), np.int64)
    for row in range(len(spans)):
        for t in range(spans[row, 0], spans[row, 1]):
            if t > spans[row, 0] and offsets[t, 0] > offsets[t - 1, 1]:
                keys[row] = mix(keys[row], 0)
            for at in range(offsets[t, 0], offsets[t, 1]):
                is_capital = kind_of(table, codes[at]) == UPPER
                keys[row] = mix(keys[row], 2 * folded(table, codes[at]) + is_capital)
    return keys
