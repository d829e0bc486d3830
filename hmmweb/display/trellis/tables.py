"""`Tables` has a lattice's four tables and the arithmetic behind any cell, all in logarithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hmmcore.inference import Lattice, forward_backward, viterbi
from hmmcore.inference.lattice import Floats

LISTED_ROUTES = 6


class Route(NamedTuple):
    """A route is one way to a cell from a cell in the next column or the one before."""

    state: int
    factors: list[float]
    score: float


class Arithmetic(NamedTuple):
    routes: list[Route]
    """The best route is first. There are none in the column where the recursion starts."""
    unlisted: int
    unlisted_score: float
    combined: float
    """This is the routes' maximum or sum, or without routes the score of starting or of ending."""
    emission: float


@dataclass(frozen=True, eq=False)
class Tables:
    tokens: Sequence[str]
    states: Sequence[str]
    order: Sequence[int]
    """The states are shown as rows in this order, from the top."""
    lattice: Lattice
    scores: dict[str, Floats]
    """Each name in `cursor.TABLES` has its table here, of positions by states."""
    path: list[int] | None
    path_score: float
    log_likelihoods: list[float]

    @classmethod
    def of(
        cls,
        tokens: Sequence[str],
        states: Sequence[str],
        lattice: Lattice,
        order: Sequence[int] = (),
    ) -> "Tables":
        best = viterbi(lattice)
        sums = [forward_backward(_piece(lattice, *ends)) for ends in pairwise(lattice.bounds)]
        with np.errstate(divide="ignore"):
            scores = {
                "viterbi": best.table,
                "forward": np.concatenate([piece.log_forward() for piece in sums]),
                "backward": np.concatenate([piece.log_backward() for piece in sums]),
                "posterior": np.log(np.concatenate([piece.posteriors for piece in sums])),
            }
        score = float(best.scores.sum())
        path = best.states.tolist() if score > -np.inf else None
        totals = [float(piece.log_likelihoods()[0]) for piece in sums]
        return cls(
            tokens, states, order or range(len(states)), lattice, scores, path, score, totals
        )

    def breaks_before(self, position: int) -> bool:
        """Says whether the text ends or the model starts afresh here, as after a space."""
        return position in self.lattice.bounds

    def log_likelihood(self, position: int = 0) -> float:
        """Returns the log-likelihood of the piece, between two breaks, that holds `position`."""
        return self.log_likelihoods[self.lattice.bounds.searchsorted(position, "right") - 1]

    def to_dict(self) -> dict[str, Any]:
        """JSON has no infinity, so what is impossible is None."""
        scores = {name: np.ma.masked_invalid(t).tolist() for name, t in self.scores.items()}
        return {"path": self.path, "log_tables": scores}

    def back_pointers(self, position: int) -> list[int]:
        arrivals = self.scores["viterbi"][position - 1, :, None] + self.lattice.moves_into(position)
        return arrivals.argmax(axis=0).tolist()

    def disagreements(self) -> dict[int, int]:
        """Returns the likeliest state at each position where that is not the best path's."""
        posterior = self.scores["posterior"]
        return {
            position: int(posterior[position].argmax())
            for position, state in enumerate(self.path or [])
            if posterior[position].max() > posterior[position, state] + 1e-9
        }

    def dead_end(self) -> int:
        """Returns the first position that nothing reaches, in a sequence with no path."""
        reached = (self.scores["viterbi"] > -np.inf).any(axis=1)
        return min(int(reached.sum()), len(self.tokens) - 1)

    def arithmetic(self, table: str, position: int, state: int) -> Arithmetic:
        lattice, scores = self.lattice, self.scores[table]
        emission = float(lattice.emissions[lattice.symbols[position], state])
        if table == "backward":
            after = position + 1
            if self.breaks_before(after):
                return Arithmetic([], 0, -np.inf, float(lattice.stop[state]), emission)
            emissions = lattice.emissions[lattice.symbols[after]]
            factors = np.array([lattice.moves_into(after)[state], emissions, scores[after]])
        elif self.breaks_before(position):
            return Arithmetic([], 0, -np.inf, float(lattice.start[state]), emission)
        else:
            factors = np.array([scores[position - 1], lattice.moves_into(position)[:, state]])
        totals = factors.sum(axis=0)
        order = np.argsort(-totals, kind="stable")
        # Impossible routes teach something in a small model, and only crowd a large one.
        if len(order) > LISTED_ROUTES:
            order = order[: max(1, int((totals > -np.inf).sum()))]
        listed, unlisted = order[:LISTED_ROUTES].tolist(), totals[order[LISTED_ROUTES:]]
        combine = np.maximum if table == "viterbi" else np.logaddexp
        return Arithmetic(
            [Route(other, factors[:, other].tolist(), float(totals[other])) for other in listed],
            len(unlisted),
            float(combine.reduce(unlisted, initial=-np.inf)),
            float(combine.reduce(totals)),
            emission,
        )


def _piece(lattice: Lattice, first: int, end: int) -> Lattice:
    """Returns a piece with only its own scores, so that many cost no more than the whole."""
    used_rows, rows = np.unique(lattice.rows[first:end], return_inverse=True)
    return lattice._replace(
        moves=lattice.moves[used_rows],
        rows=rows.astype(np.uint32),
        emissions=lattice.emissions[lattice.symbols[first:end]],
        symbols=np.arange(end - first, dtype=np.uint32),
        bounds=np.array([0, end - first]),
    )
