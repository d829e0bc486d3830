"""What every task's reader shares. A reader turns a text, or ready tokens, into a `Passage`."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.errors import InputError
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.decoding import best_spans, decode, text_spans
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.pins import Pin, Pins, checked_pins
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import Spans, Tags, mark_neighbours, write_tags
from hmmcore.text.tokens import Offsets, Tokens

Analysed = tuple[list[Span], Offsets, Tags, Floats]
"""A text's spans, then each token's offsets, label on the best path, and posteriors."""
Quick = Callable[..., Any]
"""A compiled loop that does a reader's whole work on a text, or declines it by returning None."""


def declining(*_: object) -> None:
    """Stands for a `Quick` loop in a textbook model, which has none."""


@dataclass(frozen=True, eq=False)
class Reader(ABC):
    scorers: Scorers
    reads_characters: ClassVar[bool] = False

    @property
    def with_names_split(self) -> "Reader":
        """A reader that cuts surnames off. One that finds no Chinese words gives itself."""
        return self

    def read(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> Passage:
        checked = self.check_pins(text, pins)
        if dictionary is not None:
            require_dictionary(dictionary)
        findings = None if dictionary is None else dictionary.evidence
        passage = self._read(text, dictionary, checked)._replace(findings=findings)
        if not any(checked):
            return passage
        unpinned = self.spans(text, dictionary)
        unswayed, gaps = {span.place for span in unpinned}, [*sorted(checked.gaps), np.inf]
        return passage._replace(
            swayed=frozenset(
                span.place
                for span in self._best(text, passage)
                if span.place not in unswayed or gaps[bisect_left(gaps, span.start)] <= span.end
            )
        )

    def check_pins(self, text: str, pins: Iterable[Pin]) -> Pins:
        return checked_pins(self.scorers.labels, text, pins)

    def spans(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> list[Span]:
        return self._best(text, self.read(text, dictionary, pins))

    def analyze(
        self, text: str, dictionary: Dictionary | None, pins: Iterable[Pin], temperature: float
    ) -> Analysed:
        passage = self.read(text, dictionary, pins)
        path, rows, probabilities, posteriors = decode(self.scorers, passage, temperature)
        spans = text_spans(self.scorers, text, passage, rows, probabilities)
        return spans, passage.tokens.offsets, self.scorers.graph.shown[path], posteriors

    def tag(self, strings: list[str], names: list[str]) -> list[str]:
        """Tags one sentence of ready tokens with `names`, which `mark_neighbours` indexes."""
        if not all(strings):
            raise InputError("A token to tag is empty.")
        passage, given = self.read_tokens(strings, np.unique([0, len(strings)]))
        spans = self.over_given(best_spans(self.scorers, passage), passage, given)
        numbers = mark_neighbours(write_tags(spans, np.zeros(len(strings), np.int32)))
        return [names[number] for number in numbers.tolist()]

    def read_tokens(self, strings: Sequence[str], bounds: Offsets) -> tuple[Passage, Tokens]:
        """Returns sentences of ready tokens both as the model reads them and as they were given.

        No span will end inside a token.
        """
        given = Tokens.of_strings(strings)._replace(bounds=bounds)
        return self._read_tokens(given), given

    def over_given(self, spans: Spans, passage: Passage, given: Tokens) -> Spans:
        """Converts spans over the tokens that the model read to spans over the `given` ones."""
        if self.reads_characters:
            places = passage.tokens.offsets[spans[:, :2] - (0, 1), (0, 1)] - (0, 1)
            spans = spans.copy()
            spans[:, :2] = np.searchsorted(given.offsets[:, 1], places, "right")
            spans[:, 1] += 1
        return spans

    def _best(self, text: str, passage: Passage) -> list[Span]:
        return text_spans(self.scorers, text, passage, best_spans(self.scorers, passage))

    @abstractmethod
    def _read(self, text: str, dictionary: Dictionary | None, pins: Pins) -> Passage: ...

    @abstractmethod
    def _read_tokens(self, tokens: Tokens) -> Passage: ...
