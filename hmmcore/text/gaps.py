"""Where a word may end whatever the model thinks.

`gaps[i]` is the log-odds for "no cut before character i": JOIN inside a Latin word, number, date,
identifier, address or grapheme cluster, CUT around spaces, punctuation, emoji and dates, and 0
where the model decides.
"""

from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.compiled import borrowing, inlined, kernel
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import (
    APART,
    CLUSTERING,
    CLUSTERING_PATTERN,
    DIGIT,
    LINK,
    LOWER,
    SPACE,
    STOP,
    UPPER,
    Codes,
    character_table,
    folded,
    kind_of,
)
from hmmcore.text.identifiers import FEWEST_DIGITS, LONGEST_BREAK, next_identifier

Gaps = NDArray[np.float32]
JOIN, CUT = np.inf, -np.inf

# Sets of kinds, a bit for each: a branch on them would be mispredicted at every comma.
_PARTING = sum(1 << kind for kind in (LINK, APART, STOP, SPACE))
_JOINING = sum(1 << kind for kind in (DIGIT, LOWER, UPPER, LINK, CLUSTERING, SPACE))
_GAP_IF_PARTED = np.array([0, CUT], np.float32)
_PERCENT, _PER_MILLE, _STOP, _COMMA, _COLON, _AT, _SLASH, _MINUS, _W = map(ord, "%‰.,:@/-w")
_NOT_ASCII, _NOWHERE = 128, 1 << 62
_SHORTEST_DATE = len("2026/3/9")
# How many digits a date's three numbers may have, a decimal place for each.
_DATE_LENGTHS = 114, 124, 214, 224, 411, 412, 421, 422
_FIRST_FLAG, _LAST_FLAG = "\U0001f1e6\U0001f1ff"


def find_gaps(text: str, codes: Codes) -> Gaps:
    table, gaps = character_table(), np.empty(len(codes) + 1, np.float32)
    if mark_gaps(codes, table, gaps):
        join_identifiers(codes, table, gaps)
        for start, end in _stretches_for_patterns(codes, table).tolist():
            clusters = _clusters().finditer(text, start, end)
            for match in chain(clusters, ADDRESS.finditer(text, start, end)):
                gaps[match.start() + 1 : match.end()] = JOIN
                if match.re is ADDRESS or _FIRST_FLAG <= match[0][0] <= _LAST_FLAG:
                    gaps[match.start()] = gaps[match.end()] = CUT
        _join_after_marks(codes, table, gaps)
    return gaps


@borrowing
def mark_gaps(codes: Codes, table: Codes, gaps: Gaps) -> bool:
    """Fills in the gaps that neighbours decide. Returns whether `find_gaps` has more to do."""
    unfinished, before, after_date = False, SPACE, 0
    # The latest number, with any groups: its count of digits, its last, and its first hyphen.
    digits, last_digit, hyphen = 0, 0, _NOWHERE
    for i in range(len(codes)):
        kind = kind_of(table, codes[i])
        gaps[i] = _GAP_IF_PARTED[uintp((_PARTING >> kind | _PARTING >> before) & 1)]
        if _JOINING >> kind & 1:
            if kind == DIGIT:
                if i - last_digit > LONGEST_BREAK + 1:
                    unfinished |= hyphen != _NOWHERE and digits >= FEWEST_DIGITS
                    digits, hyphen = 0, _NOWHERE
                digits, last_digit = digits + 1, i
            if (kind == before == SPACE) or (_in_run(kind) and _in_run(before)):
                gaps[i] = JOIN
            elif _in_run(kind) and before == LINK and i > 1 and _links(codes, table, i - 1):
                gaps[i - 1] = gaps[i] = JOIN
            elif before == DIGIT and folded(table, codes[i]) in (_PERCENT, _PER_MILLE):
                gaps[i] = JOIN
            elif kind == DIGIT and before == LINK and codes[i - 1] == _MINUS:
                if i > 1 and kind_of(table, codes[i - 2]) == DIGIT:
                    hyphen = min(hyphen, i)
                else:
                    gaps[i] = 0.0  # It is a minus sign.
            if kind == DIGIT and i >= _SHORTEST_DATE - 1:
                start = _date_start(codes, table, i)
                if start < i:
                    _part_from_date(gaps, after_date)
                    _part_from_date(gaps, start)
                    after_date, hyphen = i + 1, hyphen if hyphen <= start else _NOWHERE
                for inner in range(start + 1, i + 1):
                    gaps[inner] = JOIN
            unfinished |= _needs_patterns(codes, table, i)
        before = kind
    _part_from_date(gaps, after_date)
    gaps[0] = gaps[len(codes)] = CUT
    return unfinished or (hyphen != _NOWHERE and digits >= FEWEST_DIGITS)


