"""P(word | type) for any word, from a character 5-gram model of each type's different words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.compiled import inlined, kernel
from hmmcore.inference.lattice import Floats
from hmmcore.scoring.streams import SPELLING, Column
from hmmcore.scoring.tables import REACH, UNIT, Evidence, Layout, Table, add_terms, build_table
from hmmcore.scoring.views import LONGEST_SPELLING, letter
from hmmcore.text.characters import Codes, character_table
from hmmcore.tokens import Offsets, Tokens

_HISTORY = 4


class Speller(NamedTuple):
    table: Table
    factors: Floats
    constants: Floats
    """A cell for each type, after one that they all share."""

    @classmethod
    def of(cls, table: Table, types: int) -> "Speller":
        layout = _layout(types)
        factors = np.full(len(layout.parts), UNIT)
        return cls(table, factors, layout.constants(table, factors))


def _layout(types: int) -> Layout:
    return Layout.of([SPELLING], {"type": np.arange(types)})


def learn_spelling(words: Tokens, word_types: NDArray[np.integer], types: int) -> Table:
    letters, owners = _padded_letters(words.codes, words.offsets, character_table())
    events = np.flatnonzero(owners >= 0)

    def observed(column: Column, events: NDArray[np.integer]) -> NDArray[np.int64]:
        return letters[events + column.offset]

    evidence = Evidence(events, np.ones(len(events)), observed, word_types[owners])
    return build_table(_layout(types), lambda _: evidence)[0]


@kernel
def _padded_letters(codes: Codes, offsets: Offsets, table: Codes) -> tuple[Offsets, Offsets]:
    """Each word's letters between padding, and whose word each letter, or its end, belongs to."""
    lengths = np.minimum(offsets[:, 1] - offsets[:, 0], LONGEST_SPELLING)
    letters = np.zeros(lengths.sum() + (_HISTORY + 1) * len(lengths), np.int64)
    owners, at = np.full_like(letters, -1), _HISTORY
    for word, length in enumerate(lengths):
        for i in range(length):
            letters[at + i] = letter(table, codes[offsets[word, 0] + i])
        owners[at : at + length + 1] = word
        at += length + _HISTORY + 1
    return letters, owners


@kernel
def spell_words(
    speller: Speller, words: Tokens, table: Codes, rows: Offsets, known: NDArray[np.float32]
) -> NDArray[np.float32]:
    """log P(word | type), words by types. A word whose row is not 0 is copied from `known`."""
    width = len(speller.constants)
    scores = np.empty((len(rows), width - 1), np.float32)
    letters, cells = np.empty((LONGEST_SPELLING, 1), np.int64), np.empty((REACH + 2) * width)
    for word, row in enumerate(rows):
        if row:
            for k in range(width - 1):
                scores[word, k] = known[row - 1, k]
            continue
        start = words.offsets[word, 0]
        length = min(words.offsets[word, 1] - start, LONGEST_SPELLING)
        for i in range(length):
            letters[i, 0] = letter(table, words.codes[start + i])
        _spell(speller, letters[:length], cells)
        for k in range(width - 1):
            scores[word, k] = cells[0] + cells[k + 1]
    return scores


@inlined
def _spell(speller: Speller, letters: Offsets, cells: Floats) -> None:
    """Leaves the sums in the first row of `cells`."""
    width = len(speller.constants)
    for cell in range(width):
        cells[cell] = speller.constants[cell] * (len(letters) + 1)
    # A look-up scores its own last letter, and is the context of the next one.
    own, following = REACH * width, (REACH + 1) * width
    for t in range(-1, len(letters) + 1):
        for cell in range(own, following + width):
            cells[cell] = 0.0
        add_terms(speller.table, letters, t, speller.factors, cells, 0)
        for cell in range(width):
            cells[cell] += cells[own + cell] * (t >= 0) + cells[following + cell] * (
                t < len(letters)
            )
