"""This module lays out a state diagram. Points are complex numbers, so turning is multiplying."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmcore.hmm import HMM

RADIUS = 58
LOOP = 62
LISTED_SYMBOLS = 3
# Past this many arrows only each state's likeliest is labelled; the others keep their tooltips.
LABELLED_ARROWS = 20


class Node(NamedTuple):
    name: str
    centre: complex
    emissions: list[tuple[str, float]]
    """These are the state's likeliest symbols."""
    has_more: bool


class Arrow(NamedTuple):
    source: str | None
    """The arrow of a start probability has no source."""
    target: str
    probability: float
    points: Sequence[complex]
    """A cubic Bézier curve."""
    label_at: complex | None


class Diagram(NamedTuple):
    nodes: list[Node]
    arrows: list[Arrow]
    view_box: str
    radius: int = RADIUS


def draw(model: HMM, states: Sequence[str], symbols: Sequence[str]) -> Diagram:
    """States stand on a circle, with their loops and start arrows outside it."""
    count = len(states)
    spacing = RADIUS * (4.2 if count <= 4 else 3.8)
    orbit = spacing / (2 * math.sin(math.pi / count)) if count > 1 else 0
    first = math.pi if count <= 2 else -math.pi / 2 - (math.pi / count if count % 2 == 0 else 0)
    outward = [cmath.rect(1, first + math.tau * index / count) for index in range(count)]
    centres = [orbit * direction for direction in outward]

    nodes, arrows = [], []
    crowded = np.count_nonzero(model.transition) > LABELLED_ARROWS
    for i, name in enumerate(states):
        likeliest = [
            k for k in np.argsort(-model.emission[i], kind="stable") if model.emission[i, k]
        ]
        emissions = [(symbols[k], model.emission[i, k]) for k in likeliest[:LISTED_SYMBOLS]]
        nodes.append(Node(name, centres[i], emissions, len(likeliest) > LISTED_SYMBOLS))
        if model.start[i]:
            arrows.append(Arrow(None, name, model.start[i], *_entrance(centres[i], outward[i])))
        for j in np.flatnonzero(model.transition[i]).tolist():
            points, label = (
                _loop(centres[i], outward[i]) if i == j else _arc(centres[i], centres[j])
            )
            labelled = not crowded or j == model.transition[i].argmax()
            arrows.append(
                Arrow(name, states[j], model.transition[i, j], points, label if labelled else None)
            )

    corners = [centre + RADIUS * side for centre in centres for side in (1 + 1j, -1 - 1j)]
    extent = np.array(corners + [a.label_at for a in arrows if a.label_at is not None])
    margin = LOOP if crowded else 34
    left, top = extent.real.min() - margin, extent.imag.min() - margin
    width, height = np.ptp(extent.real) + 2 * margin, np.ptp(extent.imag) + 2 * margin
    return Diagram(nodes, arrows, f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}")


def _turned(direction: complex, degrees: float) -> complex:
    return direction * cmath.rect(1, math.radians(degrees))


def _arc(source: complex, target: complex) -> tuple[list[complex], complex]:
    """Returns an arrow that bows to its left, so that the one coming back stays clear of it."""
    along = (target - source) / abs(target - source)
    bow = 65 * RADIUS / abs(target - source)  # Long arrows bow less, to miss the states between.
    leave, arrive = _turned(along, -bow), _turned(-along, bow)
    tail, head = source + RADIUS * leave, target + (RADIUS + 9) * arrive
    pull = abs(head - tail) / 3
    a, b = tail + pull * leave, head + pull * arrive
    # Long arrows cross one another half-way, so their labels sit on the line, before that.
    t, aside = (0.5, 17) if pull < RADIUS else (0.27, 0)
    on_curve = (1 - t) ** 3 * tail + 3 * t * (1 - t) * ((1 - t) * a + t * b) + t**3 * head
    return [tail, a, b, head], on_curve + aside * _turned(along, -90)


def _loop(centre: complex, outward: complex) -> tuple[list[complex], complex]:
    reach = [(RADIUS, -17), (RADIUS + LOOP, -22), (RADIUS + LOOP, 22), (RADIUS + 9, 17)]
    points = [centre + distance * _turned(outward, degrees) for distance, degrees in reach]
    return points, centre + (RADIUS + LOOP + 8 * abs(outward.real)) * outward


def _entrance(centre: complex, outward: complex) -> tuple[list[complex], complex]:
    side = _turned(outward, 50)
    tail, head = centre + (RADIUS + 42) * side, centre + (RADIUS + 9) * side
    return [tail, tail, tail, head], centre + (RADIUS + 56 + 12 * abs(side.real)) * side
