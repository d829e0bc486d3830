"""A query's result, computed only as far as it is looked at: a book opens on its first page."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, compress, repeat

from hmmcore.analysis import Span
from hmmcore.documents import Section
from hmmcore.frequencies.keywords import Keyword, rank_keywords
from hmmcore.frequencies.words import tagged_words
from hmmcore.pipeline.pins import Pin
from hmmcore.search import search_spans
from hmmweb.http.departures import stop_if_client_left
from hmmweb.store.work import Report
from hmmweb.workspace.index.mentions import Mentions, listed_name
from hmmweb.workspace.index.outline import Outline, chapters_of
from hmmweb.workspace.index.tally import PlacedIndex
from hmmweb.workspace.memory import Memory, digest_of
from hmmweb.workspace.opened_files import KeptDocument
from hmmweb.workspace.parts import PART_CHARACTERS, split_query
from hmmweb.workspace.query import Query
from hmmweb.workspace.snapshot import Mention, Snapshot, mentions_of
from hmmweb.workspace.word_choices import WordChoices

KEYWORDS_SHOWN = 30

_indexes = Memory(4)


@dataclass(frozen=True)
class Live:
    query: Query
    document: KeptDocument | None = None
    choices: WordChoices = field(default_factory=WordChoices)

    @property
    def text(self) -> str:
        return self.query.text

    @property
    def task(self) -> str:
        return self.query.model.task

    @property
    def pins(self) -> tuple[Pin, ...]:
        return self.query.pins

    @property
    def headings(self) -> dict[str, str]:
        return self.query.headings

    @property
    def confidences(self) -> dict[str, float]:
        findings = self.query.dictionary.findings if self.query.dictionary else []
        return {each.text: round(each.confidence, 2) for each in findings if each.weight > 0}

    @cached_property
    def chapters(self) -> list[Section]:
        if not self.document:
            return chapters_of(self.text)
        content = self.document.content
        return chapters_of(content.text, content.headings, content.files)

    def parts(self) -> Iterator[tuple[int, Snapshot]]:
        """The whole result, a part at a time, each with its start."""
        for start, part in split_query(self.query):
            stop_if_client_left()
            yield start, analyse(part)

    def mentions(self) -> Iterator[Mention]:
        """Those of the whole text, from the best path alone."""
        return self._each_part(_best_path, lambda share: stop_if_client_left())

    def excerpt(self, start: int, end: int) -> Snapshot:
        return analyse(self.query.excerpt(start, end))

    @cached_property
    def index(self) -> PlacedIndex:
        if len(self.text) <= PART_CHARACTERS and not self.document:
            return self._tally()
        key = digest_of(self._key, self.headings, self.choices)
        return _indexes.recall(key, self._tally)

    @cached_property
    def keywords(self) -> list[Keyword]:
        counts = Counter({entry.text: entry.occurrences for entry in self.index.entries})
        return rank_keywords(counts, self.query.model, KEYWORDS_SHOWN, self.choices.filter)

    def _tally(self) -> PlacedIndex:
        query, tags = self.query, self._tags
        _ = query.model, query.dictionary  # Found while there is a request.
        read = (lambda part, start: _of_kinds(part, start, tags)) if tags else _best_path

        def collect(report: Report) -> Mentions:
            return Mentions.collect(query.text, self._each_part(read, report))

        if self.document:
            mentions = self.document.worked_out("mentions", self._key, collect)
        else:
            mentions = collect(lambda share: stop_if_client_left())
        keep = None if self.task == "entities" else self.choices.filter
        outline = Outline.of(self.text, self.chapters)
        return PlacedIndex.tally(mentions, outline, self.headings, keep)

    @property
    def _tags(self) -> frozenset[str]:
        """The parts of speech to keep, where the model does not give them itself."""
        return self.choices.filter.tags if self.task == "words" else frozenset()

    @cached_property
    def _key(self) -> str:
        """All that the mentions depend on. A merge is not among it."""
        query = self.query
        rules = sorted(each for each in query.own_decisions if each.action != "merge")
        options = query.model_id, query.whole_names, query.discover, query.pins, sorted(self._tags)
        text = self.document.upload.id if self.document else query.text
        return digest_of(text, query.entries, rules, options)

    def _each_part(
        self, read: Callable[[Query, int], Iterator[Mention]], report: Report
    ) -> Iterator[Mention]:
        for start, part in split_query(self.query):
            report(start / (len(self.text) or 1))
            yield from read(part, start)


def analyse(query: Query, keywords: int = 0) -> Snapshot:
    """The one way from a query to a result, for pages, links, exports and the API."""
    model, dictionary = query.model, query.dictionary
    analysis = model.analyze(query.text, dictionary, query.pins)
    if model.task != "words":
        return Snapshot(replace(analysis, spans=_not_rejected(analysis.spans, query)))
    words = (span.text for span in analysis.spans)
    return Snapshot(
        analysis,
        search_spans(analysis.spans, model, dictionary) if query.search else None,
        rank_keywords(words, model, keywords) if keywords else None,
    )


def _not_rejected(spans: list[Span], query: Query) -> list[Span]:
    """The dictionary rules out a span by its own text, which may lack the title of its entry."""
    if query.model.task != "entities" or not (rejected := query.rejected):
        return spans
    names = (listed_name(query.text, span.start, span.text, span.label) for span in spans)
    pairs = zip(spans, names, strict=True)
    return [span for span, name in pairs if name not in rejected or span.source == "pin"]


def _best_path(part: Query, start: int) -> Iterator[Mention]:
    if part.model.task != "words" or part.pins:
        spans = part.model.spans(part.text, part.dictionary, part.pins)
        return mentions_of(_not_rejected(spans, part), start)
    words = part.model.cut(part.text, part.dictionary)
    pieces = zip(accumulate(map(len, words), initial=start), words, repeat(None))
    return compress(pieces, map(str.strip, words))


def _of_kinds(part: Query, start: int, tags: frozenset[str]) -> Iterator[Mention]:
    """The words as they are shown, of those that a tagger gives one of `tags`."""
    kept, at = set(), 0
    for word, tag in tagged_words(part.text, part.model, part.dictionary):
        at = part.text.find(word, at)
        if tag in tags:
            kept.add(start + at)
        at += len(word)
    return (mention for mention in _best_path(part, start) if mention[0] in kept)
