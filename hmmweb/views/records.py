"""The record of a whole text, for the API and exports, gathered from its parts in little memory.

All of it is computed before any is sent, so that a fault is still an error reply.
"""

import pickle
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Analysis, Span
from hmmcore.analysis.likely import is_likely, likely_spans
from hmmcore.analysis.rows import Row, Rows, TokenBatch, span_batches
from hmmcore.errors import InputError
from hmmcore.frequencies.keywords import Keyword
from hmmweb.links.frozen import Result
from hmmweb.workspace.live import Live

TOKENS_PER_PAGE = 10_000
_SPANS_KEPT_WHOLE = 150_000


class PackedSpans:
    """Spans that are read back as rows. A book's are compressed, to a twentieth of the memory."""

    def __init__(self) -> None:
        self._parts: list[tuple[int, Sequence[Span] | bytes]] = []
        self._count = 0

    def add(self, spans: Sequence[Span], offset: int) -> None:
        self._count += len(spans)
        if self._count <= _SPANS_KEPT_WHOLE:
            self._parts.append((offset, spans))
        else:
            columns = list(zip(*spans, strict=True))
            self._parts.append((offset, zlib.compress(pickle.dumps(columns), level=1)))

    def rows(self) -> Rows:
        return Rows.of(
            chain.from_iterable(span_batches(_unpacked(part), at) for at, part in self._parts)
        )


def _unpacked(part: Sequence[Span] | bytes) -> Iterable[tuple[Any, ...]]:
    if not isinstance(part, bytes):
        return part
    return zip(*pickle.loads(zlib.decompress(part)), strict=True)


@dataclass
class Whole:
    text: str
    task: str
    model: str = ""
    spans: PackedSpans = field(default_factory=PackedSpans)
    search: PackedSpans | None = None
    label_counts: Counter[str] = field(default_factory=Counter)
    sentences: list[NDArray[np.int64]] = field(default_factory=list)
    tokens: list[tuple[Analysis, int, int, int]] = field(default_factory=list)
    """The parts that have tokens of the page, with their first and end, and the part's start."""
    states: Sequence[str] = ()
    """All that a token needs a probability for, if the parts were in different languages."""
    token_page: dict[str, int] | None = None

    def record(self, keywords: Sequence[Keyword] | None = None) -> Row:
        """The library's lazy record, with every span but one page of the tokens."""
        record: Row = {
            "text": self.text,
            "model": self.model,
            "task": self.task,
            "spans": self.spans.rows(),
            "sentences": chain.from_iterable(part.tolist() for part in self.sentences),
        }
        if self.token_page:
            record |= {"tokens": Rows.of(self._token_batches()), "token_page": self.token_page}
        if self.search is not None:
            record["search"] = self.search.rows()
        if keywords is not None:
            record["keywords"] = [keyword._asdict() for keyword in keywords]
        return record

    def _token_batches(self) -> Iterator[TokenBatch]:
        for part, *place in self.tokens:
            yield from (part.among_states(self.states) if self.states else part).token_batches(
                *place
            )


def _without_guesses(terms: Sequence[Span], least: float) -> list[Span]:
    """A word follows the words inside it, which have no probability and go with it."""
    kept, is_kept = [], True
    for term in reversed(terms):
        if is_kept := is_kept if term.probability is None else is_likely(term, least):
            kept.append(term)
    return kept[::-1]


def gather(source: Result, page: int = 1, tokens: bool = True, least: float = 0) -> Whole:
    """Spans with a probability under `least` are left out."""
    whole, models, total = Whole(source.text, source.task), set(), 0
    edges = (page - 1) * TOKENS_PER_PAGE, page * TOKENS_PER_PAGE
    for start, part in source.parts():
        analysis = part.analysis
        models.add(analysis.model)
        spans = likely_spans(analysis.spans, least)
        whole.spans.add(spans, start)
        if analysis.task != "words":
            whole.label_counts.update(span.label for span in spans if span.label)
        whole.sentences.append(np.array(analysis.sentences, np.int64) + start)
        if part.search is not None:
            whole.search = whole.search or PackedSpans()
            whole.search.add(_without_guesses(part.search, least), start)
        if tokens and edges[0] < total + len(analysis.path) and total < edges[1]:
            whole.tokens.append((analysis, max(edges[0] - total, 0), edges[1] - total, start))
        total += len(analysis.path)
    whole.model = models.pop()
    if models and isinstance(source, Live):  # The parts were in different languages.
        whole.model, whole.states = source.query.model.name, ("O", *source.query.model.labels)
    pages = max(-(-total // TOKENS_PER_PAGE), 1)
    if not 1 <= page <= pages:
        raise InputError("“page” must be from 1 to %(pages)s.", pages=pages)
    if tokens:
        whole.token_page = {"page": page, "pages": pages, "size": TOKENS_PER_PAGE, "total": total}
    return whole
