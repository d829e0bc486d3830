"""Search mode as an analyzer for Whoosh, which is no dependency of Trellis."""

from collections.abc import Iterable, Iterator
from typing import Any

from whoosh import analysis

from hmmcore import jieba
from hmmcore.text.sentences import HAN


class ChineseTokenizer(analysis.Tokenizer):
    def __call__(self, text: str, **_: Any) -> Iterator[Any]:
        for word, start, end in jieba.tokenize(text, "search"):
            if len(word.strip()) > 1 or HAN.match(word):
                yield analysis.Token(
                    text=word, original=word, pos=start, startchar=start, endchar=end
                )


def analyzer(stoplist: Iterable[str] | None, minsize: int = 1, **stemming: Any) -> Any:
    """Unless given, the stop words are Whoosh's English ones, and 的, 了 and 和."""
    stop_words = {*analysis.STOP_WORDS, *"的了和"} if stoplist is None else stoplist
    lowered = ChineseTokenizer() | analysis.LowercaseFilter()
    return lowered | analysis.StopFilter(stop_words, minsize) | analysis.StemFilter(**stemming)
