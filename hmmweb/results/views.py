"""What each view of a result shows, whether the result is live or was shared."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any

from flask import request

from hmmcore.keyword_weights import rank_keywords
from hmmcore.parts_of_speech import TAG_NAMES
from hmmweb.display.labels import ENTITY_NAMES
from hmmweb.results import index, picture
from hmmweb.results.downloads import FORMATS
from hmmweb.results.live import KEYWORDS_SHOWN, Live, Result
from hmmweb.results.paging import Page, listing, page_edges, page_of

ENTRIES_PER_PAGE = 90
OCCURRENCES_PER_PAGE = 50


def shown(source: Result, at: int | None = None) -> dict[str, Any]:
    """The context of demo/result.html, for the view and the page that the request asks for."""
    if not source.text.strip():
        return {"view": "empty", "page": page_of([0, 0], 1)}
    at = request.args.get("at", at, int)
    edges = page_edges(source.text)
    page = requested_page(edges)
    match request.values.get("view"):
        case "index":
            context = _index(source)
        case "occurrences" if at is not None:
            context = _occurrences(source, edges, at)
        case "keywords" if source.task == "words":
            context = _keywords(source)
        case _:
            page = page if at is None else page_of(edges, bisect_right(edges, at))
            context = _text(source, page, at)
    return context | {"task": source.task, "page": page, "exports": FORMATS}


def requested_page(edges: Sequence[int]) -> Page:
    return page_of(edges, request.values.get("page", 1, int))


def _text(source: Result, page: Page, at: int | None) -> dict[str, Any]:
    record = source.excerpt(page.start, page.end).record()
    labels = (span["label"] for span in record["spans"])
    return {
        "view": "text",
        "record": record,
        "marked": () if at is None else (at - page.start,),
        "picture": picture.draw(record) if record["tokens"] else None,
        "label_counts": Counter(filter(None, labels)).most_common(),
        "label_names": TAG_NAMES if source.task == "tags" else ENTITY_NAMES,
    }


def _index(source: Result) -> dict[str, Any]:
    label = request.args.get("label")
    entries, label_counts = index.entries(source), Counter[str]()
    for entry in sorted(entries, key=attrgetter("first")):
        if entry.label:
            label_counts[entry.label] += entry.occurrences
    listed = [
        entry
        for entry in entries
        if (not label or entry.label == label) and any(map(str.isalnum, entry.text))
    ]
    return {
        "view": "index",
        "label": label,
        "label_counts": label_counts.most_common(),
        "entries": listing(listed, _requested_part(), ENTRIES_PER_PAGE),
    }


def _occurrences(source: Result, edges: Sequence[int], at: int) -> dict[str, Any]:
    """The index passes on its count, which spares going through the whole text again."""
    part = min(max(_requested_part(), 1), len(source.text))
    found = list(islice(index.occurrences(source, edges, at), part * OCCURRENCES_PER_PAGE))
    total = max(request.args.get("count", 0, int), len(found))
    shown = listing(found, part, OCCURRENCES_PER_PAGE)
    pages = -(-total // OCCURRENCES_PER_PAGE)
    return {"view": "occurrences", "at": at, "found": replace(shown, pages=pages, total=total)}


def _keywords(source: Result) -> dict[str, Any]:
    entries = index.entries(source)
    if isinstance(source, Live):
        counts = Counter({entry.text: entry.occurrences for entry in entries})
        keywords = rank_keywords(counts, source.query.model, KEYWORDS_SHOWN)
    else:
        keywords = source.keywords or []
    firsts = {entry.text: entry.first for entry in entries}
    return {"view": "keywords", "keywords": keywords, "firsts": firsts}


def _requested_part() -> int:
    return request.args.get("part", 1, int)
