"""`jieba.analyse`: keywords by TF-IDF or by TextRank."""

from collections import UserDict
from collections.abc import Collection, Iterable
from operator import itemgetter
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np

from hmmcore.errors import InputError
from hmmcore.frequencies.filters import WordFilter
from hmmcore.frequencies.keywords import idf_of
from hmmcore.frequencies.stop_words import STOP_WORDS, read_stop_words
from hmmcore.frequencies.tally import VISIBLE, Rules, Tally, Weights
from hmmcore.jieba import default, posseg
from hmmcore.jieba.text_rank import text_rank
from hmmcore.jieba.tokenizer import File
from hmmcore.scoring.word_costs import keys_of
from hmmcore.text.encodings import decode


class KeywordExtractor:
    STOP_WORDS = frozenset(STOP_WORDS)

    def __init__(self) -> None:
        self.tokenizer, self.postokenizer = default.dt, posseg.dt
        self.stop_words = set(self.STOP_WORDS)
        self._idf: Weights | None = None
        self._tally: Tally | None = None
        self._made_from: tuple[Collection[str], int] = (), 0

    def set_stop_words(self, stop_words_path: File) -> None:
        """Adds a file's words to the stop words, as jieba does."""
        self.stop_words.update(read_stop_words(stop_words_path))

    def _current_tally(self) -> Tally:
        """Programs also add to `stop_words` themselves, or put another set in its place."""
        listed, size = self._made_from
        if self._tally is None or listed is not self.stop_words or size != len(listed):
            self._made_from = self.stop_words, len(self.stop_words)
            keep = WordFilter(stop_words=tuple(self.stop_words))
            self._tally = keep.keyword_tally(self._idf or idf_of(self.tokenizer.model))
        return self._tally


class _IdfTable(UserDict[str, float]):
    """Words with their IDF. Programs write to it, so it notes when it has changed."""

    has_changed = False

    def __setitem__(self, word: str, idf: float) -> None:
        self.data[word], self.has_changed = idf, True

    def __delitem__(self, word: str) -> None:
        del self.data[word]
        self.has_changed = True


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: File | None = None) -> None:
        super().__init__()
        self._table: _IdfTable | None = None
        self._other_idf = 0.0
        if idf_path:
            self.set_idf_path(idf_path)

    @property
    def idf_freq(self) -> _IdfTable:
        if self._table is None:
            idf, words = idf_of(model := self.tokenizer.model), list(model.word_counts())
            ranked = Tally(Rules.of((), 1, None, VISIBLE), idf).rank(words)
            total = sum(row.count for row in ranked)
            self._table, self._other_idf = _IdfTable(), float(idf.amounts[0])
            self._table.data = {word: weight * total / count for word, weight, count in ranked}
        return self._table

    @idf_freq.setter
    def idf_freq(self, listed: dict[str, float]) -> None:
        self._table, self._other_idf = _IdfTable(listed), median_high(listed.values())

    @property
    def median_idf(self) -> float:
        """The IDF of a word that is not in `idf_freq`."""
        return self._other_idf if self.idf_freq else 0.0

    def set_idf_path(self, idf_path: File) -> None:
        """Reads a word and its IDF from each line. Any other word has the median."""
        self.idf_freq = _read_idf(idf_path)

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        if (table := self._table) is not None and table.has_changed:
            latest_first = list(reversed(table.data))  # Two spellings can have one key.
            keys, places = np.unique(keys_of(latest_first), return_index=True)
            weights = np.array([table[word] for word in latest_first])[places]
            self._idf = Weights.of(keys, weights, self._other_idf)
            self._tally, table.has_changed = None, False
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
    """Turns ranked rows into jieba's results. With `pairs`, a word becomes its first pair."""
    if pairs:
        first = {p.word: p for p in reversed(pairs)}
        found = [(first[row[0]], row[1]) for row in found]
    return list(map(itemgetter(0, 1) if with_weight else itemgetter(0), found))


def _read_idf(path: File) -> dict[str, float]:
    listed = {}
    for number, line in enumerate(decode(Path(path).read_bytes())[0].splitlines(), 1):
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


def ChineseAnalyzer(*arguments: Any, **options: Any) -> Any:
    """Makes an analyzer for Whoosh, which the program must have installed."""
    from hmmcore.jieba import whoosh_analyzer

    return whoosh_analyzer.ChineseAnalyzer(*arguments, **options)
