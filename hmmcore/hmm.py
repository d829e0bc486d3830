"""The plain hidden Markov model of the textbooks, over states and symbols that are integers.

P(states, observations) = π[s₀] B[s₀, o₀] ∏ₜ A[sₜ₋₁, sₜ] B[sₜ, oₜ]
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hmmcore import inference
from hmmcore.errors import InputError, Message
from hmmcore.inference import Lattice, PathSums
from hmmcore.inference.lattice import Floats

Integers = NDArray[np.integer]

# Wide enough for single precision, and for probabilities written to six significant figures.
SUM_TOLERANCE = 1e-5
# With few states the loops cost more than their arithmetic, so long inputs get their own kernels.
MOST_UNROLLED_STATES = 8
WORTH_COMPILING_FOR = 10_000


class Path(NamedTuple):
    states: Integers | None
    """The states are None when the model cannot produce the observations."""
    log_probability: float
    """This is the log probability of the states and the observations together."""


class Sample(NamedTuple):
    states: Integers
    observations: Integers


class Learning(NamedTuple):
    models: list["HMM"]
    """The model that Baum-Welch started from, then the one after each iteration."""
    log_likelihoods: list[float]
    """The log likelihood of all the sequences, under each of `models`."""

    @property
    def model(self) -> "HMM":
        return self.models[-1]


class Counts(NamedTuple):
    """How often each state started a sequence, followed each state, and emitted each symbol."""

    start: Floats
    transition: Floats
    emission: Floats

    @classmethod
    def of(
        cls, labelled: Iterable[tuple[ArrayLike, ArrayLike]], states: int, symbols: int
    ) -> "Counts":
        """Counts pairs of (states, observations), such as `HMM.sample` gives."""
        pairs = list(labelled)
        path, bounds = _join([pair[0] for pair in pairs], states)
        observed, observed_bounds = _join([pair[1] for pair in pairs], symbols)
        if not np.array_equal(bounds, observed_bounds):
            raise InputError("A labelled sequence needs exactly one state for each observation.")
        opens = np.isin(np.arange(len(path)), bounds)
        counts = cls(np.zeros(states), np.zeros((states, states)), np.zeros((states, symbols)))
        np.add.at(counts.start, path[opens], 1)
        np.add.at(counts.transition, (path[:-1][~opens[1:]], path[~opens]), 1)
        np.add.at(counts.emission, (path, observed), 1)
        return counts

    def estimate(self, add: float = 0) -> "HMM":
        """Makes a model of relative frequencies. A row with no counts is uniform.

        `add=1` is add-one smoothing.
        """
        return HMM(*(_normalised(table + add, 1 / table.shape[-1]) for table in self))


@dataclass(frozen=True, eq=False, init=False)
class HMM:
    start: Floats
    """π has the probability of starting in each state."""
    transition: Floats
    """A has the probability of each move, from state (row) to state (column)."""
    emission: Floats
    """B has the probability that each state (row) emits each symbol (column)."""

    def __init__(self, start: ArrayLike, transition: ArrayLike, emission: ArrayLike) -> None:
        for name, values in ("start", start), ("transition", transition), ("emission", emission):
            object.__setattr__(self, name, _read_only(name, values))
        states = self.start.size
        shapes = self.start.shape, self.transition.shape, self.emission.shape
        if (shapes[0], shapes[1], shapes[2][:-1]) != ((states,), (states, states), (states,)):
            raise InputError(
                "With N states and M symbols, start, transition and emission must have the shapes "
                "(N,), (N, N) and (N, M), not %(shapes)s.",
                shapes=", ".join(map(str, shapes)),
            )
        check_rows(self.start[None], lambda _: Message("start (π)"))
        check_rows(
            self.transition, lambda i: Message("transition[%(i)s], row %(n)s of A,", i=i, n=i + 1)
        )
        check_rows(
            self.emission, lambda i: Message("emission[%(i)s], row %(n)s of B,", i=i, n=i + 1)
        )

    @classmethod
    def random(cls, states: int, symbols: int, seed: int | None = None) -> "HMM":
        """Draws a start for Baum-Welch, which can never tell apart states that begin alike."""
        draw = np.random.default_rng(seed).dirichlet
        return cls(
            draw(np.ones(states)), draw(np.ones(states), states), draw(np.ones(symbols), states)
        )

    def lattice(self, observations: ArrayLike) -> Lattice:
        return self._lattice(*self._join([observations]))

    def viterbi(self, observations: ArrayLike) -> Path:
        """Returns the likeliest states, or `Path(None, -inf)` if no path is possible."""
        return self.viterbi_many([observations])[0]

    def viterbi_many(self, sequences: Iterable[ArrayLike]) -> list[Path]:
        observations, bounds = self._join(sequences)
        best = inference.viterbi(self._lattice(observations, bounds))
        scores = _with_empty_sequences(best.scores, bounds).tolist()
        return [
            Path(best.states[first:end] if score > -np.inf else None, score)
            for (first, end), score in zip(pairwise(bounds.tolist()), scores, strict=True)
        ]

    def n_best(self, observations: ArrayLike, n: int = 5) -> list[Path]:
        """Returns the n likeliest paths, best first; fewer if there are not so many."""
        return [Path(*found) for found in inference.n_best(self.lattice(observations), n)]

    def log_likelihood(self, observations: ArrayLike) -> float:
        """Returns log P(observations), which is -inf if the model cannot produce them."""
        return float(self.log_likelihood_many([observations])[0])

    def log_likelihood_many(self, sequences: Iterable[ArrayLike]) -> Floats:
        observations, bounds = self._join(sequences)
        sums = inference.forward_backward(self._lattice(observations, bounds))
        return _with_empty_sequences(sums.log_likelihoods(), bounds)

    def posteriors(self, observations: ArrayLike) -> Floats:
        """Returns P(state | all the observations), positions by states."""
        return self.posteriors_many([observations])[0]

    def posteriors_many(self, sequences: Iterable[ArrayLike]) -> list[Floats]:
        observations, bounds = self._join(sequences)
        posteriors = self._sums_if_possible(observations, bounds).posteriors
        return [posteriors[first:end] for first, end in pairwise(bounds.tolist())]

    def forward(self, observations: ArrayLike, log: bool = False) -> Floats:
        """Returns α, positions by states: P(the observations up to t, and the state at t).

        On a long sequence these underflow to 0, so ask for their `log`.
        """
        return self._table(
            observations, log, lambda at: inference.forward_backward(at).log_forward()
        )

    def backward(self, observations: ArrayLike, log: bool = False) -> Floats:
        """Returns β, positions by states: P(the observations after t | the state at t)."""
        return self._table(
            observations, log, lambda at: inference.forward_backward(at).log_backward()
        )

    def delta(self, observations: ArrayLike, log: bool = False) -> Floats:
        """Returns Viterbi's δ, positions by states: α with the best path in place of the sum."""
        return self._table(observations, log, lambda at: inference.viterbi(at).table)

    def baum_welch(self, sequences: Iterable[ArrayLike], iterations: int = 20) -> Learning:
        """Learn from unlabelled sequences. A state that is never visited keeps its rows."""
        observations, bounds = self._join(sequences)
        if not len(observations):
            raise InputError("There are no observations to learn from.")
        if iterations < 0:
            raise InputError("The number of iterations cannot be negative.")
        model, learning = self, Learning([], [])
        while True:
            sums = model._sums_if_possible(observations, bounds)
            learning.models.append(model)
            learning.log_likelihoods.append(float(sums.log_likelihoods().sum()))
            if len(learning.models) > iterations:
                return learning
            before = model.start, model.transition, model.emission
            model = HMM(*map(_normalised, sums.expected_counts(), before))

    def sample(self, length: int, seed: int | np.random.Generator | None = None) -> Sample:
        """Let the model generate a sequence. The same seed gives the same one."""
        start, transition, emission = map(_thresholds, (self.start, self.transition, self.emission))
        states, observations, choices = [], [], start
        for move, emit in np.random.default_rng(seed).random((length, 2)).tolist():
            state = bisect_right(choices, move)
            states.append(state)
            observations.append(bisect_right(emission[state], emit))
            choices = transition[state]
        return Sample(np.array(states, np.int64), np.array(observations, np.int64))

    def _join(self, sequences: Iterable[ArrayLike]) -> tuple[Integers, Integers]:
        return _join(sequences, self.emission.shape[1])

    def _table(
        self, observations: ArrayLike, log: bool, logarithms: Callable[[Lattice], Floats]
    ) -> Floats:
        lattice = self.lattice(observations)
        table = logarithms(lattice) if len(lattice.symbols) else np.empty((0, len(self.start)))
        return table if log else np.exp(table)

    def _lattice(self, observations: Integers, bounds: Integers) -> Lattice:
        not_empty = bounds[np.diff(bounds, prepend=-1) > 0]
        lattice = Lattice.plain(self.start, self.transition, self.emission, observations, not_empty)
        if len(self.start) > MOST_UNROLLED_STATES or len(observations) < WORTH_COMPILING_FOR:
            return lattice
        size = (0,) * len(self.start)
        return lattice._replace(unrolled_states=size, unrolled_fan_in=size)

    def _sums_if_possible(self, observations: Integers, bounds: Integers) -> PathSums:
        sums = inference.forward_backward(self._lattice(observations, bounds))
        numbers = np.flatnonzero(np.diff(bounds))
        impossible = numbers[~sums.posteriors[bounds[numbers]].any(axis=1)]
        if len(impossible):
            raise InputError(
                "The model cannot produce sequence %(number)s: every path has probability 0.",
                number=int(impossible[0]) + 1,
            )
        return sums


