"""A `Document` is a file as it was read, with what was guessed and what was left out."""

from dataclasses import dataclass, field
from functools import cached_property

from hmmcore.documents.alignment import Alignment
from hmmcore.documents.choices import ReadingChoices, ReadingLimits
from hmmcore.errors import Message
from hmmcore.tables import Table
from hmmcore.text.encodings import decode


@dataclass(frozen=True)
class Section:
    """A section is a file or a chapter, with the offset in the text at which it starts."""

    title: str
    start: int


@dataclass(frozen=True, eq=False)
class Document:
    """A document keeps its file's bytes, so that the same file can be written with changes."""

    name: str
    data: bytes = field(repr=False)
    kind: str
    """The kind is txt, html, docx, epub, pdf, csv, xlsx, xls or ods."""
    choices: ReadingChoices
    """These are the choices that it was read with, and they include every guess."""
    limits: ReadingLimits
    content: str | Table = field(repr=False)
    notices: tuple[Message, ...]
    """The notices name the file, and say what of it was not read."""
    headings: tuple[Section, ...] = ()
    parts: tuple[Section, ...] = ()
    """The parts, such as the footnotes and the headers, follow the body in the text."""

    @property
    def table(self) -> Table | None:
        return self.content if isinstance(self.content, Table) else None

    @property
    def texts(self) -> list[str]:
        """The texts are the cells of a table's chosen column, or else the one running text."""
        if isinstance(self.content, str):
            return [self.content]
        return self.content.texts(self.choices.column or "")

    @cached_property
    def text(self) -> str:
        """The text has each paragraph, heading or cell on a line of its own."""
        return "\n".join(self.texts)

    def file_span(self, start: int, end: int) -> tuple[int, int]:
        """Return where a span of `text` stands among the characters of a plain text file.

        Other kinds of file have no such offsets, and the span is returned as it is.
        """
        return self._alignment.span(start, end) if self.kind == "txt" else (start, end)

    @cached_property
    def _alignment(self) -> Alignment:
        return Alignment(self.text, decode(self.data, self.choices.encoding)[0])
