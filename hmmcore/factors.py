"""A lattice taken apart into the scores that add up to it, each able to say what it stands for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Literal, NamedTuple

import numpy as np

from hmmcore.errors import Message
from hmmcore.inference import Lattice
from hmmcore.model import Model
from hmmcore.scoring.streams import Column
from hmmcore.scoring.tables import Part, entries_under, key_at
from hmmcore.scoring.views import (
    BEGINNING,
    CASE,
    COMMONNESS,
    ENDING,
    LISTS,
    MARK,
    OPENING,
    SHAPE,
    SYMBOL,
    Views,
)
from hmmcore.scoring.word_classes import CLASSES, UNKNOWN_CLASSES
from hmmcore.tags import BEGIN, END, SINGLE, Tags, has_place
from hmmcore.tokens import Tokens


class Account(NamedTuple):
    description: Message
    count: int | None = None
    total: int | None = None


class Source(NamedTuple):
    kind: Literal["transition", "emission", "evidence"]
    scores: Lattice
    accounts: Callable[[Tags, int], list[Account]]
    """Of what a path is scored for at a position: in the fullest context, then in less."""


def sources_of(model: Model, tokens: Tokens) -> Iterator[Source]:
    return (_textbook_sources if model.kind == "textbook" else _context_sources)(model, tokens)


def _textbook_sources(model: Model, tokens: Tokens) -> Iterator[Source]:
    scorer, names, words = model.textbook, model.graph.names, tokens.strings()
    whole, emitted = scorer.lattice(tokens), scorer.emission_counts(words)

    def move(path: Tags, t: int) -> list[Account]:
        if t in tokens.bounds:
            counts, said = (
                scorer.start_counts,
                Message("the text starts in %(state)s", state=names[path[t]]),
            )
        else:
            counts = scorer.transition_counts[path[t - 1]]
            said = Message(
                "%(state)s follows %(before)s", state=names[path[t]], before=names[path[t - 1]]
            )
        return [Account(said, int(counts[path[t]]), int(counts.sum()))]

    def emission(path: Tags, t: int) -> list[Account]:
        said = Message("%(state)s emits “%(token)s”", state=names[path[t]], token=words[t])
        return [Account(said, int(emitted[t, path[t]]), int(scorer.state_counts[path[t]]))]

    yield Source("transition", whole._replace(emissions=np.zeros_like(whole.emissions)), move)
    yield Source(
        "emission", whole._replace(start=model.graph.start, moves=0 * whole.moves), emission
    )


def _context_sources(model: Model, tokens: Tokens) -> Iterator[Source]:
    scorer, marks = model.context, model.marks(tokens)
    witness = _Witness(model, tokens, tokens.strings(), scorer.views(tokens, marks))
    *shares, span_share = np.eye(len(scorer.family.streams) + 1)
    for number, (stream, share) in enumerate(zip(scorer.family.streams, shares, strict=True)):
        scores = scorer.lattice(tokens, marks, scorer.mixture(share))
        emits = isinstance(stream.outcome, Column)
        yield Source(
            "emission" if emits else "transition", scores, partial(witness.accounts, number)
        )

    def opening(path: Tags, t: int) -> list[Account]:
        token = witness.words[t]
        if has_place(model.graph.tags[path[t]], BEGIN, SINGLE):
            return [
                Account(Message("the fixed score for starting a span at “%(token)s”", token=token))
            ]
        return [Account(Message("no span starts at “%(token)s”", token=token))]

    yield Source("transition", scorer.lattice(tokens, marks, scorer.mixture(span_share)), opening)


@dataclass(frozen=True)
class _Witness:
    """Quotes the counts behind a stream's score."""

    model: Model
    tokens: Tokens
    words: list[str]
    views: Views

    def accounts(self, stream: int, path: Tags, t: int) -> list[Account]:
        scorer, graph = self.model.context, self.model.graph
        sequence = np.searchsorted(self.tokens.bounds, t, "right")
        own = slice(*self.tokens.bounds[sequence - 1 : sequence + 1].tolist())
        edge = graph.edges(path[t - 1] if t > own.start else graph.origin, path[t])
        place = _Place(self.model, self.words[own], self.views[own], path[own], t - own.start)

        def seen(number: int) -> int:
            part, table = scorer.layout.parts[number], scorer.table
            template = scorer.layout.templates.index(part.template)
            row = entries_under(
                table, key_at(table, template, self.views[own], place.t + part.last)
            )
            entries, cell = table.entries[row], scorer.layout.entry_cells(part, edge)
            wanted = (entries["part"] == number) & (entries["cell"] == cell)
            return int(scorer.arrays["entry_counts"][row][wanted].sum())

        _, *parts = scorer.layout.parts_of(stream)
        spec, accounts = scorer.family.streams[stream], []
        for outcomes, contexts in zip(parts[::2], parts[1::2], strict=True):
            if accounts and not scorer.layout.parts[outcomes].hidden:
                break
            said = place.describe(spec.outcome, scorer.layout.parts[contexts])
            count, total = seen(outcomes), seen(contexts)
            # Where single sightings are forgotten, a count of 0 might really be 1.
            known = total and (count or accounts or not spec.forgets)
            accounts.append(Account(said, count, total) if known else Account(said))
        return accounts


