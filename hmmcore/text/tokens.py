"""Tokens as offsets into one array of code points, which is how compiled loops read text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.strings import read_offsets
from hmmcore.text.characters import (
    CLOSERS,
    CLUSTERING,
    SPACE,
    STOPS,
    Codes,
    character_table,
    codes_of,
    kind_of,
    text_of,
)
from hmmcore.text.gaps import CUT, JOIN, Gaps

Offsets = NDArray[np.int64]

LONGEST_SEQUENCE = 1000
# Past this many characters the rest of an unbreakable run is one token, so no sequence is endless.
LONGEST_RUN = 256
_STOPS, _CLOSERS, _MOST_CLOSERS = tuple(map(ord, STOPS)), tuple(map(ord, CLOSERS)), 8


class Tokens(NamedTuple):
    codes: Codes
    offsets: Offsets
    """A row of (start, end) for each token."""
    bounds: Offsets
    """Where each sequence, decoded on its own, starts among the tokens; then the last end."""

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> "Tokens":
        """As one sequence."""
        strings = list(strings)
        codes, offsets = codes_of("".join(strings)), read_offsets(id(strings))
        return cls(codes, offsets, np.array([0, len(strings)]))

    def strings(self) -> list[str]:
        if not len(self.offsets):
            return []
        first = self.offsets.min()
        text = text_of(self.codes[first : self.offsets.max()])
        return [text[start:end] for start, end in (self.offsets - first).tolist()]


def character_tokens(codes: Codes, gaps: Gaps) -> Tokens:
    """The characters that a word model reads, in sequences that a space or a stop ends."""
    return scan_all(codes, character_table(), gaps)


@kernel
def scan_all(codes: Codes, table: Codes, gaps: Gaps) -> Tokens:
    offsets, bounds = np.empty((len(codes), 2), np.int64), np.empty(len(codes) + 1, np.int64)
    _, sequences = scan_characters(codes, table, gaps, np.int64(0), len(codes), offsets, bounds)
    return Tokens(codes, offsets[: bounds[sequences]], bounds[: sequences + 1])


@inlined
def scan_characters(
    codes: Codes, table: Codes, gaps: Gaps, at: int, enough: int, offsets: Offsets, bounds: Offsets
) -> tuple[int, int]:
    """Reads whole sequences from `at` until there are `enough` tokens.

    Returns where it stopped and the number of sequences. It may run past `enough` by
    LONGEST_SEQUENCE + LONGEST_RUN tokens.
    """
    count = sequences = run = bounds[0] = 0
    while at < len(codes):
        kind, gap = kind_of(table, codes[at]), gaps[at]
        blank = kind == SPACE and (gap == CUT or count == bounds[sequences])
        too_long = count - bounds[sequences] >= LONGEST_SEQUENCE and gap != JOIN
        if (
            blank or too_long or (gap == CUT and _after_sentence(codes, table, at))
        ) and count > bounds[sequences]:
            sequences += 1
            bounds[sequences] = count
            if count >= enough:
                return at, sequences
        run = run + 1 if gap == JOIN and not blank else 0
        if not blank:
            if run < LONGEST_RUN:
                offsets[count, 0] = at
                count += 1
            offsets[count - 1, 1] = at + 1
        at += 1
    if count > bounds[sequences]:
        sequences += 1
        bounds[sequences] = count
    return at, sequences


@inlined
def _after_sentence(codes: Codes, table: Codes, at: int) -> bool:
    """True wherever `split_sentences` might part the text, so a sentence reads the same alone."""
    for before in range(at - 1, max(at - _MOST_CLOSERS, 0) - 1, -1):
        code = np.int64(codes[before])
        if code in _STOPS:
            return True
        if code not in _CLOSERS and kind_of(table, code) != CLUSTERING:
            break
    return False


@inlined
def weigh_gap(gap: float, continues: NDArray[np.bool_], emissions: np.ndarray, t: int) -> None:
    """Takes the odds of the gap before token t off the states that go against them."""
    for j in range(len(continues)):
        emissions[np.uintp(t), j] += min(0, gap if continues[j] else -gap)
