"""What a reader decided about entries of the index. Each decision is a line of a dictionary."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from hmmcore.dictionary.entries import entry_line
from hmmcore.dictionary.merges import last_heading, merge_line

Action = Literal["reject", "label", "merge", "apart"]

_APART_LINE = re.compile(r"# ([^\t\n]+)\t≠\t([^\t\r\n]+)")
_WORD_OF_LINE = re.compile(r'"?([^\t,;，/"]+?)"?(?:[\t,;，/]| [A-Z_0]+\s*$)')


class Decision(NamedTuple):
    task: str
    """What is no name may still be a word, so a decision holds for one task."""
    text: str
    action: Action
    """The action "apart" says that two names are not one person, so no merge is proposed."""
    value: str = ""
    """The label, the heading to list `text` under, or the name to keep it apart from."""

    def line(self) -> str:
        match self.action:
            case "merge":
                return merge_line(self.text, self.value)
            case "apart":
                return f"# {self.text}\t≠\t{self.value}"
            case "label":
                return entry_line(self.text, label=self.value)
        return entry_line(self.text, 0)


Decisions = tuple[Decision, ...]


def with_decisions(made: Iterable[Decision], added: Iterable[Decision]) -> Decisions:
    """Adds decisions. A new one takes the place of those that it contradicts.

    A rejection only outranks a name's label and merge, so undoing it brings them back.
    """
    kept = {_subject(decision): decision for decision in made}
    for decision in added:
        task, text, action, value = decision
        overruled = [decision]
        if action in ("label", "merge"):
            overruled.append(Decision(task, text, "reject"))
        if action in ("merge", "apart"):
            merges = {old.text: old.value for old in kept.values() if old[::2] == (task, "merge")}
            overruled.append(decision._replace(action="apart"))
            if last_heading(value, merges) == text:
                overruled.append(Decision(task, value, "merge"))
            elif last_heading(value, merges) == last_heading(text, merges):
                overruled.append(Decision(task, text, "merge"))
        for each in overruled:
            kept.pop(_subject(each), None)
        kept[_subject(decision)] = decision
    return tuple(kept.values())


def decided_lists(decisions: Decisions, sources: Sequence[str]) -> list[list[str]]:
    """Returns the lines of the decisions, and then those of each list that they do not overrule."""
    rejected = {each.text for each in decisions if each.action == "reject"}
    in_force = [each for each in decisions if each.action != "label" or each.text not in rejected]
    labelled = {each.text for each in in_force if each.action == "label"}

    def stands(line: str) -> bool:
        return not (labelled and (word := _WORD_OF_LINE.match(line)) and word[1] in labelled)

    given = (list(filter(stands, source.split("\n"))) for source in sources)
    return [list(map(Decision.line, in_force)), *given]


def pairs_kept_apart(lines: str) -> list[tuple[str, str]]:
    return _APART_LINE.findall(lines)


def _subject(decision: Decision) -> tuple[object, ...]:
    """Two decisions with the same subject cannot both stand."""
    task, text, action, value = decision
    return task, frozenset([text, value]) if action == "apart" else text, action
