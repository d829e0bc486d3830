"""This module reads the text that a browser shows of a web page or of an e-book's chapter."""

import re
from collections.abc import Mapping
from contextlib import suppress

from lxml import etree

from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.paragraphs import Paragraph
from hmmcore.documents.wrapping import join_lines, unwrap
from hmmcore.errors import InputError, Message
from hmmcore.text.encodings import codec_name, decode, guess_encoding

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = _HEADINGS | set(
    "address article aside blockquote body button caption center dd details dialog div dl dt "  # noqa: SIM905
    "fieldset figcaption figure footer form header hr legend li main menu nav ol option p pre "
    "section summary table td textarea th title tr ul".split()
)
# `rt` and `rp` hold the pronunciation printed above a character.
_NOT_SHOWN = set(
    "annotation audio canvas datalist iframe nav noembed noframes noscript object rp rt script "  # noqa: SIM905
    "select style svg template title video".split()
)
_UNREAD = dict.fromkeys(["img", "svg", "canvas"], Message("pictures")) | dict.fromkeys(
    ["iframe", "frame", "object", "embed"], Message("embedded objects")
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b([^<>]*)/>", re.IGNORECASE)
DECLARATION = re.compile(
    r"""(<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=["'\s]*)([\w-]+)""", re.I
)
# Browsers read each of these as its larger successor, and a declared UTF-16 as UTF-8.
_WIDER = dict.fromkeys(["gbk", "gb2312"], "gb18030") | dict.fromkeys(
    ["ascii", "iso8859-1"], "cp1252"
)
_WIDER |= {"big5": "big5hkscs", "utf-16": "utf-8"}
_SPACES = re.compile(r"[ \t\f]+")
BREAK = "\0"
"""This stands for `<br>` in a block's text, since the parser lets no such character through."""


def decode_html(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return a page's source and its encoding. As in a browser, a broken byte becomes “�”."""
    if not encoding:
        encoding = guess_encoding(data)
        # An editor that saves a page as UTF-8 leaves its old declaration as it was.
        is_sure = encoding == "utf-16" or (encoding == "utf-8" and _is_mostly_utf8(data))
        if not is_sure and (declared := DECLARATION.search(data[:4096].decode("latin-1"))):
            with suppress(InputError):
                name = codec_name(declared[2])
                encoding = encoding if name == "utf-8" else _WIDER.get(name, name)
    return decode(data, encoding, strict=False)


def _is_mostly_utf8(data: bytes) -> bool:
    """A word or two of GBK may be valid UTF-8 by chance, but hardly as Chinese or at length."""
    text = data[: 1 << 20].decode(errors="ignore")
    return bool(re.search("[\u2010-\u9fff\ufeff]|[a-z][\xc0-\u017f]", text))


def read_html(source: str, file: OpenFile) -> list[Paragraph]:
    """Return the paragraphs of a web page, and add notices of what a reader may miss in them."""
    reader = PageReader()
    reader.feed(source)
    if any("\ufffd" in paragraph.text for paragraph in reader.paragraphs):
        file.add_notice("Some characters of %(file)s are damaged, and read as “�”.")
    if reader.hides_text:
        file.add_notice("The text that %(file)s hides from view was not read.")
    for things in reader.unread:
        file.add_unread(things)
    return reader.paragraphs


class PageReader:
    """The reader takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.pieces: list[str] = []
        self.unread: dict[Message, None] = {}
        self.depth_unseen = self.open_headings = self.open_pres = 0
        self.hides_text = self._in_hidden_text = False

    def feed(self, source: str) -> None:
        # To an HTML parser, XHTML's `<title/>` opens a title that takes the rest of the file.
        data = _SELF_CLOSED.sub(r"<\1\2></\1>", source).encode(errors="replace")
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        parser.feed(data or b" ")
        parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _UNREAD and not self.depth_unseen:
            self.unread[_UNREAD[tag]] = None
        if self.depth_unseen or _is_hidden(tag, attributes):
            self.depth_unseen += 1
            if self.depth_unseen == 1:
                self._in_hidden_text = tag not in _NOT_SHOWN
        elif tag == "br":
            self.pieces.append(" " if self.open_headings else BREAK)
        elif tag == "sup" or (tag == "a" and "noteref" in " ".join(attributes.values())):
            self.pieces.append("")  # This becomes a space if a number follows.
        else:
            self._cross(tag, 1)

    def end(self, tag: str) -> None:
        if self.depth_unseen:
            self.depth_unseen -= 1
        else:
            self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not self.depth_unseen:
            if self.pieces[-1:] == [""] and text[:1].isdigit():
                self.pieces[-1] = " "  # A note's number is no part of the name before it.
            self.pieces.append(text)
        elif self._in_hidden_text and text.strip():
            self.hides_text = True

    def close(self) -> None:
        self.end_block()

    def end_block(self) -> None:
        self.paragraphs += [Paragraph(line, self.open_headings > 0) for line in self.lines()]
        self.pieces.clear()

    def lines(self) -> list[str]:
        """Return the lines that a browser makes of the block that has been read so far."""
        text = "".join(self.pieces).replace("\xad", "")
        if self.open_pres:
            lines = text.replace(BREAK, "\n").split("\n")
        else:
            parts = _SPACES.sub(" ", text).split(BREAK)
            lines = [join_lines(part.strip(" \n").split("\n")) for part in parts]
        return list(filter(None, map(str.strip, unwrap(lines) if len(lines) > 1 else lines)))

    def _cross(self, tag: str, step: int) -> None:
        if tag in BLOCKS:
            self.end_block()
            self.open_headings += step * (tag in _HEADINGS)
            self.open_pres += step * (tag == "pre")


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in _NOT_SHOWN or (tag == "dialog" and "open" not in attributes):
        return True
    # Some sites hide the whole page or article until a script has run.
    is_whole = tag in ("html", "body", "main", "article") or attributes.get("id") == "js_content"
    return not is_whole and (
        "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style", "")))
    )
