"""Raw texts and terms from the files that people have: documents, tables and lists."""

import io
from collections.abc import Iterable, Iterator, Sequence

from hmmcore.documents import MAX_CHARACTERS, read_document
from hmmcore.errors import InputError, LimitError
from hmmcore.labelling.terms import read_terms
from hmmcore.tables import is_table, read_table
from hmmcore.text.encodings import decode

File = tuple[str, bytes]
"""Its name and its content."""


def texts_in(
    files: Iterable[File],
    column: str | None = None,
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[str]:
    """Each document, and each cell of a table's `column`: the likeliest one, unless named."""
    length = 0
    for name, data in files:
        if is_table(name):
            table = read_table(data, name, encoding=encoding, column=column)
            texts = table.texts(column or table.text_column())
        else:
            texts = [read_document(name, data, encoding, max_characters).text]
        if (length := length + sum(map(len, texts))) > max_characters:
            raise LimitError(
                "With %(file)s the text is longer than the limit of %(limit)s characters.",
                file=name,
                limit=f"{max_characters:,}",
            )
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
    table = read_table(data, name, header_row=0)
    return map("\t".join, zip(*map(table.texts, table.columns[:2]), strict=True))
