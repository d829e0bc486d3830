"""The textbook kind: (π, A, B) by maximum likelihood with add-one smoothing.

    P(tags, tokens) = π[s₀] B[s₀, o₀] ∏ₜ A[sₜ₋₁, sₜ] B[sₜ, oₜ]

One is added to every legal move, to every symbol, and to one more that stands for all unseen ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Floats
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.graph import Graph
from hmmcore.text.tokens import Tokens
from hmmcore.text.vocabulary import intern


@dataclass(frozen=True, eq=False)
class TextbookScorer:
    graph: Graph
    symbol_of: Callable[[str], str]
    symbols: dict[str, int]
    start_counts: np.ndarray
    transition_counts: np.ndarray
    emitted: NDArray[np.int64]
    """Three rows, of symbols, states and counts, in order of symbol."""

    @classmethod
    def of(
        cls, graph: Graph, counts: TrigramCounts, symbol_of: Callable[[str], str]
    ) -> "TextbookScorer":
        size = len(graph.tags)
        states = np.zeros(len(graph.state_after), np.int64)
        states[graph.tags] = np.arange(size)
        states = states[counts.items[:, 2]]
        _, before, after = counts.trigrams
        opens, inner = (before == 0) & (after != 0), (before != 0) & (after != 0)
        start = np.bincount(states[after[opens]], counts.times[opens], size)
        moves = states[before[inner]] * size + states[after[inner]]
        transition = np.bincount(moves, counts.times[inner], size * size).reshape(size, size)

        names, numbers = intern(
            symbol_of(counts.vocabulary[i]) for i in counts.items[1:, 0].tolist()
        )
        pairs, places = np.unique(numbers.astype(np.int64) * size + states[1:], return_inverse=True)
        emitted = np.array(
            [*divmod(pairs, size), np.bincount(places, counts.item_times()[1:])], int
        )
        symbols = {name: number for number, name in enumerate(names)}
        return cls(graph, symbol_of, symbols, start, transition, emitted)

    @cached_property
    def start(self) -> Floats:
        smoothed = (self.start_counts + 1) * (self.graph.start == 0)
        return smoothed / smoothed.sum()

    @cached_property
    def transition(self) -> Floats:
        smoothed = np.zeros(self.transition_counts.shape)
        smoothed[self.graph.ends] = self.transition_counts[self.graph.ends] + 1
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    @cached_property
    def state_counts(self) -> np.ndarray:
        return np.bincount(self.emitted[1], self.emitted[2], len(self.graph.tags))

    def emission_counts(self, tokens: list[str]) -> Floats:
        """Returns how often training saw each token (row) in each state (column)."""
        symbols = np.array([self.symbols.get(self.symbol_of(token), -1) for token in tokens], int)
        firsts, ends = np.searchsorted(self.emitted[0], [symbols, symbols + 1])
        rows = np.repeat(np.arange(len(tokens)), ends - firsts)
        seen = np.arange(len(rows)) + (ends - np.cumsum(ends - firsts))[rows]
        counts = np.zeros((len(tokens), len(self.graph.tags)))
        counts[rows, self.emitted[1, seen]] = self.emitted[2, seen]
        return counts

    @cached_property
    def emission_totals(self) -> Floats:
        """Returns each state's denominator in B, by which a count plus one is divided."""
        return self.state_counts + len(self.symbols) + 1

    def lattice(self, tokens: Tokens) -> Lattice:
        moves = np.log(self.transition[self.graph.ends])[None]
        emissions = np.log((self.emission_counts(tokens.strings()) + 1) / self.emission_totals)
        with np.errstate(divide="ignore"):
            start = np.log(self.start)
        return self.graph.lattice(moves, emissions, tokens.bounds)._replace(start=start)
