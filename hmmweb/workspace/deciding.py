"""A form carries the decisions about an index, and its buttons change them here."""

from typing import Any, get_args

from flask import request

from hmmcore.collection.decisions import Action, Decision, Decisions, with_decisions
from hmmcore.errors import InputError, LimitError
from hmmweb.http.bodies import parse_json

MAX_DECISIONS = 2_000
_TICKS_CARRIED = 200


def as_pressed(before: Decisions) -> Decisions:
    """Adds the decisions that a button names as `decide`, or drops those that it names as `undo`.

    The button that takes the proposed merges has the value "ticked". It also dismisses those
    that came ticked and were unticked.
    """
    form = request.form
    undone = set(decisions_in(form.get("undo")))
    added = decisions_in(form.get("decide") if form.get("decide") != "ticked" else None)
    if form.get("decide") == "ticked":
        ticked = form.getlist("merge")
        refused = (each for each in form.getlist("sure") if each not in ticked)
        added = [d._replace(action="apart") for each in refused for d in decisions_in(each)[:1]]
        added += (decision for each in ticked for decision in decisions_in(each))
    made = (decision for decision in before if decision not in undone)
    return _few_enough(with_decisions(made, _few_enough(added)))


def ticks_in_form() -> dict[str, bool]:
    """Returns whether the user left each proposed merge ticked, on this view or an earlier one."""
    form = request.form
    carried = parse_json(form.get("ticks") or "{}")
    ticks = carried if isinstance(carried, dict) else {}
    ticked = set(form.getlist("merge"))
    for name, default in ("sure", True), ("unsure", False):
        for offered in form.getlist(name):
            ticks.pop(offered, None)
            if (offered in ticked) != default:
                ticks[offered] = not default
    return {} if form.get("decide") == "ticked" else dict(list(ticks.items())[-_TICKS_CARRIED:])


def decisions_in(source: str | None) -> list[Decision]:
    """Reads decisions from a field's JSON."""
    rows = parse_json(source or "[]")
    return list(map(_decision, _few_enough(rows) if isinstance(rows, list) else [rows]))


def _decision(row: Any) -> Decision:
    match row:
        case [str(task), str(text), action, str(value)] if action in get_args(Action):
            text, value = " ".join(text.split()), " ".join(value.split())
            if text and (value or action == "reject"):
                return Decision(task, text, action, value)
    raise InputError("That is not a decision about an entry.")


def _few_enough(decisions: Any) -> Any:
    if len(decisions) > MAX_DECISIONS:
        raise LimitError(
            "That is too many decisions: the limit is %(limit)s. Download them as a dictionary "
            "file, add that, and undo them here.",
            limit=f"{MAX_DECISIONS:,}",
        )
    return decisions
