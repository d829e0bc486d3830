"""The tokens that a model of entities or tags reads, and what spelling alone settles for them."""

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.arena import Arena, empty, full
from hmmcore.native.compiled import kernel, subroutine
from hmmcore.pipeline.paired_marks import is_chinese, keep_pairs_whole
from hmmcore.pipeline.passage import FREE
from hmmcore.scoring.tags import OUTSIDE, Tags
from hmmcore.text.characters import HAN, SPACE, Codes, is_picture, kind_of
from hmmcore.text.gaps import CUT, JOIN, Gaps
from hmmcore.text.identifiers import next_identifier
from hmmcore.text.spacing import is_spaced_out
from hmmcore.text.tokens import Offsets

_SPACES = tuple(map(ord, " \xa0\u3000"))
_ZERO, _TAB = map(ord, "0\t")

Constraints = tuple[Gaps, NDArray[np.bool_], Tags]
"""A passage's `gaps`, `glued` and `fixed`."""


@subroutine
def free_constraints(length: int, arena: Arena) -> Constraints:
    gaps, glued = full(arena, length, 0, np.float32), full(arena, length, 0, np.bool_)
    return gaps, glued, full(arena, length, FREE, np.int32)


@kernel
def read_characters(
    table: Codes, codes: Codes, word_gaps: Gaps, arena: Arena
) -> tuple[Offsets, Constraints]:
    """Returns each character but the spaces as a token, with what its spelling settles.

    A span may hold a space, as `2024 年` does. It may hold one between Chinese characters only in
    a sentence that has a space between all of them.
    """
    offsets, count, before = empty(arena, (len(codes), 2), np.int64), 0, SPACE
    gaps, glued, fixed = free_constraints(len(codes), arena)
    spaced_out, sentence_end = False, 0
    for i in range(len(codes)):
        kind = kind_of(table, codes[i])
        if kind != SPACE:
            if kind == before == HAN and offsets[count - 1, 1] < i:
                if i >= sentence_end:
                    spaced_out, sentence_end = is_spaced_out(table, codes, i)
                is_one_space = offsets[count - 1, 1] == i - 1 and np.int64(codes[i - 1]) in _SPACES
                gaps[count] = 0 if spaced_out and is_one_space else CUT
            offsets[count, 0], offsets[count, 1], glued[count] = i, i + 1, word_gaps[i] == JOIN
            count, before = count + 1, kind
    return offsets[:count], (gaps[:count], glued[:count], fixed[:count])


@kernel
def keep_pictures_outside(
    learned: Codes | None, codes: Codes, offsets: Offsets, constraints: Constraints
) -> None:
    """Forbids every label on emoji, which smoothing would give to the rarest type.

    Brackets, quotation marks and identifiers are settled here too, and a tab ends a span, since it
    parts the fields of a form. `learned` is `Scorers.learned_marks`.
    With None, nothing is kept outside.
    """
    gaps, glued, fixed = constraints
    if learned is not None:
        keep_pairs_whole(learned, codes, offsets, gaps, glued, fixed)
        if learned[-1] != _ZERO and len(offsets):
            _keep_identifiers_outside(codes, offsets, gaps, fixed)
        end = -1
        for t in range(len(offsets)):
            start = offsets[uintp(t), 0]
            if t and start != end and codes[start - 1] == _TAB and gaps[t] != JOIN:
                gaps[t] = CUT
            code, end = codes[uintp(start)], offsets[uintp(t), 1]
            # Most characters are Chinese, which is quicker to tell.
            if not is_chinese(code) and is_picture(code) and fixed[t] == FREE and gaps[t] != JOIN:
                is_spared = t + 1 < len(offsets) and gaps[t + 1] == JOIN
                for picture in learned:
                    is_spared |= picture == code
                fixed[t] = FREE if is_spared else OUTSIDE


@subroutine
def _keep_identifiers_outside(codes: Codes, offsets: Offsets, gaps: Gaps, fixed: Tags) -> None:
    """Forbids every label inside a number such as a card's, whose groups would be read as years."""
    t, end, limit = 0, offsets[0, 0], offsets[-1, 1]
    while end < limit:
        start, end = next_identifier(codes, end, limit)
        while start < end and t < len(offsets) and offsets[t, 0] < end:
            is_pinned = gaps[t] == JOIN or (t + 1 < len(offsets) and gaps[t + 1] == JOIN)
            if offsets[t, 1] > start and fixed[t] == FREE and not is_pinned:
                fixed[t] = OUTSIDE
            t += 1
