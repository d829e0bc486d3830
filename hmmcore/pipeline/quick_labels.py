"""Labels a line in one compiled call, since a call from Python costs more than a phrase does.

These loops only string together the steps that a `LabelReader` takes one by one. Each returns None
for a text that it declines, and the reader then takes the steps itself. Such a text has a very long
sentence, or needs the rules of `split_sentences` or the patterns of `find_gaps`.

Their `fixed` holds a model's `Tagger`, its `SpanParts`, and what it needs to find tokens. `shift`
is added to every offset, and `is_split` says that the text is known to be one sentence. With a
`Tempering` a loop also gives probabilities, and with None only the spans.
"""

from typing import Any

import numpy as np

from hmmcore.native.arena import HEAP, Arena, empty, shared_arena
from hmmcore.native.binding import Fixed, contents
from hmmcore.native.compiled import allocating, by_first_type, holding_gil, inlined
from hmmcore.native.objects import list_items, list_spans
from hmmcore.native.strings import read_codes, read_offsets
from hmmcore.pipeline.label_tokens import (
    Constraints,
    free_constraints,
    keep_pictures_outside,
    read_characters,
)
from hmmcore.pipeline.labeller import (
    Tagger,
    Tempering,
    find_tags,
    observed_by,
    tag_ready,
    weigh_tags,
)
from hmmcore.pipeline.listing import stretches_of
from hmmcore.pipeline.quick_words import words_at
from hmmcore.scoring.packed.cutter import Cutter, word_starts
from hmmcore.scoring.tags import read_spans
from hmmcore.text.characters import Codes
from hmmcore.text.endings import plain_endings
from hmmcore.text.english import irregular_parts, locate_tokens
from hmmcore.text.gaps import Gaps, mark_gaps
from hmmcore.text.tokens import Offsets, Tokens


