"""The terms that part two readings. Their differences add up to the log-odds between the two."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from hmmcore.errors import Message
from hmmcore.explanation.document import document_shares
from hmmcore.explanation.factors import Factor, Share, shares_in
from hmmcore.model import Model
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.tags import Tags


class Term(NamedTuple):
    start: int
    end: int
    kind: Literal["transition", "emission", "evidence"]
    best: Factor
    rival: Factor
    difference: float


def terms_between(model: Model, passage: Passage, best: Tags, rival: Tags) -> list[Term]:
    """Returns the terms in which two paths through the passage differ, largest first."""
    return _largest_first(_merged(_largest_first(_terms(model, passage, best, rival))))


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
        return Share("evidence", min(0.0, gap if joins else -gap), lambda: [Factor(said)])

    def told_apart(account: Factor, path: Tags, t: int) -> Factor:
        """Adds the state to a description that would be the same for both readings without."""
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
                accounts = _most_telling(ours, theirs, is_exact=model.kind == "textbook")
                if str(accounts[0].description) == str(accounts[1].description):
                    accounts = told_apart(accounts[0], best, t), told_apart(accounts[1], rival, t)
                chosen, other = (
                    replace(said, log_probability=float(share.score) / model.temperature)
                    for share, said in zip((ours, theirs), accounts, strict=True)
                )
                difference = chosen.log_probability - other.log_probability
                yield Term(start, end, ours.kind, chosen, other, difference)


def _largest_first(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -abs(term.difference))


def _merged(terms: Iterable[Term]) -> Iterable[Term]:
    """Joins the terms that say the same. The first one's counts are kept.

    Streams that fall back on one context do so at a token, and evidence does so over a whole name.
    """
    merged: dict[tuple[object, ...], Term] = {}
    for term in terms:
        place = None if term.kind == "evidence" else term.start
        wording = place, str(term.best.description), str(term.rival.description)
        if first := merged.get(wording):
            best, rival = (
                replace(kept, log_probability=kept.log_probability + added.log_probability)
                for kept, added in ((first.best, term.best), (first.rival, term.rival))
            )
            difference = best.log_probability - rival.log_probability
            start, end = min(first.start, term.start), max(first.end, term.end)
            term = Term(start, end, first.kind, best, rival, difference)
        merged[wording] = term
    return merged.values()


def _most_telling(ours: Share, theirs: Share, is_exact: bool) -> tuple[Factor, Factor]:
    """Returns both accounts in the fullest context whose counts point the way that the scores do.

    A smoothed score mixes several contexts, and the counts in one of them can point the other way.
    Where they all do, the fullest context is named without counts. `is_exact` says that there is
    one context, whose counts give the score.
    """
    levels = list(zip(ours.accounts(), theirs.accounts(), strict=True))
    if is_exact:
        return levels[0]
    order = 1 if ours.score > theirs.score else -1
    telling = [level for level in levels if _is_likelier(*level[::order])]
    both_counted = (level for level in telling if level[0].total and level[1].total)
    uncounted = Factor(levels[0][0].description), Factor(levels[0][1].description)
    return next(both_counted, next(iter(telling), uncounted))


def _is_likelier(one: Factor, other: Factor) -> bool:
    """Tells whether training saw `one` in a greater share of its chances than `other`."""
    return (one.count or 0) * (other.total or 1) > (other.count or 0) * (one.total or 1)
