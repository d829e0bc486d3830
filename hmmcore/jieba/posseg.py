"""`jieba.posseg`: words with their parts of speech, under jieba's names for the tags."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from hmmcore import jieba
from hmmcore.jieba.pairs import flags_for, pair, pair_maker
from hmmcore.jieba.tokenizer import Tokenizer, strdecode
from hmmcore.model.loading import load
from hmmcore.pipeline.reader import Reader

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("tokenizer"), name)

    def lcut(self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        text, tokenizer = sentence if type(sentence) is str else strdecode(sentence), self.tokenizer
        words, (reader, names, make_pairs) = tokenizer.lcut(text, False, HMM), _tagger()
        if " " in text or not text.isprintable():
            flags = reader.tag(list(filter(str.strip, words)), names)
        else:
            flags = reader.tag(words, names, text)
        pairs = make_pairs(text, words, flags)
        if (own := tokenizer.user_word_tag_tab) and not own.keys().isdisjoint(words):
            for found in pairs:
                found.flag = own.get(found.word, found.flag)
        return pairs

    def cut(
        self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)


@cache
def _tagger() -> tuple[Reader, list[str], Callable[..., list[pair]]]:
    model = load("zh-pos")
    return model.reader, flags_for(model.tag_names), pair_maker()


dt = POSTokenizer(jieba.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize
