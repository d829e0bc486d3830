"""English tokens, cut as the training corpora cut them.

All of them part `'s`, `n't`, `$` and `%` from their neighbours. On hyphens they disagree, so a
hyphenated word stays whole unless that would hide a name or a number: `London-based`,
`anti-NATO`, `US-China`, `40-hectare`.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import regex

from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import kernel
from hmmcore.native.strings import read_offsets
from hmmcore.text.abbreviations import ABBREVIATION
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import SPACE, Codes, character_table, codes_of, kind_of
from hmmcore.text.tokens import Offsets

_SPACE = ord(" ")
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
_PLAIN_WORD = r"[A-Za-z]++(?=[\ ,;”!?]|$)"
_NUMBER = r"\d++(?:[.,:/\-]\d++)*+"

_TOKEN = regex.compile(
    rf"""
    (?: {_PLAIN_WORD} (?: \ {_PLAIN_WORD} )*+ | [,;“”!?]    # most tokens, so settled first
      | {ADDRESS.pattern}
      | (?<!['’]) (?=[A-Za-z]{{1,6}}+\.) {ABBREVIATION} \. (?!\.\.|[a-z]|[A-Z]\b(?!\.))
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
    """,
    regex.VERBOSE | regex.VERSION1,
)


token_runs = _TOKEN.findall
"""A text's tokens as strings, but plain words in a row as one."""


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """(start, end) of each token in `text[start:end]`, counted from the start of `text`."""
    return list(
        map(tuple, token_offsets(text, [(start, len(text) if end is None else end)]).tolist())
    )


def token_offsets(text: str, sentences: Iterable[Sequence[int]]) -> Offsets:
    found = [np.empty((0, 2), np.int64)]
    for start, end in sentences:
        runs = token_runs(text, start, end)
        codes = codes_of(text[start:end])
        found.append(
            start + locate_tokens(character_table(), codes, read_offsets(id(runs), HEAP), HEAP)
        )
    return np.concatenate(found)


@kernel
def locate_tokens(table: Codes, codes: Codes, runs: Offsets, arena: Arena) -> Offsets:
    """From where the runs would be if joined. Only whitespace lies between them in `codes`."""
    offsets, count, at = empty(arena, (len(codes), 2), np.int64), 0, 0
    for run in range(len(runs)):
        while at < len(codes) and kind_of(table, codes[at]) == SPACE:
            at += 1
        offsets[count, 0], end = at, min(at + runs[run, 1] - runs[run, 0], len(codes))
        for i in range(at, end):
            if codes[i] == _SPACE:
                offsets[count, 1], offsets[count + 1, 0] = i, i + 1
                count += 1
        offsets[count, 1] = at = end
        count += 1
    return offsets[:count]
