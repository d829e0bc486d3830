"""A request's query, from the first page's form or from a JSON body, under the server's limits."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from flask import request

from hmmcore.collection.decisions import Decisions
from hmmcore.collection.method import USUAL_MODELS
from hmmcore.errors import InputError, LimitError
from hmmcore.pipeline.pins import Pin
from hmmweb.http.bodies import field, parse_json
from hmmweb.settings import current_settings
from hmmweb.store import uploads
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace import dictionary_files
from hmmweb.workspace.deciding import as_pressed, decisions_in
from hmmweb.workspace.opened_files import DOCUMENT, KeptDocument
from hmmweb.workspace.pin_tracking import moved_pins
from hmmweb.workspace.query import Query, plain_newlines
from hmmweb.workspace.reading_form import ReadingForm
from hmmweb.workspace.state import Pins, Workspace
from hmmweb.workspace.word_choices import WordChoices


def query_in_json(body: Mapping[str, Any]) -> Query:
    if not isinstance(body.get("text"), str):
        raise InputError("“text” is required, and must be a string.")
    lines, least = field(body, "dictionary", list, []), body.get("min_probability")
    if not all(isinstance(line, str) for line in lines):
        raise InputError("“dictionary” must be a list of strings, one for each entry.")
    if least is not None and not (type(least) in (int, float) and 0 <= least <= 1):
        raise InputError("“min_probability” must be a number from 0 to 1.")
    task = field(body, "task", str, None)
    return Query(
        text=body["text"],
        # A program that names its task gets that task, whatever the text's script.
        chosen_model=field(body, "model", str, "") or USUAL_MODELS.get(task, ""),
        chosen_task="words" if task is None else task,
        entries="\n".join(lines),
        pins=_pins(field(body, "pins", list, [])),
        whole_names=field(body, "whole_names", bool, True),
        search=field(body, "search", bool, False),
        discover=field(body, "discover", bool, False),
        choices=WordChoices.in_json(body),
        min_probability=least or 0,
    )


def query_in_form() -> Query:
    return workspace_in_form(wait=True).query


def workspace_in_form(wait: bool = False) -> Workspace:
    form = request.form
    typed = Query(
        text=plain_newlines(form.get("text", "")),
        chosen_model=form.get("model", ""),
        chosen_task=form.get("task", "words"),
        entries=plain_newlines(form.get("dictionary", "")),
        whole_names="split_names" not in form,
        search="search" in form,
        discover="discover" in form,
        decisions=_decisions_in_form(),
        choices=WordChoices.in_form(form, request.files),
    )
    workspace = Workspace(
        typed,
        document_id=form.get("document", ""),
        reading=_reading_in_form(),
        dictionary_ids=dictionary_files.ids_in_form(),
        aside=_pins_aside(),
        wait=wait,
    )
    pinned_to = form.get("pinned_to", workspace.fingerprint)
    workspace = replace(workspace, pins=_pins_in_form(workspace, pinned_to))
    if workspace.document_id and pinned_to != workspace.fingerprint:  # It is read in another way.
        return workspace.with_own_pins(pinned_to)
    return workspace


def _reading_in_form() -> ReadingForm:
    if not (upload := _open_document()):
        return ReadingForm()
    reading = ReadingForm(**upload.recall("reading", {})).as_requested(upload.details["names"])
    upload.remember_options("reading", asdict(reading))
    return reading


def _open_document() -> KeptUpload | None:
    document_id = request.form.get("document")
    return uploads.get(document_id, DOCUMENT) if document_id else None


def _pins_aside() -> dict[str, Pins]:
    aside = parse_json(request.form.get("pins_aside") or "{}")
    if not (isinstance(aside, dict) and all(isinstance(each, dict) for each in aside.values())):
        return {}
    return {key: _pins_by_model(own) for key, own in aside.items()}


def _pins_by_model(made: dict[str, Any]) -> dict[str, tuple[Pin, ...]]:
    pins = {model: _pins(rows) for model, rows in made.items()}
    _within_limit([pin for own in pins.values() for pin in own])
    return pins


def _pins_in_form(workspace: Workspace, pinned_to: str) -> Pins:
    """The field `pins` holds those made so far, and a button adds some as `pin` or drops `unpin`.

    They count in the text as it was when the result was drawn, which is `pinned_text`.
    """
    form = request.form
    is_edited = pinned_to != workspace.fingerprint and not workspace.document_id
    if is_edited and "pinned_text" not in form:
        return {}
    made = parse_json(form.get("pins") or "{}")
    pins = _pins_by_model(made if isinstance(made, dict) else {workspace.model_id: made})
    if "pin" in form or "unpin" in form:
        dropped = _pins(parse_json(form.get("unpin", "[]")))
        own = tuple(pin for pin in pins.get(workspace.model_id, ()) if pin not in dropped)
        for added in _pins(parse_json(form.get("pin", "[]"))):
            own = (*(pin for pin in own if not _conflict(pin, added)), added)
        pins[workspace.model_id] = own
        _within_limit([pin for own in pins.values() for pin in own])
    if is_edited:
        old, new = plain_newlines(form["pinned_text"]), workspace.typed.text
        pins = {model: moved_pins(own, old, new) for model, own in pins.items()}
    return {model: own for model, own in pins.items() if own}


def _decisions_in_form() -> Decisions:
    """Return the decisions about the typed text. A button changes an open document's instead."""
    typed = tuple(decisions_in(request.form.get("decisions")))
    if not request.form.get("document"):
        return as_pressed(typed)
    if ("decide" in request.form or "undo" in request.form) and (upload := _open_document()):
        KeptDocument(upload).change_decisions(as_pressed)
    return typed


def _pins(rows: Any) -> tuple[Pin, ...]:
    """Reads one pin, or a list of them."""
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
    """Tells whether two pins are about one place, so that the newer must replace the older."""
    for gap, span in (one, other), (other, one):
        if gap[2] == "join" and gap[0] == gap[1] and gap[0] in span[:2]:
            return True
    return one[:2] == other[:2] or (one[0] < other[1] and other[0] < one[1])
