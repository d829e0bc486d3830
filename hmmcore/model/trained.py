"""A trained model, and everything that a program asks of one."""

import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from hmmcore.analysis import Analysis, Reading, Span
from hmmcore.corpus.data import Corpus
from hmmcore.corpus.schemes import numbered_tags
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmcore.inference.lattice import Floats
from hmmcore.model.credit import credited
from hmmcore.model.editions import EDITION
from hmmcore.model.file import Description, file_bytes
from hmmcore.pipeline import decoding
from hmmcore.pipeline.pins import Pin
from hmmcore.pipeline.quick_words import PIECES
from hmmcore.pipeline.reader import Reader
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.graph import Graph
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import Spans
from hmmcore.tasks import Kind, Language, Task
from hmmcore.text.characters import fold
from hmmcore.text.sentences import split_sentences


class Prediction(NamedTuple):
    spans: Spans
    """The rows are like those of `Corpus.spans`, with indices into the model's labels."""
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """A model is immutable and safe to share between threads. It derives its tables on demand."""

    name: str
    scheme: str
    temperature: float
    reader: Reader = field(repr=False)
    whole_names: bool = field(default=True, repr=False)
    classes: str = field(default=Description._field_defaults["classes"], repr=False)
    edition: str = field(default=EDITION, repr=False)
    inherits: bool | None = field(default=None, repr=False)
    card: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def scorers(self) -> Scorers:
        return self.reader.scorers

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
        return self.reader.reads_characters

    @property
    def description(self) -> Description:
        return Description(*(getattr(self, key) for key in Description._fields))

    def with_names(self, whole: bool) -> "Model":
        """Returns this model, or unless `whole` a copy that cuts surnames off personal names."""
        return self if whole else self._with_names_split

    def cut(
        self, text: str, dictionary: Dictionary | None = None, whole_names: bool = True
    ) -> list[str]:
        """Returns the words and the runs of whitespace. Joined, they are the text."""
        reader = (self if whole_names else self._with_names_split).word_reader
        words = dictionary is None and reader.cut_short(text, None, PIECES)
        return words or reader.cut(text, dictionary)

    def segment(
        self,
        text: str,
        separator: str = " ",
        dictionary: Dictionary | None = None,
        whole_names: bool = True,
    ) -> str:
        """Puts `separator` between the words of each line. It is the fastest way to cut a file."""
        return self.with_names(whole_names).word_reader.segment(text, separator, dictionary)

    def cut_many(
        self,
        lines: Iterable[str],
        dictionary: Dictionary | None = None,
        whole_names: bool = True,
    ) -> list[list[str]]:
        if isinstance(lines, str):
            raise TypeError("`cut_many` takes a list of texts. For one text, use `cut`.")
        return [self.cut(line, dictionary, whole_names) for line in lines]

    def cut_for_search(
        self, text: str, dictionary: Dictionary | None = None, whole_names: bool = True
    ) -> list[str]:
        """Returns terms for a search index: each word, after the shorter words inside it."""
        return (self if whole_names else self._with_names_split).word_reader.cut_for_search(
            text, dictionary
        )

    def tag(self, tokens: Iterable[str]) -> list[str]:
        """Tags each token of one sentence, in the scheme of the model's corpus."""
        if isinstance(tokens, str) and not self.reader.reads_characters:
            raise TypeError("`tag` takes a list of tokens. For raw text, use `analyze`.")
        return self.reader.tag(list(tokens), self._tag_names)

    def tag_many(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        return list(map(self.tag, sentences))

    def predict(self, corpus: Corpus) -> Prediction:
        passage, given = self.reader.read_tokens(corpus.strings(), corpus.bounds)
        _, spans, probabilities, _ = decoding.decode(self.scorers, passage, self.temperature)
        return Prediction(self.reader.over_given(spans, passage, given), probabilities)

    def spans(
        self,
        text: str,
        dictionary: Dictionary | None = None,
        pins: Iterable[Pin] = (),
        whole_names: bool = True,
    ) -> list[Span]:
        """Returns the spans of `analyze` several times faster, without their probabilities."""
        reader = (self if whole_names else self._with_names_split).reader
        spans = reader.spans(text, dictionary, pins)
        return spans if dictionary is None else credited(spans, text, self.task, dictionary)

    def analyze(
        self,
        text: str,
        dictionary: Dictionary | None = None,
        pins: Iterable[Pin] = (),
        whole_names: bool = True,
    ) -> Analysis:
        reader = self.with_names(whole_names).reader
        spans, offsets, path, posteriors = reader.analyze(text, dictionary, pins, self.temperature)
        task, states = reader.scorers.task, reader.scorers.graph.shown_names
        if dictionary is not None:
            spans = credited(spans, text, task, dictionary)
        sentences = split_sentences(text)
        return Analysis(text, self.name, task, spans, sentences, states, offsets, path, posteriors)

    def readings(
        self,
        text: str,
        n: int = 5,
        dictionary: Dictionary | None = None,
        pins: Iterable[Pin] = (),
        whole_names: bool = True,
    ) -> list[Reading]:
        """Returns the n likeliest ways to read the whole text, best first."""
        if n < 1:
            raise InputError("Ask for at least one reading.")
        reader = self.with_names(whole_names).reader
        passage = reader.read(text, dictionary, pins)
        return decoding.readings(reader.scorers, text, passage, self.temperature, n)

    def discover(
        self,
        texts: str | Iterable[str],
        dictionary: Dictionary | None = None,
        progress: Callable[[float], None] | None = None,
        whole_names: bool = True,
    ) -> Dictionary:
        """Finds the words or names of a document, or of several as one, for `dictionary`.

        The result holds the entries of the `dictionary` given here too, which outrank the rest.
        `progress` is told the share of the work that is done.
        """
        from hmmcore.discovery import find, one_text

        reader = self.with_names(whole_names).reader
        findings = find(
            reader, self.temperature, self.classes, one_text(texts), dictionary, progress
        )
        return (dictionary or Dictionary([])).with_findings(findings)

    def check_pins(self, text: str, pins: Iterable[Pin]) -> None:
        self.reader.check_pins(text, pins)

    def choose(self, text: str) -> "Model":
        """Returns the model that reads this text. Only "auto" has more than one to choose from."""
        return self

    def knows(self, word: str) -> bool:
        """Says whether training saw this word, or for other tasks this token."""
        return fold(word) in self.scorers.known

    def word_counts(self) -> Mapping[str, int]:
        return self.word_reader.scorers.word_counts

    def renamed(self, name: str) -> "Model":
        return replace(self, name=name)

    def save(self, path: str | PathLike[str]) -> None:
        write_file(Path(path), io.BytesIO(self.to_bytes()), mode=0o666)

    def to_bytes(self, compression: int = 1) -> bytes:
        """Returns the content of the model's file."""
        return file_bytes(self.description, self.scorers.read_counts(), compression)

    @cached_property
    def _with_names_split(self) -> "Model":
        return replace(self, reader=self.reader.with_names_split)

    @cached_property
    def word_reader(self) -> WordReader:
        if not isinstance(self.reader, WordReader):
            raise InputError("The model %(name)s does not cut words.", name=self.name)
        return self.reader

    @cached_property
    def _tag_names(self) -> list[str]:
        return numbered_tags(self.scheme, self.labels)
