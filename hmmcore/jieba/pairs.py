"""jieba's `pair`, and a loop that gives each word its flag, which Python would take long over."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.corpus.schemes import numbered_tags
from hmmcore.frequencies.tally import ALPHANUMERIC, LETTER, VISIBLE, character_traits
from hmmcore.jieba.flags import PARTICLES, flag_of
from hmmcore.model.loading import load
from hmmcore.native.arena import empty, shared_arena
from hmmcore.native.binding import Fixed, Unpacked, bound, contents
from hmmcore.native.c_api import slot_word
from hmmcore.native.compiled import holding_gil, inlined
from hmmcore.native.objects import list_pairs
from hmmcore.native.strings import Codes, read_codes, read_offsets
from hmmcore.pipeline.label_readers import LabelReader
from hmmcore.pipeline.label_tokens import free_constraints
from hmmcore.pipeline.labeller import tag_ready

_PARTICLES = np.array(list(map(ord, PARTICLES)))
_OWN_FLAGS = *PARTICLES.values(), "x", "m", "eng"
"""The flags of the particles, then three that spelling decides. The model's tags follow them."""
_OTHER, _NUMBER, _ENGLISH, _FIRST_TAG = range(len(_PARTICLES), len(_OWN_FLAGS) + 1)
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


@cache
def pair_maker() -> Callable[[str, list[str]], list[pair]]:
    """Returns a function from a text and its words to their pairs."""
    model = load("zh-pos")
    tags = map(flag_of, numbered_tags(model.scheme, model.labels))
    flags, tagger = [*_OWN_FLAGS, *tags], cast(LabelReader, model.reader).tagger
    is_particle = np.isin(flags, ("u", "y"))
    slots = slot_word(pair, "word"), slot_word(pair, "flag")
    fixed = tagger, character_traits(), is_particle, pair, slots, flags
    return bound(_pairs, Unpacked(fixed), "", "")


@holding_gil
def _pairs(fixed: Fixed, text: str, words: list[str]) -> Any:
    (tagger, traits, is_particle, kind, slots, flags), arena = contents(fixed), shared_arena()
    codes, offsets = read_codes(text, arena), read_offsets(words, arena)
    found, tagged = empty(arena, len(offsets), np.int64), 0
    for k in range(len(offsets)):
        start, end = offsets[k, 0], offsets[k, 1]
        if not start < end <= len(codes):
            raise ValueError("The words are not those of the text.")
        found[k] = _traits_of(traits, codes, start, end)
        offsets[uintp(tagged), 0], offsets[uintp(tagged), 1] = start, end
        tagged += found[k] & VISIBLE != 0
    tags = tag_ready(tagger, codes, offsets[:tagged], free_constraints(tagged, arena), arena)

    last = -1
    for k in range(len(found)):
        flag, last = _OTHER, last + (found[k] & VISIBLE != 0)
        if found[k] & LETTER and found[k] & _NOT_ASCII:
            flag, start = _FIRST_TAG + tags[uintp(last)], offsets[uintp(last), 0]
            if is_particle[flag] and offsets[last, 1] == start + 1:
                for particle in range(len(_PARTICLES)):
                    flag = particle if _PARTICLES[particle] == codes[start] else flag
        elif found[k] & ALPHANUMERIC:
            flag = _ENGLISH if found[k] & LETTER else _NUMBER
        found[k] = flag
    return list_pairs(kind, slots, words, flags, found)


@inlined
def _traits_of(traits: NDArray[np.uint8], codes: Codes, start: int, end: int) -> int:
    """Returns the traits of any of a word's characters. Most words have only their two ends."""
    found = _trait(traits, codes[uintp(start)]) | _trait(traits, codes[uintp(end - 1)])
    for at in range(start + 1, end - 1):
        found |= _trait(traits, codes[uintp(at)])
    return found


@inlined
def _trait(traits: NDArray[np.uint8], code: int) -> int:
    return traits[uintp(min(code, len(traits) - 1))] | _NOT_ASCII * (code > _LAST_ASCII)
