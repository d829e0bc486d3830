"""Search mode as an analyzer for Whoosh, which is no dependency of Trellis."""

from collections.abc import Iterable, Iterator
from typing import Any

from whoosh import analysis

from hmmcore.jieba import default
from hmmcore.text.sentences import HAN

STOP_WORDS = frozenset({*analysis.STOP_WORDS, *"的了和"})


class ChineseTokenizer(analysis.Tokenizer):
    def __call__(self, text: str, **_: Any) -> Iterator[Any]:
        for word, start, end in default.tokenize(text, "search"):
            if len(word.strip()) > 1 or HAN.match(word):
                yield analysis.Token(
                    text=word, original=word, pos=start, startchar=start, endchar=end
                )


def ChineseAnalyzer(
    stoplist: Iterable[str] | None = STOP_WORDS, minsize: int = 1, **stemming: Any
) -> Any:
    stop_filter = analysis.StopFilter(STOP_WORDS if stoplist is None else stoplist, minsize)
    lowered = ChineseTokenizer() | analysis.LowercaseFilter()
    return lowered | stop_filter | analysis.StemFilter(**stemming)
