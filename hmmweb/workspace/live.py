"""A query's result, computed only as far as it is looked at: a book opens on its first page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hmmcore import Index, Method, Span
from hmmcore.documents import Section
from hmmcore.frequencies.keywords import Keyword, rank_keywords
from hmmcore.pipeline.pins import Pin
from hmmcore.search import search_spans
from hmmweb.workspace.query import Query, while_wanted
from hmmweb.workspace.snapshot import Snapshot

KEYWORDS_SHOWN = 30


class Live:
    """A live result offers the views what a shared link's `Frozen` result offers them."""

    def __init__(self, query: Query) -> None:
        self.query, self.text, self.pins = query, query.text, query.pins
        self.method, self.task = query.method, query.model.task
        self.headings = query.method.headings

    @property
    def confidences(self) -> dict[str, float]:
        findings = self.query.dictionary.findings if self.query.dictionary else []
        return {each.text: round(each.confidence, 2) for each in findings if each.weight > 0}

    @property
    def chapters(self) -> Sequence[Section]:
        return self.query.collection.chapters

    @property
    def edges(self) -> list[int]:
        return self.query.collection.page_edges

    @property
    def index(self) -> Index:
        return self.query.index

    @property
    def keywords(self) -> list[Keyword]:
        return rank_keywords(self.index.counts, self.query.model, KEYWORDS_SHOWN, self.method.keep)

    def parts(self) -> Iterator[tuple[int, Snapshot]]:
        """Yields the whole result a part at a time, each with its start."""
        for start, text, pins in self.query.collection.parts(self.method, self.pins, while_wanted):
            yield start, _snapshot(self.method, text, pins, self.query.search)

    def spans(self) -> Iterator[tuple[int, list[Span]]]:
        """Yields the parts' spans alone, which is quicker for having no probabilities."""
        for start, text, pins in self.query.collection.parts(self.method, self.pins, while_wanted):
            yield start, self.method.spans(text, pins)

    def excerpt(self, start: int, end: int) -> Snapshot:
        return analyse(self.query.excerpt(start, end))


def analyse(query: Query, keywords: int = 0) -> Snapshot:
    """Computes the whole result of a query whose text is short enough for a page or a link."""
    snapshot = _snapshot(query.method, query.text, query.pins, query.search)
    if keywords and query.model.task == "words":
        return replace(snapshot, keywords=query.method.keywords(query.text, keywords, query.pins))
    return snapshot


def _snapshot(method: Method, text: str, pins: Sequence[Pin], search: bool) -> Snapshot:
    analysis = method.analyze(text, pins)
    if search and analysis.task == "words":
        return Snapshot(analysis, search_spans(analysis.spans, method.model, method.dictionary))
    return Snapshot(analysis)
