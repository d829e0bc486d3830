"""These steps bring a result that an earlier release shared to the form that `Frozen` takes."""

from typing import Any


def _to_version_2(old: dict[str, Any]) -> dict[str, Any]:
    """The first release kept pins only with the query, and no release kept a text's task apart."""
    new = {
        f"packed_{key}" if key in ("snapshot", "index", "counts") else key: old[key] for key in old
    }
    if snapshot := old.get("snapshot"):
        new = {
            "task": snapshot["analysis"]["task"],
            "keywords": snapshot["keywords"] or [],
            "pins": old["query"]["pins"],
            "record_has_pins": "pins" in old,
        } | new
    return new


UPGRADES = [_to_version_2]
