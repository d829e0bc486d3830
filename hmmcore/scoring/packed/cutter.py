"""The scores of a word model, and its best path.

A word model has only 8 edges, so its table is repacked with a full row for each look-up: its key,
the 8 scores of that character's moves, and 8 that carry over to the next character's.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import NEVER, BestInIntegers
from hmmcore.native.cache import Arrays
from hmmcore.native.compiled import borrowing, inlined, kernel
from hmmcore.native.prefetching import prefetch
from hmmcore.scoring.graph import graph_for, open_sequence
from hmmcore.scoring.hashing import Pilots, slot_of
from hmmcore.scoring.packed.lanes import LANE_ZERO, in_lanes
from hmmcore.scoring.tables import NO_KEY, REACH, UNIT, TermLayout, TermTable, extend_key
from hmmcore.scoring.views import SYMBOL, character_symbol, next_digit_mark
from hmmcore.text.characters import Codes
from hmmcore.text.gaps import JOIN, Gaps
from hmmcore.text.tokens import (
    LONGEST_RUN,
    LONGEST_SEQUENCE,
    Offsets,
    Tokens,
    scan_characters,
    weigh_gap,
)

Flags = NDArray[np.bool_]
Rows = NDArray[np.int64]
Scratch = tuple[np.ndarray, ...]

# As constants, these let the compiler unroll Viterbi.
_GRAPH = graph_for("words", (), remembers=False)
_FIRST_SOURCE, _FIRST_EDGE = _GRAPH.first_source, _GRAPH.first_edge
_START, _STOP = np.maximum([_GRAPH.start, _GRAPH.stop], NEVER).astype(np.int32)
_OPENING_EDGES, _CONTINUES = _GRAPH.opening_edges, _GRAPH.continues
_STATES, _EDGES = len(_GRAPH.tags), int(_GRAPH.first_edge[-1])
_EACH_STATE, _EACH_SOURCE = (0,) * _STATES, (0,) * (_EDGES // _STATES)
_BLOCK = 100
_IN_TURN = np.arange(_BLOCK + LONGEST_SEQUENCE + LONGEST_RUN, dtype=np.uint32)
_GRAMS = 3
# A lone symbol below this is its own row. Those rows lie together, so they stay in the cache.
_DIRECT = 1 << 16


class Cutter(NamedTuple):
    pilots: Pilots
    rows: Rows
    """One for each direct symbol and each slot. The last has what every character starts from, and
    the carry into a first."""
    table: Codes


def pack_rows(table: TermTable, layout: TermLayout, span_cost: float) -> Arrays:
    _require_packable(layout)
    covers = np.zeros((layout.width, _EDGES), np.int64)
    for cells in layout.cells.values():
        covers[cells, np.arange(_EDGES)] = 1
    rows = _pack_rows(table, in_lanes(covers))

    def row_of(key: int) -> Rows:
        row = rows[_row_for(table.extents.pilots, rows, key)]
        return row * (row[0] == key)

    opens = ~_CONTINUES[_GRAPH.ends[1]]
    rows[-1, 1:3] = row_of(NO_KEY)[1:3] + in_lanes(LANE_ZERO - round(span_cost / UNIT) * opens)
    padding = extend_key(NO_KEY, SYMBOL, 0, 0)
    rows[-1, 3:] = row_of(padding)[3:] + row_of(extend_key(padding, SYMBOL, 1, 0))[3:]
    return {"pilots": table.extents.pilots, "rows": rows}


def _require_packable(layout: TermLayout) -> None:
    """A row carries nothing back, and only the two shorter look-ups carry anything forward."""
    for part in layout.parts:
        length = len(part.template)
        is_run = part.template == tuple((SYMBOL, back) for back in range(length))
        if not (
            is_run and length <= _GRAMS and part.last in ((0, -1) if length < _GRAMS else (0,))
        ):
            raise ValueError(
                f"The cutter cannot pack “{layout.streams[part.stream].formula}”: a word model "
                "reads only runs of symbols that end at `symbol` or `symbol-1`, back to `symbol-2`."
            )


@kernel
def _pack_rows(table: TermTable, covers: Rows) -> Rows:
    rows = np.zeros((_DIRECT + len(table.extents.slots) + 1, 5), np.int64)
    for slot, (key, extent) in enumerate(table.extents.slots, _DIRECT):
        rows[slot, 0] = key
        for number in range(extent >> 32, extent & 0xFFFFFFFF):
            entry = table.entries[number]
            shift, cell = divmod(entry.cell, len(covers))
            for half in range(2):
                rows[slot, 1 + 2 * (shift - REACH) + half] += entry.value * covers[cell, half]
    for symbol in range(_DIRECT):
        key = extend_key(NO_KEY, SYMBOL, 0, symbol)
        row = _row_for(table.extents.pilots, rows, key)
        if rows[row, 0] == key:
            for word in range(rows.shape[1]):
                rows[symbol, word] = rows[row, word]
    return rows


@inlined
def _row_for(pilots: Pilots, rows: Rows, key: int) -> Any:
    return uintp(_DIRECT) + slot_of(pilots, len(rows) - _DIRECT - 1, key)


@kernel
def scratch_for(characters: int) -> Scratch:
    """Working arrays for a text this long. Those of one shape share an allocation."""
    size = min(characters, len(_IN_TURN))
    return (
        np.empty(characters + 1, np.bool_),
        np.empty((2, size, 2), np.int64),
        np.empty((2 * _GRAMS + 1, size + 1), np.int64),
        np.empty((2, size, _STATES), np.int32),
        np.empty((2, size), np.int32),
    )


@kernel
def word_starts(pilots: Pilots, rows: Rows, table: Codes, codes: Codes, gaps: Gaps) -> Flags:
    """Whether a word, or a run of whitespace, starts at each character; True past the end."""
    scratch = scratch_for(len(codes))
    word_starts_in(pilots, rows, table, codes, gaps, scratch)
    return scratch[0]


@borrowing
def word_starts_in(
    pilots: Pilots, rows: Rows, table: Codes, codes: Codes, gaps: Gaps, scratch: Scratch
) -> None:
    """Fills the first of `scratch`."""
    starts, pairs, wanted, tables, columns = scratch
    offsets, lanes, bounds = pairs[0], pairs[1], wanted[2 * _GRAMS]
    emissions, delta, path, scores = tables[0], tables[1], columns[0], columns[1]
    at, moves = np.int64(0), lanes.view(np.uint16)
    for i in range(len(gaps)):
        starts[i] = gaps[i] != JOIN
    while at < len(codes):
        at, sequences = scan_characters(codes, table, gaps, at, _BLOCK, offsets, bounds)
        block = Tokens(codes, offsets, bounds[: sequences + 1])
        _ask_for_rows(pilots, rows, table, block, wanted)
        _add_rows(rows, wanted, block, lanes)
        _weigh_gaps(block, gaps, moves, emissions)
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
            _EACH_STATE,
            _EACH_SOURCE,
        )
        viterbi(BestInIntegers(), lattice, delta, path, scores)
        for t in range(bounds[sequences]):
            starts[uintp(offsets[t, 0])] = not _CONTINUES[uintp(path[t])]


@kernel
def word_scores(pilots: Pilots, rows: Rows, table: Codes, tokens: Tokens) -> tuple[Floats, Floats]:
    """A lattice's moves and emissions, in logarithms."""
    size = len(tokens.offsets)
    wanted, lanes = np.empty((2 * _GRAMS, size), np.int64), np.empty((size, 2), np.int64)
    _ask_for_rows(pilots, rows, table, tokens, wanted)
    _add_rows(rows, wanted, tokens, lanes)
    moves, emissions = UNIT * (lanes.view(np.uint16) - float(LANE_ZERO)), np.zeros((size, _STATES))
    for first in tokens.bounds[:-1]:
        open_sequence(_OPENING_EDGES, moves[first], emissions[first])
    return moves, emissions


