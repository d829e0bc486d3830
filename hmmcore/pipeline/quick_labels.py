"""A line's labels in one compiled call, on the packed integers of a context model.

These loops only string together the steps that a `LabelReader` takes one by one. They give None in
place of spans for a text that they cannot take: one that has a very long sentence, or that needs
the rules of `split_sentences`, or the patterns of `find_gaps` when it was not given their result.
"""

from typing import Any

import numpy as np

from hmmcore.native.arena import HEAP, Arena, empty, opened
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import allocating, by_first_type, holding_gil, inlined
from hmmcore.native.strings import address, as_object, held, read_codes, read_offsets, take_items
from hmmcore.pipeline.label_tokens import (
    Constraints,
    free_constraints,
    keep_pictures_outside,
    read_characters,
)
from hmmcore.pipeline.labeller import Tempering, find_tags, one_sequence, tag_freely, weigh_tags
from hmmcore.pipeline.listing import list_spans, stretches_of
from hmmcore.pipeline.quick_words import SHORT, words_at
from hmmcore.scoring.packed.cutter import word_starts
from hmmcore.scoring.tags import mark_neighbours, read_spans
from hmmcore.text.characters import Codes
from hmmcore.text.endings import plain_endings
from hmmcore.text.english import knotty_parts, locate_tokens
from hmmcore.text.gaps import CUT, Gaps, mark_gaps
from hmmcore.text.tokens import Offsets, Tokens


