"""The geometry of a line chart, for the macro that draws it as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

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
    ticks = _percent_ticks(0, 1)
    return Chart([(found["probability"], found["accuracy"]) for found in bins], ticks, ticks)


def learning_curve(points: Sequence[dict[str, Any]]) -> Chart:
    """Sentences on a logarithmic axis, since each point has twice the last one's."""
    x_ticks = [(math.log(point["sentences"]), f"{point['sentences']:,}") for point in points]
    scores = [point["f1"] for point in points]
    return Chart(
        [(x, score) for (x, _), score in zip(x_ticks, scores, strict=True)],
        x_ticks,
        _percent_ticks(min(scores), max(scores)),
    )


def _percent_ticks(low: float, high: float) -> list[Tick]:
    step = next(step for step in (1, 2, 5, 10, 20) if 100 * (high - low) <= 5 * step)
    last = max(math.ceil(100 * high / step), 1)
    first = min(math.floor(100 * low / step), last - 1)
    return [(n * step / 100, f"{n * step}%") for n in range(first, last + 1)]


def _place(value: float, ticks: Sequence[Tick], start: float, end: float) -> float:
    low, high = ticks[0][0], ticks[-1][0]
    return round(start + (end - start) * (value - low) / (high - low or 1), 1)