@kernel
def join_identifiers(codes: Codes, table: Codes, gaps: Gaps) -> None:
    """Keeps a number such as 138-0013-8000 in one word. A space in one still parts its groups."""
    at = 0
    while at < len(codes):
        start, at = next_identifier(codes, at, len(codes))
        for i in range(start + 1, at - 1):
            beside = kind_of(table, codes[i - 1]), kind_of(table, codes[i + 1])
            if codes[i] == _MINUS and beside == (DIGIT, DIGIT):
                gaps[i] = gaps[i + 1] = JOIN


@inlined
def _part_from_date(gaps: Gaps, edge: int) -> None:
    """Cuts at one end of a date, unless a Latin letter goes on there."""
    if gaps[edge] != JOIN:
        gaps[edge] = CUT


@inlined
def _in_run(kind: int) -> bool:
    return DIGIT <= kind <= UPPER


@inlined
def _links(codes: Codes, table: Codes, i: int) -> bool:
    """Tells whether the mark at i, before a letter or digit, is inside a word or a number."""
    mark, left, right = folded(table, codes[i]), kind_of(table, codes[i - 1]), i + 1
    if not _in_run(left) or mark in (_PERCENT, _PER_MILLE, _AT):
        return False
    if left != DIGIT or kind_of(table, codes[right]) != DIGIT:
        return mark not in (_COMMA, _COLON)
    if mark != _COMMA:
        return mark in (_STOP, _COLON)
    while right < min(len(codes), i + 5) and kind_of(table, codes[right]) == DIGIT:
        right += 1
    return right == i + 4


@inlined
def _date_start(codes: Codes, table: Codes, last: int) -> int:
    """Returns the start of a date such as 2026/3/9 that ends at `last`, or else `last` itself."""
    if last + 1 < len(codes) and kind_of(table, codes[last + 1]) == DIGIT:
        return last
    at, lengths, mark = last, 0, 0
    for number in range(3):
        end = at
        while at >= 0 and end - at <= 4 and kind_of(table, codes[at]) == DIGIT:
            at -= 1
        lengths = 10 * lengths + end - at
        if number < 2:
            found = folded(table, codes[at]) if at >= 0 else 0
            if found not in (_SLASH, _MINUS, _STOP) or (mark and found != mark):
                return last
            at, mark = at - 1, found
    return at + 1 if lengths in _DATE_LENGTHS else last


@inlined
def _needs_patterns(codes: Codes, table: Codes, i: int) -> bool:
    code = codes[i]
    return (
        kind_of(table, code) == CLUSTERING
        or (code == _AT and 0 < i < len(codes) - 1 and max(codes[i - 1], codes[i + 1]) < _NOT_ASCII)
        or (code == _COLON and i + 1 < len(codes) and codes[i + 1] == _SLASH)
        or (code == _STOP and i > 0 and folded(table, codes[i - 1]) == _W)
    )


@kernel
def _stretches_for_patterns(codes: Codes, table: Codes) -> NDArray[np.int64]:
    """Returns the runs between spaces and full stops that may hold an address or a cluster."""
    edges, start, wanted = [0][:0], 0, False
    for i in range(len(codes) + 1):
        kind = kind_of(table, codes[i]) if i < len(codes) else SPACE
        if kind < STOP:
            wanted |= _needs_patterns(codes, table, i)
            continue
        if wanted:
            edges += [start, i]
        start, wanted = i + (kind == SPACE), False
    return np.array(edges).reshape(-1, 2)


@kernel
def _join_after_marks(codes: Codes, table: Codes, gaps: Gaps) -> None:
    """Joins the rest of a Latin word to a combining accent before it."""
    base = SPACE
    for i in range(len(codes)):
        kind = kind_of(table, codes[i])
        if kind != CLUSTERING:
            if base in (LOWER, UPPER) and _in_run(kind) and gaps[i] != CUT:
                gaps[i] = JOIN
            base = kind


@cache
def _clusters() -> Any:
    import regex

    # Flags come first, since \X would count back over the whole row of them for each.
    flag = r"\p{GCB=RI}{1,2}+[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*+"
    return regex.compile(rf"{flag}|(?=.?{CLUSTERING_PATTERN})\X")
