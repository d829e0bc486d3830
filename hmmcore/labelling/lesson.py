"""All that a model is taught from, besides the model that it starts from."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import count, cycle
from typing import Any

from hmmcore import corrections
from hmmcore.corpus.data import Corpus
from hmmcore.errors import InputError
from hmmcore.labelling.advice import sample, sample_size
from hmmcore.labelling.filling import ROUNDS, fill_in, surest_labels
from hmmcore.labelling.marks import Marked, corpus_of, main_language, sentences_in
from hmmcore.labelling.terms import Terms, matched
from hmmcore.model import Model
from hmmcore.tasks import Kind, Language, Task
from hmmcore.training import report, train
from hmmcore.training.base_labels import with_labels
from hmmcore.training.report import Progress

# How many times a sentence that a person labelled counts, beside one that the model labelled.
_PERSON_WEIGHT = 3
# With a base, each attempt at a missed phrase takes seconds, so a model in a hurry makes one.
_ONE_ATTEMPT = (32,)
_RAW_CHARACTERS = 300_000
# Fitted on a model's own labels, a temperature would be too low. This one suits three corpora.
_OWN_LABELS_TEMPERATURE = 1.3


@dataclass(frozen=True)
class Lesson:
    task: Task
    language: Language
    labelled: Sequence[Marked] = ()
    unlabelled: Sequence[str] = ()
    """Sentences for a model of entities to label itself."""
    terms: Terms = field(default_factory=dict)
    base_labels: Mapping[str, str | None] = field(default_factory=dict)
    """New names for labels of the base. None drops one."""

    @classmethod
    def of_terms(cls, texts: Sequence[str], terms: Terms) -> "Lesson":
        sentences = sentences_in([texts] if isinstance(texts, str) else texts)
        return cls("entities", main_language(sentences), unlabelled=sentences, terms=terms)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Lesson":
        values = json.loads(text)
        labelled = [Marked(line, list(map(tuple, marks))) for line, marks in values["labelled"]]
        return cls(**values | {"labelled": labelled})

    def to_json(self) -> str:
        values = {column.name: getattr(self, column.name) for column in fields(self)}
        return json.dumps(values, ensure_ascii=False)

    @cached_property
    def corpus(self) -> Corpus:
        """What a person labelled."""
        return corpus_of(self.labelled, self.task, self.language)

    @cached_property
    def matches(self) -> list[Marked]:
        """The unlabelled sentences with their terms marked, or none if no term occurs."""
        found = matched(self.unlabelled, self.terms) if self.terms else []
        return found if any(sentence.marks for sentence in found) else []

    @cached_property
    def absent_terms(self) -> dict[str, str]:
        met = {text[a:b].casefold() for text, marks in self.matches for a, b, _ in marks}
        return {term: label for term, label in self.terms.items() if term.casefold() not in met}

    def teaches(self, has_base: bool) -> bool:
        """To a base, a sentence with no entity says something too."""
        return any(marks or has_base for _, marks in self.labelled) or bool(self.matches)

    def model(
        self,
        base: Model | None = None,
        kind: Kind = "context",
        name: str = "custom",
        hurried: bool = False,
    ) -> Model | None:
        """None while there is nothing to learn from.

        A `hurried` model labels no raw text unless it has terms, and so keeps its doubts about it.
        """
        base = self._relabelled(base)
        if not self.teaches(base is not None):
            return base
        return self._fit(self.corpus, kind, base, name, hurried=hurried)

    def train_and_report(
        self,
        test: Corpus | None = None,
        kind: Kind = "context",
        base: Model | None = None,
        name: str = "custom",
        progress: Progress | None = None,
    ) -> tuple[Model, dict[str, Any]]:
        """Only what a person labelled is scored: a model agrees with its own labels too well."""
        base = self._relabelled(base)
        if self.terms and not (self.matches or self.labelled):
            raise InputError("None of the terms occurs in the text.")
        model, findings = report.train_and_report(
            self.corpus, test, kind, base, name, progress=progress, trainer=self._fit
        )
        if self.matches:
            findings["terms"] = {
                "given": len(self.terms),
                "found": len(self.terms) - len(self.absent_terms),
                "sentences": len(self.matches),
            }
        return model, findings

    def learning_curve(
        self,
        test: Corpus | None = None,
        kind: Kind = "context",
        base: Model | None = None,
        progress: Progress | None = None,
    ) -> dict[str, Any]:
        base, fit = self._relabelled(base), partial(self._fit, hurried=True)
        return report.learning_curve(self.corpus, test, kind, base, progress=progress, trainer=fit)

    def _fit(
        self,
        corpus: Corpus,
        kind: Kind = "context",
        base: Model | None = None,
        name: str = "custom",
        weights: None = None,
        progress: Progress | None = None,
        hurried: bool = False,
    ) -> Model:
        """Called as `train` is, with the labelled sentences or a part of them."""
        if self.matches:
            own = [corpus] if len(corpus) else []
            rounds = count(1)

            def train_on(filled: Corpus, kind: Kind = "context") -> Model:
                if progress:
                    progress(next(rounds) / (ROUNDS + 1))
                weights = [1] + [_PERSON_WEIGHT] * len(own)
                return train([filled, *own], kind, base, name, weights)

            matches = corpus_of(self.matches, self.task, self.language)
            absent = corpus_of(self._absent_terms_in_context(), self.task, self.language)
            return _humbled(train_on(fill_in(matches, absent, self.language, train_on), kind))
        if base and kind == base.kind:
            is_only_scored = len(corpus) < len(self.corpus)
            attempts = _ONE_ATTEMPT if hurried or is_only_scored else corrections.WEIGHTS
            return corrections.learn(base, corpus, name, progress, attempts)
        model = train(corpus, kind, base, name, progress=progress)
        if base or hurried or kind != "context" or self.task != "entities" or not self.unlabelled:
            return model
        size = sample_size(len(model.labels), _RAW_CHARACTERS)
        texts = sample(self.unlabelled, size, random.Random(0))
        raw = corpus_of((Marked(text, []) for text in texts), self.task, self.language)
        if not len(surest := surest_labels(model, raw)):
            return model
        return _humbled(train([corpus, surest], name=name, weights=[_PERSON_WEIGHT, 1]))

    def _absent_terms_in_context(self) -> Iterator[Marked]:
        """Each in the place of a match of its label, so that the model knows it all the same."""
        contexts = defaultdict(list)
        for text, marks in self.matches:
            edges = [0, *(edge for mark in marks for edge in mark[:2]), len(text)]
            for index, (start, end, label) in enumerate(marks):
                before, after = text[edges[2 * index] : start], text[end : edges[2 * index + 3]]
                contexts[label].append(_nearest(before, after, self.language))
        turns = {label: cycle(contexts[label] or [("", "")]) for label in set(self.terms.values())}
        for term, label in self.absent_terms.items():
            before, after = next(turns[label])
            yield Marked(before + term + after, [(len(before), len(before + term), label)])

    def _relabelled(self, base: Model | None) -> Model | None:
        """None if the base would have no label left."""
        return base and with_labels(base, self.base_labels)


def _humbled(model: Model) -> Model:
    return replace(model, temperature=_OWN_LABELS_TEMPERATURE) if model.kind == "context" else model


def _nearest(before: str, after: str, language: Language) -> tuple[str, str]:
    """The two tokens or so on each side of a match."""
    if language == "zh":
        return before[-2:], after[:2]
    return " ".join(before.split(" ")[-3:]), " ".join(after.split(" ")[:3])
