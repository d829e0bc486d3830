"""jieba's `pair`, and a loop that makes one for each word: Python would take as long as tagging."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.corpus.schemes import numbered_tags
from hmmcore.frequencies.tally import ALPHANUMERIC, LETTER, VISIBLE, character_traits
from hmmcore.model.loading import load
from hmmcore.native.arena import SHARED, empty, opened
from hmmcore.native.binding import Fixed, bound, contents
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.strings import (
    OBJECT,
    Codes,
    address,
    as_object,
    held,
    items_of,
    look_up,
    new_list,
    read_codes,
    read_offsets,
    resume_collecting,
    stop_collecting,
)
from hmmcore.native.tuples import new_instance
from hmmcore.pipeline.label_readers import LabelReader
from hmmcore.pipeline.labeller import tag_freely

_RENAMED = {"w": "x", "nx": "eng", "Bg": "b", "Yg": "y"}
_PARTICLES = dict(zip("的了地得着著过過", "uj ul uv ud uz uz ug ug".split(), strict=True))  # noqa: SIM905
_PARTICLE_FLAGS = sys.intern("u"), sys.intern("y")
_OTHER, _NUMBER, _ENGLISH = "x", "m", "eng"
_LAST_ASCII, _NOT_ASCII = 127, 1 << 8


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


@cache
def pair_maker() -> Callable[[str, list[str]], list[pair]]:
    """From a text and its words to their pairs."""
    model = load("zh-pos")
    objects = pair, _flags(), _PARTICLES, *_PARTICLE_FLAGS, _OTHER, _NUMBER, _ENGLISH
    labeller = cast(LabelReader, model.reader).labeller
    return bound(_pairs, (labeller, character_traits(), SHARED, *map(id, objects)), OBJECT, OBJECT)


@cache
def _flags() -> list[str]:
    """jieba's name for each tag. Equal names are one object, so a loop can tell them by `id`."""
    tags = numbered_tags(load("zh-pos").scheme, load("zh-pos").labels)
    return [sys.intern(_RENAMED.get(tag, tag.lower())) for tag in tags]


@holding_gil
def _pairs(fixed: Fixed, text: str, words: list[str]) -> Any:
    _, traits, arena, kind, flags, particles, auxiliary, modal, other, number, english = contents(
        fixed
    )
    codes, offsets = read_codes(address(text), opened(arena)), read_offsets(address(words), arena)
    found, tagged = empty(arena, len(offsets), np.int64), 0
    for k in range(len(offsets)):
        start, end = offsets[k, 0], offsets[k, 1]
        if not start < end <= len(codes):
            raise ValueError("The words are not those of the text.")
        found[k] = _traits_of(traits, codes, start, end)
        offsets[uintp(tagged), 0], offsets[uintp(tagged), 1] = start, end
        tagged += found[k] & VISIBLE != 0
    tags = tag_freely(fixed, codes, offsets[:tagged], arena)

    pairs, tagged, made = new_list(len(found)), 0, kind
    was_collecting = stop_collecting()  # As in `new_list`.
    for k in range(len(found)):
        word, flag = read_word(items_of(address(words)), k), other
        tagged += found[k] & VISIBLE != 0
        if found[k] & LETTER and found[k] & _NOT_ASCII:
            flag = read_word(items_of(flags), tags[uintp(tagged - 1)])
            if flag in (auxiliary, modal):
                flag = look_up(particles, word) or flag
        elif found[k] & ALPHANUMERIC:
            flag = english if found[k] & LETTER else number
        made = new_instance(kind)
        if not made:
            break
        write_word(made, _WORD_AT, held(word))
        write_word(made, _FLAG_AT, held(flag))
        write_word(items_of(pairs), k, made)
    return as_object(resume_collecting(pairs, made, was_collecting))


@inlined
def _traits_of(traits: NDArray[np.uint8], codes: Codes, start: int, end: int) -> int:
    """Those of any of its characters. Its ends need no branch, and most words have no more."""
    found = _trait(traits, codes[uintp(start)]) | _trait(traits, codes[uintp(end - 1)])
    for at in range(start + 1, end - 1):
        found |= _trait(traits, codes[uintp(at)])
    return found


@inlined
def _trait(traits: NDArray[np.uint8], code: int) -> int:
    return traits[uintp(min(code, len(traits) - 1))] | _NOT_ASCII * (code > _LAST_ASCII)
