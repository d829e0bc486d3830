"""A `Query` turns a request's text and options into a `Method` and an `Index`.

Both pages and the JSON routes that analyse a text ask through one. It refuses a text or a
dictionary that is past the server's limits. This process remembers the latest dictionaries,
findings and indexes of long texts. An opened file also keeps its findings and mentions, for every
process.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, cast

from hmmcore import Collection, Decision, Dictionary, Index, Method, Model
from hmmcore.analysis import Span
from hmmcore.collection.mentions import Mentions
from hmmcore.collection.method import USUAL_MODELS
from hmmcore.collection.parts import PART_CHARACTERS, pins_within
from hmmcore.dictionary.entries import too_many_entries
from hmmcore.dictionary.findings import Finding
from hmmcore.errors import InputError, require_short
from hmmcore.frequencies.keywords import rank_keywords
from hmmcore.frequencies.tally import Keyword
from hmmcore.pipeline.pins import Pin
from hmmcore.progress import Progress
from hmmcore.search import search_spans
from hmmcore.text.sentences import HAN, Prose
from hmmweb.http.departures import stop_if_client_left
from hmmweb.settings import current_settings
from hmmweb.store.catalog import find_model, most_characters
from hmmweb.workspace.memory import Memory, Value, digest_of
from hmmweb.workspace.snapshot import Snapshot
from hmmweb.workspace.word_choices import WordChoices

FILLED_LINE = re.compile(r"\S.*")
LATIN = re.compile("[A-Za-z]")
KEYWORDS_SHOWN = 30
LARGE_DICTIONARY = 100_000
"""A dictionary of more characters is remembered apart, so that small ones never evict it."""

_small_dictionaries, _large_dictionaries = Memory(64), Memory(4)
_findings, _indexes = Memory(16), Memory(4)


class KeptTexts(Protocol):
    """This is a document, or a table's column, that the server keeps with its slow results."""

    @property
    def key(self) -> str: ...

    @property
    def collection(self) -> Collection: ...

    def worked_out(self, name: str, key: str, make: Callable[[Progress], Value]) -> Value: ...


