"""A `TrellisView` is what is on screen at one step: the cells, and the lines between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmmweb.display import probabilities
from hmmweb.display.trellis.cursor import Cursor
from hmmweb.display.trellis.tables import Arithmetic, Tables

COLUMNS = 24
ROWS = 8


class TrellisCell(NamedTuple):
    position: int
    score: float | None
    """The score is None until a step fills the cell."""
    shade: int
    on_path: bool
    pointer: int | None
    """Viterbi came to the cell from this state."""


class Line(NamedTuple):
    """A line runs from a row of the column before `column` to a row of `column`, as shown."""

    column: int
    source_row: int | None
    """This is None when that state's row is hidden."""
    target_row: int
    kind: str


@dataclass(frozen=True, eq=False)
class TrellisView:
    """A step fills a column, from the end for the backward table. Viterbi then traces back."""

    tables: Tables
    cursor: Cursor
    is_weighted: bool = False
    """A context model's scores are weighted, so they are no probabilities and may pass 1."""

    @property
    def length(self) -> int:
        return len(self.tables.tokens)

    @property
    def steps(self) -> int:
        traces_back = self.cursor.table == "viterbi" and self.tables.path
        return self.length * (2 if traces_back else 1)

    @property
    def step(self) -> int:
        """`steps` itself stands for the finished table."""
        return self.steps if self.cursor.step is None else min(self.cursor.step, self.steps)

    @property
    def phase(self) -> str:
        if self.step == self.steps:
            return "finished"
        return "filling" if self.step < self.length else "tracing"

    @cached_property
    def frontier(self) -> int:
        """Returns the position that this step is about."""
        if self.phase == "finished":
            return min(1, self.length - 1)
        if self.phase == "tracing" or self.cursor.table == "backward":
            return self.length - 1 - self.step % self.length
        return self.step

    @cached_property
    def filled(self) -> range:
        if self.phase != "filling":
            return range(self.length)
        backward = self.cursor.table == "backward"
        return range(self.frontier, self.length) if backward else range(self.frontier + 1)

    @cached_property
    def traced(self) -> range:
        """Returns the positions at which the best path is drawn."""
        if self.phase == "filling" or not self.tables.path:
            return range(0)
        return range(self.frontier if self.phase == "tracing" else 0, self.length)

    @cached_property
    def position(self) -> int:
        wanted = self.cursor.position
        return wanted if wanted is not None and wanted in self.filled else self.frontier

    @cached_property
    def state(self) -> int:
        if self.cursor.state is not None and self.cursor.state < len(self.tables.states):
            return self.cursor.state
        if self.tables.path and self.position in self.traced:
            return self.tables.path[self.position]
        return int(self.tables.scores[self.cursor.table][self.position].argmax())

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return self.tables.arithmetic(self.cursor.table, self.position, self.state)

    @cached_property
    def columns(self) -> range:
        """Pages overlap by a column, so that the one a cell is computed from is always in sight."""
        behind = 0 if self.cursor.table == "backward" else 1
        page = min(max(0, self.position - behind), max(0, self.length - 2)) // (COLUMNS - 1)
        first = page * (COLUMNS - 1)
        return range(first, min(first + COLUMNS, self.length))

    @cached_property
    def rows(self) -> list[int]:
        """Lists the states to show: of many, the best path's, the chosen sum's, the likeliest."""
        tables = self.tables
        if self.cursor.all_states or len(tables.states) <= 1.5 * ROWS:
            return list(tables.order)
        posterior = tables.scores["posterior"][self.columns]
        rows = {tables.path[position] for position in self.columns} if tables.path else set()
        rows.update(posterior.argmax(axis=1).tolist())
        others = [s for s in np.argsort(-posterior.max(axis=0)).tolist() if s not in rows]
        rows.update(others[: max(2, ROWS - len(rows))], [self.state])
        if self.cursor.table != "posterior":
            rows.update(route.state for route in self.arithmetic.routes[:1])
        return [state for state in tables.order if state in rows]

    @cached_property
    def cells(self) -> dict[int, list[TrellisCell]]:
        """Gives each row's state its cells. A shade is the cell's share of its column."""
        cells: dict[int, list[TrellisCell]] = {state: [] for state in self.rows}
        is_viterbi, path = self.cursor.table == "viterbi", self.tables.path or []
        for position in self.columns:
            scores = self.tables.scores[self.cursor.table][position]
            total = np.logaddexp.reduce(scores)
            has_pointers = is_viterbi and not self.tables.breaks_before(position)
            pointers = self.tables.back_pointers(position) if has_pointers else None
            best = path[position] if position in self.traced else None
            for state, row in cells.items():
                score = float(scores[state]) if position in self.filled else None
                if score is None or score == -np.inf:
                    row.append(TrellisCell(position, score, 0, False, None))
                    continue
                shade = probabilities.shade(np.exp(score - total))
                pointer = pointers[state] if pointers else None
                row.append(TrellisCell(position, score, shade, state == best, pointer))
        return cells

    @property
    def lines(self) -> list[Line]:
        """Lists the back-pointers, the routes to the chosen cell, and last the best path."""
        row_of = {state: row for row, state in enumerate(self.rows)}
        first, path = self.columns.start, self.tables.path or []
        lines = []
        for row, cells in enumerate(self.cells.values()):
            for column, cell in enumerate(cells):
                if column and cell.pointer is not None:
                    kind = "pointer" if cell.shade else "pointer faint"
                    lines.append(Line(column, row_of.get(cell.pointer), row, kind))
        if self.cursor.table != "posterior" and self.phase != "tracing":
            column, chosen = self.position - first, row_of[self.state]
            for route in self.arithmetic.routes:
                if route.state in row_of and route.score > -np.inf:
                    other = row_of[route.state]
                    backward = self.cursor.table == "backward"
                    ends = (column + 1, chosen, other) if backward else (column, other, chosen)
                    lines.append(Line(*ends, "route"))
        return lines + [
            Line(position - first, row_of[path[position - 1]], row_of[path[position]], "path")
            for position in self.columns[1:]
            if position - 1 in self.traced and not self.tables.breaks_before(position)
        ]

    def figure(self, score: float) -> str:
        return (
            probabilities.logarithm(score)
            if self.cursor.logarithms
            else probabilities.from_logarithm(score)
        )

    def cell_figure(self, score: float) -> str:
        """Posteriors lie between 0 and 1, and are easiest to compare as they are."""
        is_posterior = self.cursor.table == "posterior"
        return probabilities.brief(np.exp(score)) if is_posterior else self.figure(score)
