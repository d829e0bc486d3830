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

    def as_requested(self, names: Sequence[str] = ()) -> "ReadingForm":
        """Return these fields with the request's in their place, and any file moved up."""
        asked = ReadingForm(*(request.form.get(name, own) for name, own in asdict(self).items()))
        if request.form.get("header_sheet", asked.sheet) != asked.sheet:
            asked = replace(asked, header_row="")  # That row was chosen for another sheet.
        if not 0 < (position := request.form.get("move_up", 0, int)) < len(names):
            return asked
        order = asked.order_of(names)
        order.insert(position - 1, order.pop(position))
        return replace(asked, order=" ".join(map(str, order)))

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


ALL_GUESSED = ReadingForm()
