"""A `Workspace` is all that the first page holds. It travels in the form, and its files by id."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from hmmcore.collection.decisions import Decisions
from hmmcore.documents import DocumentText
from hmmcore.pipeline.pins import Pin
from hmmweb.store import uploads
from hmmweb.workspace import dictionary_files
from hmmweb.workspace.opened_files import DOCUMENT, KeptDocument, key_of
from hmmweb.workspace.pin_tracking import moved_pins
from hmmweb.workspace.query import Query
from hmmweb.workspace.reading_form import ALL_GUESSED, ReadingForm

Pins = Mapping[str, tuple[Pin, ...]]
"""Pins are kept by model, so that they are still there after a change of task and back."""
TYPED = "typed:"


@dataclass(frozen=True)
class Workspace:
    typed: Query
    """This is what the form's own fields say. An open document stands in for its text."""
    pins: Pins = field(default_factory=dict)
    document_id: str = ""
    reading: ReadingForm = ALL_GUESSED
    dictionary_ids: tuple[str, ...] = ()
    aside: Mapping[str, Pins] = field(default_factory=dict)
    """The pins of a text that is not on show wait here, under its fingerprint or `TYPED` + text."""
    wait: bool = False
    """This is passed on as `KeptDocument.wait`."""

    @classmethod
    def of(cls, query: Query) -> "Workspace":
        return cls(replace(query, pins=()), {query.model_id: query.pins} if query.pins else {})

    @property
    def fingerprint(self) -> str:
        """Return what tells the text that the pins count in from any other."""
        if self.document_id:
            return key_of(self.document_id, self.reading)
        return f"{zlib.crc32(self.typed.text.encode()):x}"

    def retyped(self, **fields: Any) -> "Workspace":
        """Return the workspace with other values in some of the form's own fields."""
        return replace(self, typed=replace(self.typed, **fields))

    def turned_to(self, document_id: str, reading: ReadingForm = ALL_GUESSED) -> "Workspace":
        """Return the workspace on another document, or with no id on the typed text."""
        shown = self.fingerprint if self.document_id else TYPED + self.typed.text
        return replace(self, document_id=document_id, reading=reading).with_own_pins(shown)

    def with_own_pins(self, other: str) -> "Workspace":
        """Set the pins aside as those of another text, and take up any that this text had."""
        aside = {key: pins for key, pins in {**self.aside, other: self.pins}.items() if pins}
        pins = aside.pop(self.fingerprint, {})
        if not self.document_id and (key := next((k for k in aside if k.startswith(TYPED)), "")):
            # Typing may have gone on while the document was on its way.
            old, new = key.removeprefix(TYPED), self.typed.text
            pins = {model: moved_pins(own, old, new) for model, own in aside.pop(key).items()}
        return replace(self, pins=pins, aside=aside)

    @cached_property
    def document(self) -> KeptDocument | None:
        if not self.document_id:
            return None
        return KeptDocument(uploads.find(self.document_id, DOCUMENT), self.reading, self.wait)

    @cached_property
    def decisions(self) -> Decisions:
        """Return the decisions about the text on show."""
        if not self.document_id:
            return self.typed.decisions
        upload = uploads.get(self.document_id, DOCUMENT)
        return KeptDocument(upload).saved_decisions() if upload else ()

    @cached_property
    def model_id(self) -> str:
        return self._with_files.model_id

    @cached_property
    def query(self) -> Query:
        return replace(self._with_files, pins=self.pins.get(self.model_id, ()))

    @property
    def content_if_read(self) -> DocumentText | None:
        """Return the open document's content if `query` got so far, and never wait for it."""
        return vars(self).get("_content")

    @cached_property
    def _content(self) -> DocumentText | None:
        return self.document.content if self.document else None

    @cached_property
    def _with_files(self) -> Query:
        text = self._content.text if self._content else self.typed.text
        lists = dictionary_files.texts_of(self.dictionary_ids)
        return replace(
            self.typed, text=text, lists=lists, decisions=self.decisions, kept=self.document
        )
