"""The rule that keeps an entity from holding half a pair of brackets or quotation marks.

A Markov chain cannot remember that a bracket is open, so the spelling decides beforehand. The place
in a company's name, as in 青禾（苏州）有限公司, lies in one entity with both brackets, or in none.
Any other paired mark stays outside, unless training showed that the model's spans need it.
"""

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.compiled import inlined
from hmmcore.pipeline.passage import FREE
from hmmcore.scoring.tags import OUTSIDE, Tags
from hmmcore.text.characters import PAIRS, Codes
from hmmcore.text.gaps import JOIN, Gaps
from hmmcore.text.tokens import Offsets

_PAIRS = np.array(list(map(ord, PAIRS)), np.uint32)
_COMPANY_WORDS = "公司 有限 股份 中心 集团 集團 企业 企業 合伙 贸易 貿易 事务 事務"
_COMPANY_CODES = np.array([ord(w[0]) << 16 | ord(w[1]) for w in _COMPANY_WORDS.split()], np.int64)
_SHORTEST_PLACE, _LONGEST_PLACE, _LONGEST_REST = 2, 4, 16
_FIRST_CHINESE, _LAST_CHINESE = 0x3400, 0x9FFF
_REPORTER = ord("记")


@inlined
def keep_pairs_whole(
    learned: Codes,
    codes: Codes,
    offsets: Offsets,
    gaps: Gaps,
    glued: NDArray[np.bool_],
    fixed: Tags,
) -> None:
    """Constrains the tokens at paired marks. `learned` is `Scorers.learned_marks`."""
    closed = -1
    for t in range(len(offsets)):
        code = codes[uintp(offsets[t, 0])]
        place = -1 if is_chinese(code) or t <= closed else _place_among(_PAIRS, code)
        if place < 0 or _place_among(learned, _PAIRS[place | 1]) >= 0:
            continue
        closed = t
        if _place_among(learned, code) >= 0:
            closed = _end_of_company_place(codes, offsets, t, _PAIRS[place | 1])
        # A pin or an entry outranks this rule.
        for inner in range(t + 1, closed + 1):
            if fixed[inner] != FREE or gaps[inner] != 0:
                closed = t
        for inner in range(t + 1, closed + 1):
            glued[inner] = True
        is_joined = gaps[t] == JOIN or (t + 1 < len(gaps) and gaps[t + 1] == JOIN)
        if closed == t and fixed[t] == FREE and not is_joined:
            fixed[t] = OUTSIDE


@inlined
def _end_of_company_place(codes: Codes, offsets: Offsets, opening: int, closer: int) -> int:
    """Returns the token that closes the brackets in a company's name, or else `opening`."""
    last = opening + 1
    while last < len(offsets) and is_chinese(codes[offsets[last, 0]]):
        last += 1
    if last == len(offsets) or not _SHORTEST_PLACE <= last - opening - 1 <= _LONGEST_PLACE:
        return opening
    # A news agency signs a report with （记者李明）.
    if codes[offsets[last, 0]] != closer or codes[offsets[opening + 1, 0]] == _REPORTER:
        return opening
    for t in range(last + 1, min(len(offsets) - 1, last + _LONGEST_REST)):
        first, second = np.int64(codes[offsets[t, 0]]), np.int64(codes[offsets[t + 1, 0]])
        if not is_chinese(first):
            break
        if _place_among(_COMPANY_CODES, first << 16 | second) >= 0:
            return last
    return opening


@inlined
def is_chinese(code: int) -> bool:
    return _FIRST_CHINESE <= code <= _LAST_CHINESE


@inlined
def _place_among(values: np.ndarray, value: int) -> int:
    for place in range(len(values)):
        if values[place] == value:
            return place
    return -1
