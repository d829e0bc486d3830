"""A result as a link keeps it: as it was shown, whatever becomes of its model."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from hmmcore.documents import Section
from hmmcore.frequencies.keywords import Keyword
from hmmcore.pipeline.pins import Pin
from hmmweb.results.index.mentions import Mentions
from hmmweb.results.index.outline import Outline, chapters_of
from hmmweb.results.index.tally import Entry, Index
from hmmweb.results.live import Live
from hmmweb.results.snapshot import Mention, Snapshot, pack_array, unpack_array
from hmmweb.results.word_choices import WordChoices


@dataclass(frozen=True)
class Frozen:
    payload: Mapping[str, Any]
    """It has a snapshot, an index or both. The index of a book is shared without its text."""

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
        if "index" not in self.payload:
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
        if packed := self.payload.get("index"):
            sections = [Section(**section) for section in packed["outline"]["sections"]]
            return Index(
                list(map(Entry._make, packed["entries"])),
                unpack_array(packed["numbers"], "<i4"),
                Mentions.unpack(packed["mentions"]),
                Outline(**packed["outline"] | {"sections": sections}),
            )
        mentions = Mentions.collect(self.text, self.mentions())
        keep = None if self.task == "entities" else WordChoices().filter
        return Index.tally(mentions, Outline.of(self.text, self.chapters), self.headings, keep)


Result = Live | Frozen
"""What a page can show: a query's result, or a link's."""


def packed_index(live: Live) -> dict[str, Any]:
    """The part of a payload that keeps the index and the keywords."""
    index = live.index
    listed = {entry.text for entry in index.entries}
    return {
        "task": live.task,
        "keywords": live.keywords if live.task == "words" else [],
        "confidences": {text: p for text, p in live.confidences.items() if text in listed},
        "index": {
            "entries": index.entries,
            "numbers": pack_array(index.numbers, "<i4"),
            "mentions": index.mentions.pack(),
            "outline": asdict(index.outline),
        },
    }
