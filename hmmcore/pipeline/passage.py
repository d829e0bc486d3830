"""A text as one model reads it: its tokens, and what pins, a dictionary and spelling have settled.

Pins outrank the dictionary, which outranks the rule that keeps a URL or a number whole.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.errors import InputError
from hmmcore.parts_of_speech import tagged_by
from hmmcore.scoring.tables import UNIT
from hmmcore.scoring.tags import OUTSIDE, SINGLE, Tags, tag_of, write_tags
from hmmcore.text.characters import HAN, SPACE, Codes, are_pictures, codes_of, kinds
from hmmcore.text.gaps import CUT, JOIN, Gaps, find_gaps
from hmmcore.text.tokens import LONGEST_SEQUENCE, Offsets, Tokens, character_tokens

if TYPE_CHECKING:
    from hmmcore.model import Model

Pin = tuple[int, int, str | None]
"""(start, end, label) fixes a span; (gap, gap, "cut") and (gap, gap, "join") fix one gap."""

FREE = -1
_GAP_PINS = {"cut": CUT, None: CUT, "join": JOIN}
_MOST_SCORES_A_SEQUENCE = 4_000_000


class Passage(NamedTuple):
    tokens: Tokens
    gaps: Gaps
    """For each token, the log-odds that it continues the span before it."""
    glued: NDArray[np.bool_]
    """Whether no span may start or end just before each token."""
    fixed: Tags
    """Each token's tag, or FREE."""
    given: Sequence[Span] = ()
    """The spans that came from pins or the dictionary."""

    @classmethod
    def free(cls, tokens: Tokens) -> "Passage":
        length = len(tokens.offsets)
        gaps, glued = np.zeros(length, np.float32), np.zeros(length, np.bool_)
        return cls(tokens, gaps, glued, np.full(length, FREE, np.int32))

    def part(self, first: int, last: int) -> "Passage":
        """The sequences from `first` up to `last`."""
        codes, offsets, bounds = self.tokens
        bounds = bounds[first : last + 1]
        own = slice(bounds[0], bounds[-1])
        tokens = Tokens(codes, offsets[own], bounds - bounds[0])
        start, end = tokens.offsets[0, 0], tokens.offsets[-1, 1]
        given = self.given[bisect_left(self.given, (start,)) : bisect_left(self.given, (end,))]
        return Passage(tokens, self.gaps[own], self.glued[own], self.fixed[own], given)

    def around(self, text: str, start: int, end: int) -> "Passage":
        """The whole sentences, and so the whole sequences, that hold this stretch of the text."""
        from hmmcore.text.sentences import split_sentences

        touched = [s for s in split_sentences(text) if s[0] < max(end, start + 1) and start < s[1]]
        if touched:
            start, end = touched[0][0], touched[-1][1]
        offsets, bounds = self.tokens.offsets, self.tokens.bounds
        first = min(
            int(np.searchsorted(offsets[bounds[1:] - 1, 1], start, "right")), len(bounds) - 2
        )
        return self.part(first, max(int(np.searchsorted(offsets[bounds[:-1], 0], end)), first + 1))


