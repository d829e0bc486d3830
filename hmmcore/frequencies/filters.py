"""Which words are counted."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hmmcore.errors import InputError, Message
from hmmcore.frequencies.stop_words import STOP_WORDS
from hmmcore.frequencies.tally import ALPHANUMERIC, LETTER, VISIBLE, Rules, Tally, Weights
from hmmcore.scoring.word_costs import keys_of
from hmmcore.text.characters import fold


class WordKind(NamedTuple):
    title: Message
    tags: str


WORD_KINDS = {
    "nouns": WordKind(Message("nouns"), "n Ng vn an nz nx j"),
    "verbs": WordKind(Message("verbs"), "v Vg vd"),
    "adjectives": WordKind(Message("adjectives"), "a Ag ad b z"),
    "adverbs": WordKind(Message("adverbs"), "d Dg"),
    "idioms": WordKind(Message("idioms"), "i l"),
    "people": WordKind(Message("people"), "nr"),
    "places": WordKind(Message("places"), "ns"),
    "organisations": WordKind(Message("organisations"), "nt"),
}
"""Everyday names for sets of the tags of `zh-pos`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class WordFilter:
    stop_words: Collection[str] = field(default=STOP_WORDS, repr=False)
    pos: Collection[str] = ()
    """Tags such as `n`, or keys of `WORD_KINDS`. Empty keeps every part of speech."""
    min_length: int | None = None
    """The fewest characters in a word. Unless given, it is 1 for counts and 2 for keywords."""
    max_length: int | None = None
    punctuation: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.stop_words, str) or isinstance(self.pos, str):
            raise TypeError("`stop_words` and `pos` are lists of strings.")
        if self.max_length is not None and self.max_length < (self.min_length or 1):
            raise InputError("The greatest length of a word cannot be less than the least.")

    @cached_property
    def tags(self) -> frozenset[str]:
        kinds = (WORD_KINDS[name].tags if name in WORD_KINDS else name for name in self.pos)
        return frozenset(" ".join(kinds).split())

    def key_of(self, word: str) -> str | None:
        """Returns the folded word if it is counted, whatever its part of speech."""
        return fold(word) if self.tally.rank([word]) else None

    def keys_of(self, words: list[str]) -> list[int]:
        """Gives each word a number that all its spellings share, or 0 if it is not counted."""
        keys, counted = keys_of(words), keys_of([each.word for each in self.tally.rank(words)])
        return np.where(np.isin(keys, counted), keys, 0).tolist()

    @cached_property
    def tally(self) -> Tally:
        trait = VISIBLE if self.punctuation else ALPHANUMERIC
        return Tally(Rules.of(self.stop_words, self.min_length or 1, self.max_length, trait))

    def keyword_tally(self, weights: Weights) -> Tally:
        shortest = self.min_length or min(2, self.max_length or 2)
        return Tally(Rules.of(self.stop_words, shortest, self.max_length, LETTER), weights)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the tally out of a pickle, since it holds addresses in this process."""
        return {name: value for name, value in vars(self).items() if name != "tally"}


DEFAULT_FILTER = WordFilter()
