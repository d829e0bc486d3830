"""A token's tag says that it is outside any span, or gives its place in a span and the label.

Tag 0 is O. The rest are numbered 1 + 4 × label + place. Words have the one label 0.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import Arena, empty
from hmmcore.native.compiled import inlined, kernel

Tags = NDArray[np.int32]
Spans = NDArray[np.int32]

OUTSIDE = 0
PLACES = "BMES"
BEGIN, MIDDLE, END, SINGLE = range(4)


def tag_of(label: int, place: int) -> int:
    return 1 + 4 * label + place


def label_of(tags: Tags) -> Tags:
    """Returns the index of each tag's label, or -1 for O."""
    return (tags - 1) // 4


def has_place(tags: Tags, *places: int) -> NDArray[np.bool_]:
    return (tags != OUTSIDE) & np.isin((tags - 1) % 4, places)


@kernel
def write_tags(spans: Spans, tags: Tags) -> Tags:
    """Writes rows of (start, end, label) over `tags`. The label -1 writes O."""
    for start, end, label in spans:
        tags[start:end] = OUTSIDE if label < 0 else 1 + 4 * label + MIDDLE
        if label >= 0:
            tags[start] = 1 + 4 * label + BEGIN
            tags[end - 1] = 1 + 4 * label + (SINGLE if end - start == 1 else END)
    return tags


@kernel
def read_spans(tags: Tags, arena: Arena) -> Spans:
    """Reads rows of (start, end, label) from a legal sequence of tags."""
    spans, count = empty(arena, (len(tags), 3), np.int32), 0
    for t in range(len(tags)):
        if tags[t] != OUTSIDE:
            label, place = tags[t] - 1 >> 2, tags[t] - 1 & 3
            if place in (BEGIN, SINGLE):
                spans[count, 0], spans[count, 2] = t, label
            if place in (END, SINGLE):
                spans[count, 1] = t + 1
                count += 1
    return spans[:count]


@inlined
def glue(tags: Tags, emissions: np.ndarray, t: int, never: float) -> None:
    """Forbids a span to start or end just before token t. `tags` are those of the states."""
    for j in range(len(tags)):
        place = (tags[j] - 1) % 4 if tags[j] != OUTSIDE else MIDDLE
        if place in (BEGIN, SINGLE):
            emissions[t, j] = never
        if place in (END, SINGLE):
            emissions[t - 1, j] = never


@kernel
def mark_neighbours(tags: Tags) -> Tags:
    """Doubles each tag, plus 1 where a span starts right after one of its own label.

    The result indexes the names of a scheme, which IOB1 needs this for.
    """
    before = OUTSIDE
    for t in range(len(tags)):
        tag = tags[t]
        tags[t] = 2 * tag + ((tag - 1) // 4 == (before - 1) // 4 and (before - 1) % 4 >= END)
        before = tag
    return tags
