"""A model's hidden states and the legal moves between them.

A state is a tag; the context kind also splits O by the entity just before it. The tags decide
the state, so each labelling is exactly one path, and different paths are different readings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats, Indices, Lattice, edge_ends
from hmmcore.inference.semirings import BestOverEntities
from hmmcore.inference.shapes.entities import over_entities
from hmmcore.native.compiled import inlined
from hmmcore.scoring.tags import (
    BEGIN,
    END,
    MIDDLE,
    OUTSIDE,
    PLACES,
    SINGLE,
    Tags,
    has_place,
    label_of,
    tag_of,
)
from hmmcore.tasks import Task

FACETS = "state", "tag", "type", "closes", "previous", "previous_closes"


@dataclass(frozen=True, eq=False)
class Graph:
    names: list[str]
    tags: Tags
    """Each state's tag."""
    shown_names: Sequence[str]
    """The labels that a user knows."""
    shown: Tags
    """Each state's index into `shown_names`."""
    first_source: Indices
    first_edge: Indices
    state_after: Tags
    """The state for [previous tag, tag], or -1. Before a sequence the tag is O."""
    origin: int
    """The state that a sequence is taken to start from."""

    @cached_property
    def ends(self) -> tuple[NDArray[np.intp], ...]:
        return edge_ends(self.first_source, self.first_edge)

    @cached_property
    def opening_edges(self) -> Tags:
        """The edge from the origin into each state, or -1."""
        sources, targets = self.ends
        edges = np.full(len(self.tags), -1, np.int32)
        edges[targets[sources == self.origin]] = np.flatnonzero(sources == self.origin)
        return edges

    @cached_property
    def start(self) -> Floats:
        return np.where(self.opening_edges >= 0, 0.0, -np.inf)

    @cached_property
    def stop(self) -> Floats:
        return np.where(has_place(self.tags, BEGIN, MIDDLE), -np.inf, 0.0)

    @cached_property
    def continues(self) -> NDArray[np.bool_]:
        """Whether each state's token belongs to the same span as the token before it."""
        return has_place(self.tags, MIDDLE, END)

    @cached_property
    def entity_ring(self) -> BestOverEntities | None:
        """The semiring for this graph's shape, if it is one of entities with O split by type."""
        types = int((self.tags == OUTSIDE).sum()) - 1
        return over_entities(types, *self.ends) if types > 0 else None

    def edges(self, sources: Tags | int, targets: Tags | int) -> Tags:
        shifts = self.first_edge[:-1].astype(np.int32) - self.first_source.astype(np.int32)
        return shifts[targets] + sources

    def lattice(self, moves: Floats, emissions: Floats, bounds: NDArray[np.int64]) -> Lattice:
        """Makes a lattice. `moves` has a row for each position, or one row for all."""
        in_turn = np.arange(len(emissions), dtype=np.uint32)
        rows = in_turn if len(moves) > 1 else np.zeros_like(in_turn)
        return Lattice(
            self.first_source,
            self.first_edge,
            self.start,
            self.stop,
            moves,
            rows,
            emissions,
            in_turn,
            bounds,
        )

    def facets(self) -> dict[str, NDArray[np.integer]]:
        """Returns for each edge everything about it that a stream can name."""
        sources, targets = self.ends
        before, tags = self.tags[sources], self.tags[targets]
        closes, closed = (has_place(each, END, SINGLE).astype(np.int32) for each in (tags, before))
        return dict(
            zip(FACETS, (targets, tags, label_of(tags), closes, sources, closed), strict=True)
        )


def graph_for(task: Task, labels: Sequence[str], remembers: bool) -> Graph:
    """Makes a task's graph, with the states that can precede any one state numbered in a row."""
    types = range(len(labels))
    if task == "tags":
        states = [(tag_of(k, SINGLE), 0) for k in types]
        return _graph(states, list(labels), labels, label_of, lambda tag: 0)
    if task == "words":
        places = MIDDLE, BEGIN, END, SINGLE
        states, names = [(tag_of(0, place), 0) for place in places], [PLACES[p] for p in places]
        return _graph(states, names, PLACES, lambda tags: tags - 1, lambda tag: 0)
    after = [(OUTSIDE, k + 1) for k in types] if remembers else []
    inside = [
        (tag_of(k, place), 0)
        for pair in ((END, SINGLE), (BEGIN, MIDDLE))
        for k in types
        for place in pair
    ]
    names = ["O", *(f"O after {labels[k - 1]}" for _, k in after)]
    names += [f"{PLACES[(tag - 1) % 4]}-{labels[(tag - 1) // 4]}" for tag, _ in inside]
    return _graph(
        [(OUTSIDE, 0), *after, *inside],
        names,
        ("O", *labels),
        lambda tags: label_of(tags) + 1,
        lambda tag: remembers * ((tag + 3) // 4),
    )


def _graph(
    states: list[tuple[int, int]],
    names: list[str],
    shown_names: Sequence[str],
    shown: Callable[[Tags], Tags],
    memory: Callable[[int], int],
) -> Graph:
    """Makes a graph whose `states` are (tag, what it remembers of the tag before, or 0)."""
    tags = np.array([tag for tag, _ in states], np.int32)
    numbers = {state: number for number, state in enumerate(states)}
    every_tag = np.arange(tags.max() + 1, dtype=np.int32)
    is_open, continues = has_place(every_tag, BEGIN, MIDDLE), has_place(every_tag, MIDDLE, END)
    same_label = label_of(every_tag)[:, None] == label_of(every_tag)
    legal = np.where(is_open[:, None], continues & same_label, ~continues)
    state_after = np.full(legal.shape, -1, np.int32)
    for before, tag in np.argwhere(legal).tolist():
        state_after[before, tag] = numbers.get((tag, memory(before)), numbers.get((tag, 0), -1))
    follows = state_after[tags[:, None], tags] == np.arange(len(tags))
    opens_alike = (state_after[tags] == state_after[OUTSIDE]).all(axis=1) & ~continues[tags]
    return Graph(
        names,
        tags,
        shown_names,
        shown(tags),
        follows.argmax(axis=0).astype(np.uint32),
        np.cumsum([0, *follows.sum(axis=0)]).astype(np.uint32),
        state_after,
        int(state_after[OUTSIDE, tags[opens_alike.argmax()]]),
    )


@inlined
def open_sequence(opening_edges: Tags, moves: np.ndarray, emissions: np.ndarray) -> None:
    """Adds the move from the origin to a first token's emission, as a lattice has no such move.

    `moves` and `emissions` are that token's rows.
    """
    for j in range(len(opening_edges)):
        if opening_edges[j] >= 0:
            emissions[j] += moves[opening_edges[j]]
