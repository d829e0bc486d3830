"""A passage is a text's tokens, with what pins, a dictionary and spelling have settled for them.

Pins outrank the dictionary, which outranks the rule that keeps a URL or a number whole.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Span
from hmmcore.dictionary.findings import Findings
from hmmcore.scoring.tags import Tags
from hmmcore.text.gaps import Gaps
from hmmcore.text.sentences import split_sentences
from hmmcore.text.tokens import Tokens

FREE = -1


class Passage(NamedTuple):
    tokens: Tokens
    gaps: Gaps
    """These are the log-odds that each token continues the span before it."""
    glued: NDArray[np.bool_]
    """Whether no span may start or end just before each token."""
    fixed: Tags
    """Each token's tag, or FREE."""
    given: Sequence[Span] = ()
    """The spans that came from pins or the dictionary."""
    swayed: frozenset[tuple[int, int, str | None]] = frozenset()
    """The other spans of the best reading that a pin decided."""
    findings: Findings | None = None
    """What the whole document showed, which the lattice weighs."""

    @classmethod
    def free(cls, tokens: Tokens) -> "Passage":
        length = len(tokens.offsets)
        gaps, glued = np.zeros(length, np.float32), np.zeros(length, np.bool_)
        return cls(tokens, gaps, glued, np.full(length, FREE, np.int32))

    def part(self, first: int, last: int) -> "Passage":
        """Returns the sequences from `first` up to `last`."""
        codes, offsets, bounds = self.tokens
        bounds = bounds[first : last + 1]
        own = slice(bounds[0], bounds[-1])
        tokens = Tokens(codes, offsets[own], bounds - bounds[0])
        start, end = tokens.offsets[0, 0], tokens.offsets[-1, 1]
        given = self.given[bisect_left(self.given, (start,)) : bisect_left(self.given, (end,))]
        return Passage(tokens, self.gaps[own], self.glued[own], self.fixed[own], given, *self[5:])

    def holding(self, tokens: NDArray[np.int64]) -> "Passage":
        """Returns a passage of only the sequences that hold these tokens."""
        codes, offsets, bounds = self.tokens
        wanted, lengths = np.zeros(len(bounds) - 1, np.bool_), np.diff(bounds)
        wanted[bounds.searchsorted(tokens, "right") - 1] = True
        own = np.repeat(wanted, lengths)
        kept = Tokens(codes, offsets[own], np.append(0, np.cumsum(lengths[wanted])))
        return Passage(kept, self.gaps[own], self.glued[own], self.fixed[own], *self[4:])

    def around(self, text: str, start: int, end: int) -> "Passage":
        """Returns a passage of the whole sentences that hold this stretch of the text."""
        touched = [s for s in split_sentences(text) if s[0] < max(end, start + 1) and start < s[1]]
        if touched:
            start, end = touched[0][0], touched[-1][1]
        offsets, bounds = self.tokens.offsets, self.tokens.bounds
        first = min(
            int(np.searchsorted(offsets[bounds[1:] - 1, 1], start, "right")), len(bounds) - 2
        )
        return self.part(first, max(int(np.searchsorted(offsets[bounds[:-1], 0], end)), first + 1))