@dataclass(frozen=True)
class Query:
    """A query is a text with every option for reading it.

    Its result is worked out only as far as it is looked at, so a book opens on its first page. It
    offers the views what a shared link's `Frozen` result offers them.
    """

    text: str
    chosen_model: str = ""
    """A model's name or id, never a path. Empty leaves the choice to the task and the script."""
    chosen_task: str = "words"
    entries: str = ""
    """This is the dictionary as typed, an entry a line."""
    lists: tuple[str, ...] = ()
    """Each dictionary file has its text here."""
    pins: tuple[Pin, ...] = ()
    whole_names: bool = True
    search: bool = False
    discover: bool = False
    findings: tuple[Finding, ...] | None = field(default=None, repr=False)
    """Discovery found these in a longer text, of which `text` is a part."""
    decisions: tuple[Decision, ...] = ()
    choices: WordChoices = field(default_factory=WordChoices)
    tagger: str = ""
    """This model of tags filters words by part of speech, in place of the built-in one."""
    min_probability: float = 0
    kept: KeptTexts | None = None
    """This is the opened file that `text` came from. Typed text has none."""

    def __post_init__(self) -> None:
        require_short(len(self.text), most_characters(self.chosen_model))
        object.__setattr__(self, "text", Prose.of(self.text))
        if self.chosen_task not in USUAL_MODELS:
            raise InputError("“task” must be words, entities or tags.")

    @cached_property
    def model_id(self) -> str:
        return self.model_for(self.text)

    def model_for(self, text: str) -> str:
        # English comes in words already, so its entities are all there is to find.
        is_english = not self.chosen_model and LATIN.search(text) and not HAN.search(text)
        return self.chosen_model or USUAL_MODELS["entities" if is_english else self.chosen_task]

    @cached_property
    def model(self) -> Model:
        return find_model(self.model_id).with_names(self.whole_names)

    @property
    def task(self) -> str:
        return self.model.task

    @cached_property
    def collection(self) -> Collection:
        return self.kept.collection if self.kept else Collection(self.text)

    @property
    def edges(self) -> list[int]:
        return self.collection.page_edges

    @cached_property
    def method(self) -> Method:
        return self._unlearned.with_findings(self.found) if self.discover else self._unlearned

    @property
    def dictionary(self) -> Dictionary | None:
        return self.method.dictionary

    @property
    def headings(self) -> dict[str, str]:
        return self.method.headings

    @property
    def confidences(self) -> dict[str, float]:
        findings = self.dictionary.findings if self.dictionary else []
        return {each.text: round(each.confidence, 2) for each in findings if each.weight > 0}

    @cached_property
    def found(self) -> tuple[Finding, ...]:
        """Returns the words or names that discovery finds in the whole text, if it is on."""
        if self.findings is not None or not self.discover:
            return self.findings or ()
        method = self._unlearned

        def find(progress: Progress) -> tuple[Finding, ...]:
            return tuple(method.find(self.collection.text, progress))

        return _findings.recall(self._key, lambda: self._worked_out("findings", self._key, find))

    def mentions(self) -> Mentions:
        """Reads the text, and returns where each word or name stands in it."""
        method = self.method

        def read(progress: Progress) -> Mentions:
            return self.collection.mentions(method, self.pins, progress)

        return self._worked_out("mentions", self._mentions_key, read)

    @cached_property
    def index(self) -> Index:
        def make() -> Index:
            return self.method.index(self.mentions(), self.collection.outline)

        if len(self.text) <= PART_CHARACTERS and not self.kept:
            return make()
        key = digest_of(self._mentions_key, self.headings, self.choices)
        return _indexes.recall(key, make)

    @property
    def keywords(self) -> list[Keyword]:
        return rank_keywords(self.index.counts, self.model, KEYWORDS_SHOWN, self.method.keep)

    @property
    def snapshot(self) -> Snapshot:
        """Computes the whole result, for a text that is short enough for a page or a link."""
        return self._snapshot(self.text, self.pins)

    def parts(self) -> Iterator[tuple[int, Snapshot]]:
        """Yields the whole result a part at a time, each with its start."""
        for start, text, pins in self.collection.parts(self.method, self.pins, while_wanted):
            yield start, self._snapshot(text, pins)

    def spans(self) -> Iterator[tuple[int, list[Span]]]:
        """Yields the parts' spans alone, which is quicker for having no probabilities."""
        for start, text, pins in self.collection.parts(self.method, self.pins, while_wanted):
            yield start, self.method.spans(text, pins)

    @property
    def all_entries(self) -> str:
        """Returns the lines of the whole dictionary, with those of the decisions first."""
        return "" if self.dictionary is None else "\n".join(self.dictionary.sources).strip("\n")

    @property
    def prose(self) -> Prose:
        return cast(Prose, self.text)

    def with_entries(self, entries: str) -> "Query":
        """Returns a copy whose only dictionary is `entries`, with no discovery or decisions.

        Spans that the copy would lose are pinned, as far as the limit on pins allows.
        """

        def places(query: Query) -> set[Pin]:
            spans = self.model.spans(self.text, query.dictionary, self.pins)
            return {span.place for span in spans if span.label in (None, *self.model.labels)}

        plain = replace(self, entries=entries, lists=(), discover=False, decisions=())
        missed = set() if plain == self else places(self) - places(plain)
        return replace(plain, pins=(*self.pins, *sorted(missed))[: current_settings().max_pins])

    def excerpt(self, start: int, end: int) -> "Query":
        """Returns the same query of `text[start:end]`, whose sentences stay as in the whole."""
        if (start, end) == (0, len(self.text)):
            return self
        return self.reading(self.prose.excerpt(start, end), pins_within(self.pins, start, end))

    def reading(self, text: str, pins: tuple[Pin, ...] = ()) -> "Query":
        """Returns the query of a part of the text, with the model and findings of the whole."""
        found, model = self.found if self.discover else None, self.model_id
        part = replace(self, text=text, chosen_model=model, pins=pins, findings=found, kept=None)
        vars(part).update(model=self.model, method=self.method)
        return part

    def _snapshot(self, text: str, pins: Sequence[Pin]) -> Snapshot:
        analysis = self.method.analyze(text, pins)
        if self.search and self.task == "words":
            return Snapshot(analysis, search_spans(analysis.spans, self.model, self.dictionary))
        return Snapshot(analysis)

    @cached_property
    def _unlearned(self) -> Method:
        """Returns the method as it is before discovery adds its findings."""
        return Method(
            find_model(self.model_id),
            _compiled(self.entries, *self.lists),
            whole_names=self.whole_names,
            decisions=self.decisions,
            keep=self.choices.filter,
            tagger=find_model(self.tagger) if self.tagger else None,
            min_probability=self.min_probability,
        )

    @cached_property
    def _key(self) -> str:
        """Returns a digest of all that discovery depends on."""
        text = self.kept.key if self.kept else self.text
        return digest_of(text, self.model_id, self.whole_names, self.entries, *self.lists)

    @property
    def _mentions_key(self) -> str:
        """Returns a digest of all that the mentions depend on.

        Merges and filters are left out, since they only list the same mentions in another way.
        """
        rules = sorted(each for each in self.method.decisions if each.action in ("reject", "label"))
        tagging = self.choices.pos and (self.tagger or "usual")
        return digest_of(self._key, self.discover, self.pins, rules, tagging, self.min_probability)

    def _worked_out(self, name: str, key: str, make: Callable[[Progress], Value]) -> Value:
        return self.kept.worked_out(name, key, make) if self.kept else make(while_wanted)


def while_wanted(share: float) -> None:
    """Takes the progress of a request's own work, and stops it if the client has gone."""
    stop_if_client_left()


def plain_newlines(text: str) -> str:
    """Makes every line end LF. Browsers send it as CRLF, but count it as one character."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _compiled(*lists: str) -> Dictionary | None:
    limit, whole = current_settings().max_dictionary_entries, "\n\0".join(lists)
    if not any(map(str.strip, lists)):
        return None
    # Counting the lines refuses a huge list at once, where reading them takes seconds.
    if whole.count("\n") >= limit and len(FILLED_LINE.findall(whole)) > limit:
        raise too_many_entries(limit)
    memory = _large_dictionaries if len(whole) > LARGE_DICTIONARY else _small_dictionaries
    return memory.recall(whole, lambda: Dictionary((), limit, [each.split("\n") for each in lists]))
