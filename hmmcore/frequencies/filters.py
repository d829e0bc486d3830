"""Which words are counted."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from hmmcore.errors import InputError, Message
from hmmcore.frequencies.stop_words import STOP_WORDS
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
    """In characters. Unless given, 1 for counts and 2 for keywords."""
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
        """The folded word if it is kept, whatever its part of speech."""
        if not (self.min_length or 1) <= len(word) <= (self.max_length or sys.maxsize):
            return None
        if not (word.strip() if self.punctuation else any(map(str.isalnum, word))):
            return None
        key = fold(word)
        return None if key in self._stop_keys else key

    @cached_property
    def _stop_keys(self) -> frozenset[str]:
        return frozenset(fold("\n".join(self.stop_words)).split("\n"))


DEFAULT_FILTER = WordFilter()
