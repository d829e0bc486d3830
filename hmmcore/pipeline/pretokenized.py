"""Text that comes as ready tokens, in a corpus or a call to `tag`."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from hmmcore.errors import InputError
from hmmcore.native.binding import bound
from hmmcore.native.strings import OBJECT
from hmmcore.pipeline.decoding import best_spans
from hmmcore.pipeline.passage import (
    Passage,
    entity_characters,
    longest_sequence,
    sequence_bounds,
    word_passage,
)
from hmmcore.pipeline.quick_tags import IntegerGraph, tag_plainly
from hmmcore.scoring.tags import Spans, mark_neighbours, tag_names, write_tags
from hmmcore.text.characters import SPACE, character_table, kinds, text_of
from hmmcore.text.gaps import JOIN, find_gaps
from hmmcore.text.tokens import Offsets, Tokens

if TYPE_CHECKING:
    from hmmcore.model import Model


def tagger(model: "Model") -> Callable[[Iterable[str]], list[str]]:
    names = tag_names(model.labels, model.scheme)
    longest, in_one_call = 0, None
    if model.kind == "context" and model.task != "words":
        scorer, longest = model.scorers.context, longest_sequence(model)
        fixed = (
            IntegerGraph.of(model.graph),
            scorer.scores,
            character_table(),
            scorer.segmenter,
            scorer.lexicon,
        )
        in_one_call = bound(tag_plainly, fixed, OBJECT, OBJECT, OBJECT)

    def tag(tokens: Iterable[str]) -> list[str]:
        if isinstance(tokens, str) and not model.reads_characters:
            raise TypeError("`tag` takes a list of tokens. For raw text, use `analyze`.")
        strings = list(tokens)
        joined, length = "".join(strings), len(strings)
        if not all(strings):
            raise InputError("A token to tag is empty.")
        if in_one_call and 0 < length <= longest and (tags := in_one_call(strings, joined, names)):
            return tags
        passage, given = read(model, strings, np.unique([0, length]))
        spans = over_given(model, best_spans(model, passage), passage, given)
        numbers = mark_neighbours(write_tags(spans, np.zeros(length, np.int32)))
        return [names[number] for number in numbers.tolist()]

    return tag


def read(model: "Model", strings: Sequence[str], bounds: Offsets) -> tuple[Passage, Tokens]:
    """Tokens in sentences, as the model reads them and as they were given."""
    given = Tokens.of_strings(strings)._replace(bounds=bounds)
    return _passage(model, given), given


def over_given(model: "Model", spans: Spans, passage: Passage, given: Tokens) -> Spans:
    """Spans over the tokens that the model read, as spans over those it was given."""
    if model.reads_characters:
        places = passage.tokens.offsets[spans[:, :2] - (0, 1), (0, 1)] - (0, 1)
        spans = spans.copy()
        spans[:, :2] = np.searchsorted(given.offsets[:, 1], places, "right")
        spans[:, 1] += 1
    return spans


def _passage(model: "Model", tokens: Tokens) -> Passage:
    """No span will end inside a token."""
    if not model.reads_characters:
        passage = Passage.free(tokens)
        if len(tokens.offsets) <= longest_sequence(model):
            return passage
        bounds = sequence_bounds(model, tokens.bounds, passage.glued, passage.glued)
        return passage._replace(tokens=tokens._replace(bounds=bounds))
    # As raw text with a sentence a line, so that it is read exactly as raw text would be.
    breaks = tokens.offsets[tokens.bounds[1:-1], 0]
    codes = np.insert(tokens.codes, breaks, ord("\n"))
    text, origins = text_of(codes), np.insert(np.arange(len(tokens.codes)), breaks, -1)
    inner = np.ones(len(tokens.codes) + 1, np.bool_)
    inner[tokens.offsets] = False
    inner = np.append(inner[origins] & (kinds(codes) != SPACE), False)
    if model.task == "words":
        gaps = find_gaps(text, codes)
        gaps[inner] = JOIN
        passage = word_passage(codes, gaps)
    else:
        offsets, gaps, glued = entity_characters(text, codes)
        glued |= inner[offsets[:, 0]]
        firsts = np.searchsorted(origins[offsets[:, 0]], breaks)
        bounds = sequence_bounds(model, firsts, np.zeros_like(glued), glued)
        passage = Passage.free(Tokens(codes, offsets, bounds))._replace(gaps=gaps, glued=glued)
    offsets = origins[passage.tokens.offsets - (0, 1)] + (0, 1)
    return passage._replace(tokens=Tokens(tokens.codes, offsets, passage.tokens.bounds))
