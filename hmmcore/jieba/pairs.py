"""jieba's `pair`, and a loop that makes one for each word: Python would take as long as tagging."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from numpy import uintp

from hmmcore.frequencies.tally import ALPHANUMERIC, LETTER, VISIBLE, character_traits
from hmmcore.native.arena import SHARED, opened
from hmmcore.native.binding import Fixed, bound, contents
from hmmcore.native.compiled import holding_gil
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.strings import (
    OBJECT,
    address,
    as_object,
    filled_list,
    held,
    items_of,
    look_up,
    new_list,
    read_codes,
    read_offsets,
    stop_collecting,
)
from hmmcore.native.tuples import new_instance

_RENAMED = {"w": "x", "nx": "eng", "Bg": "b", "Yg": "y"}
_PARTICLES = dict(zip("的了地得着著过過", "uj ul uv ud uz uz ug ug".split(), strict=True))  # noqa: SIM905
_PARTICLE_FLAGS = sys.intern("u"), sys.intern("y")
_OTHER, _NUMBER, _ENGLISH = "x", "m", "eng"
_BEYOND_ASCII = 128


@dataclass(slots=True, order=True, unsafe_hash=True)
class pair:
    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __repr__(self) -> str:
        return f"pair{tuple(self)!r}"

    def __str__(self) -> str:
        return "/".join(self)

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


# An object ends with its slots, in the order of their names.
_FLAG_AT = pair.__basicsize__ // tuple.__itemsize__ - 2
_WORD_AT = _FLAG_AT + 1


def flags_for(tags: Iterable[str]) -> list[str]:
    """jieba's name for each. Equal names are one object, so that a loop can tell them by `id`."""
    return [sys.intern(_RENAMED.get(tag, tag.lower())) for tag in tags]


@cache
def pair_maker() -> Callable[[str, list[str], list[str]], list[pair]]:
    """From a text, its words, and a flag for each that is not whitespace, to pairs."""
    objects = pair, _PARTICLES, *_PARTICLE_FLAGS, _OTHER, _NUMBER, _ENGLISH
    return bound(_pairs, (character_traits(), SHARED, *map(id, objects)), OBJECT, OBJECT, OBJECT)


@holding_gil
def _pairs(fixed: Fixed, text: str, words: list[str], flags: list[str]) -> Any:
    traits, arena, kind, particles, auxiliary, modal, other, number, english = contents(fixed)
    codes, offsets = read_codes(address(text), opened(arena)), read_offsets(address(words), arena)
    pairs, tagged, made = new_list(len(offsets)), 0, kind
    was_collecting = stop_collecting()  # As in `new_list`.
    for k in range(len(offsets)):
        word, flag, found, widest = read_word(items_of(address(words)), k), other, 0, 0
        for at in range(uintp(offsets[k, 0]), uintp(offsets[k, 1])):
            found, widest = (
                found | traits[uintp(min(codes[at], len(traits) - 1))],
                widest | codes[at],
            )
        tagged += found & VISIBLE != 0
        if found & LETTER and widest >= _BEYOND_ASCII:
            flag = read_word(items_of(address(flags)), tagged - 1)
            if flag in (auxiliary, modal):
                flag = look_up(particles, word) or flag
        elif found & ALPHANUMERIC:
            flag = english if found & LETTER else number
        made = new_instance(kind)
        if not made:
            break
        write_word(made, _WORD_AT, held(word))
        write_word(made, _FLAG_AT, held(flag))
        write_word(items_of(pairs), k, made)
    return as_object(filled_list(pairs, made, was_collecting))
