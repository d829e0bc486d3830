"""A short text's words in one compiled call, since a call costs more than a phrase does.

These loops only string together the steps that `WordReader` takes one by one. They give None for a
text that they cannot take: a long one, or one that needs the patterns of `find_gaps`.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.dictionary.matching import weigh_gaps
from hmmcore.inference import Lattice
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import Best, Scaled
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import borrowing, holding_gil, inlined, kernel
from hmmcore.native.strings import (
    address,
    as_object,
    copy_codes,
    held,
    is_text,
    length_of,
    list_pieces,
    read_codes,
)
from hmmcore.pipeline.decoding import weigh_path
from hmmcore.pipeline.inner_words import with_inner_words
from hmmcore.pipeline.listing import Lister, Stretches, list_spans, stretches_of
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.packed.cutter import (
    Cutter,
    Flags,
    Scratch,
    scratch_for,
    word_scores,
    word_starts_in,
)
from hmmcore.text.characters import SPACE, Codes, kind_of
from hmmcore.text.gaps import Gaps, mark_gaps
from hmmcore.text.tokens import Offsets, scan_all, weigh_gap

SHORT = 10_000
"""A longer text is cut in steps that leave other threads free to run."""
PIECES, SPANS, TERMS = range(3)
"""What to list: words and whitespace, words as `Span`s, or the terms of search mode."""


class Room(NamedTuple):
    """Working arrays for a text below SHORT. The GIL guards them, until a loop makes a `Span`."""

    for_cutter: Scratch
    codes: Codes
    gaps: Gaps
    edges: Offsets


class Cutting(NamedTuple):
    cutter: Cutter
    room: Room
    costs: Index
    """Of the model's words. Only a dictionary and search mode read them."""
    lister: Lister
    wanted: int


@cache
def shared_room() -> Room:
    codes, gaps = np.empty(SHORT, np.uint32), np.empty(SHORT, np.float32)
    return Room(scratch_for(SHORT), codes, gaps, np.empty(SHORT, np.int64))


@borrowing
def words_plainly(fixed: Fixed, text: str, matcher: Fixed | None) -> Any:
    (pilots, rows, table), room, costs, lister, wanted = contents(fixed)
    length = length_of(address(text)) if is_text(address(text)) else SHORT
    if length >= SHORT:
        return as_object(held(lister.none))
    codes, gaps, starts = (
        room.codes[:length],
        room.gaps[: length + 1],
        room.for_cutter[0][: length + 1],
    )
    copy_codes(address(text), codes)
    if mark_gaps(codes, table, gaps):
        return as_object(held(lister.none))
    if matcher is not None:
        weigh_gaps(contents(matcher), costs, table, codes, gaps)
    word_starts_in(pilots, rows, table, codes, gaps, room.for_cutter)
    if wanted != PIECES:
        return list_words(lister, costs, table, address(text), codes, starts, wanted)
    count = _list_edges(starts, room.edges)
    firsts, ends = room.edges[:count], room.edges[1 : count + 1]
    return as_object(
        list_pieces(lister.interned, lister.strings, address(text), codes, firsts, ends)
    )


@holding_gil
def list_words(
    lister: Lister, costs: Index, table: Codes, text: int, codes: Codes, starts: Flags, wanted: int
) -> Any:
    words = words_at(table, codes, starts, wanted == PIECES)
    if wanted == SPANS:
        return as_object(list_spans(lister, text, codes, words, np.empty(0), np.int64(0)))
    if wanted == TERMS:
        words = with_inner_words(costs, table, codes, words, np.bool_(False))
    return as_object(list_pieces(lister.interned, lister.strings, text, codes, *words[:2]))


@kernel
def words_at(table: Codes, codes: Codes, starts: Flags, blanks_too: bool) -> Stretches:
    """`starts` flags each character that starts a piece, and ends with one more True."""
    edges = np.empty(len(starts) * (2 - blanks_too), np.int64)
    count = _list_edges(starts, edges)
    if blanks_too:
        return Stretches(edges[:count], edges[1 : count + 1], edges[:0])
    ends, kept = edges[len(starts) :], uintp(0)
    for k in range(count):
        first = edges[k]
        edges[kept], ends[kept] = first, edges[k + 1]
        kept += uintp(kind_of(table, codes[uintp(first)]) != SPACE)
    return Stretches(edges[:kept], ends[:kept], edges[:0])


@inlined
def _list_edges(starts: Flags, edges: Offsets) -> Any:
    """Gives the number of pieces. A test at each character would be mispredicted half the time."""
    count = uintp(0)
    for i in range(len(starts)):
        edges[count] = i
        count += uintp(starts[i])
    return np.int64(count) - 1


@holding_gil
def analyze_plainly(fixed: Fixed, text: str, temperature: float) -> tuple[Any, ...]:
    """Its spans or None; then its tokens' offsets, places in their words, and posteriors."""
    (pilots, rows, table), lister, graph = contents(fixed)
    sources, edges, start, stop, tags, continues, shown = graph
    codes = read_codes(address(text))
    gaps = np.empty(len(codes) + 1, np.float32)
    needs_patterns = mark_gaps(codes, table, gaps)
    tokens = scan_all(codes, table, gaps)
    moves, emissions = word_scores(pilots, rows, table, tokens)
    for sequence in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[sequence] + 1, tokens.bounds[sequence + 1]):
            weigh_gap(gaps[uintp(tokens.offsets[t, 0])], continues, emissions, t)
    in_turn, path = np.empty(len(moves), np.uint32), np.empty(len(moves), np.int32)
    for t in range(len(moves)):
        in_turn[t] = t
    lattice = Lattice(
        sources, edges, start, stop, moves, in_turn, emissions, in_turn, tokens.bounds, (), ()
    )
    viterbi(Best(), lattice, np.empty_like(emissions), path, np.empty(len(tokens.bounds)))
    trusted, decoded = weigh_path(Scaled(), lattice, path, temperature, tags, shown, len(tags))
    if trusted and not needs_patterns:
        words = stretches_of(decoded.spans, tokens.offsets)
        spans = list_spans(lister, address(text), codes, words, decoded.probabilities, np.int64(0))
    else:
        spans = held(lister.none)
    for t in range(len(path)):
        path[t] = shown[path[t]]
    return as_object(spans), tokens.offsets, path, decoded.posteriors
