"""These functions show long texts and long lists a page at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Page(NamedTuple):
    number: int
    pages: int
    start: int
    end: int


class Listing(NamedTuple):
    number: int
    pages: int
    total: int
    rows: Sequence[Any]


def page_of(edges: Sequence[int], number: int) -> Page:
    """Returns the nearest page to `number`, since the text may have shrunk meanwhile."""
    pages = len(edges) - 1
    number = min(max(number, 1), pages)
    return Page(number, pages, edges[number - 1], edges[number])


def listing(items: Sequence[Any], number: int, size: int) -> Listing:
    page = page_of([*range(0, len(items) or 1, size), len(items)], number)
    return Listing(page.number, page.pages, len(items), items[page.start : page.end])