def check_rows(rows: Floats, name_of: Callable[[int], Message]) -> None:
    """Refuse the first row that is not a probability distribution, calling it `name_of(index)`."""
    for index in np.flatnonzero(~(rows >= 0).all(axis=1))[:1].tolist():
        raise InputError("%(row)s has a negative or missing probability.", row=name_of(index))
    totals = rows.sum(axis=1)
    for index in np.flatnonzero(abs(totals - 1) > SUM_TOLERANCE)[:1].tolist():
        raise InputError(
            "%(row)s sums to %(total)s, not to 1.", row=name_of(index), total=f"{totals[index]:.6g}"
        )


def _read_only(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError("%(name)s must be numbers, in rows of one length.", name=name) from None
    array.flags.writeable = False
    return array


def _join(sequences: Iterable[ArrayLike], limit: int) -> tuple[Integers, Integers]:
    """Joins sequences, and returns their bounds too. Compiled loops rely on its range check."""
    try:
        arrays = [np.asarray(sequence) for sequence in sequences]
        bounds = np.cumsum([0, *map(len, arrays)])
        # An empty list is an array of floats to numpy, so those are left out.
        joined = np.concatenate([np.empty(0, np.int64), *filter(len, arrays)], dtype=np.int64)
    except (TypeError, ValueError):
        raise InputError("A sequence must be a flat list of integers.") from None
    if len(joined) and not 0 <= joined.min() <= joined.max() < limit:
        raise InputError(
            "A sequence holds %(value)s, but only 0 to %(last)s are possible.",
            value=int(joined[(joined < 0) | (joined >= limit)][0]),
            last=limit - 1,
        )
    return joined, bounds


def _with_empty_sequences(log_probabilities: Floats, bounds: Integers) -> Floats:
    """Puts back the empty sequences, which a lattice leaves out, with the probability 1."""
    complete = np.zeros(len(bounds) - 1)
    complete[np.diff(bounds) > 0] = log_probabilities
    return complete


def _normalised(counts: Floats, where_empty: Floats | float) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.divide(counts, totals, out=np.full(counts.shape, where_empty), where=totals > 0)


def _thresholds(rows: Floats) -> list:
    """Returns running totals that end at exactly 1, so that no draw lands past the last."""
    totals = rows.cumsum(axis=-1)
    return (totals / totals[..., -1:]).tolist()
