"""What each view of an opened table shows."""

from dataclasses import replace
from typing import Any, NamedTuple

from flask import request

from hmmcore.frequencies.counting import WordCount, rank_counts
from hmmcore.frequencies.groups import DistinctiveWord, distinctive_words, rows_by_group
from hmmcore.frequencies.keywords import Keyword, rank_keywords
from hmmweb.tables.additions import added_columns
from hmmweb.tables.opened import OpenedTable
from hmmweb.workspace.paging import Listing, listing

WORDS_A_PAGE, WORDS_A_GROUP, ROWS_A_PAGE = 40, 12, 20
MOST_KEYWORDS = 200
_SAMPLE_CHARACTERS, _CONTEXT_CHARACTERS = 500, 60


class FoundRow(NamedTuple):
    number: int
    pieces: list[str]
    """The word's occurrences, at the odd indices, between stretches of the row's text."""


def shown(opened: OpenedTable, view: str) -> dict[str, Any]:
    """The context of the template tables/views/VIEW.html."""
    part = request.args.get("part", 1, int)
    if view == "add":
        return _additions(opened)
    if view == "rows":
        return _rows(opened, part)
    if view == "counts" and opened.form.group_by:
        return {"groups": _groups(opened, WORDS_A_GROUP)}
    words = _keywords(opened, MOST_KEYWORDS) if view == "keywords" else _counts(opened)
    return {"words": listing(words, part, WORDS_A_PAGE), "greatest": words and words[0][1]}


def word_list(opened: OpenedTable, view: str) -> tuple[tuple[str, ...], list[Any]]:
    """The fields and all the rows of a view's list."""
    if view == "keywords":
        return Keyword._fields, _keywords(opened, 2**31)
    if not opened.form.group_by:
        return WordCount._fields, _counts(opened)
    rows = [(name, *word) for name, _, words in _groups(opened, None) for word in words]
    return ("group", *DistinctiveWord._fields), rows


def _additions(opened: OpenedTable) -> dict[str, Any]:
    """The first rows as they will be, or once asked for, the whole file."""
    form, top = opened.form, opened.top
    size = opened.with_additions().stat().st_size if "run" in request.args else None
    column = top.index(form.column)
    rows = [
        [*row[:column], text[:_SAMPLE_CHARACTERS], *row[column + 1 :]]
        for row, text in zip(top.rows, top.texts(form.column), strict=True)
    ]
    method = replace(form.method, discovers=False)
    sample = added_columns(replace(top, rows=rows), form.column, form.additions, method)
    return {"sample": sample, "size": size}


def _counts(opened: OpenedTable) -> list[WordCount]:
    index, keep = opened.word_index(), opened.form.choices.filter
    return rank_counts(index.counts(index.with_tags(keep.tags)), keep)


def _keywords(opened: OpenedTable, n: int) -> list[Keyword]:
    index, method = opened.word_index(), opened.form.method
    counts = index.counts(index.with_tags(method.keep.tags))
    return rank_keywords(counts, method.model("words"), n, method.keep)


def _groups(opened: OpenedTable, n: int | None) -> list[tuple[str, int, list[DistinctiveWord]]]:
    """Each with its name and its number of rows."""
    index, keep = opened.word_index(), opened.form.choices.filter
    groups = rows_by_group(opened.table.texts(opened.form.group_by))
    allowed = index.with_tags(keep.tags)
    counts = {name: index.counts(allowed, rows) for name, rows in groups.items()}
    found = distinctive_words(counts, n, keep)
    return [(name, len(rows), found[name]) for name, rows in groups.items()]


def _rows(opened: OpenedTable, part: int) -> dict[str, Any]:
    form, table, index = opened.form, opened.table, opened.word_index()
    wanted = index.spelling(form.word) & index.with_tags(form.choices.filter.tags)
    rows, group = index.rows_with(wanted), None
    if form.group_by and form.group is not None:
        groups = list(rows_by_group(table.texts(form.group_by)).items())
        group, members = groups[form.group % len(groups)]
        rows = sorted(set(rows).intersection(members))
    page, texts = listing(rows, part, ROWS_A_PAGE), table.texts(form.column)
    found = [
        FoundRow(
            table.first_row + row, _around(texts[row], [*index.places_in(row, texts[row], wanted)])
        )
        for row in page.rows
    ]
    return {"found": Listing(page.number, page.pages, page.total, found), "group": group}


def _around(text: str, places: list[tuple[int, int]]) -> list[str]:
    """Of a long text, only what is near the first few places."""
    pieces, end = [], 0
    for start, stop in places[:10]:
        pieces += [text[end:start], text[start:stop]]
        end = stop
    pieces.append(text[end:])
    for at in range(0, len(pieces), 2):
        if len(between := pieces[at]) > 2 * _CONTEXT_CHARACTERS:
            head = between[:_CONTEXT_CHARACTERS] if at else ""
            tail = between[-_CONTEXT_CHARACTERS:] if at + 1 < len(pieces) else ""
            pieces[at] = f"{head}…{tail}"
    return pieces
