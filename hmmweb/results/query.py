"""What to analyse and how. It needs no request, so pages, commands and jobs share it."""

import re
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

import hmmcore
from hmmcore.errors import InputError, LimitError
from hmmcore.pipeline.pins import Pin
from hmmcore.text.sentences import HAN, Prose

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model

AUTOMATIC_MODELS = {"words": "zh-words", "entities": "auto", "tags": "zh-pos"}
FILLED_LINE = re.compile(r"\S.*")
LATIN = re.compile("[A-Za-z]")


class Access(NamedTuple):
    """Which models a query may name, and how large it may be."""

    find_model: Callable[[str], "Model"]
    max_text_characters: int = sys.maxsize
    max_dictionary_entries: int = sys.maxsize
    max_pins: int = sys.maxsize


@dataclass(frozen=True)
class Query:
    text: str
    chosen_model: str = ""
    """A name or an id. Empty leaves the choice to `task` and the text's script."""
    task: str = "words"
    entries: str = ""
    """The dictionary, an entry a line."""
    pins: tuple[Pin, ...] = ()
    whole_names: bool = True
    search: bool = False
    access: Access = field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        limit = self.access.max_text_characters
        if len(self.text) > limit:
            raise LimitError(
                "The text is too long: the limit is %(limit)s characters.", limit=f"{limit:,}"
            )
        object.__setattr__(self, "text", Prose.of(self.text))
        if self.task not in AUTOMATIC_MODELS:
            raise InputError("“task” must be words, entities or tags.")

    @property
    def fingerprint(self) -> str:
        """Pins are offsets and labels, so they lapse when the text or the model changes."""
        return f"{zlib.crc32((self.model_id + self.text).encode()):x}"

    @cached_property
    def model_id(self) -> str:
        if self.chosen_model:
            return self.chosen_model
        # English comes in words already, so its entities are all there is to find.
        is_english = LATIN.search(self.text) and not HAN.search(self.text)
        return AUTOMATIC_MODELS["entities" if is_english else self.task]

    @cached_property
    def model(self) -> "Model":
        return self.access.find_model(self.model_id).with_names(self.whole_names)

    @cached_property
    def dictionary(self) -> "Dictionary | None":
        limit = self.access.max_dictionary_entries
        # Counting the lines refuses a huge list at once, where reading them takes seconds.
        if self.entries.count("\n") >= limit and len(FILLED_LINE.findall(self.entries)) > limit:
            raise LimitError(
                "The dictionary is too large: the limit is %(limit)s entries.", limit=f"{limit:,}"
            )
        return _compile(self.entries, limit) if self.entries.strip() else None

    @property
    def prose(self) -> Prose:
        return cast(Prose, self.text)

    def with_entries(self, entries: str) -> "Query":
        """With another dictionary, and pins for the spans that it would read otherwise."""

        def places(query: Query) -> set[Pin]:
            spans = self.model.spans(self.text, query.dictionary, self.pins)
            return {
                (s.start, s.end, s.label) for s in spans if s.label in (None, *self.model.labels)
            }

        changed = replace(self, entries=entries)
        missed = set() if entries == self.entries else places(self) - places(changed)
        return replace(changed, pins=(*self.pins, *sorted(missed))[: self.access.max_pins])

    def excerpt(self, start: int, end: int) -> "Query":
        """The same query of `text[start:end]`, whose sentences stay as they are in the whole."""
        if (start, end) == (0, len(self.text)):
            return self
        pins = tuple(
            (first - start, last - start, label)
            for first, last, label in self.pins
            if start <= first and last <= end and first != end and last != start
        )
        # An English page of a Chinese book is still read for the book's task.
        return replace(
            self, text=self.prose.excerpt(start, end), chosen_model=self.model_id, pins=pins
        )


def plain_newlines(text: str) -> str:
    """Browsers send every line end as CRLF, but count it as one character."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


@lru_cache(maxsize=1)  # The page sends its dictionary again with every keystroke.
def _compile(entries: str, limit: int) -> "Dictionary":
    return hmmcore.Dictionary(entries.split("\n"), limit)
