"""An `Alignment` leads from offsets in a text as it was read to offsets in its source."""

import re
from bisect import bisect_right

# Reading changes only white space, soft hyphens, and a hyphen that ends half of a word.
_WORD = r"(?:[^\s\0\xad-]+|(?<![A-Za-z])-|-(?=\w))+"
_UNCHANGED = re.compile(f"{_WORD}(?: {_WORD})*")


class Alignment:
    """An alignment finds where a span of the text as read stands in its source.

    If the source "王小\\r\\n明" was read as "王小明", the span (0, 3) leads to (0, 5).
    """

    def __init__(self, text: str, source: str) -> None:
        self._starts, self._shifts = [0], [0]
        """From each start in the text onwards, the source is ahead by that start's shift."""
        done = 0
        for piece in () if source.startswith(text) else _UNCHANGED.finditer(source):
            start = text.index(piece[0], done)
            if (shift := piece.start() - start) != self._shifts[-1]:
                # A line's indent moves with the line.
                self._starts.append(text.rfind("\n", done, start) + 1 or start)
                self._shifts.append(shift)
            done = start + len(piece[0])

    def span(self, start: int, end: int) -> tuple[int, int]:
        first = start + self._shifts[bisect_right(self._starts, start) - 1]
        last = end + self._shifts[bisect_right(self._starts, max(end - 1, start)) - 1]
        return first, last
