"""The index of a text: its words or entities by count, and each one's occurrences in context."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from hmmweb.results.live import Result
from hmmweb.results.paging import page_of

CONTEXT_CHARACTERS = 40


class Entry(NamedTuple):
    text: str
    label: str | None
    occurrences: int
    first: int
    """Where it first occurs. Links name an entry by this, so that no text is put in a URL."""


class Occurrence(NamedTuple):
    page: int
    start: int
    before: str
    text: str
    label: str | None
    after: str


def entries(source: Result) -> list[Entry]:
    """The most frequent first, punctuation included."""
    tallies: dict[tuple[str, str | None], list[int]] = {}
    for start, text, label in source.mentions():
        if tally := tallies.get((text, label)):
            tally[0] += 1
        else:
            tallies[text, label] = [1, start]
    found = (Entry(*key, count, first) for key, (count, first) in tallies.items())
    return sorted(found, key=attrgetter("occurrences"), reverse=True)


def occurrences(source: Result, edges: Sequence[int], at: int) -> Iterator[Occurrence]:
    """Those of the span that starts at `at`. Pages are analysed only as they are needed."""
    text, home = source.text, page_of(edges, bisect_right(edges, at))
    spans = source.excerpt(home.start, home.end).spans
    wanted = next((span for span in spans if home.start + span.start == at), None)
    for page, (start, end) in enumerate(pairwise(edges), 1):
        if wanted is None or wanted.text not in text[start:end]:
            continue
        for span in source.excerpt(start, end).spans:
            if (span.text, span.label) == (wanted.text, wanted.label):
                first, last = start + span.start, start + span.end
                before = text[max(first - CONTEXT_CHARACTERS, 0) : first]
                after = text[last : last + CONTEXT_CHARACTERS]
                yield Occurrence(page, first, before, span.text, span.label, after)
