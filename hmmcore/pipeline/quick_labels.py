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
from hmmcore.inference.semirings import NEVER, BestInIntegers, BestOverFixedMoves
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import borrowing, holding_gil, inlined
from hmmcore.native.strings import address, as_object, held, read_codes, read_offsets, take_items
from hmmcore.native.vectors import aligned_rows
from hmmcore.pipeline.decoding import constrain
from hmmcore.pipeline.label_tokens import (
    Constraints,
    free_constraints,
    keep_pictures_outside,
    read_characters,
)
from hmmcore.pipeline.listing import Lister, list_spans, stretches_of
from hmmcore.pipeline.quick_words import SHORT, words_at
from hmmcore.scoring.context import ContextScorer, Scores, write_emissions
from hmmcore.scoring.graph import open_sequence
from hmmcore.scoring.lexicon import Spellings
from hmmcore.scoring.observing import observe
from hmmcore.scoring.packed.cutter import word_starts_in
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, sum_rows
from hmmcore.scoring.tags import Tags, mark_neighbours, read_spans
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.endings import plain_endings
from hmmcore.text.english import locate_tokens
from hmmcore.text.gaps import mark_gaps
from hmmcore.text.tokens import Offsets, Tokens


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
    ring: BestInIntegers | BestOverFixedMoves
    score: Tags
    """Room for the best path's, which nothing reads."""

    @classmethod
    def of(cls, scorer: ContextScorer, longest: int) -> "Labeller":
        graph = scorer.graph
        start, stop = np.maximum([graph.start, graph.stop], NEVER).astype(np.int32)
        ring: BestInIntegers | BestOverFixedMoves = BestInIntegers()
        if len(scorer.scores.fixed_moves) == 1 and graph.first_edge[-1] == len(graph.tags) ** 2:
            rows = aligned_rows(len(graph.tags) + 1, len(graph.tags))
            rows[graph.ends] = scorer.scores.fixed_moves[0]
            ring = BestOverFixedMoves(rows[:-1], rows[-1])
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
            ring,
            np.empty(1, np.int32),
        )


