"""How deep a JSON value is nested, found without recursion."""

from collections.abc import Iterator
from typing import Any


def json_levels(value: Any) -> Iterator[list[Any]]:
    """Yields a list of the value, then one of its keys and members, then theirs, and so on."""
    level = [value]
    while level:
        yield level
        inner: list[Any] = []
        for item in level:
            if isinstance(item, dict | list):
                inner += item
            if isinstance(item, dict):
                inner += item.values()
        level = inner
