"""An index as tables to publish from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hmmcore.exports import csv_table
from hmmweb.workspace.index.outline import short_title
from hmmweb.workspace.index.tally import Entry, Index, PlacedIndex

MOST_PAIRED = 200


def entries_table(
    index: Index, entries: Sequence[Entry], confidences: Mapping[str, float]
) -> bytes:
    """A row for each entry. Chapters, or else pages, are listed with the count in each.

    An index without places has runs of pages.
    """
    outline = index.outline
    by_page = isinstance(index, PlacedIndex) and not outline.has_chapters
    titles = [short_title(section.title) for section in outline.sections]
    if by_page:
        titles = [str(number) for number in range(1, len(outline.edges))]
    edges = np.array(outline.edges[:-1] if by_page else [each.start for each in outline.sections])

    def counts(entry: Entry) -> Iterable[tuple[int, int]]:
        if not isinstance(index, PlacedIndex):
            return (each for each in enumerate(index.spread(entry)) if each[1])
        parts = edges.searchsorted(index.places(entry)[0], "right") - 1
        return Counter(parts.tolist()).items()

    def row(entry: Entry) -> list[Any]:
        return [
            entry.text,
            entry.label,
            entry.occurrences,
            "; ".join(f"{name} ({entry.spellings[name]})" for name in entry.others),
            confidences.get(entry.text),
            index.first_page(entry),
            "; ".join(f"{titles[part]} ({count})" for part, count in counts(entry)),
        ]

    where = "chapters" if outline.has_chapters else "pages"
    header = "entry", "label", "count", "also", "confidence", "first page", where
    return csv_table(header, map(row, entries))


def company_table(index: Index, entries: Sequence[Entry]) -> bytes:
    """A row for each two of the commonest that share paragraphs, as Gephi reads a network."""

    def rows(paired: Sequence[Entry]) -> Iterator[tuple[str, str, int]]:
        for place, entry in enumerate(paired, 1):
            for other, shared in zip(
                paired[place:], index.company(entry, paired[place:]), strict=True
            ):
                if shared:
                    yield entry.text, other.text, shared

    return csv_table(("source", "target", "weight"), rows(entries[:MOST_PAIRED]))