@dataclass(frozen=True)
class _Place:
    """One position on a path through one sequence, put into words."""

    model: Model
    words: list[str]
    views: Views
    path: Tags
    t: int

    def describe(self, outcome: Column | str, context: Part) -> Message:
        if self.model.task == "words":
            return self._describe_cut(outcome, context)
        names, state = self.model.graph.names, self.path[self.t]
        token, conditions = self.words[self.t], []
        name = (
            names[state]
            if {outcome, *context.hidden} & {"state"}
            else names[state].split(" after ")[0]
        )
        if "type" in context.hidden:
            name = self.model.graph.shown_names[self.model.graph.shown[state]]
        if isinstance(outcome, str):
            said = Message("“%(token)s” is %(state)s", token=token, state=name)
        elif outcome.offset == 0:
            said = Message("%(state)s emits %(thing)s", state=name, thing=self._thing(outcome))
        else:
            said = Message("%(state)s comes %(where)s", state=name, where=self._condition(outcome))
        if "previous" in context.hidden and self.t:
            conditions.append(Message("following %(state)s", state=names[self.path[self.t - 1]]))
        symbols = [column.offset for column in context.columns if column.view == SYMBOL]
        if before := [offset for offset in symbols if offset < 0]:
            conditions.append(self._condition(Column(SYMBOL, -1), min(before)))
        if after := [offset for offset in symbols if offset > 0]:
            conditions.append(self._condition(Column(SYMBOL, 1), max(after)))
        conditions += [
            self._condition(column)
            for column in context.columns
            if column.offset == 0 or (column.view != SYMBOL and column.offset < 0)
        ]
        distinct = {str(condition): condition for condition in conditions}.values()
        return reduce(
            lambda a, b: Message("%(first)s, %(second)s", first=a, second=b), distinct, said
        )

    def _describe_cut(self, outcome: Column | str, context: Part) -> Message:
        """Shows the characters that were taken into account, with a bar where this path cuts."""
        closes = has_place(self.model.graph.tags[self.path], END, SINGLE)
        offsets = [column.offset for column in context.columns]
        first = max(0, self.t + min(offsets, default=0))
        history = "|" if first == 0 or closes[first - 1] else "…"
        history += "".join(self.words[t] + "|" * int(closes[t]) for t in range(first, self.t))
        if isinstance(outcome, Column):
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

    def _condition(self, column: Column, farthest: int | None = None) -> Message:
        if column.offset == 0:
            return Message("given %(thing)s", thing=self._thing(column))
        if self.t + column.offset < 0:
            return Message("at the start of the sentence")
        if self.t + column.offset >= len(self.words):
            return Message("at the end of the sentence")
        if column.offset < 0:
            return Message("after %(thing)s", thing=self._thing(column, farthest))
        return Message("before %(thing)s", thing=self._thing(column, farthest))

    def _thing(self, column: Column, farthest: int | None = None) -> Message:
        first, last = sorted((column.offset, farthest or column.offset))
        words = self.words[max(0, self.t + first) : self.t + last + 1]
        token = ("" if self.model.reads_characters else " ").join(words)
        return {
            SYMBOL: Message("“%(token)s”", token=token),
            MARK: Message(
                "“%(token)s” as part of %(word)s", token=token, word=self._word_class(column)
            ),
            CASE: Message("capitals as in “%(token)s”", token=token),
            SHAPE: Message("a word shaped like “%(token)s”", token=token),
            ENDING: Message("the ending “%(token)s”", token=token[-3:]),
            BEGINNING: Message("the beginning “%(token)s”", token=token[:3]),
            COMMONNESS: Message("a word as common in small letters as “%(token)s”", token=token),
            OPENING: Message("that it opens the sentence"),
            LISTS: Message("a word on the same name lists as “%(token)s”", token=token),
        }[column.view]

    def _word_class(self, column: Column) -> Message:
        number = (self.views[self.t + column.offset, MARK] - 1) // 4
        if not UNKNOWN_CLASSES <= number < len(CLASSES):
            return Message("an unknown word")
        return {
            "nr": Message("a known personal name"),
            "ns": Message("a known place name"),
            "nt": Message("a known organisation"),
            "j": Message("an abbreviation"),
            "place": Message("a word on the list of places"),
            "term": Message("a technical term"),
        }.get(CLASSES[number], Message("a word usually tagged %(tag)s", tag=CLASSES[number]))
