"""What a model says to the person who teaches it: what to label next, and what to check."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.labelling.marks import Marked, joined, parted
from hmmcore.model import Model

# Opening a sentence costs about as much as reading this many tokens.
_OVERHEAD = 5


class Suggestions(NamedTuple):
    sentences: list[Marked]
    doubts: NDArray[np.float64]
    """For each sentence, how many mistakes the model expects to have made in it."""
    lengths: NDArray[np.intp]
    """In tokens."""

    def most_instructive(self) -> list[int]:
        """The sentences' indices, from the most doubt for the effort to the least."""
        return np.argsort(-self.doubts / (self.lengths + _OVERHEAD), kind="stable").tolist()


def suggest(model: Model, texts: Sequence[str]) -> Suggestions:
    text, starts = joined(texts)
    analysis = model.analyze(text)
    spans, token_starts = analysis.spans, analysis.offsets[:, 0]

    def by_sentence(offsets: object, weights: object = None) -> np.ndarray:
        indices = np.searchsorted(starts, np.asarray(offsets), "right") - 1
        return np.bincount(indices, weights, len(texts))  # type: ignore[arg-type]

    chances = np.array([span.probability for span in spans], float)
    doubts = by_sentence([span.start for span in spans], 1 - chances).astype(float)
    if model.task == "entities":  # An entity may also be missing, and be two tokens long or so.
        missed = (analysis.path == 0) * (1 - analysis.posteriors[:, 0])
        doubts += by_sentence(token_starts, missed) / 2
    marks = ((span.start, span.end, span.label) for span in spans)
    return Suggestions(parted(texts, starts, marks), doubts, by_sentence(token_starts))


def disagreements(model: Model, labelled: Sequence[Marked]) -> dict[int, tuple[float, Marked]]:
    """By index, the sentences that the model reads otherwise: how sure it is, and its reading."""
    readings, doubts, _ = suggest(model, [sentence.text for sentence in labelled])
    return {
        index: (float(np.exp(-doubts[index])), reading)
        for index, (reading, sentence) in enumerate(zip(readings, labelled, strict=True))
        if list(reading.marks) != list(sentence.marks)
    }
