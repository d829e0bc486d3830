"""Pins are offsets, so when the text is edited they must move with what they pin."""

from collections.abc import Iterable
from itertools import compress, count
from operator import ne

from hmmcore.pipeline.pins import Pin

CONTEXTS = (24, 8, 3, 1)
"""A pin between two edits is found again by this many characters on each side of it."""


def moved_pins(pins: Iterable[Pin], old: str, new: str) -> tuple[Pin, ...]:
    """Returns the pins whose text was not touched, at their places in `new`."""
    head = _shared_opening(old, new)
    tail = _shared_opening(old[head:][::-1], new[head:][::-1])
    moved: list[Pin] = []
    for start, end, label in pins:
        first, last = (start - 1, end + 1) if start == end else (start, end)
        if last <= head:
            shift: int | None = 0
        elif first >= len(old) - tail:
            shift = len(new) - len(old)
        else:
            shift = _shift_between_edits(old, new, first, last)
        if shift is None or any(_is_in_new_word(old, new, at, shift) for at in (start, end)):
            continue
        if not any(start + shift < b and a < end + shift for a, b, _ in moved):
            moved.append((start + shift, end + shift, label))
    return tuple(moved)


def _shared_opening(one: str, other: str) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def _shift_between_edits(old: str, new: str, first: int, last: int) -> int | None:
    for width in CONTEXTS:
        opening = max(first - width, 0)
        around = old[opening : last + width]
        if new.count(around) == 1 == old.count(around):
            return new.index(around) - opening
    return None


def _is_in_new_word(old: str, new: str, at: int, shift: int) -> bool:
    """Typing on from “Ann” to “Anna” leaves the letters of the pin, but not its word."""

    def is_inside(text: str, gap: int) -> bool:
        pair = text[max(gap - 1, 0) : gap + 1]
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    return is_inside(new, at + shift) and not is_inside(old, at)
