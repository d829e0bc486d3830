"""Every page that opens files lets the user overrule the guesses about them with these fields."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from flask import request

from hmmcore.documents import ReadingChoices, in_reading_order


@dataclass(frozen=True)
class ReadingForm:
    """These are the fields of `reading_fields` in kept/reading.html. An empty one is guessed."""

    file_encoding: str = ""
    lines: str = ""
    """This is "join" for wrapped lines, or "keep" for one text a line."""
    sheet: str = ""
    header_row: str = ""
    order: str = ""
    """This lists the files' numbers, with spaces between them."""

    def as_requested(self) -> "ReadingForm":
        """Return these fields with any that the request has in their place."""
        return ReadingForm(*(request.form.get(name, own) for name, own in asdict(self).items()))

    @property
    def choices(self) -> ReadingChoices:
        header_row = None
        with suppress(ValueError):
            header_row = int(self.header_row)
        joins_lines = {"join": True, "keep": False}.get(self.lines)
        return ReadingChoices(
            self.file_encoding or None, joins_lines, None, self.sheet or None, header_row
        )

    def order_of(self, names: Sequence[str]) -> list[int]:
        """Return the files' numbers in the order chosen, or else in the order of their names."""
        if sorted(chosen := self.order.split()) == sorted(map(str, range(len(names)))):
            return list(map(int, chosen))
        return in_reading_order(names)

    def with_swap(self, names: Sequence[str], position: int) -> "ReadingForm":
        """Return the fields with the file at this position moved before the one above it."""
        order = self.order_of(names)
        if 0 < position < len(order):
            order.insert(position - 1, order.pop(position))
        return replace(self, order=" ".join(map(str, order)))


ALL_GUESSED = ReadingForm()
