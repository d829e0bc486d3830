"""This lays out scores as a table for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any
from unicodedata import east_asian_width

_RULES = {
    "conlleval": "Spans are read by conlleval's rule.",
    "strict": "Spans are read strictly: one that breaks its tag scheme is none.",
}


def score_lines(scores: Mapping[str, Any]) -> Iterator[str]:
    """Lays out the result of `Evaluation.to_dict()`."""
    rows = [*scores["labels"].items(), ("all spans", scores), ("all tokens", scores["tokens"])]
    width = max(_columns(name) for name, _ in rows)
    yield f"{'':{width}}  precision  recall      F1     gold"
    for name, row in rows:
        figures = f"{row['precision']:11.2%}{row['recall']:8.2%}{row['f1']:8.2%}{row['gold']:9,}"
        yield name + " " * (width - _columns(name)) + figures
    if scores["calibration_error"] is not None:
        yield f"Calibration error: {scores['calibration_error']:.4f}"
    if scores["labels"]:
        yield _RULES[scores["rule"]]


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
