"""Tokens as offsets into one array of code points, which is how compiled loops read text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.strings import read_offsets
from hmmcore.text.characters import (
    CLOSES,
    CLUSTERING,
    SPACE,
    STOPS_SENTENCE,
    Codes,
    codes_of,
    kind_of,
    role_of,
    text_of,
)
from hmmcore.text.gaps import CUT, JOIN, Gaps

Offsets = NDArray[np.int64]

LONGEST_SEQUENCE = 1000
# Past this many characters the rest of an unbreakable run is one token, so no sequence is endless.
LONGEST_RUN = 256
_MOST_CLOSERS = 8


class Tokens(NamedTuple):
    codes: Codes
    offsets: Offsets
    """A row of (start, end) for each token."""
    bounds: Offsets
    """Where each sequence, decoded on its own, starts among the tokens; then the last end."""

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> "Tokens":
        """Makes one sequence of tokens from their strings."""
        strings = list(strings)
        codes, offsets = codes_of("".join(strings)), read_offsets(id(strings), HEAP)
        return cls(codes, offsets, np.array([0, len(strings)]))

    def strings(self) -> list[str]:
        if not len(self.offsets):
            return []
        first = self.offsets.min()
        text = text_of(self.codes[first : self.offsets.max()])
        return [text[start:end] for start, end in (self.offsets - first).tolist()]


@kernel
def character_tokens(codes: Codes, table: Codes, gaps: Gaps, arena: Arena) -> Tokens:
    """Returns the characters that a word model reads, in sequences that a space or a stop ends."""
    offsets = empty(arena, (len(codes), 2), np.int64)
    bounds = empty(arena, len(codes) + 1, np.int64)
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
    since_stop, opened = _MOST_CLOSERS, 0
    for before in range(max(at - _MOST_CLOSERS, 0), at):
        since_stop = _since_stop(table, codes[before], since_stop)
    while at < len(codes):
        if since_stop >= _MOST_CLOSERS:
            most = min(len(codes), at + LONGEST_SEQUENCE - (count - opened))
            plain = _scan_plain(codes, table, gaps, at, most, offsets[count:])
            at, count, run = at + plain, count + plain, run * (plain == 0)
            if at == len(codes):
                break
        code, gap = codes[uintp(at)], gaps[uintp(at)]
        blank = (kind_of(table, code) == SPACE) & ((gap == CUT) | (count == opened))
        too_long = (count - opened >= LONGEST_SEQUENCE) & (gap != JOIN)
        if (blank | too_long | (gap == CUT) & (since_stop < _MOST_CLOSERS)) & (count > opened):
            sequences += 1
            bounds[sequences] = opened = count
            if count >= enough:
                return at, sequences
        run = (run + 1) * ((gap == JOIN) & (not blank))
        if not blank:
            if run < LONGEST_RUN:
                offsets[uintp(count), 0] = at
                count += 1
            offsets[uintp(count - 1), 1] = at + 1
        at, since_stop = at + 1, _since_stop(table, code, since_stop)
    if count > bounds[sequences]:
        sequences += 1
        bounds[sequences] = count
    return at, sequences


@inlined
def _scan_plain(codes: Codes, table: Codes, gaps: Gaps, at: int, end: int, offsets: Offsets) -> int:
    """Takes the characters that can neither end a sequence nor lengthen a run, and counts them."""
    for k in range(end - at):
        i = uintp(at + k)
        code = codes[i]
        if (
            kind_of(table, code) == SPACE
            or role_of(table, code) == STOPS_SENTENCE
            or gaps[i] == JOIN
        ):
            return k
        offsets[k, 0], offsets[k, 1] = at + k, at + k + 1
    return max(end - at, 0)


@inlined
def _since_stop(table: Codes, code: int, so_far: int) -> int:
    """Returns how many closing marks follow the last stop, once this character is read.

    It is below _MOST_CLOSERS wherever `split_sentences` might part the text, so that a sentence
    reads the same alone.
    """
    role = role_of(table, code)
    trails = (role == CLOSES) | (kind_of(table, code) == CLUSTERING)
    return 0 if role == STOPS_SENTENCE else so_far + 1 if trails else _MOST_CLOSERS


@inlined
def weigh_gap(gap: float, continues: NDArray[np.bool_], emissions: np.ndarray, t: int) -> None:
    """Takes the odds of the gap before token t off the states that go against them."""
    for j in range(len(continues)):
        emissions[np.uintp(t), j] += min(0, gap if continues[j] else -gap)
