"""`jieba.posseg`: words with their parts of speech, under jieba's names for the tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import getitem
from typing import Any

from hmmcore import jieba
from hmmcore.jieba.tokenizer import Tokenizer, strdecode
from hmmcore.model import Model
from hmmcore.model.loading import load

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]

_RENAMED = {"w": "x", "nx": "eng", "Bg": "b", "Yg": "y"}
_PARTICLES = {
    "的": "uj",
    "了": "ul",
    "地": "uv",
    "得": "ud",
    "着": "uz",
    "著": "uz",
    "过": "ug",
    "過": "ug",
}
_MOST_PAIRS = 50_000
_NUMBER = re.compile(r"[.\d]*\d[.\d%]*")


@dataclass(frozen=True, slots=True, order=True)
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


class _Pairs(dict[str, pair]):
    """Those of one tag, by their words. Making each anew would take longer than tagging it."""

    def __init__(self, tag: str) -> None:
        self._tag = tag

    def __missing__(self, word: str) -> pair:
        if len(self) >= _MOST_PAIRS:
            self.clear()
        made = self[word] = pair(word, _flag(word, self._tag))
        return made


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("tokenizer"), name)

    def lcut(self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        text = strdecode(sentence)
        words = self.tokenizer.lcut(text, False, HMM)
        tagger, pairs = _tagger()
        if text.isprintable() and " " not in text:
            tags = tagger.tag(words)
        else:
            visible = iter(tagger.tag(filter(str.strip, words)))
            tags = ["w" if word.isspace() else next(visible) for word in words]
        found = list(map(getitem, map(pairs.__getitem__, tags), words))
        if (own := self.tokenizer.user_word_tag_tab) and not own.keys().isdisjoint(words):
            return [pair(p.word, own[p.word]) if p.word in own else p for p in found]
        return found

    def cut(
        self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)


@cache
def _tagger() -> tuple[Model, dict[str, _Pairs]]:
    tagger = load("zh-pos")
    return tagger, {tag: _Pairs(tag) for tag in tagger.labels}


def _flag(word: str, tag: str) -> str:
    if _NUMBER.fullmatch(word):
        return "m"
    if not any(map(str.isalnum, word)):
        return "x"
    if word.isascii():
        return "eng"
    if tag in ("u", "y") and word in _PARTICLES:
        return _PARTICLES[word]
    return _RENAMED.get(tag, tag.lower())


dt = POSTokenizer(jieba.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize
