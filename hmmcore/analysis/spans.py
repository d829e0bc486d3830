"""A span is a stretch of text with its label. Every result is made of spans."""

from typing import Literal, NamedTuple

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
    """The probability of a span with exactly these ends and this label, if it was computed."""
    source: DecidedBy = "model"

    @property
    def place(self) -> tuple[int, int, str | None]:
        """The start, end and label, which is how a pin names this span."""
        return self.start, self.end, self.label

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, *self[2:])
