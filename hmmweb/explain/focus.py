"""A `Focus` is the place in a text that a panel is about. Only its sentence is decoded."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from hmmcore import Model
from hmmcore.analysis import Analysis
from hmmcore.corrections import Doubt, least_certain
from hmmcore.errors import InputError
from hmmweb.workspace.paging import Page, page_of
from hmmweb.workspace.query import Pin, Query


@dataclass(frozen=True)
class Focus:
    query: Query
    page: Page
    sentences: list[tuple[int, int]]
    """These are the page's sentences, as offsets in the whole text."""
    number: int
    start: int
    end: int
    """`start` and `end` are the chosen stretch's offsets in the sentence. A gap's are equal."""

    @classmethod
    def find(cls, query: Query, start: int | None, end: int | None, page_number: int) -> "Focus":
        """Finds the focus. With no `start` or `end`, it is the page's or sentence's least sure."""
        edges = query.edges
        page = page_of(edges, page_number if start is None else bisect_right(edges, start))
        found = query.prose.excerpt(page.start, page.end).sentences
        sentences = [(page.start + first, page.start + last) for first, last in found]
        if not sentences:
            raise InputError("There is no text to explain.")
        if start is None:
            doubt = doubts_on(query, page)[0]
            start, end = doubt.start, doubt.end
        number = max(0, bisect_right(sentences, start, key=lambda sentence: sentence[0]) - 1)
        first, last = sentences[number]
        start = min(max(start, first), last)
        focus = cls(query, page, sentences, number, start - first, start - first)
        if end is None:  # A sentence, with no place in it.
            doubt = least_certain(focus.analysis)[0]
            return replace(focus, start=doubt.start, end=doubt.end)
        return replace(focus, end=min(max(end, start), last) - first)

    @property
    def offset(self) -> int:
        return self.sentences[self.number][0]

    @cached_property
    def text(self) -> str:
        return self.query.prose.excerpt(*self.sentences[self.number])

    @cached_property
    def model(self) -> Model:
        return self.query.model.choose(self.text)

    @property
    def model_id(self) -> str:
        return self.model.name if self.query.model_id == "auto" else self.query.model_id

    @cached_property
    def sentence_query(self) -> Query:
        return self.query.excerpt(*self.sentences[self.number])

    @property
    def pins(self) -> list[Pin]:
        return list(self.sentence_query.pins)

    @property
    def constraints(self) -> dict[str, Any]:
        return {"dictionary": self.query.dictionary, "pins": self.pins}

    @cached_property
    def analysis(self) -> Analysis:
        return self.model.analyze(self.text, **self.constraints)

    @property
    def tokens(self) -> range:
        """Returns the tokens that the chosen stretch touches, or the one after a gap."""
        starts, ends = self.analysis.offsets.T
        first = min(int(ends.searchsorted(self.start, "right")), len(ends) - 1)
        return range(first, max(first + 1, int(starts.searchsorted(self.end))))

    @property
    def pieces(self) -> list[tuple[int, int]]:
        """Lists what can be chosen: each span, and each token outside one."""
        ends = {span.start: span.end for span in self.analysis.spans}
        pieces: list[tuple[int, int]] = []
        for start, end in self.analysis.offsets.tolist():
            if not pieces or start >= pieces[-1][1]:
                pieces.append((start, ends.get(start, end)))
        return pieces


def doubts_on(query: Query, page: Page) -> list[Doubt]:
    """Each sentence of the page, least certain first, with offsets in the whole text."""
    excerpt = query.excerpt(page.start, page.end)
    analysis = query.model.analyze(excerpt.text, query.dictionary, excerpt.pins)
    return [doubt.moved(page.start) for doubt in least_certain(analysis)]
