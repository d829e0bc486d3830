"""A lesson is all that a model is taught from, besides the model that it starts from."""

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
from hmmcore.labelling.filling import ROUNDS, Filling, surest_labels
from hmmcore.labelling.marks import Marked, corpus_of, main_language, sentences_in
from hmmcore.labelling.samples import sample_of
from hmmcore.labelling.terms import Terms, matched
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.progress import Progress, untold
from hmmcore.tasks import Kind, Language, Task
from hmmcore.training import report
from hmmcore.training.base_labels import with_labels
from hmmcore.training.fitting import fit
from hmmcore.training.imitation import imitation
from hmmcore.training.ingredients import Ingredients
from hmmcore.training.starting import Start, Way
from hmmcore.training.steering import labelled_by, with_spans_of

# How many times a sentence that a person labelled counts, beside one that the model labelled.
_PERSON_WEIGHT = 3
# With a base, each attempt at a missed phrase takes seconds, so a model in a hurry makes one.
_ONE_ATTEMPT = (32,)
_BACKGROUND_TOKENS_A_TERM, _MOST_BACKGROUND_TOKENS = 60, 1_000_000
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
    corrects: bool = False
    """Whether the sentences are corrections of the base, and so no sample of any kind of text."""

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
        """Returns the sentences that a person labelled."""
        return corpus_of(self.labelled, self.task, self.language)

    @cached_property
    def matches(self) -> list[Marked]:
        """Marks the terms in the unlabelled sentences. The list is empty if no term occurs."""
        found = matched(self.unlabelled, self.terms) if self.terms else []
        return found if any(sentence.marks for sentence in found) else []

    @cached_property
    def absent_terms(self) -> dict[str, str]:
        met = {text[a:b].casefold() for text, marks in self.matches for a, b, _ in marks}
        return {term: label for term, label in self.terms.items() if term.casefold() not in met}

    def teaches(self, has_base: bool) -> bool:
        """Says whether there is anything to learn. A base learns from an unmarked sentence too."""
        return any(marks or has_base for _, marks in self.labelled) or bool(self.matches)

    def model(
        self,
        base: Model | None = None,
        kind: Kind = "context",
        name: str = "custom",
        hurried: bool = False,
    ) -> Model | None:
        """Trains a model, or returns the base while there is nothing to learn from.

        A `hurried` model labels no raw text unless it has terms, and so keeps its doubts about it.
        """
        base = base and with_labels(base, self.base_labels)
        if not self.teaches(base is not None):
            return base
        start = Start(base, kind)
        way = "added" if hurried else self._way or start.best_way(self.corpus)
        inherited = start.model(way, self.corpus)
        return self._fit(self.corpus, kind, inherited, name, original=base, hurried=hurried)

    def ingredients(self, base: Model | None = None, test: Corpus | None = None) -> Ingredients:
        return Ingredients(self.corpus, test, base and with_labels(base, self.base_labels))

    def train_and_report(
        self, given: Ingredients, kind: Kind, name: str, progress: Progress = untold
    ) -> tuple[Model, dict[str, Any]]:
        """Trains a model on this lesson's `ingredients`, and returns it with its report.

        Only what a person labelled is scored: a model agrees with its own labels too well.
        """
        if self.terms and not (self.matches or self.labelled):
            raise InputError("None of the terms occurs in the text.")
        trainer = partial(self._fit, original=given.base)
        model, findings = report.train_and_report(given, kind, name, progress, trainer, self._way)
        if self.matches:
            findings.pop("base_use", None)
            findings["terms"] = {
                "given": len(self.terms),
                "found": len(self.terms) - len(self.absent_terms),
                "sentences": len(self.matches),
            }
            findings["sample"] = sample_of(model, self.matches)
        return model, findings

    def learning_curve(self, given: Ingredients, kind: Kind, progress: Progress) -> dict[str, Any]:
        trainer = partial(self._fit, original=given.base, hurried=True)
        return report.learning_curve(given, kind, progress, trainer, self._way)

    @property
    def _way(self) -> Way | None:
        """Corrections always add to their base, and terms decide only once the text is labelled."""
        return "added" if self.corrects or self.matches else None

    def _fit(
        self,
        corpus: Corpus,
        kind: Kind = "context",
        base: Model | None = None,
        name: str = "custom",
        progress: Progress = untold,
        original: Model | None = None,
        hurried: bool = False,
    ) -> Model:
        """Trains on the labelled sentences or a part of them.

        `base` is the `original` model that the lesson starts from, or what `Start` made of it.
        """
        if self.matches:
            return _humbled(self._fit_to_terms(corpus, kind, base, name, progress, hurried))
        if base and base is original and kind == base.kind:
            is_only_scored = len(corpus) < len(self.corpus)
            attempts = _ONE_ATTEMPT if hurried or is_only_scored else corrections.WEIGHTS
            return corrections.learn(base, corpus, name, progress, attempts)
        model = fit(corpus, kind, base, name, progress=progress)
        if base or hurried or kind != "context" or self.task != "entities" or not self.unlabelled:
            return model
        size = sample_size(len(model.labels), _RAW_CHARACTERS)
        texts = sample(self.unlabelled, size, random.Random(0))
        raw = corpus_of((Marked(text, []) for text in texts), self.task, self.language)
        if not len(surest := surest_labels(model, raw)):
            return model
        return _humbled(fit([corpus, surest], name=name, weights=[_PERSON_WEIGHT, 1]))

    def _fit_to_terms(
        self,
        corpus: Corpus,
        kind: Kind,
        base: Model | None,
        name: str,
        progress: Progress,
        hurried: bool,
    ) -> Model:
        own, rounds = [corpus] if len(corpus) else [], count(1)
        # A base has seen the terms of a label that it lacks only as O, and would erase them.
        teacher = base if base and set(self.terms.values()) <= set(base.labels) else None

        def train_on(filled: Corpus, kind: Kind = "context", base: Model | None = teacher) -> Model:
            progress(next(rounds) / (ROUNDS + 1))
            weights = [1] + [_PERSON_WEIGHT] * len(own)
            return fit([filled, *own], kind, base, name, weights, calibrates=False)

        matches = corpus_of(self.matches, self.task, self.language)
        phrases = [*self._absent_terms_in_context(), *self._background(matches)]
        known = corpus_of(phrases, self.task, self.language)
        filled = Filling(matches, known, self.language, train_on).filled()
        if teacher or not base:
            return train_on(filled, kind)
        filled, start = with_spans_of(filled, labelled_by(base, filled)), Start(base, kind)
        return train_on(filled, kind, None if hurried else start.model("relabelled", filled))

    def _absent_terms_in_context(self) -> Iterator[Marked]:
        """Puts each term that the text lacks where a match of its label stands."""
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

    def _background(self, matches: Corpus) -> list[Marked]:
        """Writes ordinary sentences, to go with the terms of a list far longer than the text.

        Without them the model would see little but terms, and take every new word for one.
        """
        if (surplus := len(self.absent_terms) - len(matches.spans)) <= 0:
            return []
        size = min(_BACKGROUND_TOKENS_A_TERM * surplus, _MOST_BACKGROUND_TOKENS)
        written = imitation(load(f"{self.language}-news"), matches, size)
        joiner = "" if self.language == "zh" else " "
        return matched(
            [joiner.join(tokens) for tokens, spans, _ in written if not spans], self.terms
        )


def _humbled(model: Model) -> Model:
    return replace(model, temperature=_OWN_LABELS_TEMPERATURE) if model.kind == "context" else model


def _nearest(before: str, after: str, language: Language) -> tuple[str, str]:
    """Keeps about two tokens on each side of a match."""
    if language == "zh":
        return before[-2:], after[:2]
    return " ".join(before.split(" ")[-3:]), " ".join(after.split(" ")[:3])
