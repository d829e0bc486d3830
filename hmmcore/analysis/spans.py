"""A stretch of text with its label, as every result has them."""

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
    """That of the whole span with exactly these ends; None where it was not computed."""
    source: DecidedBy = "model"

    @property
    def place(self) -> tuple[int, int, str | None]:
        """As a pin names it."""
        return self.start, self.end, self.label

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, *self[2:])
