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
from hmmcore.scoring.hashing import Keys, chunks, group, narrowed, sums_by

Events = NDArray[np.integer]


class Level(NamedTuple):
    outcome_keys: Callable[[Events], Keys]
    """Gives equal keys to events that share this level's context and their outcome."""
    context_keys: Callable[[Events], Keys]
    discounts: Callable[[Events, Floats], Floats]
    """Gives the discount of each event, from the events and their counts."""
    prior: float


class Terms(NamedTuple):
    events: Events
    """One example of each thing seen."""
    values: Floats
    counts: np.ndarray
    """How often each of those things was seen in the corpus."""


def kneser_ney(
    levels: Sequence[Level], events: Events, times: np.ndarray, base: Callable[[Events], Floats]
) -> Iterator[Terms]:
    """Yields the bonuses and then the log γ of each level, last level first.

    Each level's context must be a function of the one before; `base` ends the chain. `events` are
    indices into `times`. The first level has millions of rows, so its arrays are reused, and let
    go as soon as they can be.
    """
    stages: list[tuple[Level, Events, np.ndarray, np.ndarray, np.ndarray]] = []
    for level in levels:
        parents, firsts = group(level.outcome_keys(events))
        times = narrowed(sums_by(parents, times if stages else times[events], len(firsts)))
        events = events[firsts]
        if stages:
            stages.append((level, events, np.bincount(parents), times, parents))
        else:
            stages.append((level, events, times, times, np.empty(0, np.int32)))

    del firsts
    lower = base(events)
    while stages:
        level, events, counts, times, parents = stages.pop()
        contexts, firsts = group(level.context_keys(events))
        gamma = sums_by(contexts, level.discounts(events, counts), len(firsts))
        totals = sums_by(contexts, counts, len(firsts))
        totals += level.prior
        gamma += level.prior
        gamma /= totals
        bonuses = np.empty(len(events)) if stages else lower
        for part in chunks(len(events)):
            own = counts[part] - level.discounts(events[part], counts[part])
            own /= totals[contexts[part]]
            inherited = gamma[contexts[part]] * lower[part]
            lower[part], bonuses[part] = own + inherited, np.log1p(own / inherited)
        lower = lower[parents]
        del totals, counts, parents
        yield Terms(events, bonuses, times)
        del bonuses
        times, events = narrowed(sums_by(contexts, times, len(firsts))), events[firsts]
        del contexts, firsts
        yield Terms(events, np.log(gamma, out=gamma), times)
        del gamma
