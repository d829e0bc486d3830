"""A long query as shorter ones that read as it does, so that a book is never analysed at once."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from hmmcore.bilingual import Bilingual
from hmmcore.dictionary.entries import MAX_LINE_LENGTH
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, find_gaps
from hmmcore.text.sentences import HAN, split_sentences
from hmmweb.query import Query

PART_CHARACTERS = 20_000


def split_query(query: Query) -> Iterator[tuple[int, Query]]:
    """Each part with its start. A stretch with no place to part it stays whole."""
    text, pins = query.text, query.pins
    # A pin that lies in no part must still reach the model, to be refused.
    if len(text) <= PART_CHARACTERS or not all(0 <= a <= b <= len(text) for a, b, _ in pins):
        yield 0, query
        return
    for offset, run in _language_runs(query):
        for start, end in pairwise(_edges(run)):
            yield offset + start, run.excerpt(start, end)


def _language_runs(query: Query) -> Iterator[tuple[int, Query]]:
    """Settled on the whole text, whose language decides that of a sentence with no letters."""
    if not isinstance(query.model, Bilingual):
        yield 0, query
        return
    for model, start, text, pins in query.model._parts(query.text, query.pins):
        yield start, replace(query, text=text, chosen_model=model.name, pins=tuple(pins))


def _edges(query: Query) -> list[int]:
    edges = [0]
    for (_, end), (start, _) in pairwise(split_sentences(query.text)):
        if start - edges[-1] >= PART_CHARACTERS and _may_part(query, end, start):
            edges.append(start)
    return [*edges, len(query.text)]


def _may_part(query: Query, end: int, start: int) -> bool:
    """Whether every model starts afresh between two sentences, and nothing given links them."""
    text = query.text
    # A word model reads on after a closing quote, and English lines are joined by their widths.
    is_fresh = "\n" in text[end:start] or (text[end - 1] in "。！？" and HAN.match(text, start))
    if not is_fresh or any(first <= start and end <= last for first, last, _ in query.pins):
        return False
    if query.dictionary is None:
        return True
    opening = max(start - MAX_LINE_LENGTH, 0)
    around, at = text[opening : start + MAX_LINE_LENGTH], start - opening
    codes = codes_of(around)
    gaps = find_gaps(around, codes)
    query.dictionary.weigh_gaps(codes, gaps)
    entries = query.dictionary.forced_spans(around)
    return gaps[at] == CUT and not any(entry.start < at < entry.end for entry in entries)
