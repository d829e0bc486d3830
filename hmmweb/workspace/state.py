"""All that the first page holds. It travels in the form, but for files, which go by their ids."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from hmmcore.pipeline.pins import Pin
from hmmweb.store import uploads
from hmmweb.workspace.live import Live
from hmmweb.workspace.opened_files import DICTIONARY, DOCUMENT, KeptDocument, kept_entries
from hmmweb.workspace.query import Query


@dataclass(frozen=True)
class Workspace:
    typed: Query
    """What the form's own fields say. An open document stands in for its text."""
    pins: Mapping[str, tuple[Pin, ...]] = field(default_factory=dict)
    """By model, so that they are still there after a change of task and back."""
    document_id: str = ""
    dictionary_ids: tuple[str, ...] = ()
    wait: bool = False
    """As `KeptDocument.wait`."""

    @classmethod
    def of(cls, query: Query) -> "Workspace":
        return cls(replace(query, pins=()), {query.model_id: query.pins} if query.pins else {})

    @property
    def fingerprint(self) -> str:
        """Of the text that the pins count in."""
        return self.document_id or f"{zlib.crc32(self.typed.text.encode()):x}"

    @cached_property
    def document(self) -> KeptDocument | None:
        if not self.document_id:
            return None
        return KeptDocument(uploads.find(self.document_id, DOCUMENT), self.wait)

    @cached_property
    def model_id(self) -> str:
        return self._with_files.model_id

    @cached_property
    def query(self) -> Query:
        return replace(self._with_files, pins=self.pins.get(self.model_id, ()))

    @property
    def result(self) -> Live:
        return Live(self.query)

    @cached_property
    def _with_files(self) -> Query:
        lists = tuple(kept_entries(uploads.find(each, DICTIONARY)) for each in self.dictionary_ids)
        text = self.document.content.text if self.document else self.typed.text
        return replace(self.typed, text=text, lists=lists, kept=self.document)
