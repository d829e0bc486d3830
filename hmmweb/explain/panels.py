"""These functions give each panel's contents as JSON data, so that a link can keep them."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from hmmcore.analysis import Reading, Span
from hmmcore.explanation import explain
from hmmcore.explanation.inspection import lattice_of
from hmmcore.inference import Lattice
from hmmweb.display.trellis.tables import Tables
from hmmweb.explain.focus import Focus

LISTED_TERMS = 5
CONTEXT_TOKENS = 12
Fields = dict[str, Any]


def why(focus: Focus) -> Fields:
    found = explain(focus.model, focus.text, focus.start, focus.end, **focus.constraints)
    # Not `to_dict`, which would fix the language of the descriptions.
    terms = [
        term._asdict() | {"best": vars(term.best), "rival": vars(term.rival)}
        for term in found.terms
    ]
    rest = terms[LISTED_TERMS:]
    return {
        "best": _reading(focus, found.best, found.rival or found.best),
        "rival": found.rival and _reading(focus, found.rival, found.best),
        "log_odds": found.log_odds if found.rival else None,
        "terms": terms[:LISTED_TERMS],
        "rest": {"terms": len(rest), "difference": sum(term["difference"] for term in rest)},
    }


def main_reason(terms: Sequence[Fields]) -> Fields | None:
    """Returns the largest term in favour that a reader can check, by counts or by the document.

    Counts that favour the rival are never quoted. Adding one to each can turn a textbook model's.
    """

    def rate(factor: Fields) -> float:
        return factor["count"] / factor["total"] if factor["total"] else 0.0

    in_favour = [t for t in terms if t["difference"] > 0 and rate(t["best"]) >= rate(t["rival"])]
    checkable = [t for t in in_favour if t["kind"] == "evidence" or t["best"]["count"]]
    return next(iter(checkable or in_favour), None)


def readings(focus: Focus, n: int) -> Fields:
    found = focus.model.readings(focus.text, n, **focus.constraints)
    return {"n": n, "readings": [_reading(focus, reading, found[0]) for reading in found]}


def tables(focus: Focus) -> Tables:
    by_tag = np.argsort(focus.model.graph.tags, kind="stable").tolist()
    return Tables.of(*lattice_of(focus.model, focus.text, **focus.constraints), order=by_tag)


def pack(tables: Tables) -> Fields:
    """The lattice holds the scores of its own sentence only, so it gives away no private model."""
    file = io.BytesIO()
    fields = tables.lattice._asdict().items()
    arrays: dict[str, Any] = {name: a for name, a in fields if isinstance(a, np.ndarray)}
    np.savez_compressed(file, **arrays)
    packed = base64.b64encode(file.getvalue()).decode()
    names = {name: list(getattr(tables, name)) for name in ("tokens", "states", "order")}
    return names | {"lattice": packed}


def unpack(fields: Fields) -> Tables:
    arrays = np.load(io.BytesIO(base64.b64decode(fields["lattice"])), allow_pickle=False)
    return Tables.of(fields["tokens"], fields["states"], Lattice(**arrays), fields["order"])


def _reading(focus: Focus, reading: Reading, other: Reading) -> Fields:
    """Returns a reading with how it differs from `other`: its own spans, and those it lacks."""
    theirs, ours = ({span.place for span in each.spans} for each in (other, reading))
    added = [span for span in reading.spans if span.place not in theirs]
    dropped = [span for span in other.spans if span.place not in ours]
    uncovered = [pin for span in dropped for pin in _uncovered(span, added)]
    differences = sorted([*(span.place for span in added), *uncovered], key=lambda pin: pin[0])
    window = 0, len(focus.text)
    if differences:
        window = _window(focus, reading, differences[0][0], differences[-1][1])
    return reading.to_dict() | {"differences": differences, "window": window}


def _window(focus: Focus, reading: Reading, start: int, end: int) -> tuple[int, int]:
    """Returns enough of a long sentence to place a stretch of it, with no span cut in two."""
    starts, ends = focus.analysis.offsets.T
    if len(starts) <= 3 * CONTEXT_TOKENS:
        return 0, len(focus.text)
    first = int(starts[max(0, starts.searchsorted(start) - CONTEXT_TOKENS)])
    last = int(ends[min(len(ends) - 1, ends.searchsorted(end) + CONTEXT_TOKENS)])
    touched = [span for span in reading.spans if span.start < last and span.end > first]
    return min([first, *(s.start for s in touched)]), max([last, *(s.end for s in touched)])


def _uncovered(span: Span, covers: Sequence[Span]) -> list[tuple[int, int, None]]:
    edges = [edge for c in covers if c.start < span.end and span.start < c.end for edge in c[:2]]
    edges = [span.start, *edges, span.end]
    stretches = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = span.text[start - span.start : max(start, end) - span.start]
        if piece.strip():
            start += len(piece) - len(piece.lstrip())
            stretches.append((start, start + len(piece.strip()), None))
    return stretches
