"""These are the views of a whole text: its index, one entry, the main names, and its keywords."""

from dataclasses import replace
from typing import Any

from hmmcore.collection.decisions import Decision, pairs_kept_apart
from hmmcore.collection.index import Entry, Index
from hmmcore.collection.likely_merges import PEOPLE, Merge, likely_merges
from hmmcore.collection.outline import short_title
from hmmcore.text.characters import fold
from hmmweb.links.frozen import Result
from hmmweb.workspace.paging import listing
from hmmweb.workspace.place import Place
from hmmweb.workspace.query import Query

ENTRIES_PER_PAGE = 90
OCCURRENCES_PER_PAGE = 50
CONTEXT_CHARACTERS = 40
MERGES_OFFERED = 30
NEIGHBOURS_SHOWN = 12
NAMES_IN_OVERVIEW = 20


def entries(source: Result, place: Place) -> dict[str, Any]:
    index = source.index
    label = place.label if place.label in index.label_counts else ""
    found = listing(index.search(place.find, label), place.part, ENTRIES_PER_PAGE)
    sought = " ".join(place.find.split())
    is_new = len(sought) > 1 and not any(
        sought in entry.spellings for entry in index.search(sought)
    )
    shown = {entry.text for entry in found.rows}
    texts = [entry.text for entry in index.entries if entry.text in shown]
    return {
        "place": replace(place, view="index", label=label, part=found.number),
        "label_counts": index.label_counts,
        "entries": found,
        "greatest": max((entry.occurrences for entry in found.rows), default=0),
        "last_opened": index.entry_at(place.entry),
        "under_several_labels": {text for text in shown if texts.count(text) > 1},
        "merges": _merges(source)[:MERGES_OFFERED] if not label or label in PEOPLE else [],
        "decided": _decided(source),
        "unlisted": (sought, source.text.count(sought)) if is_new else None,
        "labels": _labels(source),
    }


def occurrences(source: Result, place: Place, entry: Entry, other: str) -> dict[str, Any]:
    index, text = source.index, source.text
    outline, spread = index.outline, index.spread(entry)
    section = place.section if 0 <= place.section < len(spread) and spread[place.section] else -1
    first = sum(spread[: max(section, 0)])
    wanted = range(entry.occurrences) if section < 0 else range(first, first + spread[section])
    found = listing(wanted, place.leaf, OCCURRENCES_PER_PAGE)

    def occurrence(start: int, end: int) -> tuple[int, str, int, str, str, str]:
        title = outline.sections[outline.section_at(start)].title if outline.has_chapters else ""
        before = text[max(start - CONTEXT_CHARACTERS, 0) : start]
        after = text[end : end + CONTEXT_CHARACTERS]
        return outline.page_at(start), short_title(title), start, before, text[start:end], after

    rows = []
    if index.has_places:
        starts, ends = index.places(entry)
        rows = [occurrence(int(starts[number]), int(ends[number])) for number in found.rows]
    pairs = [merge[:2] for merge in _merges(source) if entry in merge[:2]]
    partners = index.search(other) if other.strip() else [e for pair in pairs for e in pair]
    return {
        "place": replace(place, section=section, leaf=found.number),
        "entry": entry,
        "confidence": source.confidences.get(entry.text),
        "found": found,
        "rows": rows,
        "outline": outline,
        "spread": spread,
        "companions": _companions(index, entry) if source.task == "entities" else [],
        "other": other,
        "partners": [each for each in partners if each is not entry][:NEIGHBOURS_SHOWN],
        "namesakes": [e for e in index.entries if e.text == entry.text and e is not entry],
        "labels": _labels(source),
    }


def overview(source: Result, place: Place) -> dict[str, Any]:
    index = source.index
    labels = index.label_counts
    label = next(each for each in (place.overview, place.label, *PEOPLE, *labels) if each in labels)
    names = index.search(label=label)[:NAMES_IN_OVERVIEW]
    shared = [index.shared_paragraphs(entry, names) for entry in names]
    return {
        "place": place,
        "label": label,
        "label_counts": index.label_counts,
        "outline": index.outline,
        "names": [(entry, index.spread(entry)) for entry in names],
        "shared_paragraphs": shared,
        "closest": max((n for i, row in enumerate(shared) for n in row[:i]), default=0),
    }


def keywords(source: Result, place: Place) -> dict[str, Any]:
    firsts = {fold(entry.text): entry.first for entry in source.index.entries}
    rows = [(*keyword, firsts.get(fold(keyword.word))) for keyword in source.keywords]
    return {"place": place, "keywords": rows}


def _merges(source: Result) -> list[Merge]:
    if not isinstance(source, Query):
        return []
    pairs = pairs_kept_apart(source.all_entries)
    apart = {frozenset(source.headings.get(name, name) for name in pair) for pair in pairs}
    return likely_merges(source.index.entries, source.text, apart)


def _decided(source: Result) -> list[list[Decision]]:
    """Groups the decisions, the latest first, so that those about one entry are undone as one."""
    groups: dict[Decision, list[Decision]] = {}
    for decision in source.method.decisions if isinstance(source, Query) else ():
        heading = source.headings.get(decision.text, decision.text)
        is_about_entry = decision.action in ("reject", "label")
        key = decision._replace(text=heading) if is_about_entry else decision
        groups.setdefault(key, []).append(decision)
    return list(groups.values())[::-1]


def _labels(source: Result) -> list[str]:
    """Lists the labels that an entry can get: the model's, and any that a dictionary brought."""
    own = source.model.labels if isinstance(source, Query) else ()
    return list(dict.fromkeys([*source.index.label_counts, *own]))


def _companions(index: Index, entry: Entry) -> list[tuple[Entry, int]]:
    others = [each for each in index.search(label=entry.label or "") if each is not entry]
    shared = zip(others, index.shared_paragraphs(entry, others), strict=True)
    return sorted((pair for pair in shared if pair[1]), key=lambda pair: -pair[1])[
        :NEIGHBOURS_SHOWN
    ]
