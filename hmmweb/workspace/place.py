"""Where in a result the reader is. Each view keeps the others' places, to come back to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any

FURTHEST = 2**31 - 1


@dataclass(frozen=True)
class Place:
    view: str = "text"
    page: int = 1
    label: str = ""
    find: str = ""
    part: int = 1
    """The page of the index."""
    entry: int = -1
    """Where an occurrence of the entry that was last opened starts."""
    section: int = -1
    """The only one whose occurrences are listed."""
    leaf: int = 1
    """The page of the occurrences."""

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> "Place":
        found: dict[str, Any] = {}
        for each in fields(cls):
            with suppress(KeyError, ValueError):
                value = values[each.name]
                found[each.name] = value if each.type is str else max(-1, min(int(value), FURTHEST))
        return cls(**found)

    def fields(self) -> dict[str, Any]:
        return asdict(self)

    def arguments(self, **changes: Any) -> dict[str, Any]:
        """For a link to this place, with changes. What is as usual is left out."""
        usual = asdict(Place()) | {"view": None}
        return {k: v for k, v in (asdict(self) | changes).items() if v != usual.get(k)}
