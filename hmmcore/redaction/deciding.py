"""The second step of redaction: which of the found spans are hidden, and where else they occur."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import regex

from hmmcore.analysis import Span
from hmmcore.collection.decisions import Decision, Decisions
from hmmcore.redaction.aliases import (
    holds_together,
    looks_like_a_name,
    names_somebody,
    owners_of_aliases,
)
from hmmcore.redaction.care import likely_enough
from hmmcore.redaction.finders.people import (
    NEVER_ENDING_A_NAME,
    is_doubtful,
    is_too_common_to_follow,
)
from hmmcore.redaction.labels import PERSON, USUAL
from hmmcore.redaction.searching import EDGE, Occurrence, SearchableText, spelling_of
from hmmcore.redaction.titles import surname_of

TASK = "redaction"
"""The task of a `Decision` here: `reject` keeps a name showing, and `label` hides it."""

_SHORTEST_FOLLOWED_NUMBER, _LONGEST_FOLLOWED = 5, 100
_MOST_LEFT = 3_000
_POSSESSIVE = ("'s", "’s")
_SPELLED = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?", regex.DOTALL)


class Choices(NamedTuple):
    labels: frozenset[str] = frozenset(USUAL)
    care: str = "normal"
    decisions: Decisions = ()


class Decided(NamedTuple):
    spans: list[Span]
    """What is hidden, in order and not overlapping."""
    headings: dict[str, str]
    """This maps a span's text to the name that it stands for, such as `SMITH` to John Smith."""


def decide(
    searched: SearchableText,
    found: Sequence[Span],
    choices: Choices,
    breaks: Iterable[tuple[int, int]] = (),
) -> Decided:
    """Chooses what to hide. No span will cover the `breaks`, which lie between two texts."""
    said = {spelling_of(d.text): d for d in choices.decisions if d.action in ("reject", "label")}
    said.pop("", None)
    kept = {spelling for spelling, decision in said.items() if decision.action == "reject"}
    added = [_as_found(decision) for decision in said.values() if decision.action == "label"]
    wanted = [s for s in found if s.label in choices.labels or s.source == "dictionary"]
    chosen = likely_enough(searched.text, wanted, choices.care)
    if not (chosen or added):
        return Decided([], {})
    sought = _Sought([*added, *filter(_is_followed, chosen)], kept, said)
    places = searched.search([*{*sought.sources, *sought.kept}])
    followed = [*filter(None, (sought.span_at(searched, place) for place in places))]
    # A word such as 高 or `will` is followed only to where the model has some doubt of it.
    followed += [
        span
        for span in (found if sought.sources else ())
        if is_too_common_to_follow(span.text)
        and is_doubtful(span)
        and spelling_of(span.text) in sought.sources
    ]
    decided = _without_overlaps(searched, [*chosen, *followed], sought, breaks)
    if not kept:
        return decided
    spared = [
        (start, end)
        for start, end, spelling in places
        if spelling in kept or (spelling in sought.kept and end - start == len(spelling))
    ]
    return Decided(list(_outside(decided.spans, spared)), decided.headings)


def left_showing(found: Sequence[Span], decided: Decided, length: int) -> Decided:
    """Returns the likeliest of the people that are not hidden, in a text of this length."""
    taken, left = bytearray(length), list[Span]()
    for start, end, *_ in decided.spans:
        taken[start:end] = b"\1" * (end - start)
    for span in sorted(filter(is_doubtful, found), key=itemgetter(4), reverse=True):
        if len(left) >= _MOST_LEFT and span.probability != left[-1].probability:
            break
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * len(span.text)
            left.append(span)
    return Decided(sorted(left), {})


def _as_found(decision: Decision) -> Span:
    return Span(0, 0, " ".join(decision.text.split()), decision.value, 1.0, "pin")


def _outside(spans: list[Span], spared: list[tuple[int, int]]) -> Iterator[Span]:
    """Yields the spans that the user asked for, and those that lie in none of these stretches."""
    starts = [start for start, _ in spared]
    reaches = list(accumulate((end for _, end in spared), max, initial=0))
    for span in spans:
        letters = _SPELLED.search(span.text)
        first, last = letters.span() if letters else (0, len(span.text))
        if (
            span.source == "pin"
            or reaches[bisect_right(starts, span.start + first)] < span.start + last
        ):
            yield span


