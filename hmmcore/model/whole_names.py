"""Personal names as single words. The Peking University standard cuts off the surname."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Analysis, Span
from hmmcore.dictionary import Dictionary
from hmmcore.model.loading import load
from hmmcore.pipeline.passage import Pin
from hmmcore.scoring.tags import BEGIN, END, MIDDLE
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, Gaps, find_gaps

_NAME_MODEL, _PERSON = "zh-news", "PER"
# What each of B, M, E and S becomes once the cut after it, or before it, is gone.
_JOINED_TO_NEXT = np.array([BEGIN, MIDDLE, MIDDLE, BEGIN])
_JOINED_TO_PREVIOUS = np.array([MIDDLE, MIDDLE, END, END])


def join_name_starts(text: str, starts: NDArray[np.bool_], gaps: Gaps) -> None:
    """Clear the flags in `starts` of the words that go on a person's name."""
    for name in _joinable(load(_NAME_MODEL).spans(text), starts, gaps):
        starts[name.start + 1 : name.end] = False


def join_name_spans(
    text: str, words: Sequence[Span], dictionary: Dictionary | None = None, pins: Sequence[Pin] = ()
) -> list[Span]:
    """`words`, with those that together spell a person's name made one."""
    return _joined(text, words, load(_NAME_MODEL).spans(text), dictionary, pins)


def join_names(
    analysis: Analysis, dictionary: Dictionary | None = None, pins: Sequence[Pin] = ()
) -> Analysis:
    """The same for an analysis. A joined name has the probability that it is a person's name."""
    entities = load(_NAME_MODEL).analyze(analysis.text).spans
    spans = _joined(analysis.text, analysis.spans, entities, dictionary, pins)
    lost_cuts = list({span.start for span in analysis.spans} - {span.start for span in spans})
    after = np.searchsorted(analysis.offsets[:, 0], lost_cuts)
    path, posteriors = analysis.path.copy(), analysis.posteriors.copy()
    for tokens, becomes in (after - 1, _JOINED_TO_NEXT), (after, _JOINED_TO_PREVIOUS):
        path[tokens] = becomes[path[tokens]]
        posteriors[tokens] = posteriors[tokens] @ np.eye(len(becomes))[becomes]
    return replace(analysis, spans=spans, path=path, posteriors=posteriors)


def _joined(
    text: str,
    words: Sequence[Span],
    entities: Sequence[Span],
    dictionary: Dictionary | None,
    pins: Sequence[Pin],
) -> list[Span]:
    codes = codes_of(text)
    gaps = find_gaps(text, codes)
    if dictionary is not None:
        dictionary.weigh_gaps(codes, gaps)
    gaps[[edge for start, end, label in pins if label != "join" for edge in (start, end)]] = CUT
    firsts, starts = [word.start for word in words], gaps == CUT
    starts[firsts] = True
    joined: list[Span] = []
    done = 0
    for name in _joinable(entities, starts, gaps):
        joined += *words[done : bisect_left(firsts, name.start)], name._replace(label=None)
        done = bisect_left(firsts, name.end)
    return [*joined, *words[done:]]


def _joinable(entities: Sequence[Span], starts: NDArray[np.bool_], gaps: Gaps) -> list[Span]:
    """Names of several whole words, with no space or cut of the user's own between them."""
    return [
        name
        for name in entities
        if name.label == _PERSON
        and starts[name.start]
        and (name.end == len(gaps) - 1 or starts[name.end])
        and starts[name.start + 1 : name.end].any()
        and CUT not in gaps[name.start + 1 : name.end]
    ]
