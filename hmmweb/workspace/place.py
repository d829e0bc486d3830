"""A `Place` says where in a result the reader is, in this view and in those that were left."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any

FURTHEST = 2**31 - 1
_LANDMARK_CHARACTERS = 12


@dataclass(frozen=True)
class Place:
    view: str = "text"
    page: int = 1
    label: str = ""
    """The index lists only this label."""
    overview: str = ""
    """The overview shows this label."""
    find: str = ""
    part: int = 1
    """The index is open at this page."""
    entry: int = -1
    """An occurrence of the entry that was last opened starts at this offset."""
    section: int = -1
    """An entry lists only its occurrences in this section."""
    leaf: int = 1
    """The list of occurrences is open at this page."""

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> "Place":
        found: dict[str, Any] = {}
        for each in fields(cls):
            with suppress(KeyError, ValueError):
                value = values[each.name]
                found[each.name] = value if each.type is str else max(-1, min(int(value), FURTHEST))
        return cls(**found)

    def on_new_text(self) -> "Place":
        """Returns the opening of the same view, with no page, label or search of the old text."""
        return Place("index" if self.view == "occurrences" else self.view)

    def fields(self) -> dict[str, Any]:
        return asdict(self)

    def arguments(self, **changes: Any) -> dict[str, Any]:
        """Returns the arguments of a link to this place with changes, but for the usual ones."""
        usual = asdict(Place()) | {"view": None}
        return {k: v for k, v in (asdict(self) | changes).items() if v != usual.get(k)}


def landmarks_of(text: str) -> list[str]:
    """Returns a few stretches of a text. One edit leaves some of them, and a new text has none."""
    size, last = min(_LANDMARK_CHARACTERS, len(text) // 2), len(text)
    return [
        text[at : at + size] for at in (0, last // 2, last - size) if text[at : at + size].strip()
    ]
