"""A trained model, and everything that a program asks of one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from hmmcore import decoding
from hmmcore.analysis import Analysis, Reading, Span
from hmmcore.cache import Arrays, cached_arrays
from hmmcore.compiled import bound
from hmmcore.corpus.data import Corpus, Task
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.counts import Counts
from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.matching import Matcher
from hmmcore.errors import InputError
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.passage import Passage, Pin, read_text, read_tokens, word_passage
from hmmcore.scoring import streams
from hmmcore.scoring.context import ContextScorer, derive
from hmmcore.scoring.cutting import Cutter, cut_plainly, pack, word_starts
from hmmcore.scoring.graph import Graph, graph_for
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.textbook import TextbookScorer
from hmmcore.scoring.views import Marks, caseless_marks, digit_marks
from hmmcore.scoring.word_classes import index_classes, word_marks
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

    def tag(self, tokens: Sequence[str]) -> list[str]:
        """A tag for each token of one sentence, in the scheme of the model's corpus."""
        return self.tag_many([tokens])[0]

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        sentences = list(sentences)
        ends = np.cumsum([0, *map(len, sentences)])
        strings = list(chain.from_iterable(sentences))
        spans = self._spans_over(strings, np.unique(ends), with_probabilities=False).spans
        firsts, labels = np.searchsorted(spans[:, 0], ends).tolist(), self.labels or (None,)
        rows = spans.tolist()
        return [
            tags_from_spans(
                [(a - start, b - start, labels[label]) for a, b, label in rows[first:last]],
                end - start,
                self.scheme,
            )
            for (start, end), (first, last) in zip(
                pairwise(ends.tolist()), pairwise(firsts), strict=True
            )
        ]

    def predict(self, corpus: Corpus) -> Prediction:
        return self._spans_over(corpus.strings(), corpus.bounds, with_probabilities=True)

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
        return ContextScorer(family, self.graph, arrays)

    @cached_property
    def cutter(self) -> Cutter:
        return Cutter(**self._cached("cutter", lambda: pack(self.context)), table=character_table())

    @cached_property
    def word_classes(self) -> Index:
        arrays = self._cached(
            "classes", lambda: index_classes(self.read_counts().lists).named("by")
        )
        return Index.among(arrays, "by")

    def marks(self, tokens: Tokens) -> Marks:
        if self.task == "words":
            return digit_marks(tokens, character_table())
        if not self.reads_characters:
            return caseless_marks(tokens, character_table())
        from hmmcore.built_in import load

        words = load("zh-words")
        return word_marks(words.cutter, words.word_classes, tokens)

    def scores(self, tokens: Tokens) -> Lattice:
        if self.kind == "textbook":
            return self.textbook.lattice(tokens)
        return self.context.lattice(tokens, self.marks(tokens))

    def passage_of(self, strings: Sequence[str], bounds: np.ndarray) -> tuple[Passage, Tokens]:
        """Ready tokens in sentences, as the model reads them and as they were given."""
        given = Tokens.of_strings(strings)._replace(bounds=bounds)
        return read_tokens(self, given), given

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

    def _spans_over(
        self, strings: Sequence[str], bounds: np.ndarray, with_probabilities: bool
    ) -> Prediction:
        passage, given = self.passage_of(strings, bounds)
        if with_probabilities:
            _, spans, probabilities, _ = decoding.decode(self, passage)
        else:
            spans, probabilities = decoding.best_spans(self, passage), np.empty(0)
        return Prediction(self.over_given(spans, passage, given), probabilities)

    def over_given(self, spans: Spans, passage: Passage, given: Tokens) -> Spans:
        """Spans over the tokens that the model read, as spans over those it was given."""
        if self.reads_characters:
            places = passage.tokens.offsets[spans[:, :2] - (0, 1), (0, 1)] - (0, 1)
            spans = spans.copy()
            spans[:, :2] = np.searchsorted(given.offsets[:, 1], places, "right")
            spans[:, 1] += 1
        return spans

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
