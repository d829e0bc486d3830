"""Why a model read a stretch of text as it did: the best rival, and what separates the two."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from hmmcore.analysis import Reading
from hmmcore.decoding import best_path, constrain, describe_paths, lattice_for
from hmmcore.errors import InputError, Message
from hmmcore.factors import Account, Source, sources_of
from hmmcore.inference import Lattice, best_that_differs
from hmmcore.model import Model
from hmmcore.passage import Passage, Pin, read_text
from hmmcore.tags import BEGIN, END, SINGLE, Tags, has_place

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary


class Factor(NamedTuple):
    description: Message
    log_probability: float
    """As it enters the reading's score: weighted, and divided by the temperature."""
    count: int | None
    """How often training saw this, out of `total` chances."""
    total: int | None


class Term(NamedTuple):
    start: int
    end: int
    kind: Literal["transition", "emission", "evidence"]
    best: Factor
    rival: Factor
    difference: float


@dataclass(frozen=True)
class Explanation:
    sentence: tuple[int, int]
    best: Reading
    rival: Reading | None
    """None when nothing else is allowed there, as inside a pin or a number."""
    log_odds: float
    """log P(best) − log P(rival), or 0 without a rival."""
    terms: list[Term]
    """Largest first. Their differences add up to `log_odds`."""

    def to_dict(self) -> dict[str, Any]:
        def factor(factor: Factor) -> dict[str, Any]:
            return factor._asdict() | {"description": str(factor.description)}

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
    dictionary: "Dictionary | None" = None,
    pins: Iterable[Pin] = (),
) -> Explanation:
    """Explains `text[start:end]`, or the gap before `text[start]` when the two are equal."""
    if not 0 <= start <= end <= len(text) or not text.strip():
        raise InputError("Choose a word, an entity or a gap within the text.")
    passage = read_text(model, text, dictionary, pins).around(text, start, end)
    offsets = passage.tokens.offsets
    lattice = lattice_for(model, passage).tempered(model.temperature)
    best = best_path(lattice)
    rival = best_that_differs(lattice, _disagreements(model, passage, best, start, end))
    sentence = int(offsets[0, 0]), int(offsets[-1, 1])
    if rival is None:
        (only,) = describe_paths(model, text, passage, lattice, [best])
        return Explanation(sentence, only, None, 0.0, [])
    terms = sorted(_terms(model, passage, lattice, best, rival), key=lambda t: -abs(t.difference))
    log_odds = float((lattice.steps(best) - lattice.steps(rival)).sum())
    chosen, other = describe_paths(model, text, passage, lattice, [best, rival])
    return Explanation(sentence, chosen, other, log_odds, terms)


def _disagreements(model: Model, passage: Passage, best: Tags, start: int, end: int) -> np.ndarray:
    """Positions by states: where a path through the cell disagrees with `best` on the question."""
    offsets, tags = passage.tokens.offsets, model.graph.tags
    cells = np.zeros((len(best), len(tags)), np.bool_)
    if start < end:
        inside = (offsets[:, 0] < end) & (offsets[:, 1] > start)
        cells[inside] = tags != tags[best[inside], None]
        return cells
    after = int(np.searchsorted(offsets[:, 0], start))
    if 0 < after < len(best) and offsets[after - 1, 1] <= start:
        opens, closes = has_place(tags, BEGIN, SINGLE), has_place(tags, END, SINGLE)
        cells[after], cells[after - 1] = (
            opens != opens[best[after]],
            closes != closes[best[after - 1]],
        )
    return cells


def _terms(
    model: Model, passage: Passage, lattice: Lattice, best: Tags, rival: Tags
) -> Iterator[Term]:
    def dictionary_account(path: Tags, t: int) -> list[Account]:
        if model.graph.continues[path[t]]:
            return [Account(Message("the dictionary’s frequencies weigh joining here"))]
        return [Account(Message("the dictionary’s frequencies weigh cutting here"))]

    blank = lattice._replace(
        start=model.graph.start,
        moves=np.zeros_like(lattice.moves),
        emissions=np.zeros_like(lattice.emissions),
    )
    evidence = Source("evidence", constrain(model, passage, blank), dictionary_account)
    for kind, scores, accounts in (*sources_of(model, passage.tokens), evidence):
        ours, theirs = (scores.steps(path) / model.temperature for path in (best, rival))
        for t in np.flatnonzero(ours != theirs).tolist():
            said, against = _most_telling(accounts(best, t), accounts(rival, t))
            yield Term(
                int(passage.tokens.offsets[t, 0]),
                int(passage.tokens.offsets[t, 1]),
                kind,
                Factor(said.description, float(ours[t]), said.count, said.total),
                Factor(against.description, float(theirs[t]), against.count, against.total),
                float(ours[t] - theirs[t]),
            )


def _most_telling(ours: list[Account], theirs: list[Account]) -> tuple[Account, Account]:
    """The fullest context in which training saw either choice, and has figures for both."""
    levels = list(zip(ours, theirs, strict=True))
    telling = ((a, b) for a, b in levels if a.total and b.total and (a.count or b.count))
    return next(telling, levels[-1])
