"""Long numbers as people type them, in groups, told from dates and amounts by their shape alone.

`138-0013-8000`, `(415) 555-2671` and `4111 1111 1111 1111` are identifiers. `2026-03-09`,
`1 200 000 000` and `$4111111111` are not. `555-2671` may be a phone number or a range of pages.
"""

from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.native.arena import HEAP, empty
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.text.characters import Codes

DATE_OR_AMOUNT, UNSURE, IDENTIFIER = range(3)
"""What the shape of a number says that it is."""

_ZERO, _NINE, _A, _Z = map(ord, "09az")
_SPACE, _HYPHEN, _STOP, _COMMA, _COLON, _SLASH, _PLUS, _OPEN, _CLOSE = map(ord, " -.,:/+()")
_DASHES, _SPACES = (tuple(map(ord, marks)) for marks in ("‐‑‒–−", "\xa0\u2009\u202f\u3000"))
_SIGNS_BEFORE, _UNITS_AFTER = (tuple(map(ord, marks)) for marks in ("$€£¥￥₹币幣", "%‰€元圆圓块塊"))
_YUAN, _FIRST_CHINESE = ord("元"), 0x4E00
# The first three letters of a currency, as `_three_letters` packs them.
_CURRENCIES = tuple(
    int.from_bytes(word.encode())
    for word in ("usd", "eur", "gbp", "rmb", "cny", "jpy", "inr", "dol", "pou", "yua", "yen", "rup")
)
# These count digits. A serial number, such as E12345678, has a letter before them.
FEWEST_DIGITS, _SHORTEST_ALONE, _SHORTEST_SERIAL, _LONGEST_AMOUNT, _LONGEST = 7, 9, 5, 13, 24
LONGEST_BREAK = len(" - ")
"""The most characters between two groups of one number."""
_ROUND = 5
"""A number that ends in this many zeros is more likely an amount."""


@inlined
def plain_at(codes: Codes, i: int) -> int:
    """Returns the character at i without its width or style, or 0 outside the text."""
    code: Any = np.int64(codes[uintp(i)]) if 0 <= i < len(codes) else 0
    if code < 0xA0:
        return code
    if 0xFF01 <= code <= 0xFF5E:
        return code - 0xFEE0
    return _HYPHEN if code in _DASHES else _SPACE if code in _SPACES else code


@inlined
def is_digit(code: int) -> bool:
    return (_ZERO <= code <= _NINE) | (0xFF10 <= code <= 0xFF19)


