"""A link keeps a result as it was shown, whatever becomes of its model."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hmmcore.analysis import Span
from hmmcore.collection.index import Entry, Index
from hmmcore.collection.mentions import Mentions
from hmmcore.collection.outline import Outline, chapters_of, page_edges
from hmmcore.documents import Section
from hmmcore.frequencies.filters import DEFAULT_FILTER
from hmmcore.frequencies.keywords import Keyword
from hmmcore.pipeline.pins import Pin
from hmmweb.links.counted import CountedIndex
from hmmweb.workspace.query import Query
from hmmweb.workspace.snapshot import Snapshot, pack_array, unpack_array

Packed = Mapping[str, Any] | None


@dataclass(frozen=True)
class Frozen:
    """A link's payload is these fields. To change them, add a step in `upgrades`."""

    task: str
    name: str = ""
    """This names the file that the text came from, if it came from one."""
    packed_snapshot: Packed = None
    packed_index: Packed = None
    """If a link has no packed index, one is counted from its snapshot with the usual filter."""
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
        return self.snapshot.analysis.text if self.snapshot else ""

    @property
    def chapters(self) -> list[Section]:
        if not self.packed_index:
            return chapters_of(self.text)
        return self.index.outline.sections if self.index.outline.has_chapters else []

    @property
    def edges(self) -> list[int]:
        if self.packed_index or self.packed_counts:
            return self.index.outline.edges
        return page_edges(self.text, self.chapters)

    def parts(self) -> list[tuple[int, Snapshot]]:
        """A link is short enough to be its own only part."""
        return [(0, self.snapshot)] if self.snapshot else []

    def spans(self) -> list[tuple[int, list[Span]]]:
        return [(start, part.analysis.spans) for start, part in self.parts()]

    @cached_property
    def index(self) -> Index:
        if packed := self.packed_counts:
            return CountedIndex.unpack(packed)
        if packed := self.packed_index:
            mentions = packed["mentions"]
            numbers, steps, lengths = (unpack_array(each, "<i4") for each in mentions["columns"])
            starts = steps.cumsum(dtype=np.int32)
            return Index(
                list(map(Entry._make, packed["entries"])),
                Outline.unpack(packed["outline"]),
                unpack_array(packed["numbers"], "<i4"),
                Mentions(list(map(tuple, mentions["forms"])), numbers, starts, starts + lengths),
            )
        mentions = Mentions.gather(self.text, self.spans())
        keep = None if self.task == "entities" else DEFAULT_FILTER
        outline = Outline.of(self.text, self.chapters)
        return Index.of(mentions, outline, self.headings, keep)


def pack_index(index: Index) -> Packed:
    """Returns JSON data. Differences between offsets compress far better than the offsets."""
    mentions = index.mentions
    columns = mentions.numbers, np.diff(mentions.starts, prepend=0), mentions.ends - mentions.starts
    return {
        "entries": index.entries,
        "numbers": pack_array(index.numbers, "<i4"),
        "mentions": {"forms": mentions.forms, "columns": [pack_array(c, "<i4") for c in columns]},
        "outline": asdict(index.outline),
    }


Result = Query | Frozen
"""A page can show a query's result or a link's."""
