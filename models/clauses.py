"""Clauses of Chinese, and putting something else in the place of one of their spans."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hmmcore.corpus import Sentence

_CLAUSE = re.compile(r"[^，。！？；,!?;]+[，。！？；]?")
_LONGEST_CLAUSE = 30

Slot = tuple[Sentence, int]
"""A clause, and which of its spans gives way."""


def clauses_of(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Those that hold a span, and no part of one. The tokens are characters."""
    for tokens, spans, _ in sentences:
        for clause in _CLAUSE.finditer("".join(tokens)) if spans else ():
            first, end = clause.span()
            own = [(a - first, b - first, label) for a, b, label in spans if a < end and first < b]
            if own and all(0 <= a < b <= end - first for a, b, _ in own):
                yield Sentence(clause[0], own)


def slots_in(
    sentences: Iterable[Sentence], lengths: range = range(2, _LONGEST_CLAUSE + 1)
) -> dict[str, list[Slot]]:
    """Returns, by label, the places of the spans of these lengths that touch no other span."""
    slots = defaultdict(list)
    for clause in clauses_of(sentences):
        edges = [edge for span in clause.spans for edge in span[:2]]
        for number, (start, end, label) in enumerate(clause.spans):
            # Not 中 in 中美, nor 北京 in 北京海淀: no other name would stand so.
            stands_alone = end - start in lengths and edges.count(start) == edges.count(end) == 1
            if stands_alone and len(clause.tokens) <= _LONGEST_CLAUSE:
                slots[str(label)].append((clause, number))
    return slots


def slots_of(templates: Iterable[str]) -> dict[str, list[Slot]]:
    """Of sentences in which a label in braces stands for a span, and {O} for a thing."""
    slots = defaultdict(list)
    for template in templates:
        for match in re.finditer(r"\{(\w+)\}", template):
            slots[match[1]].append((Sentence(template, [(*match.span(), match[1])]), 0))
    return slots


def text_in(slot: Slot) -> str:
    (tokens, spans, _), number = slot
    return "".join(tokens[slice(*spans[number][:2])])


def swapped(slots: Sequence[Slot], fillers: Iterable[str], label: str | None) -> Iterator[Sentence]:
    """Each filler in one of the slots, with this label or none."""
    choose = random.Random(len(slots)).choice
    for filler in fillers:
        yield filled(choose(slots), [(filler, label)])


def filled(slot: Slot, pieces: Iterable[tuple[str, str | None]]) -> Sentence:
    """With these texts in a row, each with its label or none."""
    (tokens, spans, _), number = slot
    text, (start, end, _) = "".join(tokens), spans[number]
    written, own = text[:start], list(spans[:number])
    for piece, label in pieces:
        own += [(len(written), len(written + piece), label)] if label else []
        written += piece
    shift = len(written) - end
    own += [(a + shift, b + shift, label) for a, b, label in spans[number + 1 :]]
    return Sentence(written + text[end:], own)