@kernel
def numbers_in(codes: Codes) -> np.ndarray:
    """Returns a row of `number_at` for every number of a text."""
    rows, count, at = empty(HEAP, (len(codes) // 2 + 1, 4), np.int64), 0, 0
    while at < len(codes):
        if is_digit(codes[uintp(at)]):
            rows[count, 0], at, rows[count, 2], rows[count, 3] = number_at(codes, at)
            rows[count, 1] = at
            count += 1
        else:
            at += 1
    return rows[:count]


@subroutine
def next_identifier(codes: Codes, at: int, limit: int) -> tuple[int, int]:
    """Returns the start and end of the next identifier, or `limit` twice if none is before it."""
    while at < limit:
        if not is_digit(codes[uintp(at)]):
            at += 1
            continue
        end = _digits_end(codes, at)
        # Most numbers are short and followed by a word, which takes no more reading than this.
        goes_on = is_digit(plain_at(codes, end + 1)) or plain_at(codes, end + 1) <= _HYPHEN
        if goes_on or end - at >= _SHORTEST_SERIAL:
            start, end, _, verdict = number_at(codes, at)
            if verdict == IDENTIFIER:
                return start, end
        at = end
    return limit, limit


@subroutine
def number_at(codes: Codes, first: int) -> tuple[int, int, int, int]:
    """Reads the number whose first digit is at `first`.

    Returns its start, which takes in a plus or a bracket, its end, how many digits it has, and
    what its shape says that it is.
    """
    end = _date_end(codes, first)
    if end > first:
        return first, end, 0, DATE_OR_AMOUNT
    end = _digits_end(codes, first)
    is_bracketed = plain_at(codes, first - 1) == _OPEN and plain_at(codes, end) == _CLOSE
    start = first - is_bracketed
    if plain_at(codes, first - 1) == _PLUS:
        is_bracketed = plain_at(codes, first - 2) == _OPEN and plain_at(codes, end) == _CLOSE
        start = first - 1 - is_bracketed
    digits = leading = length = end - first
    groups, shortest, stops, hyphens = 1, _LONGEST, 0, 0
    in_thousands, in_years = leading <= 3, _is_year(codes, first, end)
    while digits < _LONGEST:
        at, mark = _next_group(codes, end)
        after = _digits_end(codes, at)
        if after == at or (mark == _CLOSE and groups == 1 and not is_bracketed):
            break
        is_whole = digits >= FEWEST_DIGITS and mark != _HYPHEN and mark != _STOP
        if is_whole and (max(length, after - at) >= _SHORTEST_ALONE or after - at == 1):
            break
        if mark == _SPACE and (stops or (is_whole and hyphens > 1) or _opens_more(codes, at)):
            break
        end, length, groups = after, after - at, groups + 1
        digits, shortest = digits + length, min(shortest, length)
        stops, hyphens = stops + (mark == _STOP), hyphens + (mark == _HYPHEN)
        in_thousands &= length == 3 and mark != _HYPHEN
        in_years &= _is_year(codes, at, after)
    start += is_bracketed and groups == 1
    is_dialled = start < first or plain_at(codes, first) == _ZERO
    is_ip_address = stops == 3 and groups == 4 and leading <= 3 and digits - leading <= 9
    has_decimals = stops > 0 and (groups == 2 or (hyphens > 0 and start == first))
    may_be_amount = (groups == 1 or in_thousands) and digits <= _LONGEST_AMOUNT and not is_dialled
    if (
        has_decimals
        or (in_years and groups > 1)
        or (may_be_amount and _is_priced(codes, start, end))
    ):
        verdict = DATE_OR_AMOUNT
    elif groups == 1:
        is_serial = digits >= _SHORTEST_SERIAL and _A <= plain_at(codes, first - 1) | 32 <= _Z
        is_long = digits >= (FEWEST_DIGITS if is_dialled else _SHORTEST_ALONE)
        verdict = IDENTIFIER if is_serial or (is_long and not _is_round(codes, end)) else UNSURE
    elif digits < FEWEST_DIGITS or (in_thousands and not (is_dialled or is_ip_address)):
        verdict = UNSURE
    elif is_dialled:
        verdict = IDENTIFIER if digits > FEWEST_DIGITS and shortest + groups > 2 else UNSURE
    else:
        is_grouped = groups > 2 and shortest > 1 and digits >= max(_SHORTEST_ALONE, 2 * groups + 1)
        verdict = IDENTIFIER if is_grouped or is_ip_address else UNSURE
    return start, end, digits, verdict


@inlined
def _digits_end(codes: Codes, at: int) -> int:
    while at < len(codes) and is_digit(codes[uintp(at)]):
        at += 1
    return at


@subroutine
def _next_group(codes: Codes, end: int) -> tuple[int, int]:
    """Returns where the group of digits after this end would start, and the mark before it."""
    mark, following = plain_at(codes, end), plain_at(codes, end + 1)
    if mark == _CLOSE:
        return end + 1 + (following in (_SPACE, _HYPHEN)), mark
    opening = end + (mark in (_SPACE, _HYPHEN))
    if plain_at(codes, opening) == _OPEN:
        closing = _digits_end(codes, opening + 1)
        after = closing + 1 + (plain_at(codes, closing + 1) in (_SPACE, _HYPHEN))
        is_code = plain_at(codes, closing) == _CLOSE and is_digit(plain_at(codes, after))
        return opening + is_code, _OPEN
    if mark == _SPACE and following == _HYPHEN and plain_at(codes, end + 2) == _SPACE:
        return end + 3, _HYPHEN
    return end + (mark in (_SPACE, _HYPHEN, _STOP)), mark


@subroutine
def _date_end(codes: Codes, first: int) -> int:
    """Returns the end of a date such as 2026-03-09 or 9.3.2026 that starts here, else `first`."""
    one = _digits_end(codes, first)
    mark = plain_at(codes, one)
    if mark not in (_HYPHEN, _STOP, _SLASH):
        return first
    two = _digits_end(codes, one + 1)
    end = _digits_end(codes, two + 1) if plain_at(codes, two) == mark else two
    has_year = (_is_year(codes, first, one) and 1 < end - two <= 3) or (
        _is_year(codes, two + 1, end) and one - first <= 2
    )
    return end if has_year and 1 < two - one <= 3 else first


@inlined
def _is_year(codes: Codes, first: int, end: int) -> bool:
    century = 10 * (plain_at(codes, first) - _ZERO) + plain_at(codes, first + 1) - _ZERO
    return end - first == 4 and 15 <= century <= 20


@inlined
def _is_round(codes: Codes, end: int) -> bool:
    zeros = 0
    while zeros < _ROUND and plain_at(codes, end - 1 - zeros) == _ZERO:
        zeros += 1
    return zeros == _ROUND


@subroutine
def _opens_more(codes: Codes, first: int) -> bool:
    """Tells whether the digits that start here are those of a date, a time or an amount."""
    end = _digits_end(codes, first)
    mark = plain_at(codes, end)
    goes_on = mark in (_COLON, _STOP, _SLASH) and is_digit(plain_at(codes, end + 1))
    return goes_on or mark in _UNITS_AFTER or _date_end(codes, first) > first


@subroutine
def _is_priced(codes: Codes, start: int, end: int) -> bool:
    """Tells whether a currency or a unit stands beside this number."""
    before = start - (plain_at(codes, start - 1) == _SPACE)
    after = end + (plain_at(codes, end) == _SPACE)
    return (
        plain_at(codes, before - 1) in _SIGNS_BEFORE
        or plain_at(codes, after) in _UNITS_AFTER
        or (plain_at(codes, after + 1) == _YUAN and plain_at(codes, after) >= _FIRST_CHINESE)
        or _three_letters(codes, before - 3) in _CURRENCIES
        or _three_letters(codes, after) in _CURRENCIES
    )


@inlined
def _three_letters(codes: Codes, first: int) -> int:
    """Packs the first three letters of the word that starts here, or returns 0 inside a word."""
    packed = 0
    for i in range(first, first + 3):
        packed = packed << 8 | plain_at(codes, i) | 32
    return 0 if _A <= plain_at(codes, first - 1) | 32 <= _Z else packed
