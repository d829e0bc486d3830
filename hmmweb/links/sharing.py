"""These functions turn a result into a link, and a link back into a query to edit."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from typing import Any

from flask import abort

from hmmcore.analysis import Span
from hmmcore.dictionary.entries import read_entries
from hmmcore.dictionary.findings import Finding, set_findings_aside
from hmmcore.dictionary.merges import headings_in
from hmmcore.errors import InputError, LimitError
from hmmcore.text.characters import fold
from hmmweb.http.security import owner
from hmmweb.links.counted import CountedIndex
from hmmweb.links.frozen import Frozen, pack_index
from hmmweb.settings import current_settings
from hmmweb.store import links, user_models
from hmmweb.store.catalog import is_built_in
from hmmweb.workspace.paging import page_of
from hmmweb.workspace.place import Place
from hmmweb.workspace.query import KEYWORDS_SHOWN, Query, plain_newlines

VIEW = "result"


def fits_a_link(text: str) -> bool:
    return len(text) <= current_settings().max_link_characters


def share(query: Query, keywords: int = KEYWORDS_SHOWN, name: str = "") -> str:
    """Store a query's result, and return the link's id."""
    frozen = _with_text(query)
    if keywords and query.task == "words":
        frozen = replace(frozen, keywords=query.method.keywords(query.text, keywords, query.pins))
    return links.create(VIEW, vars(replace(frozen, name=name)))


def share_as_shown(query: Query, place: Place, name: str) -> str:
    """Share a view. Of a text too long for a link, that is its page or else its index alone."""
    if not fits_a_link(query.text) and place.view == "text":
        page = page_of(query.edges, place.page)
        return share(query.excerpt(page.start, page.end), name=name)
    index = query.index
    if fits_a_link(query.text):
        frozen = replace(_with_text(query), packed_index=pack_index(index))
    else:
        counted = CountedIndex.counting(index, with_groups=query.task == "entities")
        numbers = {(entry.text, entry.label): entry.first for entry in counted.entries}
        opened = index.entry_at(place.entry)
        place = replace(place, entry=numbers[opened.text, opened.label] if opened else -1)
        frozen = Frozen(query.task, packed_counts=counted.pack())
    confidences = {text: p for text, p in sorted(query.confidences.items()) if text in index.counts}
    keywords = query.keywords if query.task == "words" else []
    frozen = replace(frozen, keywords=keywords, confidences=confidences, place=place.arguments())
    return links.create(VIEW, vars(replace(frozen, name=name)))


def title_of(payload: dict[str, Any]) -> str:
    frozen = Frozen(**payload)
    return frozen.name or frozen.text


def result_of(link: links.SharedLink) -> Frozen:
    return Frozen(**link.payload) if link.view == VIEW else abort(404)


def settings_to_copy(query: Query) -> dict[str, Any]:
    """Return what a link of any view stores as "query", for `copy_of`."""
    if not fits_a_link(query.text):
        raise LimitError(
            "The text is too long to share: the limit is %(limit)s characters.",
            limit=f"{current_settings().max_link_characters:,}",
        )
    copy = _portable(query)
    return {
        "chosen_model": query.chosen_model,
        "task": query.task,
        "entries": copy.entries,
        "pins": copy.pins,
        "whole_names": query.whole_names,
        "search": query.search,
        "discover": copy.discover,
    }


def _portable(query: Query) -> Query:
    """Return a query that reads the same, with only the entries that occur in its text."""
    lines = [query.all_entries, *(finding.line() for finding in query.findings or ())]
    entries = _entries_in_text(query.text, "\n".join(lines))
    if query.discover and query.findings is None:  # The copy will find the same again.
        copy = replace(query, entries=entries, lists=(), decisions=())
        if _best_path(copy) == _best_path(query):
            return copy
        lines += (finding.line() for finding in query.found)
        entries = _entries_in_text(query.text, "\n".join(lines))
    return query.with_entries(entries)


def _best_path(query: Query) -> list[Span]:
    return query.model.spans(query.text, query.dictionary, query.pins)


def _with_text(query: Query) -> Frozen:
    settings = settings_to_copy(query)
    packed, headings = query.snapshot.pack(), headings_in(settings["entries"])
    return Frozen(query.task, "", packed, query=settings, pins=query.pins, headings=headings)


def copy_of(link: links.SharedLink) -> Query:
    """Return a link's query. Only the sharer gets a trained model, whose id grants its use."""
    settings = dict(link.payload.get("query") or abort(404))
    text = result_of(link).text if link.view == VIEW else link.payload["text"]
    model, pins = settings["chosen_model"], tuple(map(tuple, settings["pins"]))
    if model and not is_built_in(model) and not (link.owner == owner() and user_models.get(model)):
        model, pins = "", ()  # The pins may have labels that only that model knows.
    # A form holds neither CRLF nor NUL, and the pins must fit the text that it sends back.
    dropped = [match.start() for match in re.finditer("\r\n", text)]
    pins = tuple((a - bisect_left(dropped, a), b - bisect_left(dropped, b), c) for a, b, c in pins)
    settings.update(chosen_model=model, chosen_task=settings.pop("task"), pins=pins)
    return Query(plain_newlines(text).replace("\0", "\ufffd"), **settings)


def _entries_in_text(text: str, entries: str) -> str:
    """Return the entries that occur in the text. The rest are not the link's to give away."""
    text = fold(" ".join(text.split()))
    pairs = set(map("".join, pairwise(text)))
    return "\n".join(
        line
        for line, folded in zip(entries.split("\n"), fold(entries).split("\n"), strict=True)
        # A line's first two letters rule out most of a large dictionary without reading it.
        if (folded[:2] in pairs or len(folded) < 2 or not folded[:2].isalpha())
        and any(fold(word) in text for word in _words_of(line))
    )


def _words_of(line: str) -> list[str]:
    findings: list[Finding] = []
    try:
        words = read_entries(set_findings_aside([line], findings), 1).words
    except InputError:  # It is clear only beside other lines, so pins will stand in for it.
        return []
    return [*words, *(finding.text for finding in findings), *headings_in(line)]
