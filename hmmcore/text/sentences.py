"""Sentences of Chinese, English or mixed text, as offsets, in linear time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import Literal

from hmmcore.native.arena import HEAP
from hmmcore.text.abbreviations import ABBREVIATION, TITLE
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import CLOSERS, LINE_BREAKS, STOPS, character_table, codes_of
from hmmcore.text.endings import find_endings

_HAN = "\u2e80-\u2fdf\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_CLOSERS = re.escape(CLOSERS)

HAN = re.compile(f"[{_HAN}]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]+")
_LINE = re.compile(rf"\S(?:[^{LINE_BREAKS}]*\S)?")
_ONE_SENTENCE = re.compile(
    rf"(?=\S)[^{STOPS}{LINE_BREAKS}]*+[{STOPS}]*+[{_CLOSERS}]*+(?<=\S)"
).fullmatch
_SOLID = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_ABBREVIATED = re.compile(rf"(?<![^\W{_HAN}])(?<!\w['’])(?:(?P<title>{TITLE})|{ABBREVIATION}) ?\.")
_LONGEST_ABBREVIATION = 16
_LIST_NUMBER = re.compile(r"\d{1,3} ?")
_SENTENCE_OPENER = re.compile(
    r"[\"“‘']?(?:The|This|That|These|Those|There|It|He|She|They|We|You|I|His|Her|Their|Our|But|And"
    r"|However|Then|In|On|At|As|If|When|While|After|What|Why|How|An|A)[ ,'’]"
)

_ONE_LINE_BREAK = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*+")
_BULLET = re.compile(r"[-*•·–—#>|]+\s|\(?\w{1,2}[.)]\s")
_PROSE_END = re.compile(rf"[.!?:][{_CLOSERS}]*+$|\w\w[.!?] ")
_ORDINARY_WORD = re.compile(r"\b(?:[a-z]{4}|(?:was|is|are|has|had|WAS|IS|THE|AND|OF|BY)\b)")
_WRAP_WIDTHS = range(24, 133)


def language_of(text: str) -> Literal["zh", "en"]:
    """Calls a text Chinese if it has Chinese characters, and no fewer of them than Latin words."""
    if text.isascii():
        return "en"
    words = _LATIN_WORD.subn("", ADDRESS.sub("", text))[1] if _LATIN_WORD.search(text) else 0
    return "zh" if HAN.subn("", text, count=max(words, 1))[1] >= max(words, 1) else "en"


class Prose(str):
    """A text whose excerpts read as they do within it.

    Alone they might not: whether a line break ends a sentence depends on the whole paragraph, and
    the language of a sentence with no letters on the whole text.
    """

    source: "Prose | None" = None

    @classmethod
    def of(cls, text: str) -> "Prose":
        # Joining refuses what is not text, where `str` would spell it out.
        return text if isinstance(text, cls) else cls("".join([text]))

    @classmethod
    def sentence(cls, text: str) -> "Prose":
        """Makes prose of a text that is known to be one sentence."""
        whole = cls(text)
        whole.sentences = [(0, len(text))]
        return whole

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return _split(self)

    @cached_property
    def language(self) -> Literal["zh", "en"]:
        if self.source is not None and not any(map(str.isalpha, self)):
            return self.source.language
        return language_of(self)

    def beside(self, text: str) -> "Prose":
        """Makes prose of another text, whose language and style this one settles where in doubt."""
        other = Prose(text)
        other.source = self
        return other

    def excerpt(self, start: int, end: int) -> "Prose":
        first = bisect_right(self.sentences, start, key=itemgetter(1))
        last = bisect_left(self.sentences, end, key=itemgetter(0))
        part = Prose(self[start:end])
        part.source = self.source or self
        inner = [(a - start, b - start) for a, b in self.sentences[first:last]]
        for at in {0, len(inner) - 1} if inner else ():  # Only these can lie across its ends.
            solid = _SOLID.search(part, max(inner[at][0], 0), inner[at][1])
            inner[at] = solid.span() if solid else (0, 0)
        part.sentences = [(a, b) for a, b in inner if a < b]
        return part


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Returns (start, end) of each sentence. Only whitespace is left between them."""
    return text.sentences if isinstance(text, Prose) else _split(text)


def _split(text: str) -> list[tuple[int, int]]:
    if _ONE_SENTENCE(text):
        return [(0, len(text))]
    if _LINE.fullmatch(text):
        return split_paragraph(text, 0)
    return [s for start, end in paragraphs(text) for s in split_paragraph(text[start:end], start)]


def split_paragraph(text: str, shift: int) -> list[tuple[int, int]]:
    """Returns the sentences of one of `paragraphs`, which starts at `shift`."""
    if _ONE_SENTENCE(text):
        return [(shift, shift + len(text))]
    sentences, start = [], 0
    endings = find_endings(character_table(), codes_of(text), HEAP)
    for stop, after_stops, end, next_start, is_sure in endings.tolist():
        if is_sure or _ends_sentence(text, start, stop, after_stops, next_start):
            sentences.append((shift + start, shift + end))
            start = next_start
    return [*sentences, (shift + start, shift + len(text))]


def _ends_sentence(text: str, start: int, stop: int, after_stops: int, next_start: int) -> bool:
    stops, following = text[stop:after_stops], text[next_start]
    after_chinese = stop > start and HAN.match(text, stop - 1)
    # After a sentence that lacks its capital, the next may lack one too.
    if following.islower() and not after_chinese and not text[start].islower():
        return False
    if stops != ".":
        return not stops.startswith("..") or following.isupper()
    if _LIST_NUMBER.fullmatch(text, start, stop):
        return False
    for word in _ABBREVIATED.finditer(text, max(start, stop - _LONGEST_ABBREVIATION), stop + 3):
        if word.end() == stop + 1:
            return not word["title"] and bool(_SENTENCE_OPENER.match(text, next_start))
    return True


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Yields each line without the space around it, but a hard-wrapped English paragraph as one."""
    run: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        is_chinese = HAN.search(line[0])
        if run and (is_chinese or not _runs_on(run, line)):
            yield from _joined_if_prose(run)
            run = []
        if is_chinese:
            yield line.span()
        else:
            run.append(line)
    yield from _joined_if_prose(run)


def _runs_on(run: list[re.Match[str]], following: re.Match[str]) -> bool:
    """Tells whether the last line of `run` seems to end only because the next word did not fit."""
    last = run[-1]
    line, next_line = last[0], following[0]
    width = max(len(line), len(next_line), len(run[0][0]))
    if (
        width not in _WRAP_WIDTHS
        or _BULLET.match(next_line)
        or not _ONE_LINE_BREAK.fullmatch(last.string, last.end(), following.start())
    ):
        return False
    if next_line[0].islower() and not line.islower():
        return True
    is_full = len(line) + 1 + len(next_line.split(maxsplit=1)[0]) > 0.85 * width
    is_heading = len(run) == 1 and not _ORDINARY_WORD.search(line)
    return is_full and not is_heading


def _joined_if_prose(run: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Joins lines into one paragraph if they have full stops, which the items of a list lack."""
    if len(run) > 1 and any(_PROSE_END.search(line[0]) for line in run[1:]):
        return [(run[0].start(), run[-1].end())]
    return [line.span() for line in run]
