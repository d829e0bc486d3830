"""What to analyse and how. It needs no request, so pages, commands and jobs share it."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import hmmcore
from hmmcore.errors import InputError, LimitError
from hmmcore.pipeline.pins import Pin
from hmmcore.text.sentences import HAN, Prose
from hmmweb.workspace.decisions import Decision, headings_in
from hmmweb.workspace.memory import Memory, digest_of

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model
    from hmmcore.dictionary.findings import Finding

AUTOMATIC_MODELS = {"words": "zh-words", "entities": "auto", "tags": "zh-pos"}
FILLED_LINE = re.compile(r"\S.*")
LATIN = re.compile("[A-Za-z]")
LARGE_DICTIONARY = 100_000
"""Characters. Large ones are remembered apart, so that no number of small ones evicts one."""

_small_dictionaries, _large_dictionaries, _findings = Memory(64), Memory(4), Memory(16)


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
    discover: bool = False
    findings: "tuple[Finding, ...] | None" = field(default=None, repr=False)
    """What `discover` found, if that is known already or `text` is only a part of what it read."""
    decisions: tuple[Decision, ...] = ()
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
    def own_decisions(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.task == self.model.task]

    @cached_property
    def headings(self) -> dict[str, str]:
        return headings_in(self.all_entries)

    @property
    def rejected(self) -> frozenset[str]:
        return frozenset(each.text for each in self.own_decisions if each.action == "reject")

    @property
    def all_entries(self) -> str:
        """The decisions go first, where no header of a table applies to them."""
        return "\n".join([*map(Decision.line, self.own_decisions), self.entries])

    @cached_property
    def found(self) -> "tuple[Finding, ...]":
        if self.findings is not None or not self.discover:
            return self.findings or ()
        own = self._compiled(self.entries)
        key = digest_of(self.model_id, self.whole_names, self.text, self.entries)
        return _findings.recall(key, lambda: tuple(self.model.discover(self.text, own).findings))

    @cached_property
    def dictionary(self) -> "Dictionary | None":
        own = self._compiled(self.entries)  # Alone first, so that a fault names the right line.
        if self.own_decisions:
            own = self._compiled(self.all_entries)
        if not self.found:
            return own
        own = own or _small_dictionaries.recall("", lambda: hmmcore.Dictionary([]))
        given = {finding.text for finding in own.findings}
        return own.with_findings([*own.findings, *(f for f in self.found if f.text not in given)])

    def _compiled(self, entries: str) -> "Dictionary | None":
        limit = self.access.max_dictionary_entries
        if not entries or entries.isspace():
            return None
        # Counting the lines refuses a huge list at once, where reading them takes seconds.
        if entries.count("\n") >= limit and len(FILLED_LINE.findall(entries)) > limit:
            raise LimitError(
                "The dictionary is too large: the limit is %(limit)s entries.", limit=f"{limit:,}"
            )
        memory = _large_dictionaries if len(entries) > LARGE_DICTIONARY else _small_dictionaries
        return memory.recall(entries, lambda: hmmcore.Dictionary(entries.split("\n"), limit))

    @property
    def prose(self) -> Prose:
        return cast(Prose, self.text)

    def with_entries(self, entries: str) -> "Query":
        """With no dictionary but this, and pins for the spans that it would read otherwise."""

        def places(query: Query) -> set[Pin]:
            spans = self.model.spans(self.text, query.dictionary, self.pins)
            return {
                (s.start, s.end, s.label) for s in spans if s.label in (None, *self.model.labels)
            }

        changed = replace(self, entries=entries, discover=False, findings=None, decisions=())
        missed = set() if changed == self else places(self) - places(changed)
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
        return self.reading(self.prose.excerpt(start, end), pins)

    def reading(self, text: str, pins: tuple[Pin, ...] = ()) -> "Query":
        """Of a part of its text. An English page of a Chinese book is read for the book's task."""
        findings = self.found if self.discover else None
        part = replace(self, text=text, chosen_model=self.model_id, pins=pins, findings=findings)
        # Handed on, since another request may evict them from memory between two parts.
        vars(part).update(model=self.model, dictionary=self.dictionary)
        return part


def plain_newlines(text: str) -> str:
    """Browsers send every line end as CRLF, but count it as one character."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
