"""What is known of a Chinese word apart from its neighbours, as one of at most 64 classes.

A listed word has the class of its list, and any other that of its outline. Saved models hold the
classes' numbers, so the order of a released `ClassSet` never changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.arena import HEAP, empty
from hmmcore.native.cache import Arrays
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.hashing import HashTable, Keys, group, mix
from hmmcore.scoring.views import character_symbol, next_digit_mark
from hmmcore.text.characters import (
    DIGIT,
    LOWER,
    UPPER,
    Codes,
    character_table,
    codes_of,
    folded,
    kind_of,
)

OUTLINES = (
    *("unknown 1", "unknown 2", "unknown 3", "surname and 1", "surname and 2"),
    *("transliteration", "short Latin", "long Latin", "m"),
)
_SURNAME_AND_1, _TRANSLITERATION, _SHORT_LATIN, _NUMBER = 3, 5, 6, 8
LONGEST_SHORT_LATIN = 4

# An entry is a class's number and two flags: that these characters are one name even where they
# are cut as several words, and that a longer such name starts with them.
CLASS_BITS, JOINS, GOES_ON = 63, 64, 128
_IS_SURNAME, _TRANSLITERATES = 1, 2
_SHORTEST_JOINED = 3
_SPACE, _NEWLINE = map(ord, " \n")


class ClassSet(NamedTuple):
    name: str
    """What a model's file calls it."""
    names: tuple[str, ...]
    outlines: tuple[str, ...]
    """The class of an unlisted word, for each of OUTLINES."""
    joined: tuple[str, ...] = ()
    """The classes whose entries count as one word even where they are cut as several."""

    @property
    def file(self) -> str:
        """Returns the path of this set's file in the models' folder.

        The file is a JSON object with a text for each class, which has a word a line. The texts
        "surnames" and "transliterating" hold characters.
        """
        return f"word-classes/{self.name}.json.xz"


_LISTED_NAMES = (
    *("sure PER", "PER", "sure LOC", "LOC", "likely LOC", "sure ORG", "ORG", "likely ORG"),
    *("foreign name", "other name", "term", "Latin PER", "Latin LOC", "Latin ORG", "Latin name"),
)
WHOLE_NAME_CLASSES = ClassSet(
    "whole-names",
    (
        *OUTLINES,
        *_LISTED_NAMES,
        *("likely PER", "maybe PER", "maybe LOC", "PER or word", "LOC or word", "ORG or word"),
        *("surname", "short LOC", "ends LOC", "ends ORG", "may end ORG"),
        *("title", "noun after PER", "verb after PER", "rare", "attested", "Latin word"),
        # The rest are Peking University's parts of speech, with the rare ones merged, and marks.
        *("a", "c", "d", "f", "g", "i", "j", "n", "nz", "p", "q", "r", "t", "u", "v", "vn", "w"),
        *("、", "《", "》"),
    ),
    OUTLINES,
    _LISTED_NAMES,
)
"""The classes of the models that were saved in version 2 of the file."""
BRAND_CLASSES = ClassSet(
    "brands",
    (*WHOLE_NAME_CLASSES.names, "brand", "address", "office"),
    OUTLINES,
    (*_LISTED_NAMES, "brand", "office"),
)
"""These add short names of companies, forms of address, and the offices of old China."""
SPLIT_NAME_CLASSES = ClassSet(
    "split-names",
    (
        *OUTLINES[:3],
        *("Ag", "Bg", "Dg", "Mg", "Ng", "Rg", "Tg", "Vg", "Yg", "a", "ad", "an", "b", "c", "d"),
        *("e", "f", "h", "i", "j", "k", "l", "m", "n", "nr", "ns", "nt", "nx", "nz", "o", "p", "q"),
        *("r", "s", "t", "u", "v", "vd", "vn", "w", "y", "z", "place", "term"),
    ),
    (*OUTLINES[:3], *OUTLINES[1:3], "unknown 3", "nx", "unknown 3", "unknown 3"),
)
"""The classes of version 1 of the file, whose models read words with personal names split."""
CLASS_SETS = {each.name: each for each in (SPLIT_NAME_CLASSES, WHOLE_NAME_CLASSES, BRAND_CLASSES)}
# A model's file chooses its streams by this name too, and `zh-news` has streams of its own.
CLASS_SETS["brands, mixed"] = BRAND_CLASSES


