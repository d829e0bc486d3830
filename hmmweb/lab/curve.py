"""Baum-Welch's log-likelihoods as a chart."""

import math
from collections.abc import Sequence

from hmmweb.display import probabilities
from hmmweb.display.charts import Chart


def likelihood_curve(log_likelihoods: Sequence[float]) -> Chart:
    last = len(log_likelihoods) - 1
    iterations = _round_numbers(0, last, least_step=1)
    levels = _round_numbers(min(log_likelihoods), max(log_likelihoods), least_step=0.1)
    decimals = int(any(level % 1 for level in levels))
    return Chart(
        list(enumerate(log_likelihoods)),
        [(iteration, f"{iteration:.0f}") for iteration in iterations],
        [(level, probabilities.logarithm(level, decimals)) for level in levels],
    )


def _round_numbers(low: float, high: float, least_step: float) -> list[float]:
    """Two to seven of them, evenly spaced, from at most `low` to at least `high`."""
    rough = max((high - low) / 5, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    last = math.ceil(high / step)
    return [n * step for n in range(min(math.floor(low / step), last - 1), last + 1)]
