"""jieba's two modes that look words up and guess none: `cut_all=True` and `HMM=False`."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from hmmcore.model import Model
from hmmcore.text.characters import fold
from hmmcore.text.sentences import HAN

_LONGEST = 8
"""No longer word of the model's is looked for."""


class KnownWords:
    """The known words are those that a model saw or a user added, less those deleted."""

    def __init__(self, model: Model, entries: Mapping[str, int]) -> None:
        self._seen = model.scorers.known
        self._entries = dict(
            zip(fold("\n".join(entries)).split("\n"), entries.values(), strict=False)
        )
        self._lengths = sorted({*range(2, _LONGEST + 1), *map(len, self._entries)} - {1})

    def all_in(self, words: Iterable[str]) -> list[str]:
        """Lists every known word in the Chinese among `words`, and the characters in none."""
        found: list[str] = []
        for is_chinese, run in groupby(words, lambda word: bool(HAN.search(word))):
            if not is_chinese:
                found += run
                continue
            text, covered = "".join(run), 0
            key = fold(text)
            for start in range(len(text)):
                ends = self._ends(key, start) or [_piece_end(text, start)][: start >= covered]
                found += [text[start:end] for end in ends]
                covered = max(covered, *ends, 0)
        return found

    def in_place_of_new(self, words: Iterable[str]) -> list[str]:
        """Returns `words`, with each that is not known cut into the longest known ones."""
        found = []
        for word in words:
            if len(word) == 1 or not HAN.search(word) or self._has(key := fold(word)):
                found.append(word)
                continue
            start = 0
            while start < len(word):
                end = max(self._ends(key, start), default=_piece_end(word, start))
                found.append(word[start:end])
                start = end
        return found

    def _has(self, key: str) -> bool:
        return bool(self._entries.get(key, key in self._seen))

    def _ends(self, key: str, start: int) -> list[int]:
        """Lists the ends of the known words of two or more characters that start here."""
        if key[start].isascii() and not self._entries:
            return []
        seen, entries, room = self._seen, self._entries, len(key) - start
        return [
            start + length
            for length in self._lengths
            if length <= room
            if entries.get(word := key[start : start + length], word in seen)
            if HAN.match(word) or word in entries
        ]


def _piece_end(text: str, start: int) -> int:
    """A Chinese character stands alone, but a number or a Latin word stays whole."""
    following = HAN.search(text, start)
    return max(following.start(), start + 1) if following else len(text)
