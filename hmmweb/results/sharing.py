"""Results as links, and links back as queries."""

from dataclasses import replace
from itertools import pairwise

from flask import abort

from hmmcore.dictionary.entries import read_entries
from hmmcore.errors import LimitError
from hmmcore.passage import Pin
from hmmcore.text.characters import fold
from hmmweb import links, user_models
from hmmweb.catalog import is_built_in
from hmmweb.query import Query
from hmmweb.results.live import KEYWORDS_SHOWN, analyse
from hmmweb.results.snapshot import Snapshot
from hmmweb.security import owner
from hmmweb.settings import current_settings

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
    entries = _entries_in_text(query)
    settings = {
        "chosen_model": query.chosen_model,
        "task": query.model.task,
        "entries": entries,
        "pins": _pins_for_copy(query, entries),
        "whole_names": query.whole_names,
        "search": query.search,
    }
    return links.create(VIEW, {"snapshot": analyse(query, keywords).pack(), "query": settings})


def snapshot_of(link: links.Link) -> Snapshot:
    return Snapshot.unpack(link.payload["snapshot"]) if link.view == VIEW else abort(404)


def copy_of(link: links.Link) -> Query:
    """A trained model comes along only for the sharer: its id would grant its use."""
    text, settings = snapshot_of(link).text, dict(link.payload["query"])
    model, pins = settings["chosen_model"], tuple(map(tuple, settings["pins"]))
    if model and not is_built_in(model) and not (link.owner == owner() and user_models.get(model)):
        model, pins = "", ()  # The pins may have labels that only that model knows.
    settings.update(chosen_model=model, pins=pins)
    return Query(text, **settings)


def _pins_for_copy(query: Query, entries: str) -> list[Pin]:
    """A frequency is a share of the whole dictionary, so what `entries` alone miss is pinned."""

    def places(asked: Query) -> set[Pin]:
        spans = asked.model.spans(asked.text, asked.dictionary, asked.pins)
        return {(span.start, span.end, span.label) for span in spans}

    is_whole = entries == query.entries
    missed = set() if is_whole else places(query) - places(replace(query, entries=entries))
    return [*query.pins, *sorted(missed)][: current_settings().max_pins]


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
