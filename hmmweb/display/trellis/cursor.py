"""A `Cursor` says where a reader is in a trellis. Each button carries one, and the server none."""

from dataclasses import dataclass, replace
from typing import Any

TABLES = ("viterbi", "forward", "backward", "posterior")


@dataclass(frozen=True)
class Cursor:
    table: str = "viterbi"
    step: int | None = None
    """A step of None shows the finished table."""
    position: int | None = None
    state: int | None = None
    """`position` and `state` name the chosen cell. If they are None, the step chooses it."""
    all_states: bool = False
    logarithms: bool = False

    @classmethod
    def parse(cls, text: str | None, default: "Cursor") -> "Cursor":
        table, *fields = (text or "").split(".")
        if table not in TABLES or len(fields) != 5 or max(map(len, fields)) > 9:
            return default
        step, position, state, all_states, logarithms = (
            int(field) if field.isdecimal() else None for field in fields
        )
        return cls(table, step, position, state, bool(all_states), bool(logarithms))

    def __str__(self) -> str:
        table, *numbers = vars(self).values()
        return ".".join(
            [table, *("" if number is None else str(int(number)) for number in numbers)]
        )

    def but(self, **changes: Any) -> "Cursor":
        return replace(self, **changes)

    def at_step(self, step: int | None) -> "Cursor":
        return replace(self, step=step, position=None, state=None)
