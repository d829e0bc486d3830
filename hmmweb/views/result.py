"""What each view of a result shows, whether the result is live or was shared."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from typing import Any

from flask import request

from hmmcore.collection.mentions import with_entries
from hmmcore.documents.word import PARTS
from hmmcore.model.bilingual import Bilingual
from hmmweb.display.colours import reserve_hues
from hmmweb.links.frozen import Frozen, Result
from hmmweb.views import index as index_views
from hmmweb.views import picture
from hmmweb.views.downloads import FORMATS
from hmmweb.views.offsets import files_of
from hmmweb.workspace.deciding import ticks_in_form
from hmmweb.workspace.paging import page_of
from hmmweb.workspace.place import Place, landmarks_of
from hmmweb.workspace.query import Query, plain_newlines


def shown(source: Result, place: Place, at: int | None = None, other: str = "") -> dict[str, Any]:
    """Returns the context of demo/result.html.

    `at` is an offset to go to, and `other` what was typed to find an entry to merge with.
    """
    has_text = not isinstance(source, Frozen) or source.snapshot is not None
    if has_text and not source.text.strip():
        return {"place": Place(), "view": "empty"}
    # A tagger has more labels than there are colours, so those on the page choose first.
    if isinstance(source, Query) and source.task == "entities":
        reserve_hues(source.model.labels)
    edges, landmarks = source.edges, request.form.getlist("landmark")
    if landmarks and not any(plain_newlines(each) in source.text for each in landmarks):
        place, at = place.on_new_text(), None
    if place.view == "occurrences" and at is not None:
        place = replace(place, entry=at, section=-1, leaf=1)
    match place.view:
        case "occurrences" if entry := source.index.entry_at(place.entry):
            context = index_views.occurrences(source, place, entry, other)
        case "overview" if source.task == "entities" and source.index.entries:
            context = index_views.overview(source, place)
        case "keywords" if source.task == "words":
            context = index_views.keywords(source, place)
        case view if view in ("index", "occurrences", "overview") or not has_text:
            context = index_views.entries(source, place)
        case _:
            page = page_of(edges, place.page if at is None else bisect_right(edges, at))
            context = _text(source, replace(place, view="text", page=page.number), edges, at)
    return context | {
        "view": context["place"].view,
        "task": source.task,
        "page": page_of(edges, context["place"].page),
        "has_text": has_text,
        "exports": FORMATS if has_text else {},
        "files": files_of(source),
        "part_titles": {str(title): title for title in PARTS.values()},
        "landmarks": landmarks_of(source.text),
        "ticks": ticks_in_form(),
    }


def _text(source: Result, place: Place, edges: list[int], at: int | None) -> dict[str, Any]:
    page = page_of(edges, place.page)
    if isinstance(source, Query):
        excerpt = source.excerpt(page.start, page.end)
        record, chapters, model = (
            excerpt.snapshot.record(),
            source.collection.chapters,
            source.model,
        )
        has_classical = isinstance(model, Bilingual) and model.reads_classical(excerpt.prose)
    else:
        assert source.snapshot
        record = source.snapshot.excerpt(page.start, page.end).record()
        chapters, has_classical = source.chapters, False
    record["spans"] = list(with_entries(record, source.headings)["spans"])
    pins = [
        (start - page.start, end - page.start, label)
        for start, end, label in source.pins
        if page.start <= start < page.end
    ]
    chapters = chapters if page.pages > 1 else []
    here = page.start if at is None else at
    labels = (span["label"] for span in record["spans"])
    return {
        "place": place,
        "record": record,
        "marked": () if at is None else (at - page.start,),
        "picture": picture.draw(record, pins) if record["tokens"] else None,
        "label_counts": Counter(filter(None, labels)).most_common(),
        "source": source,
        "is_from_entry": at == place.entry,
        "is_pinned": bool(pins),
        "has_classical": has_classical,
        "chapters": chapters,
        "chapter": bisect_right(chapters, here, key=lambda each: each.start),
    }
