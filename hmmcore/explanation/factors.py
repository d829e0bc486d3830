"""A position's score taken apart into factors, each able to say what it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import log
from typing import Any, Literal, NamedTuple

import numpy as np

from hmmcore.errors import Message
from hmmcore.explanation.phrasing import Position
from hmmcore.model import Model
from hmmcore.scoring.observing import Observed
from hmmcore.scoring.streams import ViewAt
from hmmcore.scoring.tables import UNIT, count_of, entries_under, key_at
from hmmcore.scoring.tags import Tags
from hmmcore.text.tokens import Tokens


@dataclass(frozen=True)
class Factor:
    """A factor is one thing that a reading's score weighs, in words and in counts."""

    description: Message
    log_probability: float = 0.0
    """This is what it adds to the reading's score: weighted, and divided by the temperature."""
    count: int | None = None
    """This is how often training saw it, out of `total` chances."""
    total: int | None = None


class Share(NamedTuple):
    """One addend of a path's score at one position."""

    kind: Literal["transition", "emission", "evidence"]
    score: float
    accounts: Callable[[], list[Factor]]
    """Gives what was scored, in words and counts: in the fullest context, then in shorter ones."""


def shares_in(model: Model, sequence: Tokens) -> Callable[[Tags, int], list[Share]]:
    """Returns a function from a path and a position to what adds up to its score there."""
    if model.kind == "textbook":
        return partial(_textbook_shares, model, sequence.strings())
    return partial(
        _context_shares, model, sequence.strings(), model.scorers.context.observe(sequence)
    )


def _textbook_shares(model: Model, words: list[str], path: Tags, t: int) -> list[Share]:
    scorer, names, state = model.scorers.textbook, model.graph.names, path[t]
    if t == 0:
        moves, chances = scorer.start_counts, scorer.start
        said = Message("the text starts in %(state)s", state=names[state])
    else:
        moves, chances = scorer.transition_counts[path[t - 1]], scorer.transition[path[t - 1]]
        said = Message(
            "%(state)s follows %(before)s", state=names[state], before=names[path[t - 1]]
        )
    move = Factor(said, count=int(moves[state]), total=int(moves.sum()))
    count = int(scorer.emission_counts([words[t]])[0, state])
    said = Message("%(state)s emits “%(token)s”", state=names[state], token=words[t])
    emission = Factor(said, count=count, total=int(scorer.state_counts[state]))
    return [
        Share("transition", log(chances[state]), lambda: [move]),
        Share("emission", log((count + 1) / scorer.emission_totals[state]), lambda: [emission]),
    ]


def _context_shares(
    model: Model, words: list[str], observed: Observed, path: Tags, t: int
) -> list[Share]:
    scorer, graph, state, style = model.scorers.context, model.graph, path[t], observed.styles[t]
    layout, place = scorer.layout, Position(model, words, observed.views, path, t)
    values, counts = _terms_at(
        model, observed, graph.edges(path[t - 1] if t else graph.origin, state), t
    )
    values = np.rint(values * scorer.factors[style])

    def accounts(number: int) -> list[Factor]:
        stream, (_, *parts) = scorer.family.streams[number], layout.parts_of(number)
        found: list[Factor] = []
        for outcomes, contexts in zip(parts[::2], parts[1::2], strict=True):
            if found and not layout.parts[outcomes].hidden:
                break
            said = place.describe(stream.outcome, layout.parts[contexts])
            count, total = int(counts[outcomes]), int(counts[contexts])
            # Where sightings are forgotten or left out, a count of 0 might really be more.
            known = total and (count or not (scorer.is_pruned or (stream.forgets and not found)))
            found.append(Factor(said, count=count, total=total) if known else Factor(said))
        return found

    shares = []
    for number, stream in enumerate(scorer.family.streams):
        units = values[layout.parts_of(number)].sum()
        if stream.spelled:
            spelling = observed.spellings[t, scorer.scores.types[state]]
            units += int(scorer.scores.spelling_weights[style] * spelling)
        emits = isinstance(stream.outcome, ViewAt)
        shares.append(
            Share("emission" if emits else "transition", UNIT * units, partial(accounts, number))
        )
    if span_score := scorer.span_scores[style, state]:
        said = Message("the fixed score for starting a span at “%(token)s”", token=words[t])
    else:
        said = Message("no span starts at “%(token)s”", token=words[t])
    return [*shares, Share("transition", UNIT * span_score, lambda: [Factor(said)])]


def _terms_at(model: Model, observed: Observed, edge: Any, t: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns each part of the table's term for this edge at this position, and its count."""
    scorer, parts = model.scorers.context, model.scorers.context.layout.parts
    table, (values, counts) = scorer.table, np.zeros((2, len(parts)))
    for number, part in enumerate(parts):
        own = entries_under(table, key_at(part, observed.views, t))
        for at in np.flatnonzero(table.cells[own] == scorer.layout.cells_of(number, edge)):
            values[number] = table.terms[own.start + at]
            counts[number] = count_of(scorer.arrays, own.start + at)
    return values, counts
