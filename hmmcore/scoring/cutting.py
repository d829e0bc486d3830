"""The best path of a word model, from text to word starts in one compiled call.

A word model has only 16 edges, so its table is repacked with a full row for each look-up: the 16
scores of that character's moves, then 16 that carry over to the next character's.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.cache import Arrays
from hmmcore.compiled import inlined, kernel
from hmmcore.inference import Lattice
from hmmcore.inference.recursions import viterbi
from hmmcore.scoring.context import ContextScorer, open_sequence
from hmmcore.scoring.graph import graph_for
from hmmcore.scoring.hashing import Index, find, mix
from hmmcore.scoring.tables import REACH, UNIT, Table
from hmmcore.scoring.views import SYMBOL, Marks, character_symbol, next_digit_mark
from hmmcore.tags import BEGIN, END, MIDDLE, SINGLE
from hmmcore.text.characters import Codes
from hmmcore.text.gaps import CUT, JOIN, Gaps, mark_gaps
from hmmcore.tokens import LONGEST_RUN, LONGEST_SEQUENCE, Tokens, scan_characters, weigh_gap

Flags = NDArray[np.bool_]

# As constants, these let the compiler unroll Viterbi.
_GRAPH = graph_for("words", (), remembers=True)
_FIRST_SOURCE, _FIRST_EDGE, _START, _STOP = (
    _GRAPH.first_source,
    _GRAPH.first_edge,
    _GRAPH.start,
    _GRAPH.stop,
)
_OPENING_EDGES, _CONTINUES = _GRAPH.opening_edges, _GRAPH.continues
_STATES, _EDGES = len(_GRAPH.tags), int(_GRAPH.first_edge[-1])
_BLOCK = 200
_NEWLINE = ord("\n")


class Cutter(NamedTuple):
    row_index: Index
    rows: NDArray[np.int16]
    """Row 0 is zeros. Row 1 is what every character starts from, then the carry into a first."""
    gram_keys: NDArray[np.int64]
    """What the keys of one, two and three characters are mixed from."""


def pack(scorer: ContextScorer) -> Arrays:
    table, layout, spread = scorer.table, scorer.layout, scorer.spread
    targets = scorer.graph.ends[1]
    covers = np.zeros((layout.width, _EDGES), np.int16)
    for cells in *spread.to_moves, *spread.to_emissions[:, targets]:
        covers[cells, np.arange(_EDGES)] = 1
    row_index, rows = _pack_rows(table, covers)
    grams = [tuple((SYMBOL, back) for back in range(length)) for length in (1, 2, 3)]
    gram_keys = np.array([mix(0, layout.templates.index(gram)) for gram in grams])

    span_costs = scorer.mixture(np.ones(len(layout.streams) + 1)).state_scores[0, targets]
    rows[1, :_EDGES] = rows[find(row_index, mix(0, 0)), :_EDGES] + span_costs / UNIT
    for key in mix(gram_keys[0], 0), mix(mix(gram_keys[1], 0), 0):
        rows[1, _EDGES:] += rows[find(row_index, key), _EDGES:]
    return Cutter(row_index, rows, gram_keys)._asdict()


@kernel
def _pack_rows(table: Table, covers: NDArray[np.int16]) -> tuple[Index, NDArray[np.int16]]:
    row_index = table.index.copy()
    used = np.flatnonzero(row_index[:, 0])
    rows = np.zeros((len(used) + 2, 2 * _EDGES), np.int16)
    # In the order of the entries, where what is common comes early and so shares cache lines.
    for row, slot in enumerate(used[np.argsort(row_index[used, 1])], 2):
        for number in range(row_index[slot, 1] >> 32, row_index[slot, 1] & 0xFFFFFFFF):
            entry = table.entries[number]
            shift, cell = divmod(entry.cell, len(covers))
            for edge in range(_EDGES):
                rows[row, (shift - REACH) * _EDGES + edge] += entry.value * covers[cell, edge]
        row_index[slot, 1] = row
    return row_index, rows


@kernel
def word_starts(cutter: Cutter, table: Codes, codes: Codes, gaps: Gaps) -> Flags:
    """Whether a word, or a run of whitespace, starts at each character; True past the end."""
    starts = gaps != JOIN
    size = min(len(codes), _BLOCK + LONGEST_SEQUENCE + LONGEST_RUN)
    offsets, bounds = np.empty((size, 2), np.int64), np.empty(size + 1, np.int64)
    found, path = np.empty((size, 3), np.uint32), np.empty(size, np.int32)
    moves, scores = np.empty((size, _EDGES)), np.empty(size)
    emissions, delta = np.empty((size, _STATES)), np.empty((size, _STATES))
    positions = np.arange(size).astype(np.uint32)
    at = 0
    while at < len(codes):
        at, sequences = scan_characters(codes, table, gaps, at, _BLOCK, offsets, bounds)
        for sequence in range(sequences):
            first, end = bounds[sequence], bounds[sequence + 1]
            one_back = two_back = mark = 0
            for t in range(first, end):
                code = codes[uintp(offsets[uintp(t), 0])]
                mark = next_digit_mark(table, code, mark)
                symbol = character_symbol(table, code, mark)
                _look_up(cutter, symbol, one_back, two_back, found, uintp(t))
                one_back, two_back = symbol, one_back
            for t in range(first, end):
                _add_rows(cutter.rows, found, uintp(t), t == first, moves)
                for j in range(_STATES):
                    emissions[uintp(t), j] = 0.0
                weigh_gap(gaps[uintp(offsets[uintp(t), 0])], _CONTINUES, emissions, t)
            open_sequence(_OPENING_EDGES, moves, emissions, first)
        lattice = Lattice(
            _FIRST_SOURCE,
            _FIRST_EDGE,
            _START,
            _STOP,
            moves,
            positions,
            emissions,
            positions,
            bounds[: sequences + 1],
        )
        viterbi(lattice, delta, path, scores)
        for t in range(bounds[sequences]):
            starts[uintp(offsets[t, 0])] = not _CONTINUES[uintp(path[t])]
    return starts


@inlined
def _look_up(
    cutter: Cutter, symbol: int, one_back: int, two_back: int, found: Codes, t: int
) -> None:
    keys, index = cutter.gram_keys, cutter.row_index
    found[t, 0] = find(index, mix(keys[0], symbol))
    found[t, 1] = find(index, mix(mix(keys[1], symbol), one_back))
    found[t, 2] = find(index, mix(mix(mix(keys[2], symbol), one_back), two_back))


@inlined
def _add_rows(
    rows: NDArray[np.int16], found: Codes, t: int, first: bool, moves: np.ndarray
) -> None:
    one, two, three = found[t, 0], found[t, 1], found[t, 2]
    carry_one = np.uint32(1) if first else found[t - uintp(1), 0]
    carry_two = np.uint32(0) if first else found[t - uintp(1), 1]
    for edge in range(_EDGES):
        own = rows[1, edge] + rows[one, edge] + rows[two, edge] + rows[three, edge]
        moves[t, edge] = UNIT * (
            own + rows[carry_one, _EDGES + edge] + rows[carry_two, _EDGES + edge]
        )


@kernel
def word_places(cutter: Cutter, table: Codes, tokens: Tokens) -> Marks:
    """Each character token's place in its word: BEGIN, MIDDLE, END or SINGLE."""
    codes = np.full(len(tokens.offsets) + len(tokens.bounds), _NEWLINE, np.uint32)
    for line in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[line], tokens.bounds[line + 1]):
            codes[t + line] = tokens.codes[tokens.offsets[t, 0]]
    gaps = np.empty(len(codes) + 1, np.float32)
    mark_gaps(codes, table, gaps)
    for line in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[line] + 1, tokens.bounds[line + 1]):
            if tokens.offsets[t - 1, 1] < tokens.offsets[t, 0]:
                gaps[t + line] = CUT
    starts, places = (
        word_starts(cutter, table, codes, gaps),
        np.empty(len(tokens.offsets), np.uint8),
    )
    for line in range(len(tokens.bounds) - 1):
        for t in range(tokens.bounds[line], tokens.bounds[line + 1]):
            opens, closes = starts[t + line], starts[t + line + 1]
            places[t] = (SINGLE if closes else BEGIN) if opens else (END if closes else MIDDLE)
    return places


@kernel
def separated(codes: Codes, starts: Flags, separator: int) -> Codes:
    """The text with `separator` between its words, for `str.split` to make the list."""
    result, length = np.empty(2 * len(codes), np.uint32), uintp(0)
    for i in range(len(codes)):
        result[length], result[length + uintp(1)] = codes[i], separator
        length += uintp(1 + starts[i + 1])
    return result[: length - uintp(1)]