class WordClasses(NamedTuple):
    entries: HashTable
    characters: NDArray[np.uint8]
    """Flags by folded code point. The last stands for all beyond it."""
    outlines: NDArray[np.uint8]

    @classmethod
    def among(cls, arrays: Arrays) -> "WordClasses":
        return cls(HashTable.among(arrays, "entries"), arrays["characters"], arrays["outlines"])


def index_classes(classes: ClassSet, lists: Mapping[str, str]) -> Arrays:
    keys, values = [], []
    for number, name in enumerate(classes.names):
        if name in lists:
            codes = codes_of(lists[name] + "\n")
            own_keys, flags = _entries(codes, character_table(), name in classes.joined)
            keys.append(own_keys)
            values.append(flags + number * (flags != GOES_ON))
    all_keys, all_values = np.concatenate(keys), np.concatenate(values)
    # Words that differ only in their digits have one key, and the first list to have it wins.
    order = np.argsort(all_values == GOES_ON, kind="stable")
    numbers, firsts = group(all_keys[order])
    merged = all_values[order[firsts]]
    merged[numbers[all_values[order] == GOES_ON]] |= GOES_ON
    characters = np.zeros(1 << 16, np.uint8)
    for flag, name in (_IS_SURNAME, "surnames"), (_TRANSLITERATES, "transliterating"):
        characters[codes_of(lists.get(name, ""))] |= flag
    outlines = np.array([classes.names.index(name) for name in classes.outlines], np.uint8)
    entries = HashTable.of(all_keys[order[firsts]], merged)
    return entries.named("entries") | {"characters": characters, "outlines": outlines}


@inlined
def extend_word(table: Codes, key: int, digits: int, code: int) -> tuple[int, int]:
    """Adds a character to a word's key and its count of digits. Letter case is ignored."""
    digits = next_digit_mark(table, code, digits)
    symbol = character_symbol(table, code, digits) if digits else folded(table, code)
    return mix(key, symbol), digits


@inlined
def unlisted_class(classes: WordClasses, table: Codes, codes: Codes, start: int, end: int) -> int:
    kind, length = kind_of(table, codes[start]), end - start
    outline = min(length, 3) - 1
    if kind == DIGIT:
        outline = _NUMBER
    elif kind in (LOWER, UPPER):
        outline = _SHORT_LATIN + (length > LONGEST_SHORT_LATIN)
    elif length > 1:
        first = shared = _flags(classes, table, codes[start])
        for i in range(start + 1, end):
            shared &= _flags(classes, table, codes[i])
        if shared & _TRANSLITERATES:
            outline = _TRANSLITERATION
        elif first & _IS_SURNAME and length <= 3:
            outline = _SURNAME_AND_1 + length - 2
    return classes.outlines[outline]


@inlined
def _flags(classes: WordClasses, table: Codes, code: int) -> int:
    return classes.characters[uintp(min(folded(table, code), len(classes.characters) - 1))]


@kernel
def _entries(lines: Codes, table: Codes, joins: bool) -> tuple[Keys, Keys]:
    """Returns the key and flags of each word and, if it `joins`, of each beginning of it."""
    keys, flags = empty(HEAP, len(lines), np.int64), empty(HEAP, len(lines), np.int64)
    key = digits = length = count = 0
    for i, code in enumerate(lines):
        if code == _NEWLINE:
            keys[count], flags[count] = key, JOINS * (joins and length >= _SHORTEST_JOINED)
            count += length > 0
            key = digits = length = 0
            continue
        inside_latin = length > 0 and code != _SPACE and max(code, lines[i - 1]) < 128
        if joins and length > 0 and not inside_latin:
            keys[count], flags[count] = key, GOES_ON
            count += 1
        if code != _SPACE:
            key, digits = extend_word(table, key, digits, code)
            length += 1
    return keys[:count], flags[:count]
