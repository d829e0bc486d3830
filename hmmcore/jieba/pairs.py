"""jieba's `pair`, and a loop that makes one for each word: Python would take as long as tagging."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmmcore.frequencies.tally import ALPHANUMERIC, LETTER, VISIBLE, character_traits
from hmmcore.native.binding import Fixed, bound, contents
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.memory import read_word, write_word
from hmmcore.native.strings import (
    OBJECT,
    address,
    as_object,
    character_at,
    held,
    items_of,
    length_of,
    look_up,
    new_list,
)
from hmmcore.native.tuples import new_instance

_RENAMED = {"w": "x", "nx": "eng", "Bg": "b", "Yg": "y"}
_PARTICLES = dict(zip("的了地得着著过過", "uj ul uv ud uz uz ug ug".split(), strict=True))  # noqa: SIM905
_OTHER, _NUMBER, _ENGLISH = "x", "m", "eng"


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


def pair_maker(tags: Iterable[str]) -> Callable[[list[str], list[str], int], list[pair]]:
    """From words, a tag for each that is not whitespace, and the number of words, to pairs."""
    flags = {tag: _RENAMED.get(tag, tag.lower()) for tag in tags}
    by_word = dict.fromkeys("uy", _PARTICLES)
    objects = pair, flags, by_word, _OTHER, _NUMBER, _ENGLISH
    make: Any = bound(_pairs, (character_traits(), *map(id, objects)), OBJECT, OBJECT, 0)
    make.objects = objects  # The loop knows them only by their ids.
    return make


@inlined
def _traits_of(traits: NDArray[np.uint8], word: int) -> tuple[int, bool]:
    """Those of any of its characters, and whether all are ASCII."""
    found, is_ascii = 0, True
    for at in range(length_of(word)):
        code = int(character_at(word, at))
        found |= traits[min(code, len(traits) - 1)]
        is_ascii &= code < 128
    return found, is_ascii


@holding_gil
def _pairs(fixed: Fixed, words: list[str], tags: list[str], count: int) -> Any:
    traits, kind, flags, by_word, other, number, english = contents(fixed)
    pairs, tagged = new_list(count), 0
    for k in range(count):
        word, flag = read_word(items_of(address(words)), k), other
        found, is_ascii = _traits_of(traits, word)
        tagged += found & VISIBLE != 0
        if found & LETTER and not is_ascii:
            tag = read_word(items_of(address(tags)), tagged - 1)
            exceptions = look_up(by_word, tag)
            flag = look_up(exceptions, word) if exceptions else 0
            if not flag:
                flag = look_up(flags, tag)
        elif found & ALPHANUMERIC:
            flag = english if found & LETTER else number
        made = new_instance(kind)
        if not made:
            raise MemoryError
        write_word(made, _WORD_AT, held(word))
        write_word(made, _FLAG_AT, held(flag))
        write_word(items_of(pairs), k, made)
    return as_object(pairs)
