"""Raw texts and terms from the files that people have: documents, tables and lists."""

import io
from collections.abc import Iterable, Iterator, Sequence

from hmmcore.documents import ReadingChoices, ReadingLimits, read_document
from hmmcore.documents.choices import GUESSED, USUAL_LIMITS
from hmmcore.documents.refusals import too_long
from hmmcore.errors import InputError
from hmmcore.labelling.terms import read_terms
from hmmcore.text.encodings import decode

File = tuple[str, bytes]
"""Its name and its content."""


def texts_in(
    files: Iterable[File], choices: ReadingChoices = GUESSED, limits: ReadingLimits = USUAL_LIMITS
) -> Iterator[str]:
    """Yield each document's text, and each cell of a table's column of texts."""
    length = 0
    for name, data in files:
        texts = read_document(name, data, choices, limits).texts
        if (length := length + sum(map(len, texts))) > limits.characters:
            raise too_long(name, limits.characters)
        yield from texts


def terms_in(
    files: Iterable[File], labels: Sequence[str] = (), encoding: str | None = None
) -> dict[str, str]:
    terms: dict[str, str] = {}
    for name, data in files:
        try:
            if not (found := read_terms(_lines(name, data, encoding), labels)):
                raise InputError("There are no terms in it.")
        except InputError as error:
            raise type(error)("%(file)s: %(cause)s", file=name, cause=error) from None
        terms |= found
    return terms


def _lines(name: str, data: bytes, encoding: str | None) -> Iterable[str]:
    """A dictionary reads the lines of a CSV file as they are. A workbook's rows become lines."""
    if not name.lower().endswith(".xlsx"):
        return io.StringIO(decode(data, encoding)[0], newline=None)
    table = read_document(name, data, ReadingChoices(header_row=0)).table
    assert table
    return map("\t".join, zip(*map(table.texts, table.columns[:2]), strict=True))
