"""The one temperature that makes a model's span probabilities mean what they say."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.inference import forward_backward
from hmmcore.model import Model
from hmmcore.native.arena import HEAP
from hmmcore.pipeline.decoding import best_path, blocks, lattice_for, most_tokens
from hmmcore.scoring.tags import read_spans

_FEWEST_SPANS = 30
# How many spans' worth of evidence it takes to move the temperature from where it was.
_INERTIA = 10


def held_out(corpus: Corpus, model: Model, share: float) -> NDArray[np.bool_]:
    """Flags the last tenth at most, since a scattered sample would share names with the rest."""
    most = share * most_tokens(model.scorers)
    first_token = len(corpus.tokens) - min(most, len(corpus.tokens) / 10)
    held = corpus.bounds[:-1] >= first_token
    enough = (corpus.spans[:, 0] >= corpus.bounds[np.argmax(held)]).sum() >= _FEWEST_SPANS
    return held & enough & (model.kind == "context")


def fit_temperature(model: Model, slices: Sequence[Corpus]) -> float:
    """Minimises the log loss of "this predicted span is right"."""
    tags, trials = model.graph.tags, []
    for corpus in slices:
        passage, given = model.reader.read_tokens(corpus.strings(), corpus.bounds)
        labels = [model.labels.index(label) for label in corpus.labels] or [0]
        gold = {(start, end, labels[label]) for start, end, label in corpus.spans.tolist()}
        shift = np.zeros(3, np.int32)
        for block in blocks(model.scorers, passage):
            lattice = lattice_for(model.scorers, block)
            path = best_path(lattice)
            spans = read_spans(tags[path], HEAP)
            found = model.reader.over_given(spans + shift, passage, given)
            shift[:2] += len(path)
            # A span is neither right nor wrong if its label is a base's that the corpus lacks.
            is_judged = np.isin(spans[:, 2], labels)
            right = [tuple(span) in gold for span in found[is_judged].tolist()]
            trials.append((lattice, path, spans[is_judged], right))

    def loss(log_temperature: float) -> float:
        total = _INERTIA * (log_temperature - math.log(model.temperature)) ** 2
        for lattice, path, spans, right in trials:
            sums = forward_backward(lattice.tempered(math.exp(log_temperature)))
            # Clipped, so that a few slips in the gold labels cannot outweigh everything else.
            sure = sums.span_probabilities(spans, path, tags).clip(0.005, 0.995)
            total -= np.log(np.where(right, sure, 1 - sure)).sum()
        return total

    return round(math.exp(_minimise(loss)), 2)


def _minimise(function: Callable[[float], float]) -> float:
    """Steps to the lowest point of a parabola through three trials, and again from closer by."""
    centre = 0.3
    for step in 0.6, 0.2:
        below, middle, above = (function(centre + shift) for shift in (-step, 0, step))
        bend = max(below - 2 * middle + above, 1e-9)
        centre += step * float(np.clip((below - above) / (2 * bend), -2, 2))
    return centre
