"""Interpolated Kneser-Ney smoothing, as terms that add up to a log probability.

    P(outcome | context) = (count − discount) / (total + prior) + γ P(outcome | less context)

Below the first level a count is the number of different fuller contexts that the outcome was seen
in. Taking logarithms, each level adds log γ if its context was seen, and a bonus if the outcome was
seen in it too. What was never seen adds nothing, so scoring is a sum of sparse look-ups.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.scoring.hashing import Keys, group

Events = NDArray[np.integer]


class Level(NamedTuple):
    outcome_keys: Callable[[Events], Keys]
    """Equal for events that share this level's context and their outcome."""
    context_keys: Callable[[Events], Keys]
    discounts: Callable[[Events, Floats], Floats]
    """From the events and their counts."""
    prior: float


class Terms(NamedTuple):
    events: Events
    """One example of each thing seen."""
    values: Floats
    counts: np.ndarray
    """How often it was seen in the corpus."""


def kneser_ney(
    levels: Sequence[Level], events: Events, times: np.ndarray, base: Callable[[Events], Floats]
) -> Iterator[tuple[Terms, Terms]]:
    """The bonuses and the log γ of each level, last level first.

    Each level's context must be a function of the one before; `base` ends the chain.
    """
    stages: list[tuple[Level, Events, np.ndarray, np.ndarray, Events]] = []
    evidence = times
    for level in levels:
        parents, firsts = group(level.outcome_keys(events))
        events, counts = events[firsts], np.bincount(parents, evidence, len(firsts))
        times, evidence = np.bincount(parents, times, len(firsts)), np.ones(len(events))
        stages.append((level, events, counts, times, parents))

    lower = base(events)
    for level, events, counts, times, parents in reversed(stages):
        contexts, firsts = group(level.context_keys(events))
        totals = np.bincount(contexts, counts, len(firsts)) + level.prior
        discounts = level.discounts(events, counts)
        gamma = (np.bincount(contexts, discounts) + level.prior) / totals
        own, inherited = (counts - discounts) / totals[contexts], gamma[contexts] * lower
        yield (
            Terms(events, np.log1p(own / inherited), times),
            Terms(events[firsts], np.log(gamma), np.bincount(contexts, times, len(firsts))),
        )
        lower = (own + inherited)[parents]
