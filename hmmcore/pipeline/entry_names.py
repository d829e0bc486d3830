"""Applies a dictionary's labelled and removed entries to an entity model's own reading."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.labels import AMOUNTS, is_person
from hmmcore.pipeline.decoding import decode, text_spans
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.scorers import Scorers
from hmmcore.text.gaps import JOIN
from hmmcore.text.tokens import Offsets

_SURE_OF_A_LONGER_NAME = 0.5


def given_names(
    scorers: Scorers,
    text: str,
    passage: Passage,
    entries: list[Span],
    dictionary: Dictionary,
    is_common: Callable[[str], bool],
) -> list[Span]:
    """Returns the spans that the reading must have. One without a label must be no entity.

    The sentences concerned are first read with each entry in one piece but free to grow, which
    shows where it is part of a longer name, and where a removed entry would come out.
    """
    offsets = passage.tokens.offsets
    places = np.array([entry[:2] for entry in entries], np.int64).reshape(-1, 2)
    rows = offsets[:, 0].searchsorted(places)
    gaps = passage.gaps.copy()
    for (first, end), entry in zip(rows.tolist(), entries, strict=True):
        if entry.label in scorers.labels:
            gaps[first + 1 : end] = JOIN
    removed = dictionary.removed.occurrences(passage.tokens) if dictionary.removed else rows[:0]
    concerned = passage._replace(gaps=gaps).holding(np.append(rows[:, 0], removed[:, 0]))
    _, found, probabilities, _ = decode(scorers, concerned, 1.0)
    own = text_spans(scorers, text, concerned, found, probabilities)

    unwanted = set(map(tuple, _places(offsets, removed).tolist()))
    # Nor is a lone character of a removed name to stay behind.
    unwanted |= {(at, at + 1) for start, end in unwanted for at in range(start, end)}
    names = [span for span in own if span[:2] not in unwanted]
    given = list(_entries_or_longer(text, entries, names, is_common))
    if refused := [span for span in own if span[:2] in unwanted]:
        given += list(_blanks(scorers, passage, refused, given))
    return sorted(given, key=lambda span: span.start)


def _places(offsets: Offsets, rows: Offsets) -> Offsets:
    return offsets[rows[:, :2] - (0, 1), (0, 1)]


def _entries_or_longer(
    text: str, entries: list[Span], names: list[Span], is_common: Callable[[str], bool]
) -> Iterator[Span]:
    starts, ends = [name.start for name in names], [entry.end for entry in entries]
    done = 0
    for entry in entries:
        if entry.start < done:
            continue
        at = bisect_right(starts, entry.start) - 1
        if at >= 0 and names[at].end >= entry.end and names[at][:2] != entry[:2]:
            name = names[at]
            inside = entries[bisect_right(ends, name.start) : bisect_right(ends, name.end)]
            if name.start >= done and _is_longer_name(text, name, inside, is_common):
                # Of another label, it is the model's own reading, and as doubtful as that is.
                if name.label == entry.label:
                    yield name._replace(source="dictionary")
                done = name.end
                continue
        elif at > 0 and names[at].start == entry.start > done:
            fragment = names[at - 1]
            if fragment.place == (entry.start - 1, entry.start, entry.label):
                entry = entry._replace(start=fragment.start, text=text[fragment.start : entry.end])
        yield entry
        done = entry.end


def _is_longer_name(
    text: str, name: Span, inside: list[Span], is_common: Callable[[str], bool]
) -> bool:
    """Tells whether the model's `name` is a longer form of the entries `inside` it.

    林黛玉 is one of 黛玉. 贾母道 is none of 贾母, nor is 宝玉黛玉 of its two halves.
    """
    if (name.probability or 0) < _SURE_OF_A_LONGER_NAME:
        return False
    is_filled = len(inside) > 1 and sum(len(entry.text) for entry in inside) == len(name.text)
    if is_filled and all(each.label == name.label or is_person(each.label) for each in inside):
        return False
    if any(entry.label != name.label for entry in inside):
        return name.label not in AMOUNTS
    return not (is_person(name.label) and is_common(text[inside[-1].end : name.end]))


def _blanks(
    scorers: Scorers, passage: Passage, refused: list[Span], given: list[Span]
) -> Iterator[Span]:
    """Yields a span with no label for each token of the `refused` names.

    A shorter name inside one is spared, so refusing 贾母道 leaves 贾母.
    """
    offsets, ends = passage.tokens.offsets, [span.end for span in given]
    rows = offsets[:, 0].searchsorted([span[:2] for span in refused])
    found = np.empty((0, 3), np.int64)
    if passage.findings:
        _, finder, weights, _ = passage.findings.weighable_by(scorers.labels)
        found = finder.occurrences(passage.tokens)
        found = found[weights[found[:, 2]] > 0]
    firsts = found[:, 0].tolist()
    for first, end in rows.tolist():
        shorter = found[bisect_left(firsts, first) : bisect_left(firsts, end)].tolist()
        spared = {t for a, b, _ in shorter if b <= end and b - a < end - first for t in range(a, b)}
        for t in range(first, end):
            start, stop = offsets[t].tolist()
            at = bisect_right(ends, start)
            if t not in spared and (at == len(given) or stop <= given[at].start):
                yield Span(start, stop, "", None, None, "dictionary")
