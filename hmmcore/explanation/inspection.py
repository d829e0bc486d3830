"""The inside of a model, as data.

A context model's scores change with the text around each token. Its (π, A, B) here are those that
its counts give with the context left out: its textbook twin's.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.model import Model
from hmmcore.pipeline.decoding import best_path, lattice_for
from hmmcore.pipeline.pins import Pin


def lattice_of(
    model: Model, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
) -> tuple[list[str], list[str], Lattice]:
    """Returns the tokens, the states' names, and the tempered lattice of `text`."""
    passage = model.reader.read(text, dictionary, pins)
    if not len(passage.gaps):
        raise InputError("There is no text to decode.")
    lattice = lattice_for(model.scorers, passage).tempered(model.temperature)
    best_path(lattice)
    return passage.tokens.strings(), model.graph.names, lattice


def parameters(model: Model) -> tuple[list[str], Floats, Floats]:
    """Returns the states' names, π and A."""
    scorer, order = model.scorers.textbook, _reading_order(model)
    names = [scorer.graph.names[state] for state in order]
    return names, scorer.start[order], scorer.transition[np.ix_(order, order)]


def numerators(model: Model) -> tuple[Floats, Floats]:
    """Returns the numerators of π and A: each count plus one, or 0 for an illegal move.

    A row's sum is its denominator.
    """
    scorer, order = model.scorers.textbook, _reading_order(model)
    start = (scorer.start_counts + 1) * (scorer.start > 0)
    transition = (scorer.transition_counts + 1) * (scorer.transition > 0)
    return start[order], transition[np.ix_(order, order)]


def emission_totals(model: Model) -> dict[str, int]:
    """Gives B's denominator in each state: its count, and one for each symbol and for any other."""
    scorer = model.scorers.textbook
    return {scorer.graph.names[j]: int(scorer.emission_totals[j]) for j in _reading_order(model)}


def emission_rows(model: Model, most: int | None = None) -> Iterator[tuple[str, str, int, float]]:
    """Yields (state, symbol, count, probability) for what each state emitted, likeliest first."""
    scorer = model.scorers.textbook
    names = list(scorer.symbols)
    for state in _reading_order(model):
        symbols, _, counts = scorer.emitted[:, scorer.emitted[1] == state]
        order = np.argsort(-counts, kind="stable")[:most]
        total = float(scorer.emission_totals[state])
        for symbol, count in zip(symbols[order].tolist(), counts[order].tolist(), strict=True):
            yield scorer.graph.names[state], names[symbol], count, (count + 1) / total


def likeliest(model: Model, n: int) -> dict[str, list[tuple[str, int, float]]]:
    found: dict[str, list[tuple[str, int, float]]] = {name: [] for name in parameters(model)[0]}
    for state, symbol, count, probability in emission_rows(model, n):
        found[state].append((symbol, count, probability))
    return found


def look_up(model: Model, text: str) -> list[tuple[str, dict[str, tuple[int, float]]]]:
    """Lists each token of `text` with its count and its probability in each state."""
    scorer, tokens = model.scorers.textbook, model.reader.read(text).tokens.strings()
    totals, found = emission_totals(model), []
    for row in scorer.emission_counts(tokens)[:, _reading_order(model)].astype(int).tolist():
        counts = zip(totals, row, strict=True)
        found.append({state: (count, (count + 1) / totals[state]) for state, count in counts})
    return list(zip(tokens, found, strict=True))


def _reading_order(model: Model) -> list[int]:
    """Orders the states as O, then B, M, E and S of each type in turn."""
    return np.argsort(model.scorers.textbook.graph.tags).tolist()
