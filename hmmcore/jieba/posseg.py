"""`jieba.posseg`: words with their parts of speech, under jieba's names for the tags."""

from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from hmmcore.jieba import default
from hmmcore.jieba.byte_strings import strdecode
from hmmcore.jieba.flags import usual_flags
from hmmcore.jieba.pairs import pair, pair_maker
from hmmcore.jieba.tokenizer import Tokenizer

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("tokenizer"), name)

    @property
    def word_tag_tab(self) -> ChainMap[str, str]:
        """Each known word's usual flag. A flag that is written here overrides the model's."""
        return ChainMap(self.tokenizer.user_word_tag_tab, usual_flags())

    def lcut(self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        text, tokenizer = sentence if type(sentence) is str else strdecode(sentence), self.tokenizer
        words = tokenizer.lcut(text, False, HMM)
        if type(tokenizer) is not Tokenizer:  # A subclass may drop or change words.
            words = [word for word in words if word]
            text = "".join(words)
        pairs = pair_maker()(text, words)
        if (own := tokenizer.user_word_tag_tab) and not own.keys().isdisjoint(words):
            for found in pairs:
                found.flag = own.get(found.word, found.flag)
        return pairs

    def cut(
        self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)


dt = POSTokenizer(default.dt)
cut, lcut, initialize = dt.cut, dt.lcut, dt.initialize
