"""Personal names as single words. The Peking University standard cuts off the surname."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import hmmcore
from hmmcore.analysis import Analysis, Span
from hmmcore.tags import BEGIN, END, MIDDLE

_NAME_MODEL, _PERSON = "zh-news", "PER"
# What each of B, M, E and S becomes once the cut after it, or before it, is gone.
_JOINED_TO_NEXT = np.array([BEGIN, MIDDLE, MIDDLE, BEGIN])
_JOINED_TO_PREVIOUS = np.array([MIDDLE, MIDDLE, END, END])


def join_name_spans(text: str, words: Sequence[Span]) -> list[Span]:
    """`words`, with those that together spell a person's name made one."""
    return _joined(words, hmmcore.load(_NAME_MODEL).spans(text))


def join_names(analysis: Analysis) -> Analysis:
    """The same for an analysis. A joined name has the probability that it is a person's name."""
    spans = _joined(analysis.spans, hmmcore.load(_NAME_MODEL).analyze(analysis.text).spans)
    lost_cuts = list({span.start for span in analysis.spans} - {span.start for span in spans})
    after = np.searchsorted(analysis.offsets[:, 0], lost_cuts)
    path, posteriors = analysis.path.copy(), analysis.posteriors.copy()
    for tokens, becomes in (after - 1, _JOINED_TO_NEXT), (after, _JOINED_TO_PREVIOUS):
        path[tokens] = becomes[path[tokens]]
        posteriors[tokens] = posteriors[tokens] @ np.eye(len(becomes))[becomes]
    return replace(analysis, spans=spans, path=path, posteriors=posteriors)


def _joined(words: Sequence[Span], entities: Sequence[Span]) -> list[Span]:
    """A name never moves a cut, spans a space, or takes in a word that the user has fixed."""
    index_at = {word.start: index for index, word in enumerate(words)}
    joined: list[Span] = []
    done = 0
    for name in entities:
        if name.label != _PERSON or name.start not in index_at:
            continue
        first = last = index_at[name.start]
        while words[last].end < name.end and words[last].end in index_at:
            last += 1
        parts = words[first : last + 1]
        is_free = all(part.source == "model" for part in parts)
        if last > first and parts[-1].end == name.end and is_free:
            joined += *words[done:first], name._replace(label=None)
            done = last + 1
    return [*joined, *words[done:]]
