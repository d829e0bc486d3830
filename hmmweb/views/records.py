"""The record of a whole text, for the API and exports, is gathered here in little memory.

All of it is computed before any is sent, so that a fault is still an error reply.
"""

import pickle
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from hmmcore.analysis import Span
from hmmcore.analysis.rows import Row, Rows, span_batches
from hmmcore.collection.mentions import with_entries
from hmmcore.errors import InputError
from hmmcore.frequencies.keywords import Keyword
from hmmweb.links.frozen import Result
from hmmweb.workspace.query import Query

TOKENS_PER_PAGE = 10_000
_PACKED_FROM = 250_000
"""Spans past this offset wait compressed, in a twentieth of the memory."""

Parts = Iterable[tuple[int, Sequence[Span] | bytes]]


def gather(
    source: Result,
    page: int = 1,
    tokens: bool = True,
    keywords: Sequence[Keyword] | None = None,
    label_counts: Counter[str] | None = None,
) -> Row:
    """Returns the library's lazy record, with every span but one page of the tokens.

    If `label_counts` is given, the spans' labels are counted into it.
    """
    spans, terms, sentences, paged, models, total = [], [], [], [], set(), 0
    first, end = (page - 1) * TOKENS_PER_PAGE, page * TOKENS_PER_PAGE
    for start, part in source.parts():
        analysis = part.analysis
        models.add(analysis.model)
        spans.append((start, _packed(analysis.spans, start)))
        sentences.append(np.array(analysis.sentences, np.int64) + start)
        if label_counts is not None and analysis.task != "words":
            label_counts.update(span.label for span in analysis.spans if span.label)
        if part.search is not None:
            terms.append((start, _packed(part.search, start)))
        if tokens and first < total + len(analysis.path) and total < end:
            paged.append((analysis, (max(first - total, 0), end - total, start)))
        total += len(analysis.path)
    if len(models) > 1 and isinstance(source, Query):  # The parts were in different languages.
        models, states = {source.model.name}, ("O", *source.model.labels)
        paged = [(analysis.among_states(states), place) for analysis, place in paged]
    pages = max(-(-total // TOKENS_PER_PAGE), 1)
    if not 1 <= page <= pages:
        raise InputError("“page” must be from 1 to %(pages)s.", pages=pages)
    record = record_of(source, spans, models.pop())
    record["sentences"] = chain.from_iterable(part.tolist() for part in sentences)
    if tokens:
        record["tokens"] = Rows.of(chain(*(part.token_batches(*place) for part, place in paged)))
        record["token_page"] = {
            "page": page,
            "pages": pages,
            "size": TOKENS_PER_PAGE,
            "total": total,
        }
    if terms:
        record["search"] = _rows(terms)
    if keywords is not None:
        record["keywords"] = [keyword._asdict() for keyword in keywords]
    return record


def record_of(source: Result, spans: Parts, model: str | None = None) -> Row:
    """Returns a record of spans alone, which are read from `spans` only as it is written."""
    record = {"text": source.text, "model": model, "task": source.task, "spans": _rows(spans)}
    return with_entries(record, source.headings)


def _packed(spans: Sequence[Span], start: int) -> Sequence[Span] | bytes:
    if start < _PACKED_FROM:
        return spans
    return zlib.compress(pickle.dumps(list(zip(*spans, strict=True))), level=1)


def _rows(parts: Parts) -> Rows:
    def unpacked(part: Sequence[Span] | bytes) -> Iterable[tuple]:
        if isinstance(part, bytes):
            return zip(*pickle.loads(zlib.decompress(part)), strict=True)
        return part

    return Rows.of(chain.from_iterable(span_batches(unpacked(part), at) for at, part in parts))