def _is_followed(span: Span) -> bool:
    """Tells whether a hidden span is to be hidden wherever else it is spelled."""
    if is_doubtful(span):
        return looks_like_a_name(span.text)
    if span.source == "model" and len(span.text) > _LONGEST_FOLLOWED:
        return False
    if span.label == PERSON:
        return len(span.text) > 1 or span.source != "model" or bool(surname_of(span.text))
    is_short_number = len(span.text) < _SHORTEST_FOLLOWED_NUMBER and not span.text.isalpha()
    return span.source == "dictionary" or not (is_short_number or len(span.text) == 1)


class _Sought:
    """The spellings to look for: those of the hidden spans, and their people's aliases.

    An alias that only kept people have is kept too, so keeping Barack Obama keeps Obama.
    """

    def __init__(self, hidden: list[Span], kept: set[str], said: dict[str, Decision]) -> None:
        self.sources: dict[str, Span] = {}
        """This maps each spelling to the span that it was taken from."""
        self.typed: set[str] = set()
        """The texts of the spans, just as they were found."""
        for span in hidden:
            if span.text not in self.typed:
                self.typed.add(span.text)
                self.sources.setdefault(spelling_of(span.text), span)
        self.sources.pop("", None)
        self.whole = set(self.sources)
        self.owners = owners_of_aliases(self.sources)
        self.kept = set(kept)
        for alias, owners in self.owners.items():
            if hidden_owners := [owner for owner in owners if owner not in kept]:
                self.sources.setdefault(alias, self.sources[hidden_owners[0]])
            elif alias not in said:
                self.kept.add(alias)

    def span_at(self, searched: SearchableText, place: Occurrence) -> Span | None:
        """Returns what is to be hidden at an occurrence of a spelling, if anything is."""
        start, end, spelling = place
        if not (source := self.sources.get(spelling)):
            return None
        piece, is_whole, edges = searched.text[start:end], spelling in self.whole, searched.edges
        if (
            piece in self.typed
            and not is_too_common_to_follow(piece)
            and edges[start] == edges[end] == EDGE
        ):
            is_meant = True
        elif source.label == PERSON:
            is_meant = names_somebody(searched, place, is_whole)
        elif source.source == "model" and source.label not in USUAL:
            is_meant = len(spelling) > 2 and not piece.islower() and len(piece) <= len(source.text)
        else:
            is_meant = len(piece) <= len(source.text) or bool(
                (len(spelling) > 6 or not piece.isascii())
                and holds_together(searched.folded[start:end])
            )
        decided_by = source.source if is_whole else "model"
        return (
            Span(start, end, piece, source.label, source.probability, decided_by)
            if is_meant
            else None
        )

    def heading_of(self, text: str) -> str:
        """Returns the name that a hidden text stands for: its one owner's, or else its own."""
        spelling = spelling_of(text)
        owners = self.owners.get(spelling, ())
        # Courts call several people 王某, so that is never taken for a 王 who is named in full.
        if len(owners) == 1 and "某" not in spelling + owners[0][2:]:
            return self.sources[owners[0]].text
        return self.sources[spelling].text if spelling in self.whole else text


def _without_overlaps(
    searched: SearchableText, spans: list[Span], sought: _Sought, breaks: Iterable[tuple[int, int]]
) -> Decided:
    """Widens spans to whole words. Where two overlap, the surer or longer one is left whole."""
    text, taken = searched.text, bytearray(len(searched.text))
    for start, end in breaks:
        taken[start:end] = b"\1" * (end - start)
    apart, headings = [], {}
    # A stable sort leaves first what the user said, then what was found, then what was followed.
    for span in sorted(
        spans,
        key=lambda s: (is_doubtful(s), s.start - s.end, s.source == "model", s.label not in USUAL),
    ):
        if taken.find(0, span.start, span.end) < 0:
            continue
        at, limit = searched.whole_words(*span[:2])
        # A plate starts with its province's character, which may be cut with the word before it.
        at, limit = span[:2] if span.label == "PLATE" else (at, limit)
        limit = span.end if text[span.end : limit] in NEVER_ENDING_A_NAME else limit
        while (start := taken.find(0, at, limit)) >= 0:
            at = end if (end := taken.find(1, start, limit)) >= 0 else limit
            taken[start:at] = b"\1" * (at - start)
            if (start, at) == span[:2]:
                own, name = span, span.text
            elif text[start:at] not in _POSSESSIVE and (
                letters := _SPELLED.search(text, start, at)
            ):
                own = Span(letters.start(), letters.end(), letters[0], *span[3:])
                name = span.text if span.text in own.text else own.text
            else:
                continue
            apart.append(own)
            if own.text not in headings:
                headings[own.text] = " ".join(sought.heading_of(name).split())
    return Decided(sorted(apart), headings)
