"""A query's result, computed only as far as it is looked at: a book opens on its first page."""

from dataclasses import dataclass
from functools import cached_property

from hmmcore.analysis import Span
from hmmcore.names import join_name_spans, join_names
from hmmcore.ranking import Keyword, rank_keywords
from hmmcore.search import search_spans
from hmmweb.query import Query
from hmmweb.results.snapshot import Snapshot

KEYWORDS_SHOWN = 30


@dataclass(frozen=True)
class Live:
    query: Query

    @property
    def text(self) -> str:
        return self.query.text

    @property
    def task(self) -> str:
        return self.query.model.task

    @cached_property
    def spans(self) -> list[Span]:
        """Those of the whole text, without probabilities."""
        query = self.query
        spans = query.model.spans(query.text, query.dictionary, query.pins)
        is_joined = query.whole_names and self.task == "words"
        return (
            join_name_spans(query.text, spans, query.dictionary, query.pins) if is_joined else spans
        )

    @property
    def keywords(self) -> list[Keyword]:
        return rank_keywords((span.text for span in self.spans), self.query.model, KEYWORDS_SHOWN)

    def excerpt(self, start: int, end: int) -> Snapshot:
        return analyse(self.query.excerpt(start, end))


Source = Live | Snapshot
"""What a page can show: a query's result, or a link's."""


def analyse(query: Query, keywords: int = 0) -> Snapshot:
    """The one way from a query to a result, for pages, links, exports and the API."""
    model, dictionary = query.model, query.dictionary
    analysis = model.analyze(query.text, dictionary, query.pins)
    if model.task != "words":
        return Snapshot(analysis)
    if query.whole_names:
        analysis = join_names(analysis, dictionary, query.pins)
    words = (span.text for span in analysis.spans)
    return Snapshot(
        analysis,
        search_spans(analysis.spans, model, dictionary) if query.search else None,
        rank_keywords(words, model, keywords) if keywords else None,
    )
