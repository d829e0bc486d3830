"""A long text as shorter ones that read as it does, so that a book is never analysed at once."""

from collections.abc import Iterable, Sequence

from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.entries import MAX_LINE_LENGTH
from hmmcore.pipeline.pins import Pin
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, find_gaps
from hmmcore.text.sentences import HAN

PART_CHARACTERS = 20_000


def part_edges(
    text: str,
    breaks: Iterable[tuple[int, int]],
    dictionary: Dictionary | None,
    pins: Sequence[Pin],
) -> list[int]:
    """Returns 0, where each later part starts, and the text's length.

    `breaks` are the stretches between sentences or rows. A part ends only at one of them.
    """
    edges = [0]
    for end, start in breaks:
        if start - edges[-1] >= PART_CHARACTERS and _may_part(text, end, start, dictionary, pins):
            edges.append(start)
    return [*edges, len(text)]


def pins_within(pins: Iterable[Pin], start: int, end: int) -> tuple[Pin, ...]:
    """Returns the pins that lie in `text[start:end]`, with offsets that count from `start`."""
    return tuple(
        (first - start, last - start, label)
        for first, last, label in pins
        if start <= first and last <= end and first != end and last != start
    )


def _may_part(
    text: str, end: int, start: int, dictionary: Dictionary | None, pins: Sequence[Pin]
) -> bool:
    """Tells whether every model starts afresh at a break, and no pin or entry lies across it."""
    # A word model reads on after a closing quote.
    is_fresh = "\n" in text[end:start] or (text[end - 1] in "。！？" and HAN.match(text, start))
    if not is_fresh or any(first <= start and end <= last for first, last, _ in pins):
        return False
    if dictionary is None:
        return True
    opening = max(start - MAX_LINE_LENGTH, 0)
    around, at = text[opening : start + MAX_LINE_LENGTH], start - opening
    codes = codes_of(around)
    gaps = find_gaps(around, codes)
    dictionary.weigh_gaps(codes, gaps)
    entries = dictionary.forced_spans(around)
    return gaps[at] == CUT and not any(entry.start < at < entry.end for entry in entries)
