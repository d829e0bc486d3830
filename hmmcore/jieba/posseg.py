"""`jieba.posseg`: words with their parts of speech, under jieba's names for the tags."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from hmmcore import jieba
from hmmcore.jieba.pairs import pair, pair_maker
from hmmcore.jieba.tokenizer import Tokenizer, strdecode
from hmmcore.model.loading import load

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("tokenizer"), name)

    def lcut(self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        text, tokenizer = sentence if type(sentence) is str else strdecode(sentence), self.tokenizer
        words, (tag, make_pairs) = tokenizer.lcut(text, False, HMM), _tagger()
        has_spaces = " " in text or not text.isprintable()
        pairs = make_pairs(
            words, tag(filter(str.strip, words) if has_spaces else words), len(words)
        )
        if (own := tokenizer.user_word_tag_tab) and not own.keys().isdisjoint(words):
            for found in pairs:
                found.flag = own.get(found.word, found.flag)
        return pairs

    def cut(
        self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)


@cache
def _tagger() -> tuple[Callable[..., list[str]], Callable[..., list[pair]]]:
    model = load("zh-pos")
    return model.tag, pair_maker(model.labels)


dt = POSTokenizer(jieba.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize
