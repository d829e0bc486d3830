"""Where a word model's words start, without the spans and probabilities of an analysis."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from numba import typeof

from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.errors import InputError
from hmmcore.native.binding import bound
from hmmcore.native.strings import INTERNED, OBJECT, Codes
from hmmcore.pipeline.decoding import best_spans
from hmmcore.pipeline.passage import word_passage
from hmmcore.scoring.packed.cutter import Flags, cut_plainly, scratch_for, word_starts
from hmmcore.text.gaps import JOIN, find_gaps

if TYPE_CHECKING:
    from hmmcore.model import Model

SHORT = 10_000
"""A longer text is cut in steps that leave other threads free to run."""


def require_words(model: "Model") -> None:
    if model.task != "words":
        raise InputError("The model %(name)s does not cut words.", name=model.name)


def find_starts(
    model: "Model", text: str, codes: Codes, dictionary: Dictionary | None, whole_names: bool
) -> Flags:
    require_words(model)
    gaps = find_gaps(text, codes)
    if dictionary is not None:
        require_dictionary(dictionary)
        dictionary.weigh_gaps(codes, gaps)
    if model.kind == "context":
        starts = word_starts(*model.scorers.cutter, codes, gaps)
    else:
        passage, starts = word_passage(codes, gaps), gaps != JOIN
        firsts = passage.tokens.offsets[:, 0]
        starts[firsts] = False
        starts[firsts[best_spans(model, passage)[:, 0]]] = True
    if whole_names and text:
        from hmmcore.model.whole_names import join_name_starts

        join_name_starts(text, starts, gaps)
    return starts


def in_one_call(model: "Model", like: Dictionary | None) -> Callable[..., list[str]]:
    """`cut_plainly` for this model, and for a dictionary's matcher or for None."""
    if model.task != "words" or model.kind != "context":
        return lambda *_: []
    matcher = None if like is None else like.matcher
    return bound(
        cut_plainly, (*model.scorers.cutter, scratch_for(SHORT), *INTERNED), OBJECT, typeof(matcher)
    )
