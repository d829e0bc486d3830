"""What each panel shows, as JSON data with offsets in the sentence, so that a link can keep it."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from hmmcore.analysis import Reading, Span
from hmmcore.explanation import explain
from hmmcore.inference import Lattice
from hmmcore.inspection import lattice_of
from hmmweb.explain.focus import Focus
from hmmweb.trellis.tables import Tables

LISTED_TERMS = 5
Fields = dict[str, Any]


def why(focus: Focus) -> Fields:
    found = explain(focus.model, focus.text, focus.start, focus.end, **focus.constraints)
    # Not `to_dict`, which would fix the language of the descriptions.
    terms = [
        term._asdict() | {"best": term.best._asdict(), "rival": term.rival._asdict()}
        for term in found.terms
    ]
    rest = terms[LISTED_TERMS:]
    return {
        "best": _reading(found.best, found.rival or found.best),
        "rival": found.rival and _reading(found.rival, found.best),
        "log_odds": found.log_odds if found.rival else None,
        "terms": terms[:LISTED_TERMS],
        "rest": {"terms": len(rest), "difference": sum(term["difference"] for term in rest)},
    }


def readings(focus: Focus, n: int) -> Fields:
    found = focus.model.readings(focus.text, n, **focus.constraints)
    return {"n": n, "readings": [_reading(reading, found[0]) for reading in found]}


def tables(focus: Focus) -> Tables:
    return Tables.of(*lattice_of(focus.model, focus.text, **focus.constraints))


def pack(tables: Tables) -> Fields:
    """The lattice holds the scores of its own sentence only, so it gives away no private model."""
    file = io.BytesIO()
    np.savez_compressed(file, **tables.lattice._asdict())
    packed = base64.b64encode(file.getvalue()).decode()
    return {"tokens": list(tables.tokens), "states": list(tables.states), "lattice": packed}


def unpack(fields: Fields) -> Tables:
    arrays = np.load(io.BytesIO(base64.b64decode(fields["lattice"])), allow_pickle=False)
    return Tables.of(fields["tokens"], fields["states"], Lattice(**arrays))


def _reading(reading: Reading, other: Reading) -> Fields:
    """With how it differs from `other`: spans only it has, and stretches only `other` marks."""
    theirs, ours = ({_identity(span) for span in each.spans} for each in (other, reading))
    added = [span for span in reading.spans if _identity(span) not in theirs]
    dropped = [span for span in other.spans if _identity(span) not in ours]
    return {
        **reading.to_dict(),
        "differences": sorted(
            [*map(_identity, added), *(pin for span in dropped for pin in _uncovered(span, added))],
            key=lambda pin: pin[0],
        ),
    }


def _identity(span: Span) -> tuple[int, int, str | None]:
    return span.start, span.end, span.label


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