def read_text(
    model: "Model", text: str, dictionary: Dictionary | None, pins: Iterable[Pin]
) -> Passage:
    span_pins, gap_pins = checked_pins(model, text, pins)
    if dictionary is not None:
        require_dictionary(dictionary)
    entries = dictionary.forced_spans(text) if dictionary is not None else []
    if model.task != "words":
        entries = [entry for entry in entries if entry.label and model.task == "entities"]
    given = sorted(span_pins + _clear_of(entries, span_pins, gap_pins, model.task == "words"))
    codes = codes_of(text)
    if model.task == "words":
        return _read_words(text, codes, dictionary, span_pins, gap_pins)._replace(given=given)

    from hmmcore.text.sentences import split_sentences

    sentences = np.array(split_sentences(text), np.int64).reshape(-1, 2)
    edges = [edge for span in given for edge in span[:2]] + list(gap_pins)
    if model.reads_characters:
        offsets, gaps, glued = entity_characters(text, codes)
        glued &= ~np.isin(offsets[:, 0], edges)
    else:
        offsets = _split_at(_words(model, text, sentences, dictionary, span_pins), edges)
        gaps, glued = np.zeros(len(offsets), np.float32), np.zeros(len(offsets), np.bool_)
        if model.task == "tags" and dictionary is not None:
            tagged = tagged_by(dictionary, model, text, offsets.tolist())
            given = sorted(span_pins + _clear_of(tagged, span_pins, gap_pins, as_words=False))

    places = np.array([span[:2] for span in given], np.int64).reshape(-1, 2)
    places = np.searchsorted(offsets[:, 0], places).tolist()
    fixed = np.full(len(offsets), FREE, np.int32)
    for (first, end), span in zip(places, given, strict=True):
        label = model.labels.index(span.label) if span.label in model.labels else -1
        if model.task == "tags":
            fixed[first:end] = tag_of(label, SINGLE) if label >= 0 else FREE
        else:
            write_tags(np.array([[first, end, label]], np.int32), fixed)
            gaps[first:end] = 0
            gaps[first + 1 : end] = JOIN if label >= 0 else 0
    for gap, odds in gap_pins.items():
        gaps[np.searchsorted(offsets[:, 0], gap) :][:1] = odds
    if model.task == "entities":
        _keep_pictures_outside(model, codes[offsets[:, 0]], gaps == JOIN, fixed)
    bounds = sequence_bounds(
        model, np.searchsorted(offsets[:, 0], sentences[:, 0]), gaps == JOIN, glued
    )
    return Passage(Tokens(codes, offsets, bounds), gaps, glued, fixed, given)


def _keep_pictures_outside(
    model: "Model", initials: Codes, joined: NDArray[np.bool_], fixed: Tags
) -> None:
    """Smoothing would give a run of unseen emoji to the type with the fewest examples."""
    pictures = are_pictures(initials) & (fixed == FREE) & ~joined & ~np.roll(joined, -1)
    if pictures.any():
        fixed[pictures & ~np.isin(initials, model.scorers.span_initials)] = OUTSIDE


def _read_words(
    text: str,
    codes: Codes,
    dictionary: Dictionary | None,
    span_pins: list[Span],
    gap_pins: dict[int, float],
) -> Passage:
    gaps = find_gaps(text, codes)
    if dictionary is not None:
        dictionary.weigh_gaps(codes, gaps)
    for span in span_pins:
        gaps[span.start : span.end], gaps[[span.start, span.end]] = JOIN, CUT
    for gap, odds in gap_pins.items():
        if odds == JOIN and (text[gap - 1].isspace() or text[gap].isspace()):
            raise InputError("A word cannot be joined to the space beside it.")
        gaps[gap] = odds
    return word_passage(codes, gaps)


def word_passage(codes: Codes, gaps: Gaps) -> Passage:
    passage = Passage.free(character_tokens(codes, gaps))
    # In whole units, as `cut` takes them, so that the two break ties alike.
    passage.gaps[:] = np.trunc(gaps[passage.tokens.offsets[:, 0]] / UNIT) * UNIT
    passage.gaps[passage.tokens.bounds[:-1]] = 0
    return passage


def entity_characters(text: str, codes: Codes) -> tuple[Offsets, Gaps, NDArray[np.bool_]]:
    """A span may hold spaces, as `2024 年` does, but not a space between Chinese characters."""
    kind = kinds(codes)
    starts = np.flatnonzero(kind != SPACE)
    gaps = np.zeros(len(starts), np.float32)
    if len(starts) < len(codes):
        han = kind[starts] == HAN
        gaps[1:][(np.diff(starts) > 1) & han[1:] & han[:-1]] = CUT
    return np.column_stack([starts, starts + 1]), gaps, find_gaps(text, codes)[starts] == JOIN


