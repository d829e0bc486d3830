"""A link keeps a result as it was shown, whatever becomes of its model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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
from hmmweb.workspace.snapshot import Mention, Snapshot, unpack_array
from hmmweb.workspace.word_choices import WordChoices

Packed = Mapping[str, Any] | None


@dataclass(frozen=True)
class Frozen:
    """A link's payload is these fields. To change them, add a step in `upgrades`."""

    task: str
    name: str = ""
    """This names the file that the text came from, if it came from one."""
    packed_snapshot: Packed = None
    packed_index: Packed = None
    """Without this, the index is counted from the snapshot with the usual filter."""
    packed_counts: Packed = None
    """A text that is too long for a link has this in place of the other two."""
    query: Packed = None
    """An edited copy starts from these settings."""
    pins: Sequence[Pin] = ()
    record_has_pins: bool = True
    headings: dict[str, str] = field(default_factory=dict)
    confidences: dict[str, float] = field(default_factory=dict)
    keywords: Sequence[Keyword] = ()
    place: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "keywords", list(map(Keyword._make, self.keywords)))

    @cached_property
    def snapshot(self) -> Snapshot | None:
        return Snapshot.unpack(self.packed_snapshot) if self.packed_snapshot else None

    @property
    def text(self) -> str:
        return self.snapshot.text if self.snapshot else ""

    @property
    def chapters(self) -> list[Section]:
        if not self.packed_index:
            return chapters_of(self.text)
        return self.index.outline.sections if self.index.outline.has_chapters else []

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
        if packed := self.packed_counts:
            return CountedIndex.unpack(packed)
        if packed := self.packed_index:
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
"""A page can show a query's result or a link's."""
