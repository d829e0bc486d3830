"""This module reads the text that a form brings to a labelling project, pasted or in files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Response, after_this_request, flash, request

from hmmcore.documents import Document, ReadingChoices, read_document
from hmmcore.errors import Message
from hmmcore.labelling.marks import sentences_in
from hmmweb.http.i18n import translate
from hmmweb.store.reading import read_files, reading_limits
from hmmweb.store.user_models import tidy_name
from hmmweb.workspace.reading_form import ALL_GUESSED, ReadingForm

MOST_TOLD = 3
"""The notices go to the next page in a cookie, which holds little."""


@dataclass(frozen=True)
class NewText:
    reading: ReadingForm
    names: list[str]
    """These name the files in the order that they were sent. What was pasted comes after them."""
    documents: list[Document]
    sentences: list[str]

    @classmethod
    def in_form(cls) -> "NewText":
        given = list(filter(None, request.files.getlist("text")))
        names, documents = [tidy_name(str(file.filename)) for file in given], list[Document]()
        reading = ALL_GUESSED.as_requested(names)
        if given:
            files = [(names[number], given[number].read()) for number in reading.order_of(names)]
            column = request.form.get("column", "").strip() or None
            documents += read_files(files, replace(reading.choices, column=column)).documents
        if (pasted := request.form.get("text", "")).strip():
            # The byte-order mark keeps what was pasted from being taken for another kind of file.
            data = pasted.encode("utf-8-sig")
            choices = ReadingChoices("utf-8", reading.choices.joins_lines)
            document = read_document("pasted.txt", data, choices, reading_limits(has_table=False))
            documents.append(replace(document, choices=replace(document.choices, encoding=None)))
        texts = (text for each in documents for text in each.texts)
        return cls(reading, names, documents, sentences_in(texts))

    @property
    def notices(self) -> list[Message]:
        return [notice for document in self.documents for notice in document.notices]

    def tell_guesses(self) -> None:
        is_guessed = not self.reading.lines and any(d.choices.joins_lines for d in self.documents)
        joined = [Message("Lines that looked wrapped were joined.")] if is_guessed else []
        tell_next_page([*joined, *self.notices])


def tell_next_page(notices: Sequence[Message]) -> None:
    """Show the notices on the page that this request leads to, if it leads to one."""
    told = list(notices[:MOST_TOLD])
    if more := len(notices) - len(told):
        told.append(Message("Further notices about these files: %(count)s", count=more))

    @after_this_request
    def tell(response: Response) -> Response:
        for message in told if response.location or "HX-Redirect" in response.headers else ():
            flash(translate(message))
        return response
