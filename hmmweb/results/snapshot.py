"""A result computed in full: what the API answers with and what a link stores."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hmmcore.analysis import Analysis, Span
from hmmcore.errors import InputError
from hmmcore.ranking import Keyword

TOKENS_PER_PAGE = 10_000
STORED_TYPES = {"offsets": "<i8", "path": "<i4", "posteriors": "<f8"}


@dataclass(frozen=True)
class Snapshot:
    analysis: Analysis
    search: list[Span] | None = None
    """In search mode, each word and the words inside it."""
    keywords: list[Keyword] | None = None

    @property
    def text(self) -> str:
        return self.analysis.text

    @property
    def task(self) -> str:
        return self.analysis.task

    @property
    def spans(self) -> list[Span]:
        return self.analysis.spans

    def record(self, page: int = 1, tokens: bool = True) -> dict[str, Any]:
        """The library's record, with every span but one page of the tokens."""
        total = len(self.analysis.path)
        pages = max(-(-total // TOKENS_PER_PAGE), 1)
        if not 1 <= page <= pages:
            raise InputError("“page” must be from 1 to %(pages)s.", pages=pages)
        rows = slice((page - 1) * TOKENS_PER_PAGE, page * TOKENS_PER_PAGE) if tokens else slice(0)
        record = _with_tokens(self.analysis, rows).to_dict()
        if tokens:
            record["token_page"] = {
                "page": page,
                "pages": pages,
                "size": TOKENS_PER_PAGE,
                "total": total,
            }
        else:
            del record["tokens"]
        for name, items in ("search", self.search), ("keywords", self.keywords):
            if items is not None:
                record[name] = [item._asdict() for item in items]
        return record

    def excerpt(self, start: int, end: int) -> "Snapshot":
        """The part that lies in `text[start:end]`, with offsets that count from `start`."""
        whole = self.analysis
        part = _with_tokens(whole, slice(*np.searchsorted(whole.offsets[:, 0], [start, end])))
        sentences = [
            (max(first, start) - start, min(last, end) - start)
            for first, last in whole.sentences
            if first < end and last > start
        ]
        analysis = replace(
            part,
            text=whole.text[start:end],
            spans=_clipped(whole.spans, start, end),
            sentences=sentences,
            offsets=part.offsets - start,
        )
        return Snapshot(analysis, self.search and _clipped(self.search, start, end))

    def pack(self) -> dict[str, Any]:
        """JSON data. The arrays go as bytes, which is exact, small and quick to open."""
        fields: dict[str, Any] = dict(vars(self.analysis), states=list(self.analysis.states))
        for name, stored_type in STORED_TYPES.items():
            fields[name] = b64encode(fields[name].astype(stored_type).tobytes()).decode()
        return {"analysis": fields, "search": self.search, "keywords": self.keywords}

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> "Snapshot":
        fields, search, keywords = dict(packed["analysis"]), packed["search"], packed["keywords"]
        for name, stored_type in STORED_TYPES.items():
            fields[name] = np.frombuffer(b64decode(fields[name]), stored_type)
        fields["offsets"] = fields["offsets"].reshape(-1, 2)
        fields["posteriors"] = fields["posteriors"].reshape(-1, len(fields["states"]))
        fields["spans"] = list(map(Span._make, fields["spans"]))
        return cls(
            Analysis(**fields),
            search and list(map(Span._make, search)),
            keywords and list(map(Keyword._make, keywords)),
        )


def _with_tokens(analysis: Analysis, rows: slice) -> Analysis:
    return replace(analysis, **{name: getattr(analysis, name)[rows] for name in STORED_TYPES})


def _clipped(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    return [
        span._replace(
            start=max(span.start, start) - start,
            end=min(span.end, end) - start,
            text=span.text[max(start - span.start, 0) : end - span.start],
        )
        for span in spans
        if span.start < end and span.end > start
    ]
