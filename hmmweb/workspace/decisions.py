"""What a reader decided about entries of the index. Each is a line of a dictionary file."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from hmmcore.dictionary.entries import entry_line

# To the library this is a comment, since a merge changes no span.
_MERGE_LINE = re.compile(r"# ([^\t\n]+)\t=\t([^\t\n]+)")


class Decision(NamedTuple):
    task: str
    """What is no name may still be a word, so a decision holds for one task."""
    text: str
    action: Literal["reject", "label", "merge"]
    value: str = ""
    """The label, or the heading to list `text` under."""

    def line(self) -> str:
        if self.action == "merge":
            return f"# {self.text}\t=\t{self.value}"
        if self.action == "label":
            return entry_line(self.text, label=self.value)
        return entry_line(self.text, 0)


Decisions = tuple[Decision, ...]


def with_decisions(made: Iterable[Decision], added: Iterable[Decision]) -> Decisions:
    """A new decision takes the place of those that it contradicts."""
    kept = {decision[:3]: decision for decision in made}
    for decision in added:
        task, text, action, value = decision
        for overruled in (action, "label", "merge") if action == "reject" else (action, "reject"):
            kept.pop((task, text, overruled), None)
        if action == "merge":
            merges = {old.text: old.value for old in kept.values() if old[::2] == (task, "merge")}
            if _heading(value, merges) == text:
                kept.pop((task, value, "merge"), None)
        kept[decision[:3]] = decision
    return tuple(kept.values())


def headings_in(dictionary: str) -> dict[str, str]:
    """For each entry that the lines of a dictionary merge, the heading that it ends up under."""
    merges = dict(reversed(_MERGE_LINE.findall(dictionary)))
    headings = {text: _heading(text, merges) for text in merges}
    return {text: heading for text, heading in headings.items() if text != heading}


def _heading(text: str, merges: dict[str, str]) -> str:
    seen = set()
    while text in merges and text not in seen:
        seen.add(text)
        text = merges[text]
    return text
