"""Results as links, and links back as queries."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from typing import Any

from flask import abort

from hmmcore.analysis import Span
from hmmcore.dictionary.entries import read_entries
from hmmcore.dictionary.findings import Finding, set_findings_aside
from hmmcore.errors import InputError, LimitError
from hmmcore.text.characters import fold
from hmmweb.http.security import owner
from hmmweb.links.frozen import Frozen, packed_counts, packed_index
from hmmweb.settings import current_settings
from hmmweb.store import links, user_models
from hmmweb.store.catalog import is_built_in
from hmmweb.workspace.decisions import headings_in
from hmmweb.workspace.live import KEYWORDS_SHOWN, Live, analyse
from hmmweb.workspace.paging import page_edges, page_of
from hmmweb.workspace.place import Place
from hmmweb.workspace.query import Query, plain_newlines
from hmmweb.workspace.requested import web_query

VIEW = "result"


def fits_a_link(text: str) -> bool:
    return len(text) <= current_settings().max_link_characters


def share(query: Query, keywords: int = KEYWORDS_SHOWN) -> str:
    """Store the result, and apart from it what "edit a copy" needs. Returns the link's id."""
    return links.create(VIEW, _text_payload(query, keywords))


def share_as_shown(live: Live, place: Place) -> str:
    """Of a text too long for a link: the page that is shown, or else the index alone."""
    if fits_a_link(live.text):
        payload = _text_payload(live.query, KEYWORDS_SHOWN) | packed_index(live)
        return links.create(VIEW, payload | {"place": place.arguments()})
    if place.view == "text":
        page = page_of(page_edges(live.text), place.page)
        return share(live.query.excerpt(page.start, page.end))
    return links.create(VIEW, packed_counts(live, place))


def result_of(link: links.Link) -> Frozen:
    return Frozen(link.payload) if link.view == VIEW else abort(404)


def settings_to_copy(query: Query) -> dict[str, Any]:
    """What a link of any view stores as "query", for `copy_of`."""
    copy = _portable(query)
    return {
        "chosen_model": query.chosen_model,
        "task": query.model.task,
        "entries": copy.entries,
        "pins": copy.pins,
        "whole_names": query.whole_names,
        "search": query.search,
        "discover": copy.discover,
    }


def _portable(query: Query) -> Query:
    """One that reads the same with no more of the dictionary, or the book, than its text has."""
    lines = [query.all_entries, *(finding.line() for finding in query.findings or ())]
    entries = _entries_in_text(query.text, "\n".join(lines))
    if query.discover and query.findings is None:  # The copy will find the same again.
        copy = replace(query, entries=entries, decisions=())
        if _best_path(copy) == _best_path(query):
            return copy
        lines += (finding.line() for finding in query.found)
        entries = _entries_in_text(query.text, "\n".join(lines))
    return query.with_entries(entries)


def _best_path(query: Query) -> list[Span]:
    return query.model.spans(query.text, query.dictionary, query.pins)


def _text_payload(query: Query, keywords: int) -> dict[str, Any]:
    if not fits_a_link(query.text):
        raise LimitError(
            "The text is too long to share: the limit is %(limit)s characters.",
            limit=f"{current_settings().max_link_characters:,}",
        )
    settings = settings_to_copy(query)
    return {
        "snapshot": analyse(query, keywords).pack(),
        "query": settings,
        "pins": query.pins,
        "headings": headings_in(settings["entries"]),
    }


def copy_of(link: links.Link) -> Query:
    """A trained model comes along only for the sharer: its id would grant its use."""
    settings = dict(link.payload.get("query") or abort(404))
    text = result_of(link).text if link.view == VIEW else link.payload["text"]
    model, pins = settings["chosen_model"], tuple(map(tuple, settings["pins"]))
    if model and not is_built_in(model) and not (link.owner == owner() and user_models.get(model)):
        model, pins = "", ()  # The pins may have labels that only that model knows.
    # A form holds neither CRLF nor NUL, and the pins must fit the text that it sends back.
    dropped = [match.start() for match in re.finditer("\r\n", text)]
    pins = tuple((a - bisect_left(dropped, a), b - bisect_left(dropped, b), c) for a, b, c in pins)
    settings.update(chosen_model=model, pins=pins)
    return web_query(plain_newlines(text).replace("\0", "\ufffd"), **settings)


def _entries_in_text(text: str, entries: str) -> str:
    """The rest of a dictionary is not the link's to give away."""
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
