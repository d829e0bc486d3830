"""A `Snapshot` is a result computed in full, as a page shows it and a link stores it."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hmmcore.analysis import Analysis, Span, span_rows

STORED_TYPES = {"offsets": "<i8", "path": "<i4", "posteriors": "<f8"}


@dataclass(frozen=True)
class Snapshot:
    analysis: Analysis
    search: list[Span] | None = None
    """In search mode this lists each word and the words inside it."""

    def record(self) -> dict[str, Any]:
        """Return the whole record at once, for a page to show."""
        search = {} if self.search is None else {"search": list(span_rows(self.search))}
        return self.analysis.to_dict() | search

    def excerpt(self, start: int, end: int) -> "Snapshot":
        """Return the part that lies in `text[start:end]`, with offsets that count from `start`."""
        whole = self.analysis
        rows = slice(*np.searchsorted(whole.offsets[:, 0], [start, end]))
        sentences = [
            (max(first, start) - start, min(last, end) - start)
            for first, last in whole.sentences
            if first < end and last > start
        ]
        analysis = replace(
            whole,
            text=whole.text[start:end],
            spans=_clipped(whole.spans, start, end),
            sentences=sentences,
            offsets=whole.offsets[rows] - start,
            path=whole.path[rows],
            posteriors=whole.posteriors[rows],
        )
        return Snapshot(analysis, self.search and _clipped(self.search, start, end))

    def pack(self) -> dict[str, Any]:
        """Return JSON data. The arrays go as bytes, which is exact, small and quick to open."""
        fields: dict[str, Any] = dict(vars(self.analysis), states=list(self.analysis.states))
        for name, stored_type in STORED_TYPES.items():
            fields[name] = pack_array(fields[name], stored_type)
        return {"analysis": fields, "search": self.search}

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> "Snapshot":
        fields, search = dict(packed["analysis"]), packed["search"]
        for name, stored_type in STORED_TYPES.items():
            fields[name] = unpack_array(fields[name], stored_type)
        fields["offsets"] = fields["offsets"].reshape(-1, 2)
        fields["posteriors"] = fields["posteriors"].reshape(-1, len(fields["states"]))
        fields["spans"] = list(map(Span._make, fields["spans"]))
        return cls(Analysis(**fields), search and list(map(Span._make, search)))


def pack_array(array: np.ndarray, stored_type: str) -> str:
    return b64encode(array.astype(stored_type).tobytes()).decode()


def unpack_array(packed: str, stored_type: str) -> np.ndarray:
    return np.frombuffer(b64decode(packed), stored_type)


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
