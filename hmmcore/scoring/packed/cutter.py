"""The cutter holds the scores of a word model, and finds its best path.

A word model has only 8 edges, so its table is repacked with a full row for each look-up: its key,
the 8 scores of that character's moves, and 8 that carry over to the next character's.

At 生 in 研究生, the loop looks up 生, 究生 and 研究生, adds their rows to what 究 carried
over, and has the score of every move into 生. A *lane* is one such score, in 16 bits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import NEVER, BestOverWords
from hmmcore.native.arena import Arena, empty, mark_of, rewind
from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.integers import either, signed
from hmmcore.native.prefetching import prefetch
from hmmcore.native.vectors import load, picked, store
from hmmcore.scoring.graph import graph_for, open_sequence
from hmmcore.scoring.hashing import AT_ONCE, Pilots, slot_of
from hmmcore.scoring.packed.lanes import LANE_ZERO
from hmmcore.scoring.tables import NO_KEY, UNIT, TermLayout, TermTable, extend_key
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

# Every word model has this graph, so the loops take it as constants.
_GRAPH = graph_for("words", (), remembers=False)
_FIRST_SOURCE, _FIRST_EDGE = _GRAPH.first_source, _GRAPH.first_edge
_START, _STOP = np.maximum([_GRAPH.start, _GRAPH.stop], NEVER).astype(np.int32)
_OPENING_EDGES, _CONTINUES = _GRAPH.opening_edges, _GRAPH.continues
_STATES, _EDGES = len(_GRAPH.tags), int(_GRAPH.first_edge[-1])
_UNITS, _LEAST = np.float32(1 / UNIT), np.float32(NEVER)
_BLOCK = 100
_IN_TURN = np.arange(_BLOCK + LONGEST_SEQUENCE + LONGEST_RUN, dtype=np.uint32)
_GRAMS, _WIDTH = 3, 5
_WANTED_ROWS = 5
"""`_ask_for_rows` notes three keys for each character, and the rows of the two longer ones."""
# A lone symbol below this is its own row. Those rows lie together, so they stay in the cache.
_DIRECT = 1 << 16


class Cutter(NamedTuple):
    pilots: Pilots
    rows: Rows
    """A row for each symbol below _DIRECT, then one for each slot of the hash table.

    The last row holds the scores that every character starts from, and those carried into a first
    one.
    """
    table: Codes


def pack_rows(table: TermTable, layout: TermLayout, span_cost: float) -> Rows:
    _require_packable(layout)
    covers, edges = np.zeros((layout.first_cells[-1], 2, _EDGES), np.int64), np.arange(_EDGES)
    for number, part in enumerate(layout.parts):
        covers[layout.cells_of(number, edges), -part.last, edges] = 1
    rows = np.zeros((_DIRECT + len(table.keys) + 1, _WIDTH), np.int64)
    rows[_DIRECT:-1, 0] = table.keys
    _pack_rows(table, _in_lanes(covers).reshape(len(covers), -1), rows)

    def row_of(key: int) -> Rows:
        row = rows[_row_for(table.pilots, rows, key)]
        return row * (row[0] == key)

    opens = ~_CONTINUES[_GRAPH.ends[1]]
    rows[-1, 1:3] = row_of(NO_KEY)[1:3] + _in_lanes(LANE_ZERO - round(span_cost / UNIT) * opens)
    padding = extend_key(NO_KEY, SYMBOL, 0, 0)
    rows[-1, 3:] = row_of(padding)[3:] + row_of(extend_key(padding, SYMBOL, 1, 0))[3:]
    return rows


def keys_of_rows(rows: Rows) -> Rows:
    """Returns the key in each slot of the table that these rows were packed from."""
    return rows[_DIRECT:-1, 0]


def _in_lanes(scores: Rows) -> Rows:
    return scores.reshape(*scores.shape[:-1], -1, 4) @ (1 << np.arange(0, 64, 16))


def _require_packable(layout: TermLayout) -> None:
    """Raises for a stream that rows cannot hold.

    A row carries no score back to the character before, and only the two shorter look-ups carry one
    forward.
    """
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
def _pack_rows(table: TermTable, covers: Rows, rows: Rows) -> None:
    """`covers` has for each cell a row without its key, with 1 in each lane that it adds to."""
    for slot in range(len(table.keys)):
        for entry in range(table.starts[slot], table.starts[slot + 1]):
            for word in range(_WIDTH - 1):
                term = table.terms[entry] * covers[table.cells[entry], word]
                rows[_DIRECT + slot, 1 + word] += term
    for symbol in range(1, _DIRECT):
        key = extend_key(NO_KEY, SYMBOL, 0, symbol)
        row = _row_for(table.pilots, rows, key)
        if rows[row, 0] == key:
            for word in range(rows.shape[1]):
                rows[symbol, word] = rows[row, word]


@inlined
def _row_for(pilots: Pilots, rows: Rows, key: int) -> Any:
    return uintp(_DIRECT) + slot_of(pilots, len(rows) - _DIRECT - 1, key)


@kernel
def word_starts(
    pilots: Pilots, rows: Rows, table: Codes, codes: Codes, gaps: Gaps, arena: Arena
) -> Flags:
    """Flags each character that starts a word or a run of whitespace, and then the text's end."""
    starts, size = empty(arena, len(gaps), np.bool_), min(len(codes), len(_IN_TURN))
    mark = mark_of(arena)
    offsets, bounds = empty(arena, (size, 2), np.int64), empty(arena, size + 1, np.int64)
    wanted = empty(arena, (_WANTED_ROWS, size + AT_ONCE), np.int64)
    lanes = empty(arena, (size, 2), np.int64)
    emissions = empty(arena, (size, _STATES), np.int32)
    delta = empty(arena, (size, _STATES), np.int32)
    path, scores = empty(arena, size, np.int32), empty(arena, size, np.int32)
    at, moves = 0, lanes.view(np.uint16)
    for i in range(len(gaps)):
        starts[i] = gaps[i] != JOIN
    while at < len(codes):
        at, sequences = scan_characters(codes, table, gaps, at, _BLOCK, offsets, bounds)
        block = Tokens(codes, offsets, bounds[: sequences + 1])
        _ask_for_rows(pilots, rows, table, block, wanted)
        _weigh_gaps(block, gaps, emissions)  # While the rows are on their way.
        _add_rows(rows, wanted, block, lanes)
        for sequence in range(sequences):
            first = uintp(bounds[sequence])
            open_sequence(_OPENING_EDGES, moves[first], emissions[first])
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
            (),
            (),
        )
        viterbi(BestOverWords(), lattice, delta, path, scores)
        for t in range(bounds[sequences]):
            starts[uintp(offsets[t, 0])] = not _CONTINUES[uintp(path[t])]
    rewind(arena, mark)
    return starts