@inlined
def _ask_for_rows(pilots: Pilots, rows: Rows, table: Codes, block: Tokens, wanted: Offsets) -> None:
    """Notes each look-up's key and slot. The waits for memory overlap, as none is read yet.

    Each step has a loop of its own, so that the hashing is vectorised.
    """
    ones, twos, threes, symbols = wanted[0], wanted[1], wanted[2], wanted[_GRAMS]
    length, all_direct = uintp(block.bounds[-1]), True
    for sequence in range(len(block.bounds) - 1):
        one_back = two_back = mark = 0
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            code = block.codes[uintp(block.offsets[t, 0])]
            mark = next_digit_mark(table, code, mark)
            symbol = character_symbol(table, code, mark)
            symbols[t], twos[t], threes[t] = symbol, one_back, two_back
            prefetch(rows, (min(symbol, _DIRECT), 2))
            one_back, two_back, all_direct = symbol, one_back, all_direct & (symbol < _DIRECT)
    for t in range(length):
        ones[t] = one = extend_key(NO_KEY, SYMBOL, 0, symbols[t])
        twos[t] = two = extend_key(one, SYMBOL, 1, twos[t])
        threes[t] = extend_key(two, SYMBOL, 2, threes[t])
    for t in range(0 if all_direct else block.bounds[-1]):
        if symbols[t] >= _DIRECT:
            symbols[t] = _row_for(pilots, rows, ones[t])
    for gram in range(1, _GRAMS):
        keys, slots = wanted[gram], wanted[_GRAMS + gram]
        for t in range(length):
            slots[t] = _row_for(pilots, rows, keys[t])
        for t in range(length):
            prefetch(rows, (slots[t], 0))
            prefetch(rows, (slots[t], 4 if gram < 2 else 2))


@inlined
def _add_rows(rows: Rows, wanted: Offsets, block: Tokens, lanes: Rows) -> None:
    always = uintp(len(rows) - 1)
    for sequence in range(len(block.bounds) - 1):
        carry_low, carry_high = rows[always, 3], rows[always, 4]
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            low, high = rows[always, 1] + carry_low, rows[always, 2] + carry_high
            carry_low = carry_high = 0
            for gram in range(_GRAMS):
                slot = uintp(wanted[_GRAMS + gram, t])
                seen = -np.int64(rows[slot, 0] == wanted[gram, t])
                low, high = low + (rows[slot, 1] & seen), high + (rows[slot, 2] & seen)
                if gram < 2:
                    carry_low += rows[slot, 3] & seen
                    carry_high += rows[slot, 4] & seen
            lanes[t, 0], lanes[t, 1] = low, high


@inlined
def _weigh_gaps(block: Tokens, gaps: Gaps, moves: NDArray[np.uint16], emissions: Offsets) -> None:
    for sequence in range(len(block.bounds) - 1):
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            gap = np.int64(min(max(gaps[uintp(block.offsets[t, 0])] / UNIT, NEVER), -NEVER))
            for j in range(_STATES):
                emissions[t, j] = 0
            weigh_gap(gap, _CONTINUES, emissions, t)
        first = uintp(block.bounds[sequence])
        open_sequence(_OPENING_EDGES, moves[first], emissions[first])
