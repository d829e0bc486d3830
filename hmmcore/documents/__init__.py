"""Files as running text: plain text, docx, epub, html and PDF, alone or as one collection.

A paragraph is a line, and so is a heading. Each format's library is imported on first use.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from hmmcore.documents.paragraphs import Paragraph, is_heading
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError, LimitError

MAX_CHARACTERS = 50_000_000
SUFFIXES = (".txt", ".md", ".docx", ".epub", ".html", ".htm", ".xhtml", ".pdf")
"""For a file picker. The format is told from the content."""

_PDF, _ZIP, _OLD_OFFICE, _RTF = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
# An atomic group, since `re` misreads a possessive one before Python 3.11.5, as on Debian 12.
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*)<(?:!doctype html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_LINE_END = re.compile(r"\r\r?\n|\r")


@dataclass(frozen=True)
class Section:
    """A file or a chapter, and the offset in the text at which it starts."""

    title: str
    start: int


@dataclass(frozen=True)
class DocumentText:
    text: str
    headings: tuple[Section, ...]
    files: tuple[Section, ...]
    encodings: dict[str, str]
    """By file name, for plain text and HTML."""


def read_document(
    name: str, data: bytes, encoding: str | None = None, max_characters: int = MAX_CHARACTERS
) -> DocumentText:
    return read_collection([(name, data)], encoding, max_characters)


def read_collection(
    files: Iterable[tuple[str, bytes]],
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> DocumentText:
    """The files in the order given, with an empty line between them."""
    lines: list[str] = []
    headings, starts, encodings, length = [], [], {}, 0
    for name, data in files:
        if lines:
            lines.append("")
            length += 1
        starts.append(Section(name, length))
        first = len(lines)
        paragraphs, used_encoding = _paragraphs(name, data, encoding)
        if used_encoding:
            encodings[name] = used_encoding
        for paragraph in paragraphs:
            if length + len(paragraph.text) > max_characters:
                raise LimitError(
                    "With %(file)s the text is longer than the limit of %(limit)s characters.",
                    file=name,
                    limit=f"{max_characters:,}",
                )
            if paragraph.is_heading or is_heading(paragraph.text):
                headings.append(Section(" ".join(paragraph.text.lstrip("#").split()), length))
            lines.append(paragraph.text)
            length += len(paragraph.text) + 1
        if not any(map(str.strip, lines[first:])):
            raise InputError("There is no text in %(file)s.", file=name)
    return DocumentText("\n".join(lines), tuple(headings), tuple(starts), encodings)


def is_plain_text(name: str, beginning: bytes) -> bool:
    """Whether a file that begins so can be read line by line."""
    is_binary = beginning.startswith((_PDF, _ZIP, _OLD_OFFICE, _RTF))
    return not is_binary and not _is_html(name, beginning)


def _is_html(name: str, data: bytes) -> bool:
    named = PurePath(name).suffix.lower() in (".html", ".htm", ".xhtml")
    return named or bool(_HTML.match(data[:4096]))


def _paragraphs(
    name: str, data: bytes, encoding: str | None
) -> tuple[Iterator[Paragraph], str | None]:
    """And the encoding, where the format leaves it open."""
    if data.startswith(_PDF):
        from hmmcore.documents.pdf import read_pdf

        return read_pdf(name, data), None
    if data.startswith(_ZIP):
        from hmmcore.documents.zipped import read_zipped

        return read_zipped(name, data), None
    if data.startswith((_OLD_OFFICE, _RTF)):
        raise InputError(
            "%(file)s has a password, or is in an older format such as .doc or .rtf. "
            "Save it as .docx without a password.",
            file=name,
        )
    text, encoding = _decoded(name, data, encoding)
    if _is_html(name, data):
        from hmmcore.documents.markup import read_html

        return read_html(text), encoding
    lines = _LINE_END.sub("\n", text).rstrip("\n").split("\n")
    return map(Paragraph, unwrap(lines)), encoding


def _decoded(name: str, data: bytes, encoding: str | None) -> tuple[str, str]:
    from hmmcore.text.encodings import decode

    try:
        return decode(data, encoding)
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=name, cause=error) from None
