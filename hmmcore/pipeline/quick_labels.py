"""A line's labels in one compiled call, on the packed integers of a context model.

These loops only string together the steps that a `LabelReader` takes one by one. They give None for
a text that they cannot take: one that needs the rules of `split_sentences` or the patterns of
`find_gaps`, or that has a very long sentence.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Indices
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import NEVER, BestInIntegers, Semiring
from hmmcore.inference.sweeps import over_fixed_moves
from hmmcore.native.arena import Arena, empty, mark_of, opened, rewind
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import borrowing, holding_gil, inlined
from hmmcore.native.strings import address, as_object, held, read_codes, read_offsets, take_items
from hmmcore.native.vectors import load, store
from hmmcore.pipeline.decoding import constrain
from hmmcore.pipeline.label_tokens import (
    Constraints,
    free_constraints,
    keep_pictures_outside,
    read_characters,
)
from hmmcore.pipeline.listing import list_spans, stretches_of
from hmmcore.pipeline.quick_words import SHORT, words_at
from hmmcore.scoring.context import ContextScorer, Scores, write_emissions
from hmmcore.scoring.graph import open_sequence
from hmmcore.scoring.lexicon import Spellings
from hmmcore.scoring.observing import observe
from hmmcore.scoring.packed.cutter import word_starts
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, sum_rows
from hmmcore.scoring.tags import Tags, mark_neighbours, read_spans
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.endings import plain_endings
from hmmcore.text.english import knotty_parts, locate_tokens
from hmmcore.text.gaps import mark_gaps
from hmmcore.text.tokens import Offsets, Tokens

_FILLED = 16
_NEVERS = np.full(_FILLED, NEVER, np.int32)
_SPARE_ROWS = 3
"""For the vectors that run over the end of the last. No row has fewer than six columns then."""


class Labeller(NamedTuple):
    first_source: Indices
    first_edge: Indices
    start: Tags
    stop: Tags
    tags: Tags
    continues: NDArray[np.bool_]
    scores: Scores
    table: Codes
    observers: tuple[Any, ...]
    """The segmenter and the lexicon that `observe` takes."""
    longest: int
    opening_lanes: Offsets
    ring: Semiring
    columns: int
    """Of the emissions, as `ring` needs them."""

    @classmethod
    def of(cls, scorer: ContextScorer, longest: int) -> "Labeller":
        graph = scorer.graph
        start, stop = np.maximum([graph.start, graph.stop], NEVER).astype(np.int32)
        ring: Semiring = BestInIntegers()
        columns, fixed_moves = len(graph.tags), scorer.scores.fixed_moves
        if scorer.moves_vary:
            ring = graph.entity_ring or ring
        elif len(fixed_moves) == 1 and graph.first_edge[-1] == columns**2:
            ring = over_fixed_moves(fixed_moves.reshape(columns, -1).T.astype(np.int32))
            columns = ring.outgoing.shape[1]
        opening = np.where(
            graph.opening_edges >= 0, scorer.places[graph.opening_edges].astype(int), -1
        )
        return cls(
            graph.first_source,
            graph.first_edge,
            start,
            stop,
            graph.tags,
            graph.continues,
            scorer.scores,
            character_table(),
            (scorer.segmenter, scorer.lexicon),
            longest,
            opening,
            ring,
            columns,
        )


@holding_gil
def tag_words(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """`joined` is the text of `strings`."""
    labeller, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    offsets = read_offsets(address(strings), arena)
    if _shortest(offsets) == 0:
        return as_object(held(lister.none))
    codes, tags = read_codes(address(joined), arena), empty(arena, len(offsets), np.int32)
    for first in range(0, len(offsets), labeller.longest):
        own = offsets[first : first + labeller.longest]
        _find_tags(
            fixed,
            codes,
            own,
            free_constraints(len(own), arena),
            tags[first : first + len(own)],
            arena,
        )
    return as_object(take_items(address(names), mark_neighbours(tags)))


@holding_gil
def tag_characters(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """Only for tokens that are single characters, and not spaces."""
    labeller, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    codes, given = read_codes(address(joined), arena), read_offsets(address(strings), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    needs_patterns = mark_gaps(codes, labeller.table, gaps)
    offsets, constraints = read_characters(labeller.table, codes, gaps, arena)
    is_plain = len(given) == len(codes) == len(offsets) and _shortest(given) == 1
    if needs_patterns or not is_plain or len(offsets) > labeller.longest:
        return as_object(held(lister.none))
    tags = empty(arena, len(offsets), np.int32)
    _find_tags(fixed, codes, offsets, constraints, tags, arena)
    return as_object(take_items(address(names), mark_neighbours(tags)))


@holding_gil
def spans_of_characters(fixed: Fixed, text: str, shift: int, is_split: bool) -> Any:
    labeller, lister, initials = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if mark_gaps(codes, labeller.table, gaps):
        return as_object(held(lister.none))
    offsets, constraints = read_characters(labeller.table, codes, gaps, arena)
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _spans(fixed, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def knots_of_a_sentence(fixed: Fixed, text: str, is_split: bool) -> Any:
    """Its `knotty_parts`, or None if it may be more than a sentence."""
    labeller, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    if not is_split:
        is_plain, endings = plain_endings(labeller.table, codes, arena)
        if not is_plain or len(endings):
            return as_object(held(lister.none))
    return knotty_parts(labeller.table, codes, arena)


@holding_gil
def spans_of_spaced_words(fixed: Fixed, text: str, shift: int, knotty: list[str]) -> Any:
    """Of one sentence, and the tokens of its knots. With no `initials`, pictures are tagged too."""
    labeller, lister, initials = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    offsets = locate_tokens(labeller.table, codes, address(knotty), arena)
    constraints = free_constraints(len(offsets), arena)
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _spans(fixed, address(text), codes, offsets, constraints, shift, np.bool_(True))


@holding_gil
def spans_of_cut_words(fixed: Fixed, text: str, shift: int, is_split: bool) -> Any:
    _, lister, (pilots, rows, table) = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if len(codes) >= SHORT or mark_gaps(codes, table, gaps):
        return as_object(held(lister.none))
    starts = word_starts(pilots, rows, table, codes, gaps, arena)
    words = words_at(table, codes, starts, np.bool_(False), arena)
    offsets = empty(arena, (len(words.firsts), 2), np.int64)
    for k in range(len(offsets)):
        offsets[k, 0], offsets[k, 1] = words.firsts[k], words.ends[k]
    constraints = free_constraints(len(offsets), arena)
    return _spans(fixed, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def _spans(
    fixed: Fixed,
    text: int,
    codes: Codes,
    offsets: Offsets,
    constraints: Constraints,
    shift: int,
    is_split: bool,
) -> Any:
    """The text starts at `shift`. If it `is_split`, it is known to be one sentence."""
    labeller, lister, _ = contents(fixed)
    is_plain, endings, arena = True, offsets[:0], lister.arena
    if not is_split:
        is_plain, endings = plain_endings(labeller.table, codes, arena)
    if not is_plain or not len(offsets):
        return as_object(held(lister.none))
    tags, first, (gaps, glued, given) = empty(arena, len(offsets), np.int32), 0, constraints
    for sentence in range(len(endings) + 1):
        end = len(offsets) if sentence == len(endings) else first
        while end < len(offsets) and offsets[end, 0] < endings[sentence, 3]:
            end += 1
        if end - first > labeller.longest:
            return as_object(held(lister.none))
        if first < end:
            own = gaps[first:end], glued[first:end], given[first:end]
            _find_tags(fixed, codes, offsets[first:end], own, tags[first:end], arena)
        first = end
    found = stretches_of(read_spans(tags, arena), offsets, arena)
    return as_object(list_spans(lister, text, codes, found, empty(arena, 0, np.float64), shift))


@holding_gil
def _find_tags(
    fixed: Fixed, codes: Codes, offsets: Offsets, constraints: Constraints, path: Tags, arena: Arena
) -> None:
    """Writes those of one sequence into `path`."""
    labeller, length, mark = contents(fixed)[0], len(offsets), mark_of(arena)
    bounds = empty(arena, 2, np.int64)
    bounds[0], bounds[1] = 0, length
    tokens = Tokens(codes, offsets, bounds)
    views, styles, spellings = observe(labeller.table, *labeller.observers, tokens, arena)
    style = np.int64(styles[0])
    lanes = sum_rows(labeller.scores.packed, style, views, length, arena)
    grids = empty(arena, (2, length + _SPARE_ROWS, labeller.columns), np.int32)
    columns = empty(arena, (3, length), np.uint32)
    _follow_lanes(fixed, lanes, spellings, style, bounds, constraints, grids, columns, path)
    rewind(arena, mark)


@borrowing
def _follow_lanes(
    fixed: Fixed,
    lanes: Lanes,
    spellings: Spellings,
    style: int,
    bounds: Offsets,
    constraints: Constraints,
    grids: Tags,
    columns: Indices,
    path: Tags,
) -> None:
    labeller = contents(fixed)[0]
    scores, emissions, delta = labeller.scores, grids[0], grids[1]
    in_turn, rows, moves_vary = columns[0], columns[1], len(scores.fixed_moves) == 0
    for t in range(len(path)):
        in_turn[t], rows[t] = t, t if moves_vary else style
        for j in range(len(labeller.tags), labeller.columns, _FILLED):
            store(emissions, t * labeller.columns + j, load(_NEVERS, 0, _FILLED))
    write_emissions(scores, style, lanes, spellings, emissions)
    if moves_vary:
        _charge_for_leaving(lanes, len(scores.sources), emissions)
    moves = lanes if moves_vary else scores.fixed_moves
    open_sequence(labeller.opening_lanes, moves[rows[0]], emissions[0])
    constrain(emissions, bounds, labeller.tags, labeller.continues, *constraints, NEVER)
    lattice = Lattice(*labeller[:4], moves, rows, emissions, in_turn, bounds, (), ())
    viterbi(labeller.ring, lattice, delta, path, columns[2].view(np.int32))
    for t in range(len(path)):
        path[t] = labeller.tags[path[t]]


@inlined
def _shortest(offsets: Offsets) -> int:
    shortest = 1 << 62 if len(offsets) else 0
    for t in range(len(offsets)):
        shortest = min(shortest, offsets[t, 1] - offsets[t, 0])
    return shortest


@inlined
def _charge_for_leaving(lanes: Lanes, edges: int, emissions: Tags) -> None:
    """On the state left, which gives every path the same total as on the moves out of it."""
    leaving = uintp(edges + emissions.shape[1])
    for t in range(len(lanes) - 2):
        for j in range(emissions.shape[1]):
            emissions[t, j] += np.int32(lanes[t + 1, leaving + uintp(j)]) - LANE_ZERO
