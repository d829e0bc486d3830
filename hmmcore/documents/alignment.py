"""An `Alignment` leads from offsets in a text as it was read to offsets in its source."""

import re
from bisect import bisect_right

# Reading changes only white space and hyphens, and never a single one between other characters.
_UNCHANGED = re.compile(r"[^\s\0\xad-]+(?:[ -][^\s\0\xad-]+)*")


class Alignment:
    """If the source "王小\\r\\n明" was read as "王小明", the span (0, 3) leads to (0, 5)."""

    def __init__(self, text: str, source: str) -> None:
        self._starts, self._shifts = [0], [0]
        """From each start in the text onwards, the source is ahead by that start's shift."""
        done = 0
        for piece in () if source.startswith(text) else _UNCHANGED.finditer(source):
            start = found = text.index(piece[0], done)
            if (shift := piece.start() - found) != self._shifts[-1]:
                # A line's indent or dash moves with the line.
                while start > max(done, -shift) and text[start - 1] == source[start - 1 + shift]:
                    start -= 1
                self._starts.append(start)
                self._shifts.append(shift)
            done = found + len(piece[0])

    def span(self, start: int, end: int) -> tuple[int, int]:
        first = start + self._shifts[bisect_right(self._starts, start) - 1]
        last = end + self._shifts[bisect_right(self._starts, max(end - 1, start)) - 1]
        return first, last
