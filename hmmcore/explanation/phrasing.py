"""What a stream scored at one position of a path, in plain words."""

from dataclasses import dataclass
from functools import reduce

from hmmcore.errors import Message
from hmmcore.model import Model
from hmmcore.scoring.streams import ViewAt
from hmmcore.scoring.tables import Part
from hmmcore.scoring.tags import END, SINGLE, Tags, has_place
from hmmcore.scoring.views import (
    BEGINNING,
    CASE,
    CLUSTER,
    COMMONNESS,
    ENDING,
    LISTS,
    MARK,
    OPENING,
    ROLE,
    SHAPE,
    SYMBOL,
    Views,
)
from hmmcore.scoring.word_classes import CLASS_SETS

_WORD_CLASSES = (
    (Message("an unknown word"), ("unknown 1", "unknown 2", "unknown 3")),
    (Message("an unknown word that starts with a surname"), ("surname and 1", "surname and 2")),
    (Message("an unknown word that sounds foreign"), ("transliteration",)),
    (Message("an unknown word in Latin letters"), ("short Latin", "long Latin")),
    (Message("a known personal name"), ("sure PER", "PER", "Latin PER", "nr")),
    (Message("a known place name"), ("sure LOC", "LOC", "short LOC", "Latin LOC", "ns")),
    (Message("a known organisation"), ("sure ORG", "ORG", "Latin ORG", "nt")),
    (Message("a possible personal name"), ("likely PER", "maybe PER", "PER or word")),
    (Message("a possible place name"), ("likely LOC", "maybe LOC", "LOC or word", "place")),
    (Message("a possible organisation"), ("likely ORG", "ORG or word")),
    (Message("a known foreign name"), ("foreign name",)),
    (Message("some other kind of name"), ("other name", "Latin name")),
    (Message("a surname"), ("surname",)),
    (Message("a word that often ends a place name"), ("ends LOC",)),
    (Message("a word that often ends an organisation's name"), ("ends ORG", "may end ORG")),
    (Message("a word that often comes before a person"), ("title",)),
    (Message("a word that often comes after a person"), ("noun after PER", "verb after PER")),
    (Message("a rare word"), ("rare", "attested")),
    (Message("a common word in Latin letters"), ("Latin word",)),
    (Message("a punctuation mark"), ("w", "、", "《", "》")),
    (Message("an abbreviation"), ("j",)),
    (Message("a technical term"), ("term",)),
    (Message("the name of a brand or a company"), ("brand",)),
    (Message("a form of address"), ("address",)),
    (Message("an office"), ("office",)),
)


@dataclass(frozen=True)
class Position:
    model: Model
    words: list[str]
    views: Views
    path: Tags
    t: int

    def describe(self, outcome: ViewAt | str, context: Part) -> Message:
        if self.model.task == "words":
            return self._describe_cut(outcome, context)
        names, state = self.model.graph.names, self.path[self.t]
        conditions = []
        name = (
            names[state]
            if {outcome, *context.hidden} & {"state"}
            else names[state].split(" after ")[0]
        )
        if "type" in context.hidden:
            name = self.model.graph.shown_names[self.model.graph.shown[state]]
        if isinstance(outcome, str):
            said = Message("the next state is %(state)s", state=name)
        elif outcome.offset == 0:
            said = Message("%(state)s emits %(thing)s", state=name, thing=self._thing(outcome))
        else:
            said = Message("%(state)s comes %(where)s", state=name, where=self._condition(outcome))
        if "previous" in context.hidden and self.t:
            conditions.append(Message("following %(state)s", state=names[self.path[self.t - 1]]))
        symbols = [column.offset for column in context.columns if column.view == SYMBOL]
        if before := [offset for offset in symbols if offset < 0]:
            conditions.append(self._condition(ViewAt(SYMBOL, -1), min(before)))
        if after := [offset for offset in symbols if offset > 0]:
            conditions.append(self._condition(ViewAt(SYMBOL, 1), max(after)))
        conditions += [
            self._condition(column)
            for column in context.columns
            if column.offset == 0 or (column.view != SYMBOL and column.offset < 0)
        ]
        distinct = {str(condition): condition for condition in conditions}.values()
        return reduce(
            lambda a, b: Message("%(first)s, %(second)s", first=a, second=b), distinct, said
        )

    def _describe_cut(self, outcome: ViewAt | str, context: Part) -> Message:
        """Shows the characters that were taken into account, with a bar where this path cuts."""
        closes = has_place(self.model.graph.tags[self.path], END, SINGLE)
        offsets = [column.offset for column in context.columns]
        first = max(0, self.t + min(offsets, default=0))
        history = "|" if first == 0 or closes[first - 1] else "…"
        history += "".join(self.words[t] + "|" * int(closes[t]) for t in range(first, self.t))
        if isinstance(outcome, ViewAt):
            if history == "|":
                return Message("“%(token)s” starts a word", token=self.words[self.t])
            if history == "…":
                return Message("“%(token)s” continues a word", token=self.words[self.t])
            return Message(
                "“%(token)s” follows “%(history)s”", token=self.words[self.t], history=history
            )
        history += self.words[self.t] if 0 in offsets else "□"
        if closes[self.t]:
            return Message("the word ends after “%(history)s”", history=history)
        return Message("the word goes on after “%(history)s”", history=history)

    def _condition(self, column: ViewAt, farthest: int | None = None) -> Message:
        if column.view == OPENING:
            return Message("which counts extra for a first word")
        if column.offset == 0:
            return Message("given %(thing)s", thing=self._thing(column))
        if self.t + column.offset < 0:
            return Message("at the start of the sentence")
        if self.t + column.offset >= len(self.words):
            return Message("at the end of the sentence")
        if column.offset < 0:
            return Message("after %(thing)s", thing=self._thing(column, farthest))
        return Message("before %(thing)s", thing=self._thing(column, farthest))

    def _thing(self, column: ViewAt, farthest: int | None = None) -> Message:
        first, last = sorted((column.offset, farthest or column.offset))
        words = self.words[max(0, self.t + first) : self.t + last + 1]
        token = ("" if self.model.reads_characters else " ").join(words)
        if column.view == MARK:
            word = self._word_class(column)
            return Message("“%(token)s” as part of %(word)s", token=token, word=word)
        return {
            SYMBOL: Message("“%(token)s”", token=token),
            CASE: Message("capitals as in “%(token)s”", token=token),
            SHAPE: Message("a word shaped like “%(token)s”", token=token),
            ENDING: Message("the ending “%(token)s”", token=token[-3:]),
            BEGINNING: Message("the beginning “%(token)s”", token=token[:3]),
            COMMONNESS: Message("a word as common in small letters as “%(token)s”", token=token),
            LISTS: Message("a word on the same name lists as “%(token)s”", token=token),
            ROLE: Message("a word used in names much as “%(token)s” is", token=token),
            CLUSTER: Message("a word close in meaning to “%(token)s”", token=token),
        }[column.view]

    def _word_class(self, column: ViewAt) -> Message:
        names = CLASS_SETS[self.model.classes].names
        name = names[(self.views[self.t + column.offset, MARK] - 1) // 4]
        found = (said for said, classes in _WORD_CLASSES if name in classes)
        return next(found, Message("a word usually tagged %(tag)s", tag=name))
