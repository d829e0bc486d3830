"""What to analyse and how, read from the demo page's form or from a JSON body."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, cast

from flask import request

import hmmcore
from hmmcore.errors import InputError, LimitError
from hmmcore.passage import Pin
from hmmcore.text.sentences import HAN, Prose
from hmmweb.bodies import parse_json
from hmmweb.catalog import find_model
from hmmweb.settings import current_settings

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model

AUTOMATIC_MODELS = {"words": "zh-words", "entities": "auto", "tags": "zh-pos"}
FILLED_LINE = re.compile(r"\S.*")
LATIN = re.compile("[A-Za-z]")


@dataclass(frozen=True)
class Query:
    text: str
    chosen_model: str = ""
    """A name or an id. Empty leaves the choice to `task` and the text's script."""
    task: str = "words"
    entries: str = ""
    """The dictionary, an entry a line."""
    pins: tuple[Pin, ...] = ()
    whole_names: bool = False
    search: bool = False

    def __post_init__(self) -> None:
        limit = current_settings().max_text_characters
        if len(self.text) > limit:
            raise LimitError(
                "The text is too long: the limit is %(limit)s characters.", limit=f"{limit:,}"
            )
        object.__setattr__(self, "text", Prose.of(self.text))
        if self.task not in AUTOMATIC_MODELS:
            raise InputError("“task” must be words, entities or tags.")

    @classmethod
    def from_json(cls, body: Mapping[str, Any]) -> "Query":
        if not isinstance(body.get("text"), str):
            raise InputError("“text” is required, and must be a string.")
        lines = field(body, "dictionary", list, [])
        if not all(isinstance(line, str) for line in lines):
            raise InputError("“dictionary” must be a list of strings, one for each entry.")
        task = field(body, "task", str, None)
        return cls(
            text=body["text"],
            # A program that names its task gets that task, whatever the text's script.
            chosen_model=field(body, "model", str, "") or AUTOMATIC_MODELS.get(task, ""),
            task="words" if task is None else task,
            entries="\n".join(lines),
            pins=_pins(field(body, "pins", list, [])),
            whole_names=field(body, "whole_names", bool, False),
            search=field(body, "search", bool, False),
        )

    @classmethod
    def from_form(cls) -> "Query":
        """`pins` holds those made so far; a button adds some as `pin` or drops some as `unpin`."""
        form = request.form
        entries = filter(None, [form.get("held_dictionary"), form.get("dictionary")])
        query = cls(
            text=plain_newlines(form.get("text", "")),
            chosen_model=form.get("model", ""),
            task=form.get("task", "words"),
            entries=plain_newlines("\n".join(entries)),
            whole_names="whole_names" in form,
            search="search" in form,
        )
        if form.get("pinned_to", query.fingerprint) != query.fingerprint:
            return query
        pins = _pins(parse_json(form.get("pins") or "[]"))
        dropped = _pins(parse_json(form.get("unpin", "[]")))
        pins = tuple(pin for pin in pins if pin not in dropped)
        for added in _pins(parse_json(form.get("pin", "[]"))):
            pins = (*(pin for pin in pins if not _conflict(pin, added)), added)
        return replace(query, pins=_within_limit(pins))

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
        return find_model(self.model_id)

    @cached_property
    def dictionary(self) -> "Dictionary | None":
        limit = current_settings().max_dictionary_entries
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
        return replace(changed, pins=(*self.pins, *sorted(missed))[: current_settings().max_pins])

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


def field(body: Mapping[str, Any], name: str, kind: type, default: Any) -> Any:
    """An optional field of a JSON body."""
    value = body.get(name)
    if value is None:
        return default
    if type(value) is not kind:
        json_type = {str: "string", int: "integer", bool: "boolean", list: "array"}[kind]
        raise InputError("“%(name)s” must be of type %(type)s.", name=name, type=json_type)
    return value


def plain_newlines(text: str) -> str:
    """Browsers send every line end as CRLF, but count it as one character."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


@lru_cache(maxsize=1)  # The page sends its dictionary again with every keystroke.
def _compile(entries: str, limit: int) -> "Dictionary":
    return hmmcore.Dictionary(entries.split("\n"), limit)


def _pins(rows: Any) -> tuple[Pin, ...]:
    """From one pin or from a list of them."""
    is_list = isinstance(rows, list) and all(isinstance(row, list) for row in rows)
    return tuple(map(_pin, _within_limit(rows) if is_list else [rows]))


def _within_limit(pins: Any) -> Any:
    if len(pins) > (limit := current_settings().max_pins):
        raise LimitError("That is too many pins: the limit is %(limit)s.", limit=f"{limit:,}")
    return pins


def _pin(row: Any) -> Pin:
    match row:
        case [int(start), int(end), str() | None as label]:
            return start, end, label
    raise InputError("A pin must be [start, end, label], where the label may be null.")


def _conflict(one: Pin, other: Pin) -> bool:
    """Whether two pins speak of the same place, so that the newer must replace the older."""
    for gap, span in (one, other), (other, one):
        if gap[2] == "join" and gap[0] == gap[1] and gap[0] in span[:2]:
            return True
    return one[:2] == other[:2] or (one[0] < other[1] and other[0] < one[1])
