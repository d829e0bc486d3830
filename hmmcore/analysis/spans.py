"""A stretch of text with its label, as every result has them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

DecidedBy = Literal["model", "dictionary", "pin"]
DOUBTFUL_BELOW = 0.8
"""The probability under which a span is drawn as doubtful."""


class Span(NamedTuple):
    """A word (no label), an entity, or a token with its tag."""

    start: int
    end: int
    text: str
    label: str | None
    probability: float | None = None
    """That of the whole span with exactly these ends; None where it was not computed."""
    source: DecidedBy = "model"

    @property
    def place(self) -> tuple[int, int, str | None]:
        """As a pin names it."""
        return self.start, self.end, self.label

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, *self[2:])


def span_rows(spans: Iterable[tuple[Any, ...]], offset: int = 0) -> Iterator[dict[str, Any]]:
    """Spans as a record has them, moved on by `offset`. Twice as quick as `_asdict`."""
    for start, end, text, label, probability, source in spans:
        yield {
            "start": start + offset,
            "end": end + offset,
            "text": text,
            "label": label,
            "probability": probability,
            "source": source,
        }
