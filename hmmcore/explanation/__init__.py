"""Why a model read a stretch of text as it did: the best rival, and what separates the two."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from hmmcore.analysis import Reading
from hmmcore.errors import InputError, Message
from hmmcore.explanation.document import document_shares
from hmmcore.explanation.factors import Account, Share, shares_in
from hmmcore.inference import best_that_differs
from hmmcore.model import Model
from hmmcore.pipeline.decoding import best_path, describe_paths, lattice_for
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.pins import Pin
from hmmcore.scoring.tags import BEGIN, END, SINGLE, Tags, has_place
from hmmcore.text.sentences import split_sentences

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary


@dataclass(frozen=True)
class Factor:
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
    dictionary: "Dictionary | None" = None,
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
    terms = _largest_first(_merged(_largest_first(_terms(model, passage, best, rival))))
    log_odds = float((lattice.steps(best) - lattice.steps(rival)).sum())
    chosen, other = describe_paths(model.scorers, text, passage, lattice, [best, rival])
    return Explanation(sentence, chosen, other, log_odds, terms)


def _sentence_at(text: str, place: int) -> str:
    return next((text[a:b] for a, b in split_sentences(text) if place < b), text)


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


def _terms(model: Model, passage: Passage, best: Tags, rival: Tags) -> Iterator[Term]:
    # Sequences are independent, so the two paths part in only one.
    number = int(np.searchsorted(passage.tokens.bounds, np.argmax(best != rival), "right")) - 1
    own = slice(*passage.tokens.bounds[number : number + 2].tolist())
    passage, best, rival = passage.part(number, number + 1), best[own], rival[own]
    shares, document = shares_in(model, passage.tokens), document_shares(model, passage)

    def evidence(path: Tags, t: int) -> Share:
        if joins := model.graph.continues[path[t]]:
            said = Message("the dictionary’s frequencies weigh joining here")
        else:
            said = Message("the dictionary’s frequencies weigh cutting here")
        gap = float(passage.gaps[t])
        return Share("evidence", min(0.0, gap if joins else -gap), lambda: [Account(said)])

    def told_apart(account: Account, path: Tags, t: int) -> Account:
        """Words that leave the state out would be the same for both readings."""
        said, names = account.description, model.graph.names
        if differs[t]:
            where = Message("in the state %(state)s", state=names[path[t]])
        else:
            where = Message("following %(state)s", state=names[path[t - 1]])
        return replace(
            account, description=Message("%(first)s, %(second)s", first=said, second=where)
        )

    differs = best != rival
    for t in np.flatnonzero(differs | np.append(False, differs[:-1])).tolist():
        start, end = passage.tokens.offsets[t].tolist()
        both = ([*shares(path, t), evidence(path, t), document(path, t)] for path in (best, rival))
        for ours, theirs in zip(*both, strict=True):
            if ours.score != theirs.score:
                accounts = _most_telling(ours.accounts(), theirs.accounts())
                if str(accounts[0].description) == str(accounts[1].description):
                    accounts = told_apart(accounts[0], best, t), told_apart(accounts[1], rival, t)
                chosen, other = (
                    Factor(
                        said.description,
                        float(share.score) / model.temperature,
                        said.count,
                        said.total,
                    )
                    for share, said in zip((ours, theirs), accounts, strict=True)
                )
                difference = chosen.log_probability - other.log_probability
                yield Term(start, end, ours.kind, chosen, other, difference)


def _largest_first(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -abs(term.difference))


def _merged(terms: Iterable[Term]) -> Iterable[Term]:
    """Streams that fall back on the same context say the same, and make one term.

    It quotes the counts of the first.
    """
    merged: dict[tuple[int, str, str], Term] = {}
    for term in terms:
        wording = term.start, str(term.best.description), str(term.rival.description)
        if first := merged.get(wording):
            best, rival = (
                replace(kept, log_probability=kept.log_probability + added.log_probability)
                for kept, added in ((first.best, term.best), (first.rival, term.rival))
            )
            difference = best.log_probability - rival.log_probability
            term = first._replace(best=best, rival=rival, difference=difference)
        merged[wording] = term
    return merged.values()


def _most_telling(ours: list[Account], theirs: list[Account]) -> tuple[Account, Account]:
    """The fullest context in which training saw either choice, and has figures for both."""
    levels = list(zip(ours, theirs, strict=True))
    telling = ((a, b) for a, b in levels if a.total and b.total and (a.count or b.count))
    return next(telling, levels[-1])
