"""A `Chart` is the geometry of a line chart, which a macro draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from hmmweb.display import probabilities

Point = tuple[float, float]
Tick = tuple[float, str]


@dataclass(frozen=True)
class Chart:
    """Each axis runs from its first tick to its last."""

    points: Sequence[Point]
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]

    WIDTH: ClassVar = 400
    HEIGHT: ClassVar = 290
    LEFT: ClassVar = 62
    RIGHT: ClassVar = 376
    TOP: ClassVar = 12
    BOTTOM: ClassVar = 244

    def x(self, value: float) -> float:
        return _place(value, self.x_ticks, self.LEFT, self.RIGHT)

    def y(self, value: float) -> float:
        return _place(value, self.y_ticks, self.BOTTOM, self.TOP)


def calibration(bins: Sequence[dict[str, Any]]) -> Chart:
    ticks = percent_ticks(0, 1)
    return Chart([(found["probability"], found["accuracy"]) for found in bins], ticks, ticks)


def learning_curve(points: Sequence[dict[str, Any]]) -> Chart:
    """Puts the sentences on a logarithmic axis, since each point has twice the last one's."""
    x_ticks = [(math.log(point["sentences"]), f"{point['sentences']:,}") for point in points]
    scores = [point["f1"] for point in points]
    placed = [(x, score) for (x, _), score in zip(x_ticks, scores, strict=True)]
    return Chart(placed, x_ticks, percent_ticks(min(scores), max(scores)))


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


def percent_ticks(low: float, high: float) -> list[Tick]:
    percents = _round_numbers(100 * low, max(100 * high, 1), least_step=1)
    return [(percent / 100, f"{percent}%") for percent in percents]


def _round_numbers(low: float, high: float, least_step: float) -> list[float]:
    """Returns two to seven evenly spaced numbers, from at most `low` to at least `high`."""
    rough = max((high - low) / 5, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    last = math.ceil(high / step)
    return [n * step for n in range(min(math.floor(low / step), last - 1), last + 1)]


def _place(value: float, ticks: Sequence[Tick], start: float, end: float) -> float:
    low, high = ticks[0][0], ticks[-1][0]
    return round(start + (end - start) * (value - low) / (high - low or 1), 1)
