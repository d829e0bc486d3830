"""An `Outline` divides a text into the pages, chapters and paragraphs that its index cites."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from hmmcore.documents import Section
from hmmcore.documents.paragraphs import is_heading
from hmmcore.text.sentences import split_sentences

PAGE_CHARACTERS = 2_000
MOST_STRETCHES, MOST_CHAPTERS = 60, 3_000
SHORTEST_CHAPTER = 10
"""A heading with fewer characters after it is a line of the contents, or a part's title."""
_LINE = re.compile(r"(?m)^.{1,120}$")
_NUMBER = r"(?:第 ?\S{1,8}? ?[回章节節卷篇部幕]|[A-Za-z]+ [\dIVXLC]+\b)"
_NUMBERING = re.compile(rf"(?:.* · )?{_NUMBER}(?:[ ,.:]*{_NUMBER})?")
_VOLUME = re.compile(r"(?i)第\S{1,8}?[卷部]|卷之?\S{1,8}|(?:volume|book|part) \w+")


@dataclass(frozen=True)
class Outline:
    edges: list[int]
    """The edges are 0, the start of each later page, and the text's length."""
    paragraphs: list[int]
    """Each paragraph starts at one of these offsets."""
    sections: list[Section]
    """The sections are chapters or files, or else runs of pages. The first starts at 0."""
    has_chapters: bool

    @classmethod
    def of(cls, text: str, chapters: Sequence[Section]) -> "Outline":
        edges = page_edges(text, chapters)
        breaks = pairwise(split_sentences(text))
        paragraphs = [0, *(start for (_, end), (start, _) in breaks if "\n" in text[end:start])]
        if chapters:
            return cls(edges, paragraphs, [Section(chapters[0].title, 0), *chapters[1:]], True)
        pages = len(edges) - 1
        size = -(-pages // MOST_STRETCHES)
        runs = [(first + 1, min(first + size, pages)) for first in range(0, pages, size)]
        sections = [Section(f"{a}–{b}" if a < b else str(a), edges[a - 1]) for a, b in runs]
        return cls(edges, paragraphs, sections, False)

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> "Outline":
        """Rebuilds an outline from what `asdict` made of it."""
        sections = [Section(**section) for section in packed["sections"]]
        return cls(packed["edges"], packed["paragraphs"], sections, packed["has_chapters"])

    def page_at(self, offset: int) -> int:
        return bisect_right(self.edges, offset)

    def section_at(self, offset: int) -> int:
        return bisect_right(self.sections, offset, key=lambda section: section.start) - 1


def page_edges(text: str, chapters: Sequence[Section] = ()) -> list[int]:
    """Returns 0, where each later page starts, and the text's length.

    A chapter starts a page. Pages end between sentences, so that one analysed alone reads as it
    does in the whole text. Only a sentence longer than a page is broken.
    """
    edges, openings = [0], [chapter.start for chapter in reversed(chapters)]
    for start, end in split_sentences(text) if len(text) > PAGE_CHARACTERS else ():
        while openings and openings[-1] < end:
            if (opening := min(openings.pop(), start)) > edges[-1]:
                edges.append(opening)
        if end - edges[-1] > PAGE_CHARACTERS:
            first = edges[-1] + PAGE_CHARACTERS if start == edges[-1] else start
            edges.extend(range(first, end, PAGE_CHARACTERS))
    return [*edges, len(text)]


def chapters_of(
    text: str, headings: Sequence[Section] | None = None, files: Sequence[Section] = ()
) -> list[Section]:
    """Returns a text's headings, and the start of each file that opens on none."""
    if headings is None:
        lines = (line for line in _LINE.finditer(text) if is_heading(line[0].strip()))
        headings = [Section(" ".join(line[0].split()), line.start()) for line in lines]
    by_start = {section.start: section for section in (*(files if files[1:] else ()), *headings)}
    later_files = {file.start for file in files[1:]}
    chapters: list[Section] = []
    last = ""
    for start, end in pairwise([*sorted(by_start), len(text)]):
        title = by_start[start].title
        has_body = len(text[start:end].partition("\n")[2].strip()) >= SHORTEST_CHAPTER
        if (has_body and short_title(title) != last) or start in later_files:
            chapters.append(by_start[start])
            last = short_title(title)
        elif short_title(title) != last and _VOLUME.match(title):
            last = ""  # A new volume may open with a chapter like the last.
    if not 2 <= len(chapters) <= MOST_CHAPTERS:
        return []
    volumes = [Section(name[0], h.start) for h in headings if (name := _VOLUME.match(h.title))]
    named_files = [Section(PurePath(file.title).stem, file.start) for file in files]
    return _told_apart(chapters, volumes, named_files, _restarts(chapters))


def _told_apart(chapters: list[Section], *divisions: list[Section]) -> list[Section]:
    """Where titles repeat, puts each chapter's volume before it, as in `Volume II · Chapter 3`.

    The volumes are the first of `divisions` in which no two chapters of one volume are alike.
    """
    for volumes in ([], *divisions):
        named, starts = [], [volume.start for volume in volumes]
        for chapter in chapters:
            number = bisect_right(starts, chapter.start)
            volume = volumes[number - 1].title if number else ""
            is_plain = not volume or short_title(chapter.title) == volume
            title = chapter.title if is_plain else f"{volume} · {chapter.title}"
            named.append(Section(title, chapter.start))
        if len({short_title(chapter.title) for chapter in named}) == len(named):
            break
    return named


def _restarts(chapters: list[Section]) -> list[Section]:
    """Numbers the volumes of a book that names none. One starts wherever a title comes again."""
    volumes, seen = [Section("1", 0)], set[str]()
    for chapter in chapters:
        if short_title(chapter.title) in seen:
            volumes.append(Section(str(len(volumes) + 1), chapter.start))
            seen.clear()
        seen.add(short_title(chapter.title))
    return volumes


def short_title(title: str) -> str:
    """Shortens a title to its `第三回` or `Volume 2 · Chapter 3`, if it opens so."""
    return numbering[0] if (numbering := _NUMBERING.match(title)) else title
