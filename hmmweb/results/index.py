"""The index of a text: its words or entities by count, and each one's occurrences in context."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hmmcore.analysis import Span

CONTEXT_CHARACTERS = 40


class Entry(NamedTuple):
    text: str
    label: str | None
    occurrences: int
    first: int
    """Where it first occurs. Links name an entry by this, so that no text is put in a URL."""


class Occurrence(NamedTuple):
    before: str
    span: Span
    after: str


def entries(spans: Sequence[Span]) -> list[Entry]:
    """The most frequent first, and no punctuation."""
    counts = Counter((span.text, span.label) for span in spans)
    firsts = {(span.text, span.label): span.start for span in reversed(spans)}
    return [
        Entry(text, label, count, firsts[text, label])
        for (text, label), count in counts.most_common()
        if any(map(str.isalnum, text))
    ]


def occurrences(spans: Sequence[Span], at: int) -> list[Span]:
    """Every span with the text and the label of the one that starts at `at`."""
    wanted = next(((span.text, span.label) for span in spans if span.start == at), None)
    return [span for span in spans if (span.text, span.label) == wanted]


def in_context(text: str, span: Span) -> Occurrence:
    before = text[max(span.start - CONTEXT_CHARACTERS, 0) : span.start]
    return Occurrence(before, span, text[span.end : span.end + CONTEXT_CHARACTERS])