@holding_gil
def tag_words(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """Returns the name of each token's tag, from `names`, for tokens that the caller has cut.

    `strings` are the tokens, and `joined` is all of them as one string.
    """
    tagger, arena = contents(fixed)[0], shared_arena()
    codes, offsets = read_codes(joined, arena), read_offsets(strings, arena)
    if _has_empty(offsets):
        return None
    constraints = free_constraints(len(offsets), arena)
    return list_items(names, tag_ready(tagger, codes, offsets, constraints, arena))


@holding_gil
def tag_characters(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> Any:
    """Does what `tag_words` does, but declines unless each token is one character and no space."""
    tagger, arena = contents(fixed)[0], shared_arena()
    codes, given = read_codes(joined, arena), read_offsets(strings, arena)
    gaps = empty(arena, len(codes) + 1, np.float32)
    if mark_gaps(codes, tagger.table, gaps) or len(codes) > tagger.longest or _has_empty(given):
        return None
    offsets, constraints = read_characters(tagger.table, codes, gaps, arena)
    if not len(given) == len(codes) == len(offsets):
        return None
    return list_items(names, tag_ready(tagger, codes, offsets, constraints, arena))


@holding_gil
def label_chinese(
    fixed: Fixed, text: str, shift: int, is_split: bool, tempering: Tempering | None, given: Gaps
) -> Any:
    """Finds the tokens of a line of Chinese, and returns what `_label` does for them.

    `given` holds the text's gaps from `find_gaps`. If it is empty, they are marked here.
    """
    (tagger, _, for_tokens), arena = contents(fixed), shared_arena()
    codes = read_codes(text, arena)
    gaps = given if len(given) else empty(arena, len(codes) + 1, np.float32)
    if not len(given) and mark_gaps(codes, tagger.table, gaps):
        return None
    offsets, constraints = _chinese_tokens(for_tokens, tagger.table, codes, gaps, arena)
    is_plain, tokens = _sentences(tagger, codes, offsets, is_split, arena)
    return _label(tempering, fixed, text, shift, tokens, constraints, arena) if is_plain else None


@holding_gil
def irregular_in_sentence(fixed: Fixed, text: str, is_split: bool) -> Any:
    """Returns the `irregular_parts` of a text, unless it may be more than one sentence."""
    table, arena = contents(fixed)[0].table, shared_arena()
    codes = read_codes(text, arena)
    if not is_split:
        is_plain, endings = plain_endings(table, codes, arena)
        if not is_plain or len(endings):
            return None
    return irregular_parts(table, codes, arena)


@holding_gil
def label_spaced(
    fixed: Fixed, text: str, shift: int, tempering: Tempering | None, irregular: list[str]
) -> Any:
    """Labels a sentence of spaced words, given the tokens of its `irregular_parts`."""
    (tagger, _, learned), arena = contents(fixed), shared_arena()
    codes = read_codes(text, arena)
    offsets = locate_tokens(tagger.table, codes, irregular, arena)
    constraints = free_constraints(len(offsets), arena)
    keep_pictures_outside(learned, codes, offsets, constraints)
    is_plain, tokens = _sentences(tagger, codes, offsets, True, arena)
    return _label(tempering, fixed, text, shift, tokens, constraints, arena) if is_plain else None


@allocating
def _characters(learned: Codes, table: Codes, codes: Codes, gaps: Gaps, arena: Arena) -> Any:
    """Returns the offsets and constraints of the tokens, for a model that reads characters."""
    offsets, constraints = read_characters(table, codes, gaps, arena)
    keep_pictures_outside(learned, codes, offsets, constraints)
    return offsets, constraints


@allocating
def _cut_words(cutter: Cutter, table: Codes, codes: Codes, gaps: Gaps, arena: Arena) -> Any:
    """Returns the offsets and constraints of the tokens, for a model that reads words."""
    starts = word_starts(cutter.pilots, cutter.rows, table, codes, gaps, arena)
    words = words_at(table, codes, starts, False, arena)
    offsets = empty(arena, (len(words.firsts), 2), np.int64)
    for k in range(len(offsets)):
        offsets[k, 0], offsets[k, 1] = words.firsts[k], words.ends[k]
    return offsets, free_constraints(len(offsets), arena)


_chinese_tokens = by_first_type(_characters, {Cutter: _cut_words})


@allocating
def _spans(
    _: None, fixed: Fixed, text: int, shift: int, tokens: Tokens, settled: Constraints, arena: Arena
) -> Any:
    """Returns the spans of the best path, without probabilities."""
    (tagger, parts), (codes, offsets, bounds) = contents(fixed)[:2], tokens
    observed = observed_by(tagger, tokens, arena)
    tags = find_tags(tagger.labeller, observed, bounds, settled, arena)
    found = stretches_of(read_spans(tags, arena), offsets, arena)
    return list_spans(parts, text, codes, found, empty(arena, 0, np.float64), shift)


@allocating
def _analysed(
    tempering: Tempering,
    fixed: Fixed,
    text: int,
    shift: int,
    tokens: Tokens,
    settled: Constraints,
    arena: Arena,
) -> Any:
    """Returns one sentence's spans with probabilities, token offsets, path and posteriors.

    It also declines a sentence for which `weigh_tags` does not trust its sums.
    """
    (tagger, parts), (codes, offsets, _) = contents(fixed)[:2], tokens
    observed = observed_by(tagger, tokens, arena)
    trusted, decoded = weigh_tags(tagger.labeller, observed, settled, tempering, arena)
    if not trusted:
        return None
    found = stretches_of(decoded.spans, offsets, arena)
    shifted = empty(HEAP, offsets.shape, np.int64)
    for t in range(len(offsets)):
        shifted[t, 0], shifted[t, 1] = offsets[t, 0] + shift, offsets[t, 1] + shift
    spans = list_spans(parts, text, codes, found, decoded.probabilities, shift)
    return spans, shifted, decoded.path, decoded.posteriors


_label = by_first_type(_analysed, {None: _spans})
"""Returns the spans of a text that starts at `shift`, or with a `Tempering` its `Analysed`."""


@allocating
def _sentences(tagger: Tagger, codes: Codes, offsets: Offsets, is_split: bool, arena: Arena) -> Any:
    """Returns whether all sentences are short and surely ended, and their `Tokens`.

    If the text `is_split`, it is known to be one sentence, as an analysis needs.
    """
    table, longest = tagger.table, tagger.longest
    is_plain, endings = (True, offsets[:0]) if is_split else plain_endings(table, codes, arena)
    bounds, count, first = empty(arena, len(endings) + 2, np.int64), 1, 0
    bounds[0] = 0
    for sentence in range(len(endings) + 1):
        end = len(offsets) if sentence == len(endings) else first
        while end < len(offsets) and offsets[end, 0] < endings[sentence, 3]:
            end += 1
        is_plain &= end - first <= longest
        bounds[count], count, first = end, count + (first < end), end
    return is_plain and count > 1, Tokens(codes, offsets, bounds[:count])


@inlined
def _has_empty(offsets: Offsets) -> bool:
    found = False
    for t in range(len(offsets)):
        found |= offsets[t, 0] == offsets[t, 1]
    return found
