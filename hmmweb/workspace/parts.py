"""A long query as shorter ones that read as it does, so that a book is never analysed at once."""

from collections.abc import Iterator
from itertools import pairwise

from hmmcore.dictionary.entries import MAX_LINE_LENGTH
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, find_gaps
from hmmcore.text.sentences import HAN, split_sentences
from hmmweb.workspace.query import Query

PART_CHARACTERS = 20_000


def split_query(query: Query) -> Iterator[tuple[int, Query]]:
    """Each part with its start. A stretch with no place to part it stays whole."""
    if len(query.text) <= PART_CHARACTERS:
        yield 0, query
        return
    query.model.check_pins(query.text, query.pins)  # A faulty one may lie in no part.
    for start, end in pairwise(_edges(query)):
        yield start, query.excerpt(start, end)


def _edges(query: Query) -> list[int]:
    edges = [0]
    for (_, end), (start, _) in pairwise(split_sentences(query.text)):
        if start - edges[-1] >= PART_CHARACTERS and _may_part(query, end, start):
            edges.append(start)
    return [*edges, len(query.text)]


def _may_part(query: Query, end: int, start: int) -> bool:
    """Whether every model starts afresh between two sentences, and nothing given links them."""
    text = query.text
    # A word model reads on after a closing quote.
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
