"""Cuts a short text in one compiled call, since a call from Python costs more than a phrase does.

These loops only string together the steps that `WordReader` takes one by one. Each returns None for
a text that it declines, and the reader then takes the steps itself. Such a text is long, or needs
the patterns of `find_gaps`.
"""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.dictionary.matching import weigh_gaps
from hmmcore.inference import Lattice
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import Best, Scaled
from hmmcore.native.arena import HEAP, Arena, empty, shared_arena
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import allocating, holding_gil, in_one_piece
from hmmcore.native.objects import list_pieces, list_spans
from hmmcore.native.strings import is_text, read_codes
from hmmcore.pipeline.decoding import UNROLLED_WORDS, weigh_path
from hmmcore.pipeline.inner_words import with_inner_words
from hmmcore.pipeline.listing import Stretches, stretches_of
from hmmcore.scoring.packed.cutter import Flags, word_scores, word_starts
from hmmcore.text.characters import SPACE, Codes, kind_of
from hmmcore.text.gaps import mark_gaps
from hmmcore.text.tokens import character_tokens, weigh_gap

SHORT = 10_000
"""A longer text is cut in steps that leave other threads free to run."""
PIECES, SINGLY_SPACED, SPANS, TERMS = range(4)
"""What to list: words and runs of whitespace; words and each space or line break by itself; words
as `Span`s; or the terms of search mode."""

_RETURN, _NEWLINE = map(ord, "\r\n")


@in_one_piece
def cut_short(fixed: Fixed, text: str, matcher: Fixed | None, wanted: int) -> Any:
    """Lists what is `wanted` of a text. `fixed` holds a `Cutter`, and what `list_words` takes."""
    if not is_text(text, SHORT):
        return None
    ((pilots, rows, table), listing), arena = contents(fixed), shared_arena()
    codes = read_codes(text, arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if mark_gaps(codes, table, gaps):
        return None
    if matcher is not None:
        weigh_gaps(contents(matcher), contents(listing)[1], table, codes, gaps, arena)
    starts = word_starts(pilots, rows, table, codes, gaps, arena)
    return list_words(listing, text, codes, starts, wanted, arena)


@allocating
def list_words(
    listing: Fixed, text: int, codes: Codes, starts: Flags, wanted: int, arena: Arena
) -> Any:
    """Lists what is `wanted`. `listing` holds `SpanParts`, the costs of words, and the table."""
    parts, costs, table = contents(listing)
    for i in range(1, len(codes) if wanted == SINGLY_SPACED else 0):
        before, code = codes[uintp(i - 1)], codes[uintp(i)]
        if kind_of(table, code) == SPACE and kind_of(table, before) == SPACE:
            starts[i] = before != _RETURN or code != _NEWLINE
    words = words_at(table, codes, starts, wanted <= SINGLY_SPACED, arena)
    if wanted == SPANS:
        return list_spans(parts, text, codes, words, empty(arena, 0, np.float64), 0)
    if wanted == TERMS:
        words = with_inner_words(costs, table, codes, words, False, arena)
    return list_pieces(parts.interned, text, codes, words.firsts, words.ends)


@allocating
def words_at(
    table: Codes, codes: Codes, starts: Flags, blanks_too: bool, arena: Arena
) -> Stretches:
    """Returns the pieces. `starts` flags the first character of each, and then the end."""
    edges, listed = empty(arena, len(starts) * (2 - blanks_too), np.int64), uintp(0)
    for i in range(len(starts)):  # A branch here would be mispredicted half the time.
        edges[listed] = i
        listed += uintp(starts[i])
    count = np.int64(listed) - 1
    if blanks_too:
        return Stretches(edges[:count], edges[1 : count + 1], edges[:0])
    ends, kept = edges[len(starts) :], uintp(0)
    for k in range(count):
        first = edges[k]
        edges[kept], ends[kept] = first, edges[k + 1]
        kept += uintp(kind_of(table, codes[uintp(first)]) != SPACE)
    return Stretches(edges[:kept], ends[:kept], edges[:0])


@holding_gil
def analyze_short(fixed: Fixed, text: str, temperature: float) -> Any:
    """Returns a text's `Analysed`. `fixed` holds a `Cutter`, `SpanParts` and a graph's arrays."""
    if not is_text(text, SHORT):
        return None
    ((pilots, rows, table), (parts, graph)), arena = contents(fixed), shared_arena()
    sources, edges, start, stop, tags, continues, shown = graph
    codes = read_codes(text, arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if mark_gaps(codes, table, gaps):
        return None
    tokens = character_tokens(codes, table, gaps, HEAP)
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
    trusted, decoded = weigh_path(
        Scaled(), lattice, path, temperature, tags, shown, len(tags), arena
    )
    if not trusted:
        return None
    words = stretches_of(decoded.spans, tokens.offsets, arena)
    spans = list_spans(parts, text, codes, words, decoded.probabilities, 0)
    for t in range(len(path)):
        path[t] = shown[path[t]]
    return spans, tokens.offsets, path, decoded.posteriors
