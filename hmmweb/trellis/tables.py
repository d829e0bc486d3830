"""The four tables of one sequence, and the arithmetic behind any cell. All are logarithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hmmcore.inference import Lattice, forward_backward, viterbi
from hmmcore.inference.lattice import Floats

LISTED_ROUTES = 6


class Route(NamedTuple):
    """One way to a cell from a cell in the next column or the one before."""

    state: int
    factors: list[float]
    score: float


class Arithmetic(NamedTuple):
    routes: list[Route]
    """Best first. Empty in the column where the recursion starts."""
    unlisted: int
    unlisted_score: float
    combined: float
    """The routes' maximum or sum; where there are none, the score of starting or of ending."""
    emission: float


@dataclass(frozen=True, eq=False)
class Tables:
    tokens: Sequence[str]
    states: Sequence[str]
    order: Sequence[int]
    """The states as rows, from the top."""
    lattice: Lattice
    scores: dict[str, Floats]
    """Positions by states, under each name in `cursor.TABLES`."""
    path: list[int] | None
    path_score: float
    log_likelihood: float

    @classmethod
    def of(
        cls,
        tokens: Sequence[str],
        states: Sequence[str],
        lattice: Lattice,
        order: Sequence[int] = (),
    ) -> "Tables":
        best, sums = viterbi(lattice), forward_backward(lattice)
        with np.errstate(divide="ignore"):
            scores = {
                "viterbi": best.table,
                "forward": sums.log_forward(),
                "backward": sums.log_backward(),
                "posterior": np.log(sums.posteriors),
            }
        score, total = float(best.scores[0]), float(sums.log_likelihoods()[0])
        path = best.states.tolist() if score > -np.inf else None
        return cls(tokens, states, order or range(len(states)), lattice, scores, path, score, total)

    def to_dict(self) -> dict[str, Any]:
        """JSON has no infinity, so what is impossible is None."""
        scores = {name: np.where(t > -np.inf, t, None).tolist() for name, t in self.scores.items()}
        return {"path": self.path, "log_tables": scores}

    def back_pointers(self, position: int) -> list[int]:
        arrivals = self.scores["viterbi"][position - 1, :, None] + self.lattice.moves_into(position)
        return arrivals.argmax(axis=0).tolist()

    def disagreements(self) -> dict[int, int]:
        """The likeliest state at each position where that is not the best path's."""
        posterior = self.scores["posterior"]
        return {
            position: int(posterior[position].argmax())
            for position, state in enumerate(self.path or [])
            if posterior[position].max() > posterior[position, state] + 1e-9
        }

    def dead_end(self) -> int:
        """For a sequence with no path, the first position that nothing reaches."""
        reached = (self.scores["viterbi"] > -np.inf).any(axis=1)
        return min(int(reached.sum()), len(self.tokens) - 1)

    def arithmetic(self, table: str, position: int, state: int) -> Arithmetic:
        lattice, scores = self.lattice, self.scores[table]
        emission = float(lattice.emissions[lattice.symbols[position], state])
        if table == "backward":
            after = position + 1
            if after == len(scores):
                return Arithmetic([], 0, -np.inf, float(lattice.stop[state]), emission)
            emissions = lattice.emissions[lattice.symbols[after]]
            factors = np.array([lattice.moves_into(after)[state], emissions, scores[after]])
        elif position == 0:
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
