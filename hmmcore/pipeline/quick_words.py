"""A short text's words in one compiled call, since a call costs more than a phrase does.

These loops only string together the steps that `WordReader` takes one by one. They give None for a
text that they cannot take: a long one, or one that needs the patterns of `find_gaps`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.dictionary.matching import weigh_gaps
from hmmcore.inference import Lattice
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.scaling import sum_paths
from hmmcore.inference.semirings import Best, Scaled
from hmmcore.native.arena import HEAP, Arena, empty, opened
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import holding_gil, inlined, kernel
from hmmcore.native.strings import (
    address,
    as_object,
    held,
    is_text,
    length_of,
    list_pieces,
    read_codes,
)
from hmmcore.pipeline.decoding import UNROLLED_WORDS, read_sums
from hmmcore.pipeline.inner_words import with_inner_words
from hmmcore.pipeline.listing import Lister, Stretches, list_spans, stretches_of
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.packed.cutter import (
    Cutter,
    Flags,
    word_scores,
    word_starts,
)
from hmmcore.text.characters import SPACE, Codes, kind_of
from hmmcore.text.gaps import mark_gaps
from hmmcore.text.tokens import Offsets, scan_all, weigh_gap

SHORT = 10_000
"""A longer text is cut in steps that leave other threads free to run."""
PIECES, SINGLY_SPACED, SPANS, TERMS = range(4)
"""What to list: words and whitespace; the same, unless two spaces meet; words as `Span`s; or the
terms of search mode."""


class Cutting(NamedTuple):
    cutter: Cutter
    costs: Index
    """Of the model's words. Only a dictionary and search mode read them."""
    lister: Lister
    wanted: int


@holding_gil
def words_plainly(fixed: Fixed, text: str, matcher: Fixed | None) -> Any:
    (pilots, rows, table), costs, lister, wanted = contents(fixed)
    if not is_text(address(text)) or length_of(address(text)) >= SHORT:
        return as_object(held(lister.none))
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if mark_gaps(codes, table, gaps):
        return as_object(held(lister.none))
    if wanted == SINGLY_SPACED and _spaces_meet(table, codes):
        return as_object(held(lister.none))
    if matcher is not None:
        weigh_gaps(contents(matcher), costs, table, codes, gaps, arena)
    starts = word_starts(pilots, rows, table, codes, gaps, arena)
    return list_words(lister, costs, table, address(text), codes, starts, wanted, arena)


@holding_gil
def list_words(
    lister: Lister,
    costs: Index,
    table: Codes,
    text: int,
    codes: Codes,
    starts: Flags,
    wanted: int,
    arena: Arena,
) -> Any:
    words = words_at(table, codes, starts, wanted <= SINGLY_SPACED, arena)
    if wanted == SPANS:
        unknown = empty(arena, 0, np.float64)
        return as_object(list_spans(lister, text, codes, words, unknown, np.int64(0)))
    if wanted == TERMS:
        words = with_inner_words(costs, table, codes, words, np.bool_(False), arena)
    return as_object(list_pieces(lister.interned, text, codes, words.firsts, words.ends))


@kernel
def words_at(
    table: Codes, codes: Codes, starts: Flags, blanks_too: bool, arena: Arena
) -> Stretches:
    """`starts` flags each character that starts a piece, and ends with one more True."""
    edges = empty(arena, len(starts) * (2 - blanks_too), np.int64)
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
def _spaces_meet(table: Codes, codes: Codes) -> bool:
    """Any two in a row have one at an odd place."""
    for i in range(1, len(codes), 2):
        if kind_of(table, codes[uintp(i)]) == SPACE:
            after = codes[i + 1] if i + 1 < len(codes) else codes[i - 1]
            if SPACE in (kind_of(table, codes[i - 1]), kind_of(table, after)):
                return True
    return False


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
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    needs_patterns = mark_gaps(codes, table, gaps)
    tokens = scan_all(codes, table, gaps, HEAP)
    moves, emissions = word_scores(pilots, rows, table, tokens, arena)
    for sequence in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[sequence] + 1, tokens.bounds[sequence + 1]):
            weigh_gap(gaps[uintp(tokens.offsets[t, 0])], continues, emissions, t)
    in_turn, path = empty(arena, len(moves), np.uint32), empty(HEAP, len(moves), np.int32)
    for t in range(len(moves)):
        in_turn[t] = t
    lattice = Lattice(
        sources,
        edges,
        start,
        stop,
        moves,
        in_turn,
        emissions,
        in_turn,
        tokens.bounds,
        *UNROLLED_WORDS,
    )
    delta = empty(arena, emissions.shape, np.float64)
    viterbi(Best(), lattice, delta, path, empty(arena, len(tokens.bounds), np.float64))
    sums = sum_paths(Scaled(), lattice, temperature, arena)
    decoded = read_sums(Scaled(), sums, path, tags, shown, len(tags), arena)
    if sums.trusted and not needs_patterns:
        words = stretches_of(decoded.spans, tokens.offsets, arena)
        spans = list_spans(lister, address(text), codes, words, decoded.probabilities, np.int64(0))
    else:
        spans = held(lister.none)
    for t in range(len(path)):
        path[t] = shown[path[t]]
    return as_object(spans), tokens.offsets, path, decoded.posteriors
