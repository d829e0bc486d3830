"""`jieba.analyse`: keywords by TF-IDF or by TextRank."""

from collections.abc import Collection, Iterable
from operator import itemgetter
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np

from hmmcore import jieba
from hmmcore.errors import InputError
from hmmcore.frequencies.filters import WordFilter
from hmmcore.frequencies.keywords import idf_of
from hmmcore.frequencies.stop_words import STOP_WORDS, read_stop_words
from hmmcore.frequencies.tally import Tally, Weights, keys_of
from hmmcore.jieba import posseg
from hmmcore.jieba.text_rank import text_rank
from hmmcore.jieba.tokenizer import File, strdecode
from hmmcore.text.characters import fold

__all__ = [
    "TFIDF",
    "ChineseAnalyzer",
    "TextRank",
    "default_textrank",
    "default_tfidf",
    "extract_tags",
    "set_idf_path",
    "set_stop_words",
    "textrank",
    "tfidf",
]


class KeywordExtractor:
    STOP_WORDS = frozenset(STOP_WORDS)

    def __init__(self) -> None:
        self.tokenizer, self.postokenizer = jieba.dt, posseg.dt
        self.stop_words = set(self.STOP_WORDS)
        self._idf: Weights | None = None
        self._tally: Tally | None = None
        self._made_from: tuple[Collection[str], int] = (), 0

    def set_stop_words(self, stop_words_path: File) -> None:
        """Adds to them, as in jieba."""
        self.stop_words.update(read_stop_words(stop_words_path))

    def _current_tally(self) -> Tally:
        """Programs also add to `stop_words` themselves, or put another set in its place."""
        listed, size = self._made_from
        if self._tally is None or listed is not self.stop_words or size != len(listed):
            self._made_from = self.stop_words, len(self.stop_words)
            keep = WordFilter(stop_words=tuple(self.stop_words))
            self._tally = keep.keyword_tally(self._idf or idf_of(self.tokenizer.model))
        return self._tally


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: File | None = None) -> None:
        super().__init__()
        if idf_path:
            self.set_idf_path(idf_path)

    def set_idf_path(self, idf_path: File) -> None:
        """A word and its IDF on each line. Any other word has the median."""
        listed = _read_idf(idf_path)
        weights = np.array(list(listed.values()))
        self._idf = Weights.of(keys_of(list(listed)), weights, median_high(listed.values()))
        self._tally = None

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        pairs = None
        if allowed := frozenset(allowPOS or ()):
            pairs = [p for p in self.postokenizer.lcut(sentence) if p.flag in allowed]
        words = self.tokenizer.lcut(sentence) if pairs is None else [p.word for p in pairs]
        found = self._current_tally().rank(words, topK or len(words))
        return _shaped(found, pairs if withFlag else None, withWeight)


class TextRank(KeywordExtractor):
    span = 5
    """Words are linked if they lie within a run of this many."""

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        allowed, pairs = frozenset(allowPOS), self.postokenizer.lcut(sentence)
        rank = self._current_tally().rank
        kept = {word for word in {p.word for p in pairs if p.flag in allowed} if rank([word])}
        words = [p.word if p.flag in allowed and p.word in kept else None for p in pairs]
        found = sorted(text_rank(words, self.span).items(), key=itemgetter(1), reverse=True)
        flagged = [p for p in pairs if p.flag in allowed] if withFlag else None
        return _shaped(found[: topK or None], flagged, withWeight)

    extract_tags = textrank


def _shaped(found: list[Any], pairs: list[posseg.pair] | None, with_weight: bool) -> list[Any]:
    """From rows that start with a word and its weight. With `pairs`, each word's first."""
    if pairs:
        first = {p.word: p for p in reversed(pairs)}
        found = [(first[row[0]], row[1]) for row in found]
    return list(map(itemgetter(0, 1) if with_weight else itemgetter(0), found))


def _read_idf(path: File) -> dict[str, float]:
    listed = {}
    for number, line in enumerate(fold(strdecode(Path(path).read_bytes())).splitlines(), 1):
        try:
            if line.strip():
                word, idf = line.strip().rsplit(maxsplit=1)
                listed[word] = float(idf)
        except ValueError:
            raise InputError(
                "Line %(line)s of %(name)s is not a word and its IDF.", line=number, name=path
            ) from None
    if not listed:
        raise InputError("The file %(name)s is empty.", name=path)
    return listed


default_tfidf, default_textrank = TFIDF(), TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path, textrank = default_tfidf.set_idf_path, default_textrank.textrank


def set_stop_words(stop_words_path: File) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def ChineseAnalyzer(
    stoplist: Iterable[str] | None = None, minsize: int = 1, **stemming: Any
) -> Any:
    """For Whoosh, which the program must have installed."""
    from hmmcore.jieba.whoosh_analyzer import analyzer

    return analyzer(stoplist, minsize, **stemming)
