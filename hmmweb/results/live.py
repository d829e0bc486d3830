"""A query's result, computed only as far as it is looked at: a book opens on its first page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, compress, repeat

from hmmcore.keyword_weights import rank_keywords
from hmmcore.search import search_spans
from hmmweb.results.parts import split_query
from hmmweb.results.query import Query
from hmmweb.results.snapshot import Mention, Snapshot, mentions_of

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

    def parts(self) -> Iterator[tuple[int, Snapshot]]:
        """The whole result, a part at a time, each with its start."""
        return ((start, analyse(part)) for start, part in split_query(self.query))

    def mentions(self) -> Iterator[Mention]:
        """Those of the whole text, from the best path alone."""
        for start, part in split_query(self.query):
            model, dictionary = part.model, part.dictionary
            if self.task == "words" and not part.pins:
                words = model.cut(part.text, dictionary)
                pieces = zip(accumulate(map(len, words), initial=start), words, repeat(None))
                yield from compress(pieces, map(str.strip, words))
                continue
            spans = model.spans(part.text, dictionary, part.pins)
            yield from mentions_of(spans, start)

    def excerpt(self, start: int, end: int) -> Snapshot:
        return analyse(self.query.excerpt(start, end))


Result = Live | Snapshot
"""What a page can show: a query's result, or a link's."""


def analyse(query: Query, keywords: int = 0) -> Snapshot:
    """The one way from a query to a result, for pages, links, exports and the API."""
    model, dictionary = query.model, query.dictionary
    analysis = model.analyze(query.text, dictionary, query.pins)
    if model.task != "words":
        return Snapshot(analysis)
    words = (span.text for span in analysis.spans)
    return Snapshot(
        analysis,
        search_spans(analysis.spans, model, dictionary) if query.search else None,
        rank_keywords(words, model, keywords) if keywords else None,
    )
