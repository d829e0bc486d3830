"""These functions put several files in order, and read them as one text."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from hmmcore.documents.choices import GUESSED, USUAL_LIMITS, ReadingChoices, ReadingLimits
from hmmcore.documents.document import Document, Section
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.opening import read_document
from hmmcore.errors import Message

_NUMBER = re.compile(r"(\d+|[〇零一二两三四五六七八九十廿卅百千]+|[上中下])")
_VOLUMES = {"上": 1, "中": 2, "下": 3}


@dataclass(frozen=True)
class DocumentText:
    """This is the text of several documents, with an empty line between them."""

    text: str
    headings: tuple[Section, ...]
    files: tuple[Section, ...]
    parts: tuple[Section, ...]
    documents: tuple[Document, ...]

    @property
    def notices(self) -> tuple[Message, ...]:
        return tuple(notice for document in self.documents for notice in document.notices)


def read_collection(
    files: Iterable[tuple[str, bytes]],
    choices: ReadingChoices = GUESSED,
    limits: ReadingLimits = USUAL_LIMITS,
) -> DocumentText:
    """Read files, each a name and its bytes, in the order given. They share the length limit."""
    documents, headings, starts, parts, length = [], [], [], [], 0
    for name, data in files:
        document = read_document(name, data, choices, limits)
        OpenFile(name, data, limits).require_short(length + len(document.text))
        documents.append(document)
        starts.append(Section(name, length))
        headings += [Section(own.title, own.start + length) for own in document.headings]
        parts += [Section(own.title, own.start + length) for own in document.parts]
        length += len(document.text) + 2
    text = "\n\n".join(document.text for document in documents)
    return DocumentText(text, tuple(headings), tuple(starts), tuple(parts), tuple(documents))


def in_reading_order(names: Sequence[str]) -> list[int]:
    """Return the names' indices, with 2 before 10, 二 before 十 and 上 before 下."""

    def key(index: int) -> list[str | float]:
        pieces = _NUMBER.split(PurePath(names[index]).stem.casefold())
        return [_value(piece) if at % 2 else piece.strip() for at, piece in enumerate(pieces)]

    return sorted(range(len(names)), key=key)


def _value(number: str) -> float:
    if number.isdecimal():
        return float(number)
    if number not in _VOLUMES:
        from cn2an import cn2an

        with suppress(ValueError):  # Some runs of numerals, such as 千千, are no number.
            # Old books count 一百一 after 一百, where speech would mean 110 by it.
            written = re.sub("百(?=[一二三四五六七八九]$)", "百零", number).replace("卅", "三十")
            return cn2an(written, "smart")
    return _VOLUMES.get(number, 0)
