"""The text of a web page or of a chapter of an e-book."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from hmmcore.documents.paragraphs import Paragraph
from hmmcore.documents.wrapping import join_lines, unwrap

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | set(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form header hr li main ol p pre section summary table td th tr ul".split()
)
# `rt` and `rp` hold the pronunciation printed above a character.
_NOT_TEXT = {"nav", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "title"}
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\f]+")
_BREAK = "\0"
"""Stands for `<br>`. The parser lets none through."""


def read_html(source: str) -> Iterator[Paragraph]:
    # To an HTML parser, XHTML's `<title/>` opens a title that takes the rest of the file.
    data = _SELF_CLOSED.sub("", source).encode(errors="replace")
    parser = etree.HTMLParser(target=_Collector(), encoding="utf-8", huge_tree=True)
    parser.feed(data or b" ")
    return iter(parser.close())


class _Collector:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.pieces: list[str] = []
        self.depth_unseen = self.open_headings = self.open_pres = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self.depth_unseen or tag in _NOT_TEXT or "hidden" in attributes:
            self.depth_unseen += 1
        elif tag == "br":
            self.pieces.append(" " if self.open_headings else _BREAK)
        else:
            self._cross(tag, 1)

    def end(self, tag: str) -> None:
        if self.depth_unseen:
            self.depth_unseen -= 1
        else:
            self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not self.depth_unseen:
            self.pieces.append(text)

    def close(self) -> list[Paragraph]:
        self._end_block()
        return self.paragraphs

    def _cross(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            self._end_block()
            self.open_headings += step * (tag in _HEADINGS)
            self.open_pres += step * (tag == "pre")

    def _end_block(self) -> None:
        text = "".join(self.pieces).replace("\xad", "")
        self.pieces.clear()
        if self.open_pres:
            lines = text.replace(_BREAK, "\n").split("\n")
        else:
            parts = _SPACES.sub(" ", text).split(_BREAK)
            lines = [join_lines(part.strip(" \n").split("\n")) for part in parts]
        self.paragraphs += [
            Paragraph(line.strip(), self.open_headings > 0)
            for line in (unwrap(lines) if len(lines) > 1 else lines)
            if line.strip()
        ]