@holding_gil
def tag_words(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """`joined` is the text of `strings`."""
    labeller, lister = contents(fixed)
    offsets = read_offsets(address(strings))
    if _shortest(offsets) == 0:
        return as_object(held(lister.none))
    codes, tags = read_codes(address(joined)), np.empty(len(offsets), np.int32)
    for first in range(0, len(offsets), labeller.longest):
        own = offsets[first : first + labeller.longest]
        _find_tags(labeller, codes, own, free_constraints(len(own)), tags[first : first + len(own)])
    return as_object(take_items(address(names), mark_neighbours(tags)))


@holding_gil
def tag_characters(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """Only for tokens that are single characters, and not spaces."""
    labeller, lister = contents(fixed)
    codes, given = read_codes(address(joined)), read_offsets(address(strings))
    gaps = np.empty(len(codes) + 1, np.float32)
    needs_patterns = mark_gaps(codes, labeller.table, gaps)
    offsets, constraints = read_characters(labeller.table, codes, gaps)
    is_plain = len(given) == len(codes) == len(offsets) and _shortest(given) == 1
    if needs_patterns or not is_plain or len(offsets) > labeller.longest:
        return as_object(held(lister.none))
    tags = _find_tags(labeller, codes, offsets, constraints, np.empty(len(offsets), np.int32))
    return as_object(take_items(address(names), mark_neighbours(tags)))


@holding_gil
def spans_of_characters(fixed: Fixed, text: str, shift: int, is_split: bool) -> Any:
    labeller, lister, initials = contents(fixed)
    codes = read_codes(address(text))
    gaps = np.empty(len(codes) + 1, np.float32)
    if mark_gaps(codes, labeller.table, gaps):
        return as_object(held(lister.none))
    offsets, constraints = read_characters(labeller.table, codes, gaps)
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _spans(labeller, lister, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def spans_of_spaced_words(
    fixed: Fixed, text: str, shift: int, is_split: bool, pieces: list[str]
) -> Any:
    """`pieces` are those of `english.token_runs`. With no `initials`, pictures are tagged too."""
    labeller, lister, initials = contents(fixed)
    codes = read_codes(address(text))
    offsets = locate_tokens(labeller.table, codes, read_offsets(address(pieces)))
    constraints = free_constraints(len(offsets))
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _spans(labeller, lister, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def spans_of_cut_words(fixed: Fixed, text: str, shift: int, is_split: bool) -> Any:
    labeller, lister, (pilots, rows, table), room = contents(fixed)
    codes = read_codes(address(text))
    gaps = room.gaps[: len(codes) + 1]
    if len(codes) >= SHORT or mark_gaps(codes, table, gaps):
        return as_object(held(lister.none))
    word_starts_in(pilots, rows, table, codes, gaps, room.for_cutter)
    starts = room.for_cutter[0][: len(gaps)]
    words = words_at(table, codes, starts, np.bool_(False))
    offsets = np.empty((len(words.firsts), 2), np.int64)
    for k in range(len(offsets)):
        offsets[k, 0], offsets[k, 1] = words.firsts[k], words.ends[k]
    constraints = free_constraints(len(offsets))
    return _spans(labeller, lister, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def _spans(
    labeller: Labeller,
    lister: Lister,
    text: int,
    codes: Codes,
    offsets: Offsets,
    constraints: Constraints,
    shift: int,
    is_split: bool,
) -> Any:
    """The text starts at `shift`. If it `is_split`, it is known to be one sentence."""
    is_plain, endings = True, offsets[:0]
    if not is_split:
        is_plain, endings = plain_endings(labeller.table, codes)
    if not is_plain or not len(offsets):
        return as_object(held(lister.none))
    tags, first, (gaps, glued, fixed) = np.empty(len(offsets), np.int32), 0, constraints
    for sentence in range(len(endings) + 1):
        end = len(offsets) if sentence == len(endings) else first
        while end < len(offsets) and offsets[end, 0] < endings[sentence, 3]:
            end += 1
        if end - first > labeller.longest:
            return as_object(held(lister.none))
        if first < end:
            own = gaps[first:end], glued[first:end], fixed[first:end]
            _find_tags(labeller, codes, offsets[first:end], own, tags[first:end])
        first = end
    found = stretches_of(read_spans(tags), offsets)
    return as_object(list_spans(lister, text, codes, found, np.empty(0), shift))


@holding_gil
def _find_tags(
    labeller: Labeller, codes: Codes, offsets: Offsets, constraints: Constraints, path: Tags
) -> Tags:
    """Of one sequence. They are written into `path`, which is given back."""
    scores, length = labeller.scores, len(offsets)
    tokens = Tokens(codes, offsets, np.array([0, length]))
    views, styles, spellings = observe(labeller.table, *labeller.observers, tokens)
    lanes = sum_rows(scores.packed, np.int64(styles[0]), views, length)
    grids, columns = (
        np.empty((2, length, len(labeller.tags)), np.int32),
        np.empty((2, length), np.uint32),
    )
    _follow_lanes(
        labeller, lanes, spellings, styles[0], tokens.bounds, constraints, grids, columns, path
    )
    return path


@borrowing
def _follow_lanes(
    labeller: Labeller,
    lanes: Lanes,
    spellings: Spellings,
    style: int,
    bounds: Offsets,
    constraints: Constraints,
    grids: Tags,
    columns: Indices,
    path: Tags,
) -> None:
    scores, emissions, delta = labeller.scores, grids[0], grids[1]
    in_turn, rows, moves_vary = columns[0], columns[1], len(scores.fixed_moves) == 0
    for t in range(len(path)):
        in_turn[t], rows[t] = t, t if moves_vary else np.int64(style)
    write_emissions(scores, style, lanes, spellings, emissions)
    if moves_vary:
        _charge_for_leaving(lanes, len(scores.sources), emissions)
    moves = lanes if moves_vary else scores.fixed_moves
    open_sequence(scores.opening_edges, moves[rows[0]], emissions[0])
    constrain(emissions, bounds, labeller.tags, labeller.continues, *constraints, NEVER)
    lattice = Lattice(*labeller[:4], moves, rows, emissions, in_turn, bounds, (), ())
    viterbi(labeller.ring, lattice, delta, path, labeller.score)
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
    for t in range(len(lanes) - 1):
        for j in range(emissions.shape[1]):
            emissions[t, j] += np.int32(lanes[t + 1, leaving + uintp(j)]) - LANE_ZERO
