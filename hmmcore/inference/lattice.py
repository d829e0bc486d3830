"""A lattice is the one form that every model takes before it is decoded.

    score of the move i → j at position t = moves[rows[t], edge(i, j)] + emissions[symbols[t], j]

Scores are natural logarithms, and -inf forbids. Only legal moves have an edge: the states that can
precede j are numbered consecutively from `first_source[j]`, and their edges from `first_edge[j]`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]


class Lattice(NamedTuple):
    first_source: Indices
    first_edge: Indices
    """The number of the first edge into each state, and then the number of edges."""
    start: np.ndarray
    stop: np.ndarray
    moves: np.ndarray
    rows: Indices
    emissions: np.ndarray
    symbols: Indices
    bounds: NDArray[np.int64]
    """Where each independent sequence starts, and then where the last ends. No sequence is empty.
    """
    unrolled_states: tuple[int, ...] = ()
    unrolled_fan_in: tuple[int, ...] = ()
    """These two tuples are optional hints.

    The first is as long as there are states, and the second as there are edges into each. A tuple's
    length is part of its type, so the recursions are then compiled for that size, with their loops
    unrolled.
    """

    @classmethod
    def plain(
        cls,
        start: Floats,
        transition: Floats,
        emission: Floats,
        observations: ArrayLike,
        bounds: ArrayLike | None = None,
    ) -> "Lattice":
        """Makes a lattice from probabilities (π, A, B), and observations that are in range."""
        states = len(start)
        symbols = np.asarray(observations).astype(np.uint32)
        with np.errstate(divide="ignore"):
            return cls(
                np.zeros(states, np.uint32),
                np.arange(0, states * states + 1, states, dtype=np.uint32),
                np.log(start),
                np.zeros(states),
                np.log(transition.T, order="C").reshape(1, -1),
                np.zeros(len(symbols), np.uint32),
                np.log(emission.T, order="C"),
                symbols,
                np.array([0, len(symbols)] if bounds is None else bounds, np.int64),
            )

    @property
    def shape(self) -> tuple[int, int]:
        """The number of positions, and the number of states."""
        return len(self.symbols), len(self.start)

    def by_states(self, per_edge: NDArray[np.floating], illegal: float = -np.inf) -> Floats:
        """Lays out one value for each edge as a matrix, from state (row) to state (column)."""
        matrix = np.full((len(self.start),) * 2, illegal)
        matrix[edge_ends(self.first_source, self.first_edge)] = per_edge
        return matrix

    def moves_into(self, position: int) -> Floats:
        """Returns the score of each move into `position`, from state (row) to state (column)."""
        return self.by_states(self.moves[self.rows[position]])

    def emission_table(self) -> Floats:
        """Returns the emission score of each position (row) and state (column)."""
        return self.emissions[self.symbols].astype(np.float64)

    def steps(self, path: NDArray[np.integer]) -> Floats:
        """Returns what each position adds to the score of a legal path."""
        edges = self.first_edge[path].astype(np.int64) - self.first_source[path] + np.roll(path, 1)
        firsts, lasts = self.bounds[:-1], self.bounds[1:] - 1
        edges[firsts] = 0
        steps = self.moves[self.rows, edges].astype(np.float64)
        steps[firsts] = self.start[path[firsts]]
        steps[lasts] += self.stop[path[lasts]]
        return steps + self.emissions[self.symbols, path]

    def tempered(self, temperature: float) -> "Lattice":
        """Divides every score by `temperature`, which leaves the best path as it is."""
        return self._replace(
            start=self.start / temperature,
            stop=self.stop / temperature,
            moves=np.divide(self.moves, temperature, dtype=np.float64),
            emissions=np.divide(self.emissions, temperature, dtype=np.float64),
        )


def edge_ends(first_source: Indices, first_edge: Indices) -> tuple[NDArray[np.intp], ...]:
    """Returns the state that each edge leaves, and the state that it enters."""
    targets = np.repeat(np.arange(len(first_source)), np.diff(first_edge))
    sources = np.arange(len(targets)) - first_edge[targets] + first_source[targets]
    return sources, targets
