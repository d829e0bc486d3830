"""A request's query, from the first page's form or from a JSON body, under the server's limits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from flask import request

from hmmcore.errors import InputError, LimitError
from hmmcore.pipeline.pins import Pin
from hmmweb.http.bodies import parse_json
from hmmweb.results.query import AUTOMATIC_MODELS, Access, Query, plain_newlines
from hmmweb.settings import current_settings
from hmmweb.store.catalog import find_model


def web_query(text: str, chosen_model: str = "", task: str = "words", **options: Any) -> Query:
    """A query of the server's models, which never names a path."""
    settings = current_settings()
    access = Access(
        find_model, settings.max_text_characters, settings.max_dictionary_entries, settings.max_pins
    )
    return Query(text, chosen_model, task, access=access, **options)


def query_in_json(body: Mapping[str, Any]) -> Query:
    if not isinstance(body.get("text"), str):
        raise InputError("“text” is required, and must be a string.")
    lines = field(body, "dictionary", list, [])
    if not all(isinstance(line, str) for line in lines):
        raise InputError("“dictionary” must be a list of strings, one for each entry.")
    task = field(body, "task", str, None)
    return web_query(
        text=body["text"],
        # A program that names its task gets that task, whatever the text's script.
        chosen_model=field(body, "model", str, "") or AUTOMATIC_MODELS.get(task, ""),
        task="words" if task is None else task,
        entries="\n".join(lines),
        pins=_pins(field(body, "pins", list, [])),
        whole_names=field(body, "whole_names", bool, True),
        search=field(body, "search", bool, False),
    )


def query_in_form() -> Query:
    """`pins` holds those made so far; a button adds some as `pin` or drops some as `unpin`."""
    form = request.form
    entries = filter(None, [form.get("held_dictionary"), form.get("dictionary")])
    query = web_query(
        text=plain_newlines(form.get("text", "")),
        chosen_model=form.get("model", ""),
        task=form.get("task", "words"),
        entries=plain_newlines("\n".join(entries)),
        whole_names="split_names" not in form,
        search="search" in form,
    )
    if form.get("pinned_to", query.fingerprint) != query.fingerprint:
        return query
    pins = _pins(parse_json(form.get("pins") or "[]"))
    dropped = _pins(parse_json(form.get("unpin", "[]")))
    pins = tuple(pin for pin in pins if pin not in dropped)
    for added in _pins(parse_json(form.get("pin", "[]"))):
        pins = (*(pin for pin in pins if not _conflict(pin, added)), added)
    return replace(query, pins=_within_limit(pins))


def field(body: Mapping[str, Any], name: str, kind: type, default: Any) -> Any:
    """An optional field of a JSON body."""
    value = body.get(name)
    if value is None:
        return default
    if type(value) is not kind:
        json_type = {str: "string", int: "integer", bool: "boolean", list: "array"}[kind]
        raise InputError("“%(name)s” must be of type %(type)s.", name=name, type=json_type)
    return value


def _pins(rows: Any) -> tuple[Pin, ...]:
    """From one pin or from a list of them."""
    is_list = isinstance(rows, list) and all(isinstance(row, list) for row in rows)
    return tuple(map(_pin, _within_limit(rows) if is_list else [rows]))


def _within_limit(pins: Any) -> Any:
    if len(pins) > (limit := current_settings().max_pins):
        raise LimitError("That is too many pins: the limit is %(limit)s.", limit=f"{limit:,}")
    return pins


def _pin(row: Any) -> Pin:
    match row:
        case [int(start), int(end), str() | None as label]:
            return start, end, label
    raise InputError("A pin must be [start, end, label], where the label may be null.")


def _conflict(one: Pin, other: Pin) -> bool:
    """Whether two pins speak of the same place, so that the newer must replace the older."""
    for gap, span in (one, other), (other, one):
        if gap[2] == "join" and gap[0] == gap[1] and gap[0] in span[:2]:
            return True
    return one[:2] == other[:2] or (one[0] < other[1] and other[0] < one[1])
