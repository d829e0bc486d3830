"""A text made ready to be searched for names, however they are cased, spaced or joined."""

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.model.loading import load
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.hashing import mix
from hmmcore.text.characters import (
    CLUSTERING,
    DIGIT,
    HAN,
    LOWER,
    OTHER,
    SPACE,
    UPPER,
    Codes,
    character_table,
    codes_of,
    fold,
    folded,
    kind_of,
)
from hmmcore.text.sentences import HAN as CHINESE
from hmmcore.text.tokens import Offsets

INSIDE, SEAM, EDGE = range(3)
"""Where a place between two characters is: inside a word; inside one at a change such as those of
`JohnSmith88`; or at the edge of one."""

_NEWLINE = ord("\n")
_LONGEST_GAP = 12

Occurrence = tuple[int, int, str]
"""The start and the end of an occurrence, and the spelling that was looked for."""


class _Spelling(dict[int, str]):
    """Maps a character to its folded form, or to nothing if it is no letter or digit."""

    def __missing__(self, code: int) -> str:
        self[code] = fold(chr(code)) * is_spelled(character_table(), code)
        return self[code]


_SPELLING = _Spelling()


def spelling_of(name: str) -> str:
    """Returns a name's letters and digits, without case, width or the Traditional script."""
    return name.translate(_SPELLING)


class SearchableText:
    def __init__(self, text: str) -> None:
        self.text, self.codes, self.folded = text, codes_of(text), fold(text)
        self.has_chinese = not text.isascii() and CHINESE.search(text) is not None
        words = load("zh-words").cut(text) if self.has_chinese else []
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        self.edges = _find_edges(character_table(), self.codes, lengths).tobytes()
        """INSIDE, SEAM or EDGE for the place before each character, and for the text's end."""

    def whole_words(self, start: int, end: int) -> tuple[int, int]:
        """Widens a stretch until it has no half of a word."""
        return self.edges.rfind(EDGE, 0, start + 1), self.edges.find(EDGE, end)

    def search(self, spellings: list[str]) -> list[Occurrence]:
        """Finds every occurrence of these spellings, in order. Some may overlap.

        An occurrence may have spaces and punctuation anywhere in it, as `john.smith` has.
        In an alphabet, it starts and ends with a word or at a seam. In Chinese it may
        be anywhere, since the words may have been cut wrongly.
        """
        if not spellings:
            return []
        sought = codes_of("\n".join(spellings) + "\n")
        rows = _search(sought, character_table(), self.codes, self.edges).tolist()
        return [(start, end, spellings[number]) for start, end, number in rows]


@inlined
def is_spelled(table: Codes, code: int) -> bool:
    """Tells whether a character is a letter of any script, or a digit."""
    kind = kind_of(table, code)
    # Letters without case, from Hebrew to kana and Hangul, share their kind with many signs.
    is_caseless = 0x5D0 <= code < 0x2000 or 0x3041 <= code < 0x30FB or 0xAC00 <= code < 0xD7A4
    return kind == HAN or DIGIT <= kind <= UPPER or (kind == OTHER and is_caseless)


@kernel
def _find_edges(table: Codes, codes: Codes, chinese_words: Offsets) -> NDArray[np.uint8]:
    """`chinese_words` are the lengths of the words that the text was cut into, if it was."""
    edges, before, was_spelled = np.full(len(codes) + 1, EDGE, np.uint8), SPACE, False
    for i in range(len(codes)):
        kind, spelled = kind_of(table, codes[i]), is_spelled(table, codes[i])
        if kind == CLUSTERING:
            edges[i] = INSIDE if was_spelled else EDGE
            continue
        if was_spelled and spelled and (kind == HAN) == (before == HAN):
            edges[i] = INSIDE if kind == before or (before == UPPER and kind == LOWER) else SEAM
            if before == UPPER and kind == LOWER and edges[i - 1] == INSIDE:
                edges[i - 1] = SEAM  # As in `JSmith`.
        before, was_spelled = kind, spelled
    at = 0
    for length in chinese_words[:-1]:
        at += length
        if kind_of(table, codes[uintp(at)]) == HAN:
            edges[uintp(at)] = EDGE
    return edges


@kernel
def _search(sought: Codes, table: Codes, codes: Codes, edges: bytes) -> Offsets:
    """`sought` has a spelling a line. Returns rows of a start, an end and the number of a line."""
    # A dictionary's trie would do, but its table takes longer to clear than a sentence to redact.
    size = 64
    while size < 8 * len(sought):
        size *= 2
    keys, numbers = np.zeros(size, np.int64), np.full(size, -1, np.int64)
    key = line = 0
    for code in sought:
        if code == _NEWLINE:
            numbers[_slot(keys, key)], key, line = line, 0, line + 1
        else:
            key = mix(key, np.int64(code)) | 1
            keys[_slot(keys, key)] = key
    found = [0][:0]
    for start in range(len(codes)):
        if edges[start] == INSIDE and kind_of(table, codes[start]) != HAN:
            continue
        key, at = 0, start
        while at < len(codes):
            key = mix(key, folded(table, codes[uintp(at)])) | 1
            slot = _slot(keys, key)
            if not keys[slot]:
                break
            may_end = kind_of(table, codes[uintp(at)]) == HAN
            at += 1
            while at < len(codes) and kind_of(table, codes[uintp(at)]) == CLUSTERING:
                at += 1
            if numbers[slot] >= 0 and (may_end or edges[at] != INSIDE):
                found.extend((start, at, numbers[slot]))
            at = _past_marks(table, codes, at)
    return np.array(found).reshape(-1, 3)


@inlined
def _slot(keys: Offsets, key: int) -> int:
    """Returns where a hash table has this key, which stands for a spelling's start, or would."""
    slot = key >> 20 & len(keys) - 1
    while keys[uintp(slot)] != 0 and keys[uintp(slot)] != key:
        slot = slot + 1 & len(keys) - 1
    return slot


@inlined
def _past_marks(table: Codes, codes: Codes, start: int) -> int:
    """Skips spaces and punctuation, with one line break but no empty line."""
    at, line_breaks = start, 0
    while at < min(len(codes), start + _LONGEST_GAP) and line_breaks < 2:
        code = codes[uintp(at)]
        if is_spelled(table, code):
            break
        at, line_breaks = at + 1, line_breaks + (code == _NEWLINE)
    return at if line_breaks < 2 else len(codes)
