"""An `Editor` shows each stretch of a file's text to a caller, and makes the edits it gets back."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from hmmcore.documents.alignment import Alignment

_ESCAPES = re.compile(r"((?:%[0-9A-Fa-f]{2})+)")
_ADDRESS = re.compile(r"(?:://|mailto:|tel:)\S*\Z")
_LOOKS_LIKE_PROSE = re.compile(r"[\u3400-\u9fff]|[A-Z][a-z]+[ ,]+[A-Z]")


class Stretch(NamedTuple):
    """A stretch is a text that a file stores as one: a paragraph, a cell or an attribute."""

    text: str
    place: str
    """The place is "body", "cell", "aside" for other prose, or "code" for links and the like."""
    heading: str = ""
    """This is the name of a cell's column, or "author" for whoever made a comment or a change."""


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


Edits = Sequence[tuple[int, int, str]]
Find = Callable[[Stretch], Edits]
"""This function returns the edits of a stretch, in order and not overlapping."""


class Editor:
    def __init__(self, find: Find) -> None:
        self._find = find

    def text(self, text: str, place: str, heading: str = "") -> str:
        """Return a text with its edits made."""
        return edited([text], self.edits(text, place, heading))[0]

    def runs(self, runs: list[str], place: str, heading: str = "") -> list[str]:
        """Return the runs of a text that is stored in several, as where part of it is bold."""
        return edited(runs, self.edits("".join(runs), place, heading))

    def as_read(self, runs: list[str], text: str, place: str) -> list[str]:
        """Return the runs of a source that was read as `text`, with its lines joined."""
        if not (edits := self.edits(text, place)):
            return runs
        source = "".join(runs)
        alignment, moved = Alignment(text, source), []
        for start, end, replacement in edits:
            start, end = alignment.span(start, end)
            line_ends = "".join(re.findall("[\r\n]", source[start:end]))
            moved.append(Edit(start, end, replacement + line_ends))
        return edited(runs, moved)

    def code(self, text: str, is_link: bool = False) -> str:
        """Return a text that is meant for a program. It is shown with `%E5%BC%A0` as 张."""
        raw = _ESCAPES.split(text)
        runs = [_unescaped(run) if at % 2 else run for at, run in enumerate(raw)]
        shown, edits = "".join(runs), []
        for start, end, new in self.edits(shown, "code"):
            in_address = is_link or _ADDRESS.search(shown, max(start - 2000, 0), start)
            edits.append(Edit(start, end, quote(new, "@+/:") if in_address else new))
        return "".join(
            raw[at] if new == runs[at] else quote(new, "%") if at % 2 else new
            for at, new in enumerate(edited(runs, edits))
        )

    def value(self, text: str) -> str:
        """Return a text that may be either prose or code, as a file's name may."""
        is_prose = _LOOKS_LIKE_PROSE.search(text) and not re.search("://|%[0-9A-F]{2}", text)
        return self.text(text, "aside") if is_prose else self.code(text)

    def edits(self, text: str, place: str, heading: str = "") -> Edits:
        return self._find(Stretch(text, place, heading)) if text and not text.isspace() else ()


def edited(runs: list[str], edits: Edits) -> list[str]:
    """Return the runs with the edits made. A replacement goes in the run where its edit starts."""
    if not edits:
        return runs
    text, ends = "".join(runs), list(accumulate(map(len, runs)))
    pieces: list[list[str]] = [[] for _ in runs]
    done = 0
    for start, end, replacement in [*edits, (len(text), len(text), "")]:
        while done < start:
            run = bisect_right(ends, done)
            pieces[run].append(text[done : (done := min(start, ends[run]))])
        pieces[min(bisect_right(ends, start), len(runs) - 1)].append(replacement)
        done = end
    return list(map("".join, pieces))


def _unescaped(escapes: str) -> str:
    for encoding in "utf-8", "gb18030":
        with suppress(UnicodeError):
            return unquote(escapes, encoding, "strict")
    return escapes
