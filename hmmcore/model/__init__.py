"""A trained model, and everything that a program asks of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from hmmcore.analysis import Analysis, Reading, Span
from hmmcore.corpus.data import Corpus
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.inference.lattice import Floats
from hmmcore.native.strings import split_at
from hmmcore.pipeline import decoding, pretokenized
from hmmcore.pipeline.passage import Pin, read_text
from hmmcore.pipeline.word_starts import SHORT, find_starts, in_one_call, require_words
from hmmcore.scoring.graph import Graph
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import Spans
from hmmcore.tasks import Kind, Language, Task
from hmmcore.text.characters import codes_of, fold
from hmmcore.text.spacing import spaced


class Prediction(NamedTuple):
    spans: Spans
    """As `Corpus.spans`, with indices into the model's labels."""
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and safe to share between threads. Scores are derived when first needed."""

    name: str
    scheme: str
    temperature: float
    scorers: Scorers = field(repr=False)
    card: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def task(self) -> Task:
        return self.scorers.task

    @property
    def kind(self) -> Kind:
        return self.scorers.kind

    @property
    def language(self) -> Language:
        return self.scorers.language

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scorers.labels

    @property
    def graph(self) -> Graph:
        return self.scorers.graph

    @property
    def reads_characters(self) -> bool:
        return self.task == "words" or (self.task == "entities" and self.language == "zh")

    def cut(
        self, text: str, dictionary: Dictionary | None = None, whole_names: bool = False
    ) -> list[str]:
        """The words, and the runs of whitespace between them: joined, they are the text."""
        if not whole_names and type(text) is str and len(text) < SHORT:
            if dictionary is None and (words := self._cut_plainly(text, None)):
                return words
            if isinstance(dictionary, Dictionary) and (
                words := self._cut_with_entries(text, dictionary.matcher)
            ):
                return words
        codes = codes_of(text)
        return split_at(text, codes, find_starts(self, text, codes, dictionary, whole_names))

    def segment(
        self,
        text: str,
        separator: str = " ",
        dictionary: Dictionary | None = None,
        whole_names: bool = False,
    ) -> str:
        """The words of each line with `separator` between them: the fastest way through a file."""
        codes = codes_of(text)
        return spaced(codes, find_starts(self, text, codes, dictionary, whole_names), separator)

    def cut_many(
        self,
        lines: Iterable[str],
        dictionary: Dictionary | None = None,
        whole_names: bool = False,
    ) -> list[list[str]]:
        if isinstance(lines, str):
            raise TypeError("`cut_many` takes a list of texts. For one text, use `cut`.")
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
        passage, given = pretokenized.read(self, corpus.strings(), corpus.bounds)
        _, spans, probabilities, _ = decoding.decode(self, passage)
        return Prediction(pretokenized.over_given(self, spans, passage, given), probabilities)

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

    def choose(self, text: str) -> "Model":
        """The model that reads this text: itself, where "auto" has two to choose from."""
        return self

    def knows(self, word: str) -> bool:
        """Whether training saw this word, or for other tasks this token."""
        return fold(word) in self.scorers.known

    def word_counts(self) -> Mapping[str, int]:
        require_words(self)
        return self.scorers.word_counts

    def renamed(self, name: str) -> "Model":
        return replace(self, name=name)

    def save(self, path: str | PathLike[str]) -> None:
        from hmmcore.model.file import write_model

        write_model(self, Path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        from hmmcore.model.file import model_bytes, model_from_bytes
        from hmmcore.model.loading import load

        if self.card and load(self.card["name"]) is self:
            return load, (self.name,)
        return model_from_bytes, (model_bytes(self),)

    @cached_property
    def _tagger(self) -> Callable[[Iterable[str]], list[str]]:
        return pretokenized.tagger(self)

    @cached_property
    def _cut_plainly(self) -> Callable[..., list[str]]:
        return in_one_call(self, None)

    @cached_property
    def _cut_with_entries(self) -> Callable[..., list[str]]:
        return in_one_call(self, Dictionary([]))
