"""What a model sees of a code point: its kind, and the code point that stands in for it.

Folding maps one code point to one, so offsets never move. It removes width, letter case,
the style of quotation marks, the difference between Traditional and Simplified Chinese, and that
between a character and the radical of the same shape, which text copied from a PDF often has.
"""

import re
import unicodedata
from functools import cache
from typing import Any

import numpy as np

from hmmcore.native.cache import Arrays, cached_arrays
from hmmcore.native.compiled import inlined
from hmmcore.native.strings import Codes, codes_of

HAN, OTHER, DIGIT, LOWER, UPPER, LINK, CLUSTERING, APART, STOP, SPACE = range(10)
STOPS = ".!?。！？｡"
CLOSERS = "\"'”’»)]）」』】"
PAIRS = '()（）[]【】〔〕《》〈〉“”「」『』""'
"""Brackets and quotation marks, each opening one before its closing one."""
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
CLUSTERING_PATTERN = (
    r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=RI}"
    r"\p{GCB=L}\p{GCB=V}\p{GCB=T}]"
)
# A later pattern overrides an earlier one.
_KINDS = {
    HAN: r"\p{Han}",
    DIGIT: r"\p{Nd}",
    LOWER: r"\p{Ll}",
    UPPER: r"[\p{Lu}\p{Lt}]",
    APART: r"[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Cc}\p{Cf}\p{Extended_Pictographic}，、；;!?\""
    r"<>|＜＞｜\u2190-\u21ff\u2500-\u25ca\u25cc-\u2775]",  # Arrows and shapes, but not ○ for 0.
    LINK: r"[-_&'’.．,:：∶︰%％‰@]",
    CLUSTERING: CLUSTERING_PATTERN,
    STOP: r"[。！？｡]",
    SPACE: r"[\s\x1c-\x1f]",
}
_LOOKALIKES = {"“": '"”「」„', "'": "‘’『』`´ʼ", "-": "‐‑−–", "·": "•‧・", "。": "｡", "零": "〇○"}
_LOOKALIKES |= {" ": "\xa0\u202f", ":": "∶︰"}
# The characters for the radicals from U+2E81 on, as in Unicode's EquivalentUnifiedIdeograph.txt.
# Normalisation has only those from U+2F00 on.
_FIRST_RADICAL = 0x2E81
_RADICALS = (
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶"
    "邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_KIND_SHIFT, _ROLE_SHIFT = 24, 28
NO_ROLE, STOPS_SENTENCE, CLOSES, MARKS, BREAKS_LINE, GOES_ON = range(6)
"""A character's role in ending a sentence."""
_ROLES = {
    STOPS_SENTENCE: re.escape(STOPS),
    CLOSES: re.escape(CLOSERS),
    # Accents, joiners, variation selectors and skin tones stay with the character before them.
    MARKS: "\u0300-\u036f\u200c\u200d\u20d0-\u20ff\ufe00-\ufe0f\U0001f3fb-\U0001f3ff",
    BREAKS_LINE: LINE_BREAKS,
    GOES_ON: "》〉,，、;；:：",
}
# Arrows, shapes, dingbats and emoji, but not circled numbers or the circle that stands for zero.
_PICTURES = 0x2190, 0x2200, 0x2300, 0x2460, 0x2500, 0x25CB, 0x25CC, 0x2C00, 0x1F000, 0x1FB00


def text_of(codes: Codes) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


@cache
def character_table() -> Codes:
    """Returns the table that `kind_of`, `role_of` and `folded` read, indexed by code point."""
    return cached_arrays("characters", b"", _derive_table, "text")["table"]


@inlined
def kind_of(table: Codes, code: int) -> Any:
    return np.int64(table[code]) >> _KIND_SHIFT & 15


@inlined
def role_of(table: Codes, code: int) -> Any:
    return np.int64(table[code]) >> _ROLE_SHIFT


@inlined
def folded(table: Codes, code: int) -> Any:
    return np.int64(table[code]) & ((1 << _KIND_SHIFT) - 1)


def kinds(codes: Codes) -> Codes:
    return character_table()[codes] >> np.uint32(_KIND_SHIFT) & np.uint32(15)


@inlined
def is_picture(code: int) -> bool:
    inside = False
    for edge in _PICTURES:
        inside ^= code >= edge
    return inside


def fold(text: str) -> str:
    return text_of(folded_codes(codes_of(text)))


def folded_codes(codes: Codes) -> Codes:
    return character_table()[codes] & np.uint32((1 << _KIND_SHIFT) - 1)


def _derive_table() -> Arrays:
    import opencc
    import regex

    stand_in = np.arange(0x110000, dtype=np.uint32)
    everything = text_of(stand_in)
    kind, roles = np.full_like(stand_in, OTHER), np.zeros_like(stand_in)
    for value, pattern in _KINDS.items():
        kind[codes_of("".join(regex.findall(pattern + "+", everything)))] = value
    for role, characters in _ROLES.items():
        found = codes_of("".join(re.findall(f"[{characters}]+", everything)))
        roles[found] = role

    stand_in[0xFF01:0xFF5F] -= 0xFEE0
    for code in np.flatnonzero(kind == UPPER).tolist():
        stand_in[code] = ord(chr(stand_in[code]).lower()[0])
    for character, lookalikes in _LOOKALIKES.items():
        stand_in[codes_of(lookalikes)] = ord(character)
    han = np.flatnonzero(kind == HAN)
    stand_in[han] = codes_of(unicodedata.normalize("NFKC", text_of(stand_in[han])))
    stand_in[_FIRST_RADICAL:][: len(_RADICALS)] = codes_of(_RADICALS)
    # One to a line, so that no phrase rule applies.
    simplified = opencc.OpenCC("tw2s").convert("\n".join(text_of(stand_in[han])))
    stand_in[han] = codes_of(simplified)[::2]
    # Twice over: what one character simplifies to may itself fold further.
    return {"table": stand_in[stand_in[stand_in]] | kind << _KIND_SHIFT | roles << _ROLE_SHIFT}
