"""A result as a link keeps it: as it was shown, whatever becomes of its model."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from hmmcore.documents import Section
from hmmcore.frequencies.keywords import Keyword
from hmmcore.pipeline.pins import Pin
from hmmweb.links.counted import CountedIndex
from hmmweb.workspace.index.mentions import Mentions
from hmmweb.workspace.index.outline import Outline, chapters_of
from hmmweb.workspace.index.tally import Entry, Index, PlacedIndex
from hmmweb.workspace.live import Live
from hmmweb.workspace.place import Place
from hmmweb.workspace.snapshot import Mention, Snapshot, pack_array, unpack_array
from hmmweb.workspace.word_choices import WordChoices


@dataclass(frozen=True)
class Frozen:
    payload: Mapping[str, Any]
    """It has a snapshot, perhaps with its index, or else the counts of a book without its text."""

    @cached_property
    def snapshot(self) -> Snapshot | None:
        return Snapshot.unpack(self.payload["snapshot"]) if "snapshot" in self.payload else None

    @property
    def text(self) -> str:
        return self.snapshot.text if self.snapshot else ""

    @property
    def task(self) -> str:
        return self.snapshot.task if self.snapshot else self.payload["task"]

    @property
    def pins(self) -> tuple[Pin, ...]:
        holder = self.payload if "pins" in self.payload else self.payload.get("query", {})
        return tuple(map(tuple, holder.get("pins", ())))

    @property
    def headings(self) -> dict[str, str]:
        return self.payload.get("headings", {})

    @property
    def confidences(self) -> dict[str, float]:
        return self.payload.get("confidences", {})

    @property
    def chapters(self) -> list[Section]:
        if self.snapshot and "index" not in self.payload:
            return chapters_of(self.text)
        return self.index.outline.sections if self.index.outline.has_chapters else []

    @property
    def keywords(self) -> list[Keyword]:
        if "keywords" in self.payload:
            return list(map(Keyword._make, self.payload["keywords"]))
        return (self.snapshot and self.snapshot.keywords) or []

    def parts(self) -> list[tuple[int, Snapshot]]:
        """A link is short enough to be its own only part."""
        return [(0, self.snapshot)] if self.snapshot else []

    def mentions(self) -> Iterator[Mention]:
        return self.snapshot.mentions() if self.snapshot else iter(())

    def excerpt(self, start: int, end: int) -> Snapshot:
        assert self.snapshot
        return self.snapshot.excerpt(start, end)

    @cached_property
    def index(self) -> Index:
        if packed := self.payload.get("counts"):
            return CountedIndex.unpack(packed)
        if packed := self.payload.get("index"):
            return PlacedIndex(
                list(map(Entry._make, packed["entries"])),
                Outline.unpack(packed["outline"]),
                unpack_array(packed["numbers"], "<i4"),
                Mentions.unpack(packed["mentions"]),
            )
        mentions = Mentions.collect(self.text, self.mentions())
        keep = None if self.task == "entities" else WordChoices().filter
        outline = Outline.of(self.text, self.chapters)
        return PlacedIndex.tally(mentions, outline, self.headings, keep)


Result = Live | Frozen
"""What a page can show: a query's result, or a link's."""


def packed_index(live: Live) -> dict[str, Any]:
    """The part of a payload that keeps the index beside its text."""
    index = live.index
    return _beside_entries(live) | {
        "index": {
            "entries": index.entries,
            "numbers": pack_array(index.numbers, "<i4"),
            "mentions": index.mentions.pack(),
            "outline": asdict(index.outline),
        },
    }


def packed_counts(live: Live, place: Place) -> dict[str, Any]:
    """A payload that shows the index and gives away no text. Only entities show their company."""
    counted = CountedIndex.of(live.index, with_company=live.task == "entities")
    entry = -1
    if opened := live.index.entry_at(place.entry):
        entry = next(e.first for e in counted.entries if e[1:3] == (opened.text, opened.label))
    return _beside_entries(live) | {"counts": counted.pack(), "place": place.arguments(entry=entry)}


def _beside_entries(live: Live) -> dict[str, Any]:
    listed = {entry.text for entry in live.index.entries}
    return {
        "task": live.task,
        "keywords": live.keywords if live.task == "words" else [],
        "confidences": {text: p for text, p in sorted(live.confidences.items()) if text in listed},
    }
