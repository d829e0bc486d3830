"""Why a model read a stretch of text as it did: the best rival, and what separates the two."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmmcore.analysis import Reading
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.explanation.factors import Factor
from hmmcore.explanation.terms import Term, terms_between
from hmmcore.inference import best_that_differs
from hmmcore.model import Model
from hmmcore.pipeline.decoding import best_path, describe_paths, lattice_for
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.pins import Pin
from hmmcore.scoring.tags import BEGIN, END, SINGLE, Tags, has_place
from hmmcore.text.sentences import split_sentences


@dataclass(frozen=True)
class Explanation:
    sentence: tuple[int, int]
    best: Reading
    rival: Reading | None
    """The rival is None when nothing else is allowed there, as inside a pin or a number."""
    log_odds: float
    """log P(best) − log P(rival), or 0 without a rival."""
    terms: list[Term]
    """The largest term is first. Their differences add up to `log_odds`."""

    def to_dict(self) -> dict[str, Any]:
        def factor(factor: Factor) -> dict[str, Any]:
            return vars(factor) | {"description": str(factor.description)}

        return {
            "sentence": list(self.sentence),
            "best": self.best.to_dict(),
            "rival": self.rival and self.rival.to_dict(),
            "log_odds": self.log_odds,
            "terms": [
                term._asdict() | {"best": factor(term.best), "rival": factor(term.rival)}
                for term in self.terms
            ],
        }


def explain(
    model: Model,
    text: str,
    start: int,
    end: int,
    dictionary: Dictionary | None = None,
    pins: Iterable[Pin] = (),
    whole_names: bool = True,
) -> Explanation:
    """Explains `text[start:end]`, or the gap before `text[start]` when the two are equal."""
    if not 0 <= start <= end <= len(text) or not text.strip():
        raise InputError("Choose a word, an entity or a gap within the text.")
    model = model.choose(_sentence_at(text, start)).with_names(whole_names)
    passage = model.reader.read(text, dictionary, pins).around(text, start, end)
    offsets = passage.tokens.offsets
    lattice = lattice_for(model.scorers, passage).tempered(model.temperature)
    best = best_path(lattice)
    rival = best_that_differs(lattice, _disagreements(model, passage, best, start, end))
    sentence = int(offsets[0, 0]), int(offsets[-1, 1])
    if rival is None:
        (only,) = describe_paths(model.scorers, text, passage, lattice, [best])
        return Explanation(sentence, only, None, 0.0, [])
    terms = terms_between(model, passage, best, rival)
    log_odds = float((lattice.steps(best) - lattice.steps(rival)).sum())
    chosen, other = describe_paths(model.scorers, text, passage, lattice, [best, rival])
    return Explanation(sentence, chosen, other, log_odds, terms)


def _sentence_at(text: str, place: int) -> str:
    return next((text[a:b] for a, b in split_sentences(text) if place < b), text)


def _disagreements(model: Model, passage: Passage, best: Tags, start: int, end: int) -> np.ndarray:
    """Flags each (position, state) through which a path disagrees with `best` on the question."""
    offsets, tags = passage.tokens.offsets, model.graph.tags
    cells = np.zeros((len(best), len(tags)), np.bool_)
    if start < end:
        inside = (offsets[:, 0] < end) & (offsets[:, 1] > start)
        cells[inside] = tags != tags[best[inside], None]
        return cells
    after = int(np.searchsorted(offsets[:, 0], start))
    if 0 < after < len(best) and offsets[after - 1, 1] <= start:
        opens, closes = has_place(tags, BEGIN, SINGLE), has_place(tags, END, SINGLE)
        cells[after] = opens != opens[best[after]]
        cells[after - 1] = closes != closes[best[after - 1]]
    return cells
