"""A page sends its text and dictionary every time, so a request keeps its work for the next."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memory:
    """A memory holds the values of the keys last asked for, and only a digest of each key."""

    def __init__(self, size: int) -> None:
        self._slot: Callable[[str], list[Any]] = lru_cache(size)(lambda _digest: [])

    def recall(self, key: str, make: Callable[[], Value]) -> Value:
        if not (slot := self._slot(digest_of(key))):
            slot.append(make())
        return slot[0]


def digest_of(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(str(part).encode(errors="surrogatepass") + b"\xff")
    return digest.hexdigest()
