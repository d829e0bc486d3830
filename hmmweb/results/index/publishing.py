"""An index as tables to publish from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hmmcore.exports import csv_table
from hmmweb.results.index.outline import short_title
from hmmweb.results.index.tally import Entry, Index

MOST_PAIRED = 200


def entries_table(
    index: Index, entries: Sequence[Entry], confidences: Mapping[str, float]
) -> bytes:
    """A row for each entry. Chapters, or else pages, are listed with the count in each."""
    outline = index.outline
    titles = [str(number) for number in range(1, len(outline.edges))]
    edges = np.array(outline.edges[:-1])
    if outline.has_chapters:
        titles = [short_title(section.title) for section in outline.sections]
        edges = np.array([section.start for section in outline.sections])

    def row(entry: Entry) -> list[Any]:
        parts, counts = np.unique(
            edges.searchsorted(index.places(entry)[0], "right") - 1, return_counts=True
        )
        places = zip(parts.tolist(), counts.tolist(), strict=True)
        return [
            entry.text,
            entry.label,
            entry.occurrences,
            "; ".join(f"{name} ({entry.spellings[name]})" for name in entry.others),
            confidences.get(entry.text),
            outline.page_at(entry.first),
            "; ".join(f"{titles[part]} ({count})" for part, count in places),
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
