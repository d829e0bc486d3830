"""A trained model, and everything that a program asks of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from hmmcore import decoding, ready
from hmmcore.analysis import Analysis, Reading, Span
from hmmcore.cache import Arrays, cached_arrays
from hmmcore.compiled import bound
from hmmcore.corpus.data import Corpus, Task
from hmmcore.counts import Counts
from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.matching import Matcher
from hmmcore.errors import InputError
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.passage import Pin, read_text, word_passage
from hmmcore.scoring import streams
from hmmcore.scoring.context import ContextScorer
from hmmcore.scoring.cutting import Cutter, cut_plainly, pack_rows, word_starts
from hmmcore.scoring.deriving import derive
from hmmcore.scoring.graph import Graph, graph_for
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.textbook import TextbookScorer
from hmmcore.scoring.views import Marks, caseless_marks, digit_marks
from hmmcore.scoring.word_classes import Segmenter, index_classes, word_marks
from hmmcore.tags import Spans
from hmmcore.text.characters import Codes, character_table, codes_of, fold
from hmmcore.text.gaps import JOIN, find_gaps
from hmmcore.text.pieces import INTERNED, split_at
from hmmcore.text.spacing import spaced
from hmmcore.tokens import Tokens

Kind = Literal["context", "textbook"]
Language = Literal["zh", "en"]

# A longer text is cut in steps that leave other threads free to run.
_SHORT = 10_000


class Prediction(NamedTuple):
    spans: Spans
    """As `Corpus.spans`, with indices into the model's labels."""
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and safe to share between threads. Scores are derived when first needed."""

    name: str
    task: Task
    kind: Kind
    language: Language
    labels: tuple[str, ...]
    scheme: str
    temperature: float
    read_counts: Callable[[], Counts] = field(repr=False)
    card: Mapping[str, Any] = field(default_factory=dict, repr=False)
    built_in_file: Path | None = field(default=None, repr=False)
    """A built-in model's scores are cached on disk. A user's leave nothing behind."""

    def cut(
        self, text: str, dictionary: Dictionary | None = None, whole_names: bool = False
    ) -> list[str]:
        """The words, and the runs of whitespace between them: joined, they are the text."""
        if not whole_names and type(text) is str and len(text) < _SHORT:
            words: list[str] = []
            if dictionary is None:
                self._cut_plainly(id(text), len(text), id(words), None)
            else:
                self._cut_with_entries(id(text), len(text), id(words), dictionary.matcher)
            if words:
                return words
        codes = codes_of(text)
        return split_at(text, codes, self._word_starts(text, codes, dictionary, whole_names))

    def segment(
        self,
        text: str,
        separator: str = " ",
        dictionary: Dictionary | None = None,
        whole_names: bool = False,
    ) -> str:
        """The words of each line with `separator` between them: the fastest way through a file."""
        codes = codes_of(text)
        return spaced(codes, self._word_starts(text, codes, dictionary, whole_names), separator)

    def cut_many(
        self,
        lines: Iterable[str],
        dictionary: Dictionary | None = None,
        whole_names: bool = False,
    ) -> list[list[str]]:
        return [self.cut(line, dictionary, whole_names) for line in lines]

    def cut_for_search(
        self, text: str, dictionary: Dictionary | None = None, whole_names: bool = False
    ) -> list[str]:
        """Terms for an index: each word, after the shorter words inside it. No whitespace."""
        from hmmcore.search import search_terms

        return search_terms(self.cut(text, dictionary, whole_names), self, dictionary)

    def tag(self, tokens: Iterable[str]) -> list[str]:
        """A tag for each token of one sentence, in the scheme of the model's corpus."""
        return self._tagger(tokens)

    def tag_many(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        return list(map(self._tagger, sentences))

    def predict(self, corpus: Corpus) -> Prediction:
        passage, given = ready.read(self, corpus.strings(), corpus.bounds)
        _, spans, probabilities, _ = decoding.decode(self, passage)
        return Prediction(ready.over_given(self, spans, passage, given), probabilities)

    def spans(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> list[Span]:
        """The spans of `analyze`, several times faster for leaving out their probabilities."""
        passage = read_text(self, text, dictionary, pins)
        return decoding.text_spans(self, text, passage, decoding.best_spans(self, passage))

    def analyze(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> Analysis:
        from hmmcore.text.sentences import split_sentences

        passage = read_text(self, text, dictionary, pins)
        path, rows, probabilities, posteriors = decoding.decode(self, passage)
        return Analysis(
            text,
            self.name,
            self.task,
            decoding.text_spans(self, text, passage, rows, probabilities),
            split_sentences(text),
            self.graph.shown_names,
            passage.tokens.offsets,
            self.graph.shown[path],
            posteriors,
        )

    def readings(
        self,
        text: str,
        n: int = 5,
        dictionary: Dictionary | None = None,
        pins: Iterable[Pin] = (),
    ) -> list[Reading]:
        """The n likeliest ways to read the whole text, best first."""
        if n < 1:
            raise InputError("Ask for at least one reading.")
        return decoding.readings(self, text, read_text(self, text, dictionary, pins), n)

    def knows(self, word: str) -> bool:
        """Whether training saw this word, or for other tasks this token."""
        return fold(word) in self._known

    def word_counts(self) -> Mapping[str, int]:
        self._require_words()
        return self.counts.lists.get("words", {})

    def renamed(self, name: str) -> "Model":
        model = replace(self, name=name)
        model.__dict__.update(vars(self) | {"name": name})
        return model

    def save(self, path: str | PathLike[str]) -> None:
        from hmmcore.model_file import write_model

        write_model(self, Path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        from hmmcore.built_in import load
        from hmmcore.model_file import model_bytes, model_from_bytes

        if self.card and load(self.card["name"]) is self:
            return load, (self.name,)
        return model_from_bytes, (model_bytes(self),)

    @property
    def reads_characters(self) -> bool:
        return self.task == "words" or (self.task == "entities" and self.language == "zh")

    @cached_property
    def counts(self) -> Counts:
        return self.read_counts()

    @cached_property
    def graph(self) -> Graph:
        return graph_for(self.task, self.labels, remembers=self.kind == "context")

    @cached_property
    def textbook(self) -> TextbookScorer:
        """(π, A, B) from the model's counts: the textbook kind's scores, and a summary of any."""
        graph = graph_for(self.task, self.labels, remembers=False)
        return TextbookScorer.of(graph, self.read_counts(), fold if self.language == "zh" else str)

    @cached_property
    def context(self) -> ContextScorer:
        if self.task == "entities":
            family = streams.CHINESE_ENTITIES if self.language == "zh" else streams.SPACED_ENTITIES
        else:
            family = streams.WORDS if self.task == "words" else streams.TAGS
        arrays = self._cached("scores", lambda: derive(family, self.graph, self.read_counts()))
        return ContextScorer(family, self.graph, arrays, self._segmenter_used(), self._cached)

    @cached_property
    def cutter(self) -> Cutter:
        arrays = self._cached("cutter", lambda: pack_rows(self.context.table, self.context.layout))
        return Cutter(**arrays, table=character_table())

    @cached_property
    def as_segmenter(self) -> Segmenter:
        arrays = self._cached(
            "classes", lambda: index_classes(self.read_counts().lists).named("by")
        )
        return Segmenter(self.cutter, Index.among(arrays, "by"))

    def marks(self, tokens: Tokens) -> Marks:
        """As training counts them."""
        if segmenter := self._segmenter_used():
            return word_marks(segmenter, tokens)
        return (digit_marks if self.task == "words" else caseless_marks)(tokens, character_table())

    def scores(self, tokens: Tokens) -> Lattice:
        return (self.textbook if self.kind == "textbook" else self.context).lattice(tokens)

    def _segmenter_used(self) -> Segmenter | None:
        from hmmcore.built_in import load

        wanted = self.task == "entities" and self.language == "zh"
        return load("zh-words").as_segmenter if wanted else None

    def _word_starts(
        self, text: str, codes: Codes, dictionary: Dictionary | None, whole_names: bool
    ) -> np.ndarray:
        self._require_words()
        if not text:
            return np.ones(1, np.bool_)
        gaps = find_gaps(text, codes)
        if dictionary is not None:
            dictionary.weigh_gaps(codes, gaps)
        if self.kind == "context":
            starts = word_starts(*self.cutter, codes, gaps)
        else:
            passage, starts = word_passage(codes, gaps), gaps != JOIN
            firsts = passage.tokens.offsets[:, 0]
            starts[firsts] = False
            starts[firsts[decoding.best_spans(self, passage)[:, 0]]] = True
        if whole_names:
            from hmmcore.names import join_name_starts

            join_name_starts(text, starts, gaps)
        return starts

    @cached_property
    def _tagger(self) -> Callable[[Iterable[str]], list[str]]:
        return ready.tagger(self)

    @cached_property
    def _cut_plainly(self) -> Callable[..., None]:
        return self._one_call(None)

    @cached_property
    def _cut_with_entries(self) -> Callable[..., None]:
        return self._one_call(Dictionary([]).matcher)

    def _one_call(self, matcher: Matcher | None) -> Callable[..., None]:
        if self.task != "words" or self.kind != "context":
            return lambda *_: None
        return bound(cut_plainly, (*self.cutter, *INTERNED), like=(0, 0, 0, matcher))

    @cached_property
    def _known(self) -> frozenset[str]:
        words = self.word_counts() if self.task == "words" else self.counts.vocabulary
        return frozenset(fold("\n".join(words)).split("\n"))

    def _cached(self, what: str, derive: Callable[[], Arrays]) -> Arrays:
        if self.built_in_file is None:
            return derive()
        return cached_arrays(
            f"{self.built_in_file.stem}-{what}", self.built_in_file.read_bytes(), derive
        )

    def _require_words(self) -> None:
        if self.task != "words":
            raise InputError("The model %(name)s does not cut words.", name=self.name)
