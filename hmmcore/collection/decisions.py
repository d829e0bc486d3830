"""What a reader decided about entries of the index. Each decision is a line of a dictionary."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from hmmcore.dictionary.entries import entry_line
from hmmcore.dictionary.merges import last_heading, merge_line


class Decision(NamedTuple):
    task: str
    """What is no name may still be a word, so a decision holds for one task."""
    text: str
    action: Literal["reject", "label", "merge"]
    value: str = ""
    """The label, or the heading to list `text` under."""

    def line(self) -> str:
        if self.action == "merge":
            return merge_line(self.text, self.value)
        if self.action == "label":
            return entry_line(self.text, label=self.value)
        return entry_line(self.text, 0)


Decisions = tuple[Decision, ...]


def with_decisions(made: Iterable[Decision], added: Iterable[Decision]) -> Decisions:
    """Adds decisions. A new one takes the place of those that it contradicts."""
    kept = {decision[:3]: decision for decision in made}
    for decision in added:
        task, text, action, value = decision
        for overruled in (action, "label", "merge") if action == "reject" else (action, "reject"):
            kept.pop((task, text, overruled), None)
        if action == "merge":
            merges = {old.text: old.value for old in kept.values() if old[::2] == (task, "merge")}
            if last_heading(value, merges) == text:
                kept.pop((task, value, "merge"), None)
        kept[decision[:3]] = decision
    return tuple(kept.values())
