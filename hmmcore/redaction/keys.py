"""The key to a redacted text, and how it puts back what was hidden."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

from hmmcore.errors import InputError, require_short
from hmmcore.redaction.labels import words_like
from hmmcore.text.characters import fold

_FORMAT, _VERSION = "trellis-key", 1
_STAND_IN = re.compile(r"\[(?P<word>.+?) ?(?P<number>[0-9]{1,9})\]")
_BRACKETS = dict(zip("[【〔〖{<〈《(", "]】〕〗}>〉》)", strict=True))
_OPENING, _CLOSING = (re.escape("".join(marks)) for marks in (_BRACKETS, _BRACKETS.values()))
_NUMBER = r"(?:[^\S\n]{1,3}|[ \r]?\n|\\?_|-| ?#)?(?P<number>[0-9]{1,9})(?![0-9])"
_NEIGHBOURS = 24

Edit = tuple[int, int, str]
"""The start and the end of a stretch of text, and what takes its place."""


class Key(dict[str, str]):
    """Maps each stand-in to what it stands for, such as `[PERSON 1]` to `John Smith`.

    One stand-in may have replaced several spellings. For those, `spellings` says which stood at
    each place, and knows a place by a checksum of the text beside it. So a redacted text comes
    back as it was, and any other text gets the full name.
    """

    def __init__(
        self, names: Mapping[str, str] = {}, spellings: Mapping[str, list[str]] = {}
    ) -> None:
        super().__init__(names)
        self.spellings = dict(spellings)

    def restore(self, text: str) -> str:
        """Returns the text with the stand-ins replaced, however they are cased or bracketed."""
        return edited(text, self.edits([text])[0])

    def edits(self, texts: Sequence[str], limit: int = sys.maxsize) -> list[list[Edit]]:
        """Returns, for each text, the edits that restore it.

        A short text and a long name can make a huge result, so a server gives a `limit` to it.
        """
        require_short(sum(map(len, texts)), limit)
        by_word, pattern = self._lookup()
        edits = [list(self._edits(text, pattern, by_word)) if by_word else [] for text in texts]
        require_short(sum(len(edit[2]) for own in edits for edit in own), limit)
        return edits

    def unknown_in(self, text: str) -> list[str]:
        """Returns what looks like one of its stand-ins but is none, as a chat model may invent."""
        by_word, pattern = self._lookup()
        unknown = (
            text[match.start() : match.end()]
            for match in pattern.finditer(fold(text) if by_word else "")
            if match["opening"] and (match["word"], int(match["number"])) not in by_word
        )
        return list(dict.fromkeys(unknown))

    def _lookup(self) -> tuple[dict[tuple[str, int], str], re.Pattern[str]]:
        """Returns the stand-ins by their folded word and their number, and a pattern for them."""
        by_word: dict[tuple[str, int], str] = {}
        for stand_in in self:
            if parts := _STAND_IN.fullmatch(stand_in):
                by_word |= {(w, int(parts["number"])): stand_in for w in words_like(parts["word"])}
        return by_word, _stand_in_pattern({word for word, _ in by_word})

    def _edits(
        self, text: str, pattern: re.Pattern[str], by_word: dict[tuple[str, int], str]
    ) -> Iterator[Edit]:
        matches = [
            (match, stand_in)
            for match in pattern.finditer(fold(text))
            if (stand_in := by_word.get((match["word"], int(match["number"]))))
        ]
        # Where other stand-ins have lost their brackets, round ones are the sentence's own.
        some_are_bare = any(not (match["opening"] and match["closing"]) for match, _ in matches)
        seen = Counter[str]()
        for match, stand_in in matches:
            opening, closing = ((match[side] or "").strip("\\ ") for side in ("opening", "closing"))
            is_paired = opening and _BRACKETS[opening] == closing
            start, end = match.span(
                0 if is_paired and not (some_are_bare and opening == "(") else "name"
            )
            start += text[start] == "\\" and "\\" not in match["closing"]  # It is the text's own.
            place = place_of(stand_in, text, start, end)
            spellings = self.spellings.get(place, ())
            yield (
                start,
                end,
                spellings[seen[place]] if seen[place] < len(spellings) else self[stand_in],
            )
            seen[place] += 1

    def to_dict(self) -> dict[str, Any]:
        """Returns the key as it is in a key's file and in the JSON API."""
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "names": {**self},
            "spellings": self.spellings,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def from_json(cls, content: str | bytes) -> "Key":
        try:
            return cls.from_dict(json.loads(content))
        except (ValueError, RecursionError) as error:
            raise error if isinstance(error, InputError) else _no_key() from None

    @classmethod
    def from_dict(cls, record: object) -> "Key":
        match record:
            case {"format": "trellis-key", "version": int(version)} if version > _VERSION:
                raise InputError("This key was made by a later version of Trellis.")
            case {"format": "trellis-key", "names": dict(names), "spellings": dict(spellings)}:
                lists = [list(names.values()), *spellings.values()]
                if all(
                    isinstance(each, list) and all(isinstance(s, str) for s in each)
                    for each in lists
                ):
                    return cls(names, spellings)
        raise _no_key()


def _no_key() -> InputError:
    return InputError("This is not a key that Trellis made when it redacted a text.")


def numbers_after(word: str, folded: str) -> set[int]:
    """Returns the numbers of all that could be read as stand-ins with this word, in folded text."""
    if word not in folded:
        return set()
    return set(map(int, re.findall(re.escape(word) + _NUMBER, folded)))


def _stand_in_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern for stand-ins with these folded words, as a chat model may retype them."""
    either = "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))
    return re.compile(
        rf"(?P<opening>\\?[{_OPENING}] ?)?(?P<name>(?:(?<![a-z])|(?![a-z]))(?P<word>{either})"
        rf"{_NUMBER})(?P<closing> ?\\?[{_CLOSING}])?"
    )


def place_of(stand_in: str, text: str, start: int, end: int) -> str:
    """Names the place of a stand-in in a redacted text by what stands beside it on its line."""
    before = text[max(start - _NEIGHBOURS, 0) : start].rpartition("\n")[2]
    after = text[end : end + _NEIGHBOURS].partition("\n")[0]
    beside = "".join(f"{before}|{after}".split())
    return f"{stand_in} {crc32(beside.encode(errors='surrogatepass')):08x}"


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Returns a text with edits made, which are in order and do not overlap."""
    pieces, at = list[str](), 0
    for start, end, replacement in edits:
        pieces += text[at:start], replacement
        at = end
    return "".join([*pieces, text[at:]])
