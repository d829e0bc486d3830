"""jieba's `Tokenizer`: a word model, and a dictionary that calls can change."""

import io
import re
import threading
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, repeat
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import IO, Any

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.entries import entry_line
from hmmcore.jieba.byte_strings import strdecode
from hmmcore.jieba.flags import usual_flags
from hmmcore.jieba.known_words import KnownWords
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.pipeline.quick_words import SINGLY_SPACED
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.search import search_spans
from hmmcore.text.encodings import decode

File = str | PathLike[str]

DEFAULT_FREQUENCY = 30
"""The frequency of a word that is added without one. Any joins the model's words,
and a high one also breaks them."""
_LONGEST_WORD = 90
"""A longer word is ignored: its line could pass a dictionary's limit, and fail every later cut."""
_USER_LINE = re.compile(r"(.+?)(?:[ \t]+([0-9]+))?(?:[ \t]+([a-z]+))?")
_ONE_SPACE = re.compile(r"\s")


class Tokenizer:
    def __init__(self, dictionary: File | None = None, *, model: Model | None = None) -> None:
        """`model` is Trellis's own argument: a word model in place of `zh-words`."""
        self.dictionary: str | None = None
        self.user_word_tag_tab: dict[str, str] = {}
        self.tmp_dir = self.cache_file = None
        self._model = model
        self._main: dict[str, int] = {}
        self._added: dict[str, int] = {}
        self._barred: dict[str, str] = {}
        self._lock = threading.RLock()
        self._entries: Dictionary | None = None
        self._known: KnownWords | None = None
        self._stale = False
        self._ready: tuple[WordReader, Dictionary | None] | None = None
        if dictionary:
            self.set_dictionary(dictionary)

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def model(self) -> Model:
        return self._model or load("zh-words")

    @model.setter
    def model(self, model: Model) -> None:
        with self._lock:
            self._model, self._known, self._ready = model, None, None

    @property
    def entries(self) -> Dictionary | None:
        """The dictionary, built when it is next needed, so that many additions cost one build."""
        if self._stale:
            with self._lock:
                kept = {word: n for word, n in self._main.items() if word not in self._added}
                added = [self._barred.get(w) or entry_line(w, n) for w, n in self._added.items()]
                main = map(entry_line, kept, kept.values())
                self._entries = Dictionary(added, other_lists=[main]) or None
                self._stale = False
        return self._entries

    @property
    def FREQ(self) -> Mapping[str, int]:
        return ChainMap(self._added, self._main, self.model.word_counts())  # type: ignore[arg-type]

    @property
    def total(self) -> int:
        return sum(self.FREQ.values())

    def get_dict_file(self) -> IO[bytes]:
        """Opens the main dictionary, or lists the model's words in the same form."""
        if self.dictionary:
            return Path(self.dictionary).open("rb")
        counts, flags = self.model.word_counts(), usual_flags()
        lines = (
            f"{word} {count} {flags.get(word, 'x')}\n"
            for word, count in counts.items()
            if word.split() == [word]
        )
        return io.BytesIO("".join(lines).encode())

    def initialize(self, dictionary: File | None = None) -> None:
        if dictionary and str(Path(dictionary).resolve()) != self.dictionary:
            self.set_dictionary(dictionary)
        self.lcut("。")

    check_initialized = initialize

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        reader, entries = self._ready or self._get_ready()
        words = entries is None and reader.cut_short(sentence, None, SINGLY_SPACED)
        words = words or reader.cut(strdecode(sentence), entries, SINGLY_SPACED)
        if cut_all:
            return self._known_words().all_in(words)
        return words if HMM else self._known_words().in_place_of_new(words)

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all, HMM)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        text = strdecode(sentence)
        if HMM and not _ONE_SPACE.search(text):
            return self.model.cut_for_search(text, self.entries)
        return [word for word, _, _ in self.tokenize(text, "search", HMM)]

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence, HMM)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        if not isinstance(unicode_sentence, str):
            raise ValueError("`tokenize` takes a str.")
        words = self.lcut(unicode_sentence, HMM=HMM)
        edges = list(accumulate(map(len, words), initial=0))
        if mode == "default":
            yield from zip(words, edges, edges[1:], strict=False)
            return
        spans = map(Span, edges, edges[1:], words, repeat(None))
        yield from map(itemgetter(2, 0, 1), search_spans(spans, self.model, self.entries))

    def add_word(self, word: str | bytes, freq: Any = None, tag: str | None = None) -> None:
        if not 0 < len(word := strdecode(word).strip()) <= _LONGEST_WORD:
            return
        with self._lock:
            self._added[word] = self._enough_for(word) if freq is None else max(int(freq), 0)
            self._barred.pop(word, None)
            self._known = None
            self._outdate()
        if tag:
            self.user_word_tag_tab[word] = tag

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """Returns a frequency that keeps a word whole, or 0, which cuts it into given parts."""
        is_word = isinstance(segment, str | bytes)
        parts = list(map(strdecode, [segment] if is_word else segment))  # type: ignore[arg-type]
        word = "".join(parts)
        frequency = self._enough_for(word) if len(parts) == 1 else 0
        if tune:
            self.add_word(word, frequency)
            if not frequency and len(word) > 2 and word.isalnum():
                self._place_cut(word, parts)
        return frequency

    def _place_cut(self, word: str, parts: list[str]) -> None:
        """Where removing a word would leave it cut elsewhere, an entry with bars says where."""
        if self.model.cut(word, Dictionary([entry_line(word, 0)])) != parts:
            with self._lock:
                self._barred[word] = "|".join(parts)
                self._outdate()

    def load_userdict(self, f: File | IO[Any]) -> None:
        for word, frequency, tag in _read_lines(f):
            self.add_word(word, frequency, tag)

    def set_dictionary(self, dictionary_path: File) -> None:
        """Sets a dictionary that the model weighs beside what it knows. Added words are dropped."""
        lines = list(_read_lines(dictionary_path))
        with self._lock:
            self.dictionary = str(Path(dictionary_path).resolve())
            self._main = {word: int(frequency or 1) for word, frequency, _ in lines}
            self._added, self._known = {}, None
            self._outdate()

    def _outdate(self) -> None:
        self._stale, self._ready = True, None

    def _get_ready(self) -> tuple[WordReader, Dictionary | None]:
        """Looks up once what `lcut` needs, which would cost a sentence a tenth of its time."""
        with self._lock:
            self._ready = self.model.word_reader, self.entries
            return self._ready

    def _enough_for(self, word: str) -> int:
        return max(DEFAULT_FREQUENCY, self._added.get(word, 0), self._main.get(word, 0))

    def _known_words(self) -> KnownWords:
        with self._lock:
            self._known = self._known or KnownWords(self.model, self._main | self._added)
            return self._known


def _read_lines(file: File | IO[Any]) -> Iterator[tuple[str, str | None, str | None]]:
    """Yields each line's word, with its frequency and its tag if it has them."""
    content = Path(file).read_bytes() if isinstance(file, str | PathLike) else file
    lines = decode(content)[0].splitlines() if isinstance(content, bytes) else content
    for line in lines:
        if match := _USER_LINE.fullmatch(strdecode(line).lstrip("\ufeff").strip()):
            yield match[1], match[2], match[3]