def _words(
    model: "Model", text: str, sentences: Offsets, dictionary: Dictionary | None, pins: list[Span]
) -> Offsets:
    if model.language == "zh":
        from hmmcore.model.loading import load

        words = load("zh-words").spans(text, dictionary, [(*pin[:2], None) for pin in pins])
        found = [word[:2] for word in words]
    else:
        from hmmcore.text.english import tokenize

        found = [token for start, end in sentences.tolist() for token in tokenize(text, start, end)]
    return np.array(found, np.int64).reshape(-1, 2)


def _split_at(offsets: Offsets, edges: list[int]) -> Offsets:
    if not edges or not len(offsets):
        return offsets
    cuts = np.unique(edges)
    around = offsets[(np.searchsorted(offsets[:, 0], cuts) - 1).clip(0)]
    cuts = cuts[(around[:, 0] < cuts) & (cuts < around[:, 1])]
    return np.sort(np.concatenate([offsets, np.column_stack([cuts, cuts])]), axis=0)


def longest_sequence(model: "Model") -> int:
    return min(LONGEST_SEQUENCE, _MOST_SCORES_A_SEQUENCE // int(model.graph.first_edge[-1]))


def sequence_bounds(
    model: "Model", sentence_starts: Offsets, joined: NDArray[np.bool_], glued: NDArray[np.bool_]
) -> Offsets:
    """Sentences, but never parted inside a pinned span, and a very long one in pieces."""
    length, longest = len(joined), longest_sequence(model)
    starts = sentence_starts[sentence_starts < length]
    bounds = np.unique(np.concatenate([[0, length], starts[~joined[starts]]]))
    extra = []
    for index in np.flatnonzero(np.diff(bounds) > longest).tolist():
        for limit in range(bounds[index] + longest, bounds[index + 1], longest):
            window = slice(limit, limit - longest, -1)
            limit -= int(np.argmin(2 * joined[window] + glued[window]))
            if not joined[limit]:
                extra.append(limit)
    return np.union1d(bounds, extra).astype(np.int64) if extra else bounds


def checked_pins(
    model: "Model", text: str, pins: Iterable[Pin]
) -> tuple[list[Span], dict[int, float]]:
    spans, gaps = set(), dict[int, float]()
    opening, closing = len(text) - len(text.lstrip()), len(text.rstrip())
    for start, end, label in pins:
        if not 0 <= start <= end <= len(text):
            raise InputError(
                "The pin from %(start)s to %(end)s is not within the text.", start=start, end=end
            )
        if start == end:
            if label not in _GAP_PINS or not opening < start < closing:
                raise InputError('A pin on a gap must be "cut" or "join", between two characters.')
            if gaps.setdefault(start, _GAP_PINS[label]) != _GAP_PINS[label]:
                raise contradiction()
            continue
        if label is not None and label not in model.labels:
            raise InputError("The model has no label %(label)s.", label=label)
        piece = text[start:end]
        if not piece.strip():
            raise InputError("A pin must hold more than spaces.")
        start += len(piece) - len(piece.lstrip())
        spans.add(Span(start, start + len(piece.strip()), piece.strip(), label, 1.0, "pin"))
    ordered = sorted(spans, key=lambda span: span[:2])
    if any(a.end > b.start for a, b in pairwise(ordered)):
        raise contradiction()
    if model.task == "words" and len(_clear_of(ordered, [], gaps, True)) < len(ordered):
        raise contradiction()
    return ordered, gaps


def contradiction() -> InputError:
    return InputError("The pins contradict each other.")


def _clear_of(
    entries: list[Span], pins: list[Span], gap_pins: dict[int, float], as_words: bool
) -> list[Span]:
    """The entries that no pin overrules."""
    pin_ends, cuts = [pin.end for pin in pins], sorted(g for g in gap_pins if gap_pins[g] == CUT)

    def overruled(entry: Span) -> bool:
        pin, cut = bisect_right(pin_ends, entry.start), bisect_right(cuts, entry.start)
        return (
            (pin < len(pins) and pins[pin].start < entry.end)
            or (cut < len(cuts) and cuts[cut] < entry.end)
            or JOIN in (gap_pins.get(entry.start), gap_pins.get(entry.end))
        )

    return [e._replace(label=None) if as_words else e for e in entries if not overruled(e)]
