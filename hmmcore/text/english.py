"""English tokens, cut as the training corpora cut them.

All of them part `'s`, `n't`, `$` and `%` from their neighbours. On hyphens they disagree, so a
hyphenated word stays whole unless that would hide a name or a number: `London-based`,
`anti-NATO`, `US-China`, `40-hectare`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy import uintp

from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.objects import text_object
from hmmcore.native.strings import read_offsets
from hmmcore.text.abbreviation_lookup import ALL_WORDS, is_among, is_letter
from hmmcore.text.abbreviations import ABBREVIATION, LONGEST
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import SPACE, Codes, character_table, codes_of, kind_of
from hmmcore.text.tokens import Offsets

_MARK = r"[\p{GCB=Extend}\p{GCB=SpacingMark}\u200d]"
_LETTER = r"[[\p{L}\p{N}\p{M}_\xad]--[\p{Han}\p{Extended_Pictographic}ʼ]]"
_CLITIC = rf"(?i:['’ʼ](?:s|re|ve|ll|d|m)|n['’ʼ]t)(?!{_LETTER})"
_PREFIX = "(?i:anti|pro|ex|non|mid|pre|post|then)"
_SUFFIX = (
    "(?i:based|led|backed|born|owned|run|made|held|controlled|funded|listed|bound|linked|built"
    "|sponsored|brokered|occupied|ruled|allied|affiliated|headquartered|flagged|registered|style"
    "|era|area|wide|speaking|language|related|supported|administered|mediated|hosted|designated"
    "|like|oriented|trained|educated|focused|friendly|approved|chaired|dominated|operated)"
)
_CURRENCY_PREFIX = "(?:Rs|RM|Rp|SR|QR|Dh|Tk|Ksh|KSh|Sh|USD|EUR|GBP|RMB|CNY|AED|INR|JPY)"
_NUMBER = r"\d++(?:[.,:/\-]\d++)*+"

_TOKEN = rf"""
    (?: [,;“”!?()"]                                     # quick to settle, so first
      | {ADDRESS.pattern}
      | (?<!['’]) (?=[A-Za-z]{{1,{LONGEST}}}+\.) {ABBREVIATION} \. (?!\.\.|[a-z]|[A-Z]\b(?!\.))
      | [A-Z] (?:\.[A-Z]){{1,7}}+ (?!{_LETTER})         # U.S without its last stop
      | {_CLITIC}
      | {_CURRENCY_PREFIX} (?=\d)
      | {_PREFIX} (?=-[\p{{Lu}}\d])
      | [A-Z]{{2,5}}+ (?=-\p{{Lu}}\p{{Ll}})               # US-China
      | (?<=\p{{Sc}}) {_NUMBER}
      | {_NUMBER} (?i:st|nd|rd|th|s|ers) (?!{_LETTER})
      | {_NUMBER} (?= [AP]M\b | [a-z]++ (?!{_LETTER}) | (?!{_LETTER}|-\p{{Lu}}) )
      | {_LETTER}+? (?=[nN]['’ʼ]) (?={_CLITIC})
      | {_LETTER}++
        (?: (?: [\-‐‑] (?!{_SUFFIX}\b)                  # Jean-Louis
              | (?!{_CLITIC}) ['’ʼ]                     # O'Brien
              | (?<=\p{{Lu}}) & (?=\p{{Lu}})            # AT&T
              | \. (?=(?:com|org|net|io|ai|js)\b) | (?<=\d) [.,] (?=\d)
            ) {_LETTER}++
        )*+
        (?: (?<=\b[A-Z]) (?:\+\+|\#) )?                 # C++
      | (?<!{_LETTER}) [\#@] (?=\p{{L}}) {_LETTER}++
      | \p{{Han}}++ | \.{{2,}}+ | -{{2,}}+
      | \p{{Regional_Indicator}}{{2}}                   # \X would count back over a row of flags
      | (?![\s\x1c-\x1f]) \X
    ) {_MARK}*+
    """

_BLANK, _POINT, _ZERO, _NINE = map(ord, " .09")
_OPENERS, _CLOSERS = (tuple(map(ord, marks)) for marks in ('“"([', ',;:!?”")]'))


@cache
def token_finder() -> Callable[[str], list[str]]:
    """Returns what lists tokens. It is as slow as tagging, so it gets only `irregular_parts`."""
    import regex  # With the pattern, it would add a tenth to the start of a Chinese command.

    return regex.compile(_TOKEN, regex.VERBOSE | regex.VERSION1).findall


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """Returns (start, end) of each token in `text[start:end]`, counted from the start of `text`."""
    return list(
        map(tuple, token_offsets(text, [(start, len(text) if end is None else end)]).tolist())
    )


def token_offsets(text: str, sentences: Iterable[Sequence[int]]) -> Offsets:
    found, table = [np.empty((0, 2), np.int64)], character_table()
    for start, end in sentences:
        codes = codes_of(text[start:end])
        irregular = token_finder()(irregular_parts(table, codes, HEAP))
        found.append(start + locate_tokens(table, codes, id(irregular), HEAP))
    return np.concatenate(found)


@holding_gil
def irregular_parts(table: Codes, codes: Codes, arena: Arena) -> Any:
    """Returns a string of the stretches between spaces that are not plain words.

    Two spaces stand for whatever is left out, since no pattern looks across two.
    """
    kept, count, at, follows_one = empty(arena, len(codes), np.uint32), 0, 0, False
    while at < len(codes):
        end = _plain_word(table, codes, at)[2]
        if end == at:
            while end < len(codes) and (
                end == at or kind_of(table, codes[uintp(end - 1)]) != SPACE
            ):
                kept[uintp(count)] = codes[uintp(end)]
                count, end = count + 1, end + 1
            at, follows_one = end, True
        else:
            kept[uintp(count)] = _BLANK
            at, count, follows_one = end + 1, count + follows_one, False
    return text_object(kept[:count])


@holding_gil
def locate_tokens(table: Codes, codes: Codes, irregular: int, arena: Arena) -> Offsets:
    """Returns a sentence's tokens, given the list that `token_finder` made of `irregular_parts`."""
    offsets, given = empty(arena, (len(codes), 2), np.int64), read_offsets(irregular, arena)
    count = at = taken = 0
    while at < len(codes):
        first = last = end = at
        if at == 0 or kind_of(table, codes[uintp(at - 1)]) == SPACE:
            first, last, end = _plain_word(table, codes, at)
        if end == at and kind_of(table, codes[uintp(at)]) != SPACE and taken < len(given):
            last = end = min(at + given[taken, 1] - given[taken, 0], len(codes))
            if kind_of(table, codes[uintp(end - 1)]) == SPACE:  # A prefixed mark takes one with it.
                last = end = end - 1
            taken += 1
        if end == at:
            at += 1
        while at < end:
            offsets[uintp(count), 0] = at
            offsets[uintp(count), 1] = at = max(last if at == first else 0, at + 1)
            count += 1
    return offsets[:count]


@inlined
def _plain_word(table: Codes, codes: Codes, start: int) -> tuple[int, int, int]:
    """Matches a plain word: letters, digits or nothing, between marks that are each a token.

    Gives where they start and end, and where the marks end. All are `start` if it is not so.
    """
    first, size = start, len(codes)
    while first < size and np.int64(codes[uintp(first)]) in _OPENERS:
        first += 1
    last = first
    while last < size and is_letter(codes[uintp(last)]):
        last += 1
    has_letters = last > first
    may_number = not has_letters and not (start > 1 and codes[uintp(start - 2)] == _POINT)  # No. 5
    while may_number and last < size and _ZERO <= codes[uintp(last)] <= _NINE:
        last += 1
    end = last
    if end < size and codes[uintp(end)] == _POINT:
        end += not (has_letters and (last - first == 1 or is_among(ALL_WORDS, codes, first, last)))
    while end < size and np.int64(codes[uintp(end)]) in _CLOSERS:
        end += 1
        end += end < size and codes[uintp(end)] == _POINT
    is_plain = end > start and (end == size or kind_of(table, codes[uintp(end)]) == SPACE)
    return (first, last, end) if is_plain else (start, start, start)
