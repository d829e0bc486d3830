"""Long texts and long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from hmmcore.text.sentences import split_sentences

PAGE_CHARACTERS = 2_000

Item = TypeVar("Item")


class Page(NamedTuple):
    number: int
    pages: int
    start: int
    end: int


@dataclass(frozen=True)
class Listing(Generic[Item]):
    number: int
    pages: int
    total: int
    rows: Sequence[Item]


def page_edges(text: str) -> list[int]:
    """0, where each later page starts, and the text's length.

    Pages end between sentences, so that one analysed alone reads as it does in the whole text.
    Only a sentence longer than a page is broken.
    """
    edges = [0]
    if len(text) > PAGE_CHARACTERS:
        for start, end in split_sentences(text):
            if end - edges[-1] > PAGE_CHARACTERS:
                first = edges[-1] + PAGE_CHARACTERS if start == edges[-1] else start
                edges.extend(range(first, end, PAGE_CHARACTERS))
    return [*edges, len(text)]


def page_of(edges: Sequence[int], number: int) -> Page:
    """The nearest page to `number`, since the text may have shrunk since it was asked for."""
    pages = len(edges) - 1
    number = min(max(number, 1), pages)
    return Page(number, pages, edges[number - 1], edges[number])


def listing(items: Sequence[Item], number: int, size: int) -> Listing[Item]:
    page = page_of([*range(0, len(items) or 1, size), len(items)], number)
    return Listing(page.number, page.pages, len(items), items[page.start : page.end])
