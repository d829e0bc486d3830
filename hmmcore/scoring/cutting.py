"""The best path of a word model, from text to word starts in one compiled call.

A word model has only 8 edges, so its table is repacked with a full row for each look-up: the 8
scores of that character's moves, then 8 that carry over to the next character's.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.cache import Arrays
from hmmcore.compiled import inlined, kernel, prefetch
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.inference.recursions import viterbi
from hmmcore.scoring.context import ContextScorer, open_sequence
from hmmcore.scoring.graph import graph_for
from hmmcore.scoring.hashing import Index, expect, find, mix
from hmmcore.scoring.tables import REACH, UNIT, Table
from hmmcore.scoring.views import character_symbol, next_digit_mark
from hmmcore.text.characters import Codes
from hmmcore.text.gaps import JOIN, Gaps, mark_gaps
from hmmcore.tokens import (
    LONGEST_RUN,
    LONGEST_SEQUENCE,
    Offsets,
    Tokens,
    scan_characters,
    weigh_gap,
)

Flags = NDArray[np.bool_]
Rows = NDArray[np.int16]

# As constants, these let the compiler unroll Viterbi.
_GRAPH = graph_for("words", (), remembers=False)
_FIRST_SOURCE, _FIRST_EDGE, _START, _STOP = (
    _GRAPH.first_source,
    _GRAPH.first_edge,
    _GRAPH.start,
    _GRAPH.stop,
)
_OPENING_EDGES, _CONTINUES = _GRAPH.opening_edges, _GRAPH.continues
_STATES, _EDGES = len(_GRAPH.tags), int(_GRAPH.first_edge[-1])
_BLOCK = 100
_IN_TURN = np.arange(_BLOCK + LONGEST_SEQUENCE + LONGEST_RUN, dtype=np.uint32)
# The layout numbers its templates by length: none, then one, two and three characters.
_GRAMS = 3


class Cutter(NamedTuple):
    row_index: Index
    rows: Rows
    """Row 0 is zeros. Row 1 is what every character starts from, then the carry into a first."""
    table: Codes


def pack(scorer: ContextScorer) -> Arrays:
    table, layout, spread = scorer.table, scorer.layout, scorer.spread
    targets = scorer.graph.ends[1]
    covers = np.zeros((layout.width, _EDGES), np.int16)
    for cells in *spread.to_moves, *spread.to_emissions[:, targets]:
        covers[cells, np.arange(_EDGES)] = 1
    row_index, rows = _pack_rows(table, covers)
    span_costs = scorer.mixture(np.ones(len(layout.streams) + 1)).state_scores[0, targets]
    rows[1, :_EDGES] = rows[find(row_index, mix(0, 0)), :_EDGES] + span_costs / UNIT
    for key in mix(mix(0, 1), 0), mix(mix(mix(0, 2), 0), 0):
        rows[1, _EDGES:] += rows[find(row_index, key), _EDGES:]
    return {"row_index": row_index, "rows": rows}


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
def word_starts(row_index: Index, rows: Rows, table: Codes, codes: Codes, gaps: Gaps) -> Flags:
    """Whether a word, or a run of whitespace, starts at each character; True past the end."""
    starts = gaps != JOIN
    size = min(len(codes), _BLOCK + LONGEST_SEQUENCE + LONGEST_RUN)
    offsets, bounds = np.empty((size, 2), np.int64), np.empty(size + 1, np.int64)
    found, moves = np.empty((size, _GRAMS), np.int64), np.empty((size, _EDGES))
    emissions, delta = np.empty((size, _STATES)), np.empty((size, _STATES))
    path, scores = np.empty(size, np.int32), np.empty(size)
    at = 0
    while at < len(codes):
        at, sequences = scan_characters(codes, table, gaps, at, _BLOCK, offsets, bounds)
        block = Tokens(codes, offsets, bounds[: sequences + 1])
        _look_up(row_index, rows, table, block, found)
        _add_rows(rows, found, block, gaps, moves, emissions)
        lattice = Lattice(
            _FIRST_SOURCE,
            _FIRST_EDGE,
            _START,
            _STOP,
            moves,
            _IN_TURN,
            emissions,
            _IN_TURN,
            block.bounds,
        )
        viterbi(lattice, delta, path, scores)
        for t in range(bounds[sequences]):
            starts[uintp(offsets[t, 0])] = not _CONTINUES[uintp(path[t])]
    return starts


@inlined
def _look_up(row_index: Index, rows: Rows, table: Codes, block: Tokens, found: Offsets) -> None:
    """In two passes, each asking for the memory that the next will read."""
    for sequence in range(len(block.bounds) - 1):
        one_back = two_back = mark = 0
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            code = block.codes[uintp(block.offsets[t, 0])]
            mark = next_digit_mark(table, code, mark)
            symbol = character_symbol(table, code, mark)
            found[t, 0] = mix(mix(0, 1), symbol)
            found[t, 1] = mix(mix(mix(0, 2), symbol), one_back)
            found[t, 2] = mix(mix(mix(mix(0, 3), symbol), one_back), two_back)
            for gram in range(_GRAMS):
                expect(row_index, found[t, gram])
            one_back, two_back = symbol, one_back
    for t in range(block.bounds[len(block.bounds) - 1]):
        for gram in range(_GRAMS):
            found[t, gram] = find(row_index, found[t, gram])
            prefetch(rows, found[t, gram])


@inlined
def _add_rows(
    rows: Rows, found: Offsets, block: Tokens, gaps: Gaps, moves: Floats, emissions: Floats
) -> None:
    for sequence in range(len(block.bounds) - 1):
        carry_one, carry_two = uintp(1), uintp(0)
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            one, two, three = uintp(found[t, 0]), uintp(found[t, 1]), uintp(found[t, 2])
            for edge in range(_EDGES):
                own = rows[1, edge] + rows[one, edge] + rows[two, edge] + rows[three, edge]
                carried = rows[carry_one, _EDGES + edge] + rows[carry_two, _EDGES + edge]
                moves[t, edge] = UNIT * np.int32(own + carried)
            for j in range(_STATES):
                emissions[t, j] = 0.0
            weigh_gap(gaps[uintp(block.offsets[t, 0])], _CONTINUES, emissions, t)
            carry_one, carry_two = one, two
        open_sequence(_OPENING_EDGES, moves, emissions, block.bounds[sequence])


@kernel
def cut_plainly(row_index: Index, rows: Rows, table: Codes, data: bytes, out: bytearray) -> int:
    """`find_gaps`, `word_starts` and `separate` in one call, as a call costs more than a phrase.

    Reads and writes UTF-32 after a byte-order mark. Returns the bytes written, or 0 for a text that
    needs patterns or holds the separator, NUL.
    """
    marked = np.frombuffer(data, np.uint32).copy()
    codes, result = marked[1:], np.frombuffer(out, np.uint32)
    gaps = np.empty(len(marked), np.float32)
    if mark_gaps(codes, table, gaps) or not codes.all():
        return 0
    result[0] = marked[0]
    return 4 + 4 * separate(codes, word_starts(row_index, rows, table, codes, gaps), 0, result[1:])


@inlined
def separate(codes: Codes, starts: Flags, separator: int, result: Codes) -> int:
    """Writes the text with `separator` between its words, for `str.split`. Returns its length."""
    length = uintp(0)
    for i in range(len(codes)):
        result[length], result[length + uintp(1)] = codes[i], separator
        length += uintp(1 + starts[i + 1])
    return np.int64(length) - 1
