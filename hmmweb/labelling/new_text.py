"""This module reads the text that a form brings to a labelling project, pasted or in files."""

from dataclasses import dataclass, replace

from flask import flash, request

from hmmcore.documents import Document, ReadingChoices, read_document
from hmmcore.errors import Message
from hmmcore.labelling.marks import sentences_in
from hmmweb.http.i18n import translate
from hmmweb.store.reading import read_files, reading_limits
from hmmweb.store.user_models import tidy_name
from hmmweb.workspace.reading_form import ALL_GUESSED

MOST_TOLD = 4
"""The notices go to the next page in a cookie, which holds little."""


@dataclass(frozen=True)
class NewText:
    documents: list[Document]
    sentences: list[str]

    @classmethod
    def in_form(cls) -> "NewText":
        reading, documents = ALL_GUESSED.as_requested(), list[Document]()
        if given := list(filter(None, request.files.getlist("text"))):
            names = [tidy_name(str(file.filename)) for file in given]
            files = [(names[number], given[number].read()) for number in reading.order_of(names)]
            column = request.form.get("column", "").strip() or None
            documents += read_files(files, replace(reading.choices, column=column)).documents
        if (pasted := request.form.get("text", "")).strip():
            # The byte-order mark keeps what was pasted from being taken for another kind of file.
            data, choices = (
                pasted.encode("utf-8-sig"),
                ReadingChoices("utf-8", reading.choices.joins_lines),
            )
            document = read_document("pasted.txt", data, choices, reading_limits(has_table=False))
            documents.append(replace(document, choices=replace(document.choices, encoding=None)))
        return cls(documents, sentences_in(text for each in documents for text in each.texts))

    @property
    def notices(self) -> list[Message]:
        return [notice for document in self.documents for notice in document.notices]

    def tell_next_page(self) -> None:
        """Have the project's page say what was left out, and whether lines were joined."""
        told = self.notices[:MOST_TOLD]
        if more := len(self.notices) - len(told):
            told.append(Message("Further notices about these files: %(count)s", count=more))
        if not request.form.get("lines") and any(d.choices.joins_lines for d in self.documents):
            told.append(Message("Lines that looked wrapped were joined."))
        for message in told:
            flash(translate(message))
