"""These functions get raw texts and terms from documents, tables and lists."""

from collections.abc import Iterable, Iterator, Sequence

from hmmcore.documents import ReadingChoices, ReadingLimits, read_document, read_list
from hmmcore.documents.choices import GUESSED, USUAL_LIMITS
from hmmcore.documents.refusals import naming, too_long
from hmmcore.errors import InputError, Message
from hmmcore.labelling.terms import read_terms

File = tuple[str, bytes]
"""A file is given as its name and its content."""


def texts_in(
    files: Iterable[File],
    choices: ReadingChoices = GUESSED,
    limits: ReadingLimits = USUAL_LIMITS,
    notices: list[Message] | None = None,
) -> Iterator[str]:
    """Yield each document's text and each cell of a table's column, and add to the `notices`."""
    length = 0
    for name, data in files:
        document = read_document(name, data, choices, limits)
        texts = document.texts
        if notices is not None:
            notices += document.notices
        if (length := length + sum(map(len, texts))) > limits.characters:
            raise too_long(name, limits.characters)
        yield from texts


def terms_in(
    files: Iterable[File],
    labels: Sequence[str] = (),
    encoding: str | None = None,
    limits: ReadingLimits = USUAL_LIMITS,
    inherited: Sequence[str] = (),
    notices: list[Message] | None = None,
) -> dict[str, str]:
    terms: dict[str, str] = {}
    for name, data in files:
        with naming(name):
            listed = read_list(name, data, encoding, limits)
            if notices is not None:
                notices += listed.notices
            if not (found := read_terms(listed.text.split("\n"), labels, inherited=inherited)):
                raise InputError("There are no terms in it.")
        terms |= found
    return terms
