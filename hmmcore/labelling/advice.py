"""A model tells the person who teaches it what to label next, and what to check."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hmmcore.labelling.marks import Marked, joined, parted
from hmmcore.model import Model

# Opening a sentence costs about as much as reading this many tokens.
_OVERHEAD = 5
_LABELS_AT_FULL_SAMPLE = 12
# Doubt about a missing entity picks worse sentences than that about a found one.
_MISSING = 0.1


class Suggestions(NamedTuple):
    sentences: list[Marked]
    doubts: NDArray[np.float64]
    """This is how many mistakes the model expects to have made in each sentence."""
    lengths: NDArray[np.intp]
    """This is each sentence's length in tokens."""

    def most_instructive(self) -> list[int]:
        """Orders the sentences' indices from the most doubt for the effort to the least."""
        return np.argsort(-self.doubts / (self.lengths + _OVERHEAD), kind="stable").tolist()


def sample_size(labels: int, characters: int = 30_000) -> float:
    """Says how many characters to read. Reading slows with the square of the number of labels."""
    return characters / max(1, labels / _LABELS_AT_FULL_SAMPLE) ** 2


def sample(texts: Sequence[str], characters: float, chance: random.Random) -> list[str]:
    order = chance.sample(texts, len(texts))
    return order[: np.cumsum(list(map(len, order))).searchsorted(characters) + 1]


def suggest(model: Model, texts: Sequence[str]) -> Suggestions:
    text, starts = joined(texts)
    analysis = model.analyze(text)
    spans, token_starts = analysis.spans, analysis.offsets[:, 0]

    def by_sentence(offsets: ArrayLike, weights: np.ndarray | None = None) -> np.ndarray:
        indices = np.searchsorted(starts, np.asarray(offsets, int), "right") - 1
        return np.bincount(indices, weights, len(texts))

    chances = np.array([span.probability for span in spans], float)
    doubts = by_sentence([span.start for span in spans], 1 - chances).astype(float)
    if model.task == "entities":
        missed = (analysis.path == 0) * (1 - analysis.posteriors[:, 0])
        doubts += _MISSING * by_sentence(token_starts, missed)
    marks = ((span.start, span.end, span.label) for span in spans)
    return Suggestions(parted(texts, starts, marks), doubts, by_sentence(token_starts))


def disagreements(model: Model, labelled: Sequence[Marked]) -> dict[int, tuple[float, Marked]]:
    """Maps each sentence that the model reads otherwise, by index, to its sureness and reading."""
    readings, doubts, _ = suggest(model, [sentence.text for sentence in labelled])
    return {
        index: (float(np.exp(-doubts[index])), reading)
        for index, (reading, sentence) in enumerate(zip(readings, labelled, strict=True))
        if list(reading.marks) != list(sentence.marks)
    }
