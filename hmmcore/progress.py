"""These functions tell how far a long piece of work has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[float], None]
"""A progress function is told the share that is done, from 0 to 1. It may raise to stop."""
Item = TypeVar("Item")

ROWS_AT_A_TIME = 1_000


def untold(share: float) -> None:
    pass


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Return the progress function of a step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))


def reporting(rows: Iterable[Item], expected: int, progress: Progress) -> Iterator[Item]:
    for done, row in enumerate(rows):
        if not done % ROWS_AT_A_TIME:
            progress(done / max(expected, done + 1))
        yield row
