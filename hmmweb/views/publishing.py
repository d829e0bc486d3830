"""These functions write an index as CSV tables: of its entries, and of pairs of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hmmcore.collection.index import Entry, Index
from hmmcore.collection.outline import short_title
from hmmcore.exports import csv_table

MOST_PAIRED = 200


def entries_table(
    index: Index, entries: Sequence[Entry], confidences: Mapping[str, float]
) -> bytes:
    """Gives each entry a row. Chapters, or else pages, are listed with the count in each.

    An index without places has runs of pages.
    """
    outline = index.outline
    by_page = index.has_places and not outline.has_chapters
    page_starts = np.array(outline.edges)
    titles = (
        range(1, len(page_starts)) if by_page else [short_title(s.title) for s in outline.sections]
    )

    def parts_of(entry: Entry) -> np.ndarray:
        if by_page:
            return page_starts.searchsorted(index.places(entry)[0], "right") - 1
        return index.sections_of(entry)

    def row(entry: Entry) -> list[Any]:
        counts = Counter(parts_of(entry).tolist())
        return [
            entry.text,
            entry.label,
            entry.occurrences,
            "; ".join(f"{name} ({entry.spellings[name]})" for name in entry.others),
            confidences.get(entry.text),
            index.first_page(entry),
            "; ".join(f"{titles[part]} ({count})" for part, count in counts.items()),
        ]

    where = "chapters" if outline.has_chapters else "pages"
    header = "entry", "label", "count", "also", "confidence", "first page", where
    return csv_table(header, map(row, entries))


def pairs_table(index: Index, entries: Sequence[Entry]) -> bytes:
    """Gives a row to each two of the commonest that share paragraphs, as Gephi reads a network."""

    paired = entries[:MOST_PAIRED]
    rows = (
        (entry.text, other.text, shared)
        for at, entry in enumerate(paired, 1)
        for other, shared in zip(
            paired[at:], index.shared_paragraphs(entry, paired[at:]), strict=True
        )
    )
    return csv_table(("source", "target", "weight"), (row for row in rows if row[2]))
