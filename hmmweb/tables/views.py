"""These functions give what each view of an opened table shows."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from flask import request

from hmmcore.collection.columns import added_columns
from hmmcore.collection.groups import DistinctiveWord, distinctive_words, rows_by_group
from hmmcore.frequencies.counting import WordCount
from hmmcore.frequencies.keywords import Keyword, rank_keywords
from hmmcore.text.characters import fold
from hmmweb.tables.opened import OpenedTable
from hmmweb.workspace.paging import listing

WORDS_A_PAGE, WORDS_A_GROUP, ROWS_A_PAGE = 40, 12, 20
MOST_KEYWORDS = 200
_SAMPLE_CHARACTERS, _CONTEXT_CHARACTERS, _PLACES_A_ROW = 500, 60, 10


def shown(opened: OpenedTable, view: str) -> dict[str, Any]:
    """Returns the context of the template tables/views/VIEW.html."""
    part = request.values.get("part", 1, int)
    if view == "add":
        return _additions(opened)
    if view == "rows":
        return _rows(opened, part)
    if view == "counts" and opened.form.group_by:
        found = distinctive_words(opened.query().index, groups := _groups(opened), WORDS_A_GROUP)
        return {"groups": [(name, len(rows), found[name]) for name, rows in groups.items()]}
    words = word_list(opened, view, MOST_KEYWORDS)[1]
    return {"words": listing(words, part, WORDS_A_PAGE), "greatest": words and words[0][1]}


def word_list(
    opened: OpenedTable, view: str, keywords: int = 2**31
) -> tuple[tuple[str, ...], list[Any]]:
    """Returns the fields and all the rows of a view's list."""
    query = opened.query()
    if view == "keywords" or not opened.form.group_by:
        keep = query.method.keep
        counts = query.mentions().counts(query.method.headings, keep.tags)
        if view == "keywords":
            return Keyword._fields, rank_keywords(counts, query.model, keywords, keep)
        return WordCount._fields, [(word, count) for word, _, count in keep.tally.rank(counts)]
    found = distinctive_words(query.index, _groups(opened), None)
    return ("group", *DistinctiveWord._fields), [(k, *word) for k in found for word in found[k]]


def _additions(opened: OpenedTable) -> dict[str, Any]:
    """Shows the first rows as they will be, and once it is asked for, offers the whole file."""
    form, top = opened.form, opened.top
    size = opened.with_additions().stat().st_size if "run" in request.args else None
    column = top.index(form.column)
    rows = [
        [*row[:column], text[:_SAMPLE_CHARACTERS], *row[column + 1 :]]
        for row, text in zip(top.rows, top.texts(form.column), strict=True)
    ]
    sample = added_columns(replace(top, rows=rows), form.column, opened.methods())
    return {"sample": sample, "size": size}


def _groups(opened: OpenedTable) -> dict[str, list[int]]:
    return rows_by_group(opened.table.groups(opened.form.group_by))


def _rows(opened: OpenedTable, part: int) -> dict[str, Any]:
    """Lists the rows that have a word, each as its number and the pieces that `_around` gives."""
    form, index, group = opened.form, opened.query().index, None
    entry = next((e for e in index.search(form.word) if fold(e.text) == fold(form.word)), None)
    places = np.array(index.places(entry) if entry else [[], []], int).T
    row_starts = np.array(index.outline.paragraphs)
    row_of_place = row_starts.searchsorted(places[:, 0], "right") - 1
    rows = np.unique(row_of_place)
    if form.group_by and form.group is not None:
        groups = list(_groups(opened).items())
        group, members = groups[form.group % len(groups)]
        rows = np.intersect1d(rows, members)
    page, texts = listing(rows.tolist(), part, ROWS_A_PAGE), opened.table.texts(form.column)
    found = [
        (
            opened.top.first_row + row,
            _around(texts[row], places[row_of_place == row] - row_starts[row]),
        )
        for row in page.rows
    ]
    return {"found": page, "rows": found, "group": group}


def _around(text: str, places: np.ndarray) -> list[str]:
    """Cuts a text so that the odd pieces are at its first few places, and shortens the others."""
    edges = [0, *places[:_PLACES_A_ROW].flat, len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    for at in range(0, len(pieces), 2):
        if len(between := pieces[at]) > 2 * _CONTEXT_CHARACTERS:
            head = between[:_CONTEXT_CHARACTERS] if at else ""
            tail = between[-_CONTEXT_CHARACTERS:] if at + 1 < len(pieces) else ""
            pieces[at] = f"{head}…{tail}"
    return pieces
