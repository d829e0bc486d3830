"""A pin is a span, a cut or a join that a user has fixed by hand."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from hmmcore.analysis import Span
from hmmcore.errors import InputError
from hmmcore.text.gaps import CUT, JOIN

Pin = tuple[int, int, str | None]
"""(start, end, label) fixes a span; (gap, gap, "cut") and (gap, gap, "join") fix one gap."""

_GAP_PINS = {"cut": CUT, None: CUT, "join": JOIN}


class Pins(NamedTuple):
    spans: list[Span]
    """The pinned spans, in order and not overlapping."""
    gaps: dict[int, float]
    """CUT or JOIN for the offset of each pinned gap."""

    def sparing(self, entries: Iterable[Span]) -> list[Span]:
        """Returns the entries that no pin overrules."""
        spans, gaps = self
        ends, cuts = [pin.end for pin in spans], sorted(gap for gap in gaps if gaps[gap] == CUT)

        def overruled(entry: Span) -> bool:
            pin, cut = bisect_right(ends, entry.start), bisect_right(cuts, entry.start)
            return (
                (pin < len(spans) and spans[pin].start < entry.end)
                or (cut < len(cuts) and cuts[cut] < entry.end)
                or JOIN in (gaps.get(entry.start), gaps.get(entry.end))
            )

        return [entry for entry in entries if not overruled(entry)]

    def over(self, entries: Iterable[Span]) -> list[Span]:
        """Returns the pinned spans, in order with the entries that no pin overrules."""
        return sorted(self.spans + self.sparing(entries))


class AllowedLabel(str):
    """A pin with this label is allowed though the model lacks it, as another of `auto`'s has it."""


def checked_pins(labels: Collection[str], text: str, pins: Iterable[Pin]) -> Pins:
    spans, gaps = set(), dict[int, float]()
    opening, closing = len(text) - len(text.lstrip()), len(text.rstrip())
    for start, end, label in pins:
        if not 0 <= start <= end <= len(text):
            raise InputError(
                "The pin from %(start)s to %(end)s is not within the text.", start=start, end=end
            )
        if start == end:
            if label not in _GAP_PINS or not opening < start < closing:
                raise InputError('A pin on a gap must be "cut" or "join", between two characters.')
            if gaps.setdefault(start, _GAP_PINS[label]) != _GAP_PINS[label]:
                raise contradiction()
            continue
        if label is not None and label not in labels and not isinstance(label, AllowedLabel):
            raise InputError("The model has no label %(label)s.", label=label)
        piece = text[start:end]
        if not piece.strip():
            raise InputError("A pin must hold more than spaces.")
        start += len(piece) - len(piece.lstrip())
        label = label and str(label)
        spans.add(Span(start, start + len(piece.strip()), piece.strip(), label, 1.0, "pin"))
    ordered = sorted(spans, key=lambda span: span[:2])
    if any(a.end > b.start for a, b in pairwise(ordered)):
        raise contradiction()
    return Pins(ordered, gaps)


def contradiction() -> InputError:
    return InputError("The pins contradict each other.")
