"""The model "auto": each sentence goes to the model of English, Chinese or Classical Chinese."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import groupby, product
from typing import ClassVar, NoReturn
from weakref import WeakKeyDictionary

import numpy as np

from hmmcore.analysis import Analysis, Reading, Span
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.model import Model
from hmmcore.pipeline.decoding import most_tokens, too_long
from hmmcore.pipeline.pins import AllowedLabel, Pin, checked_pins
from hmmcore.progress import portion, untold
from hmmcore.tasks import Task
from hmmcore.text.characters import character_table, codes_of
from hmmcore.text.sentences import Prose, language_of
from hmmcore.text.styles import Weights, total_weight

WEIGHTS_PER_NAT = 16
# A sentence is read as Classical when its log-odds are above this.
_LEAST_ODDS = 2 * WEIGHTS_PER_NAT
# The odds of the rest of its text are added, within these limits. A modern text may well quote a
# Classical sentence, so it counts for less.
_MOST_AGAINST, _MOST_FOR = -2 * WEIGHTS_PER_NAT, 5 * WEIGHTS_PER_NAT

_odds_of_wholes: WeakKeyDictionary[Prose, int] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Bilingual:
    chinese: Model
    english: Model
    classical: Model | None = None
    """An edition may lack it, and `chinese` then reads all Chinese."""
    style: Weights | None = None
    """The log-odds that each character, and each pair of them, gives a text of being Classical."""
    name: ClassVar[str] = "auto"
    task: ClassVar[Task] = "entities"
    kind: ClassVar[str] = "context"

    @property
    def labels(self) -> tuple[str, ...]:
        models = filter(None, (self.chinese, self.english, self.classical))
        return tuple(sorted({label for model in models for label in model.labels}))

    @property
    def language(self) -> NoReturn:
        """What evaluation and training ask first, and so where they are turned away."""
        raise InputError('"auto" is two models. Choose zh-news or en-news.')

    def choose(self, text: str) -> Model:
        """Returns the model for a sentence, or for a text taken as a whole."""
        prose = Prose.of(text)
        language = language_of(prose) if prose.source is None else prose.language
        return self._for_chinese(prose, prose.source) if language == "zh" else self.english

    def _for_sentence(self, prose: Prose, start: int, end: int) -> Model:
        """Chooses as `choose` does, but makes an excerpt, which is slow, only where it must."""
        sentence = prose[start:end]
        if language_of(sentence) == "zh":
            return self._for_chinese(sentence, prose.source or prose)
        return self.english if sentence[0].isalpha() else self.choose(prose.excerpt(start, end))

    def _for_chinese(self, text: str, whole: Prose | None) -> Model:
        if self.classical is None:
            return self.chinese
        odds = self._odds_of(text)
        if whole is not None:
            if (of_whole := _odds_of_wholes.get(whole)) is None:
                of_whole = _odds_of_wholes[whole] = self._odds_of(whole)
            odds += max(_MOST_AGAINST, min(of_whole - odds, _MOST_FOR))
        return self.classical if odds > _LEAST_ODDS else self.chinese

    def reads_classical(self, text: str) -> bool:
        """Returns whether any sentence of this text goes to the model of Classical Chinese."""
        return any(model is self.classical for model, *_ in self._parts(text, ()))

    def _odds_of(self, text: str) -> int:
        return total_weight(self.style, character_table(), codes_of(text))

    def with_names(self, whole: bool) -> "Bilingual":
        return self

    def check_pins(self, text: str, pins: Iterable[Pin]) -> None:
        checked_pins(self.labels, text, pins)

    def tag(self, tokens: Iterable[str]) -> list[str]:
        tokens = tokens if isinstance(tokens, str) else list(tokens)
        return self.choose(" ".join(tokens)).tag(tokens)

    def tag_many(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        return list(map(self.tag, sentences))

    def readings(
        self,
        text: str,
        n: int = 5,
        dictionary: Dictionary | None = None,
        pins: Iterable[Pin] = (),
    ) -> list[Reading]:
        if len(text) > most_tokens(self.chinese.scorers) and len(list(self._parts(text, ()))) > 1:
            raise too_long(self.chinese.scorers)
        best = [Reading([], 1.0)]
        for model, start, part, own_pins in self._parts(text, pins):
            pairs = product(best, model.readings(part, n, dictionary, own_pins))
            best = [
                Reading(
                    a.spans + [s.shifted(start) for s in b.spans], a.probability * b.probability
                )
                for a, b in nlargest(
                    n, pairs, lambda pair: pair[0].probability * pair[1].probability
                )
            ]
        return best

    def spans(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> list[Span]:
        prose = Prose.of(text)
        if not pins and len(prose.sentences) <= 1:
            return self.choose(prose).spans(prose, dictionary)
        return [
            span.shifted(start) if start else span
            for model, start, part, own_pins in self._parts(prose, pins)
            for span in model.spans(part, dictionary, own_pins)
        ]

    def analyze(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> Analysis:
        parts = [
            (start, model.analyze(part, dictionary, own_pins))
            for model, start, part, own_pins in self._parts(text, pins)
        ]
        if len(parts) == 1:
            return parts[0][1]
        states = ("O", *self.labels)
        parts = [(start, part.among_states(states)) for start, part in parts]
        return Analysis(
            text,
            self.name,
            self.task,
            [span.shifted(start) for start, part in parts for span in part.spans],
            [(start + a, start + b) for start, part in parts for a, b in part.sentences],
            states,
            np.concatenate([part.offsets + start for start, part in parts]),
            np.concatenate([part.path for _, part in parts]),
            np.concatenate([part.posteriors for _, part in parts]),
        )

    def discover(
        self,
        texts: str | Iterable[str],
        dictionary: Dictionary | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Dictionary:
        from hmmcore.discovery import one_text

        text, done = one_text(texts), 0
        parts: dict[Model, list[str]] = {}
        for model, _, part, _ in self._parts(text, ()):
            parts.setdefault(model, []).append(part)
        findings = []
        for model, own in parts.items():
            start, done = done, done + sum(map(len, own))
            step = portion(progress or untold, start / (len(text) or 1), done / (len(text) or 1))
            findings += model.discover(own, dictionary, step).findings
        # Of a name in both languages, the commoner reading stands.
        by_text = {f.text: f for f in sorted(findings, key=lambda finding: finding.count)}
        return (dictionary or Dictionary([])).with_findings(by_text.values())

    def _parts(
        self, text: str, given: Iterable[Pin]
    ) -> Iterator[tuple[Model, int, str, list[Pin]]]:
        """Yields each model's runs of sentences, never parted at a pin, with starts and pins."""
        prose, pins = Prose.of(text), list(given)
        if pins:
            self.check_pins(text, pins)
            pins = [(a, b, label and AllowedLabel(label)) for a, b, label in pins]
        if len(prose.sentences) <= 1:
            yield self.choose(prose), 0, prose, pins
            return
        by_model = groupby(prose.sentences, lambda sentence: self._for_sentence(prose, *sentence))
        runs = [(next(run)[0], model) for model, run in by_model] or [(0, self.choose(prose))]
        runs = [(0, runs[0][1])] + [
            (start, model)
            for start, model in runs[1:]
            if not any(a < start < b or a == b == start for a, b, _ in pins)
        ]
        ends = [start for start, _ in runs[1:]]
        for (start, model), end in zip(runs, [*ends, None], strict=True):
            own: list[Pin] = [
                (a - start, b - start, label)
                for a, b, label in pins
                if (start <= a or not start) and (end is None or a < end)
            ]
            yield model, start, prose.excerpt(start, len(text) if end is None else end), own