@kernel
def word_scores(
    pilots: Pilots, rows: Rows, table: Codes, tokens: Tokens, arena: Arena
) -> tuple[Floats, Floats]:
    """Returns the moves and emissions of a word model's lattice, in logarithms."""
    size = len(tokens.offsets)
    wanted = empty(arena, (_WANTED_ROWS, size + AT_ONCE), np.int64)
    lanes = empty(arena, (size, 2), np.int64)
    _ask_for_rows(pilots, rows, table, tokens, wanted)
    _add_rows(rows, wanted, tokens, lanes)
    moves = empty(arena, (size, _EDGES), np.float64)
    emissions = empty(arena, (size, _STATES), np.float64)
    sums = lanes.view(np.uint16)
    for t in range(size):
        for edge in range(_EDGES):
            moves[t, edge] = UNIT * (np.int32(sums[t, edge]) - np.int32(LANE_ZERO))
        for j in range(_STATES):
            emissions[t, j] = 0
    for first in tokens.bounds[:-1]:
        open_sequence(_OPENING_EDGES, moves[first], emissions[first])
    return moves, emissions


@inlined
def _ask_for_rows(pilots: Pilots, rows: Rows, table: Codes, block: Tokens, wanted: Offsets) -> None:
    """Notes each look-up's key and row. The waits for memory overlap, as none is read yet."""
    ones = wanted[0]
    twos = wanted[1]
    threes = wanted[2]
    rows_of_twos = wanted[3]
    rows_of_threes = wanted[4]
    length, greatest = block.bounds[-1], 0
    for sequence in range(len(block.bounds) - 1):
        one_back = two_back = mark = 0
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            code = block.codes[uintp(block.offsets[t, 0])]
            mark = next_digit_mark(table, code, mark)
            symbol = character_symbol(table, code, mark)
            ones[t], twos[t], threes[t] = symbol, one_back, two_back
            one_back, two_back, greatest = symbol, one_back, greatest | symbol
    for at in range(0, length, AT_ONCE):
        one = extend_key(NO_KEY, SYMBOL, 0, load(ones, at, AT_ONCE))
        two = extend_key(one, SYMBOL, 1, load(twos, at, AT_ONCE))
        three = extend_key(two, SYMBOL, 2, load(threes, at, AT_ONCE))
        store(twos, at, two)
        store(threes, at, three)
        store(rows_of_twos, at, signed(_row_for(pilots, rows, two)) * _WIDTH)
        store(rows_of_threes, at, signed(_row_for(pilots, rows, three)) * _WIDTH)
    for at in range(length if greatest >= _DIRECT else 0):
        if ones[at] >= _DIRECT:
            key = extend_key(NO_KEY, SYMBOL, 0, ones[at])
            row = _row_for(pilots, rows, key)
            ones[at] = np.int64(row) * (rows[row, 0] == key)
    for at in range(length):
        prefetch(rows, (0, rows_of_twos[at]))
        prefetch(rows, (0, rows_of_twos[at] + 4))
        prefetch(rows, (0, rows_of_threes[at]))
        prefetch(rows, (0, rows_of_threes[at] + 2))
        prefetch(rows, (0, _WIDTH * ones[at] + 2))


@inlined
def _add_rows(rows: Rows, wanted: Offsets, block: Tokens, lanes: Rows) -> None:
    always = _WIDTH * (len(rows) - 1)
    start = load(rows, always + 1, 2)
    for sequence in range(len(block.bounds) - 1):
        carried = load(rows, always + 3, 2)
        for t in range(uintp(block.bounds[sequence]), uintp(block.bounds[sequence + 1])):
            one, two, three = _WIDTH * wanted[0, t], wanted[3, t], wanted[4, t]
            two = either(load(rows, two, 1) == wanted[1, t], two, 0)
            three = either(load(rows, three, 1) == wanted[2, t], three, 0)
            both = load(rows, one + 1, 4) + load(rows, two + 1, 4)
            store(
                lanes, uintp(2) * t, picked(both, "01") + load(rows, three + 1, 2) + start + carried
            )
            carried = picked(both, "23")


@inlined
def _weigh_gaps(block: Tokens, gaps: Gaps, emissions: Offsets) -> None:
    for t in range(block.bounds[-1]):
        gap = np.int32(min(max(gaps[uintp(block.offsets[t, 0])] * _UNITS, _LEAST), -_LEAST))
        for j in range(_STATES):
            emissions[t, j] = 0
        weigh_gap(gap, _CONTINUES, emissions, t)
