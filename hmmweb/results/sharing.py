"""Results as links, and links back as queries."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import Any

from flask import abort

from hmmcore.dictionary.entries import read_entries
from hmmcore.errors import LimitError
from hmmcore.text.characters import fold
from hmmweb.http.security import owner
from hmmweb.results.live import KEYWORDS_SHOWN, analyse
from hmmweb.results.query import Query, plain_newlines
from hmmweb.results.requested import web_query
from hmmweb.results.snapshot import Snapshot
from hmmweb.settings import current_settings
from hmmweb.store import links, user_models
from hmmweb.store.catalog import is_built_in

VIEW = "result"


def fits_a_link(text: str) -> bool:
    return len(text) <= current_settings().max_link_characters


def share(query: Query, keywords: int = KEYWORDS_SHOWN) -> str:
    """Store the result, and apart from it what "edit a copy" needs. Returns the link's id."""
    if not fits_a_link(query.text):
        raise LimitError(
            "The text is too long to share: the limit is %(limit)s characters.",
            limit=f"{current_settings().max_link_characters:,}",
        )
    snapshot = analyse(query, keywords).pack()
    return links.create(VIEW, {"snapshot": snapshot, "query": settings_to_copy(query)})


def settings_to_copy(query: Query) -> dict[str, Any]:
    """What a link of any view stores as "query", for `copy_of`."""
    copy = query.with_entries(_entries_in_text(query))
    return {
        "chosen_model": query.chosen_model,
        "task": query.model.task,
        "entries": copy.entries,
        "pins": copy.pins,
        "whole_names": query.whole_names,
        "search": query.search,
    }


def snapshot_of(link: links.Link) -> Snapshot:
    return Snapshot.unpack(link.payload["snapshot"]) if link.view == VIEW else abort(404)


def copy_of(link: links.Link) -> Query:
    """A trained model comes along only for the sharer: its id would grant its use."""
    settings = dict(link.payload.get("query") or abort(404))
    text = snapshot_of(link).text if link.view == VIEW else link.payload["text"]
    model, pins = settings["chosen_model"], tuple(map(tuple, settings["pins"]))
    if model and not is_built_in(model) and not (link.owner == owner() and user_models.get(model)):
        model, pins = "", ()  # The pins may have labels that only that model knows.
    # A form holds neither CRLF nor NUL, and the pins must fit the text that it sends back.
    dropped = [match.start() for match in re.finditer("\r\n", text)]
    pins = tuple((a - bisect_left(dropped, a), b - bisect_left(dropped, b), c) for a, b, c in pins)
    settings.update(chosen_model=model, pins=pins)
    return web_query(plain_newlines(text).replace("\0", "\ufffd"), **settings)


def _entries_in_text(query: Query) -> str:
    """The rest of a dictionary is not the link's to give away."""
    text = fold(query.text)
    pairs = set(map("".join, pairwise(text)))
    return "\n".join(
        line
        for line, folded in zip(
            query.entries.split("\n"), fold(query.entries).split("\n"), strict=True
        )
        # A line's first two letters rule out most of a large dictionary without reading it.
        if (folded[:2] in pairs or len(folded) < 2 or not folded[:2].isalpha())
        and any(fold(word) in text for word in read_entries([line], 1).words)
    )