@holding_gil
def tag_words(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """`joined` is the text of `strings`."""
    _, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    offsets = read_offsets(address(strings), arena)
    if _shortest(offsets) == 0:
        return as_object(held(lister.none))
    tags = tag_freely(fixed, read_codes(address(joined), arena), offsets, arena)
    return as_object(take_items(address(names), tags))


@holding_gil
def tag_characters(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """Only for tokens that are single characters, and not spaces."""
    labeller, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    codes, given = read_codes(address(joined), arena), read_offsets(address(strings), arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    needs_patterns = mark_gaps(codes, labeller.table, gaps)
    offsets, constraints = read_characters(labeller.table, codes, gaps, arena)
    is_plain = len(given) == len(codes) == len(offsets) and _shortest(given) == 1
    if needs_patterns or not is_plain or len(offsets) > labeller.longest:
        return as_object(held(lister.none))
    tags = empty(arena, len(offsets), np.int32)
    find_tags(fixed, one_sequence(codes, offsets, arena), constraints, tags, arena)
    return as_object(take_items(address(names), mark_neighbours(tags)))


@holding_gil
def spans_of_characters(
    fixed: Fixed, text: str, shift: int, is_split: bool, tempering: Tempering | None, given: Gaps
) -> Any:
    labeller, lister, initials = contents(fixed)
    arena = opened(lister.arena)
    codes, gaps = _with_gaps(labeller.table, address(text), given, arena)
    offsets, constraints = read_characters(labeller.table, codes, gaps, arena)
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _labelled(tempering, fixed, address(text), codes, offsets, constraints, shift, is_split)


@holding_gil
def knots_of_a_sentence(fixed: Fixed, text: str, is_split: bool) -> Any:
    """Its `knotty_parts`, or None if it may be more than a sentence."""
    labeller, lister, _ = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    if not is_split:
        is_plain, endings = plain_endings(labeller.table, codes, arena)
        if not is_plain or len(endings):
            return as_object(held(lister.none))
    return knotty_parts(labeller.table, codes, arena)


@holding_gil
def spans_of_spaced_words(
    fixed: Fixed, text: str, shift: int, knotty: list[str], tempering: Tempering | None
) -> Any:
    """Of one sentence, and the tokens of its knots. With no `initials`, pictures are tagged too."""
    labeller, lister, initials = contents(fixed)
    arena = opened(lister.arena)
    codes = read_codes(address(text), arena)
    offsets = locate_tokens(labeller.table, codes, address(knotty), arena)
    constraints = free_constraints(len(offsets), arena)
    keep_pictures_outside(initials, codes, offsets, constraints)
    return _labelled(
        tempering, fixed, address(text), codes, offsets, constraints, shift, np.bool_(True)
    )


@holding_gil
def spans_of_cut_words(
    fixed: Fixed, text: str, shift: int, is_split: bool, tempering: Tempering | None, given: Gaps
) -> Any:
    _, lister, (pilots, rows, table) = contents(fixed)
    arena = opened(lister.arena)
    codes, gaps = _with_gaps(table, address(text), given, arena)
    starts = word_starts(pilots, rows, table, codes, gaps, arena)
    words = words_at(table, codes, starts, np.bool_(False), arena)
    offsets = empty(arena, (len(words.firsts), 2), np.int64)
    for k in range(len(offsets)):
        offsets[k, 0], offsets[k, 1] = words.firsts[k], words.ends[k]
    constraints = free_constraints(len(offsets), arena)
    return _labelled(tempering, fixed, address(text), codes, offsets, constraints, shift, is_split)


@allocating
def _with_gaps(table: Codes, text: int, given: Gaps, arena: Arena) -> tuple[Codes, Gaps]:
    """`given` are those of `find_gaps`, or else empty. A text that is turned down is emptied."""
    codes = read_codes(text, arena)
    gaps = given if len(given) else empty(arena, len(codes) + 1, np.float32)
    if len(codes) >= SHORT or (not len(given) and mark_gaps(codes, table, gaps)):
        codes, gaps = codes[:0], gaps[len(codes) :]
        gaps[0] = CUT
    return codes, gaps


@allocating
def _spans(
    _: None,
    fixed: Fixed,
    text: int,
    codes: Codes,
    offsets: Offsets,
    constraints: Constraints,
    shift: int,
    is_split: bool,
) -> Any:
    """The text starts at `shift`. If it `is_split`, it is known to be one sentence."""
    labeller, lister = contents(fixed)[:2]
    is_plain, endings, arena = True, offsets[:0], lister.arena
    if not is_split:
        is_plain, endings = plain_endings(labeller.table, codes, arena)
    if not is_plain or not len(offsets):
        return as_object(held(lister.none))
    bounds, count, first = empty(arena, len(endings) + 2, np.int64), 1, 0
    bounds[0] = 0
    for sentence in range(len(endings) + 1):
        end = len(offsets) if sentence == len(endings) else first
        while end < len(offsets) and offsets[end, 0] < endings[sentence, 3]:
            end += 1
        if end - first > labeller.longest:
            return as_object(held(lister.none))
        bounds[count], count, first = end, count + (first < end), end
    tags = empty(arena, len(offsets), np.int32)
    find_tags(fixed, Tokens(codes, offsets, bounds[:count]), constraints, tags, arena)
    found = stretches_of(read_spans(tags, arena), offsets, arena)
    return as_object(list_spans(lister, text, codes, found, empty(arena, 0, np.float64), shift))


@allocating
def _analysed(
    tempering: Tempering,
    fixed: Fixed,
    text: int,
    codes: Codes,
    offsets: Offsets,
    constraints: Constraints,
    shift: int,
    is_split: bool,
) -> Any:
    """Of one sentence. Only its spans may be None."""
    labeller, lister, _ = contents(fixed)
    if not 0 < len(offsets) <= labeller.longest:
        nothing = (
            empty(HEAP, (0, 2), np.int64),
            empty(HEAP, 0, np.int32),
            empty(HEAP, (0, 0), np.float64),
        )
        return as_object(held(lister.none)), *nothing
    trusted, decoded = weigh_tags(fixed, codes, offsets, constraints, tempering, lister.arena)
    found, shifted = (
        stretches_of(decoded.spans, offsets, lister.arena),
        empty(HEAP, offsets.shape, np.int64),
    )
    for t in range(len(offsets)):
        shifted[t, 0], shifted[t, 1] = offsets[t, 0] + shift, offsets[t, 1] + shift
    spans = (
        list_spans(lister, text, codes, found, decoded.probabilities, shift)
        if trusted
        else held(lister.none)
    )
    return as_object(spans), shifted, decoded.path, decoded.posteriors


_labelled = by_first_type(_analysed, {None: _spans})
"""Both turn down a text without tokens."""


@inlined
def _shortest(offsets: Offsets) -> int:
    shortest = 1 << 62 if len(offsets) else 0
    for t in range(len(offsets)):
        shortest = min(shortest, offsets[t, 1] - offsets[t, 0])
    return shortest
