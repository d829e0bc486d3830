"""This measures how right a project's suggestions were before they were corrected."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hmmweb.display.charts import Chart, percent_ticks
from hmmweb.labelling.labels import Labels
from hmmweb.labelling.sentences import ProjectSentence

LATEST = 20
_SMALLEST_BATCH, _MOST_BATCHES = 10, 20


class Batch(NamedTuple):
    sentences: int
    """This many sentences had been labelled by the end of the batch."""
    f1: float


def f1_of(accepted: Sequence[ProjectSentence], labels: Labels) -> float | None:
    """Returns the suggestions' F1, or None if nothing was suggested and nothing marked."""
    shared = total = 0
    for sentence in accepted:
        if sentence.suggested is not None:
            offered, right = set(labels.named(sentence.suggested)), labels.named(sentence.marks)
            shared += len(offered.intersection(right))
            total += len(offered) + len(right)
    return 2 * shared / total if total else None


def batches(accepted: Sequence[ProjectSentence], labels: Labels) -> list[Batch]:
    size = _SMALLEST_BATCH * max(1, math.ceil(len(accepted) / _SMALLEST_BATCH / _MOST_BATCHES))
    ends = range(size, len(accepted) + 1, size)
    scores = ((end, f1_of(accepted[end - size : end], labels)) for end in ends)
    return [Batch(end, f1) for end, f1 in scores if f1 is not None]


def gain(points: Sequence[Batch]) -> float | None:
    """Returns how much F1 the last third of the labelling added to the third before it."""
    if (third := len(points) // 3) < 2:
        return None
    scores = [point.f1 for point in points]
    return (sum(scores[-third:]) - sum(scores[-2 * third : -third])) / third


def chart(points: Sequence[Batch]) -> Chart:
    step = _SMALLEST_BATCH * math.ceil(points[-1].sentences / _SMALLEST_BATCH / 5)
    x_ticks = [(count, f"{count:,}") for count in range(0, points[-1].sentences + step, step)]
    return Chart(points, x_ticks, percent_ticks(0, 1))
