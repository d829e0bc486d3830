"""The first pass lists every span that the model gives a chance, on the best path or off it."""

from typing import NamedTuple

import numpy as np

from hmmcore.dictionary.findings import LONGEST_FINDING
from hmmcore.inference import forward_backward
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.pipeline.decoding import blocks, lattice_for, unrolled_for
from hmmcore.pipeline.evidence import NOTHING, states_by_place
from hmmcore.pipeline.passage import Passage
from hmmcore.progress import Progress
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE, Tags
from hmmcore.text.tokens import Offsets

_SLIGHTEST = 0.02
# Only so many spans of one label may open at a token, or a text that repeats itself would propose
# every length at every token.
_MOST_ENDS = 5


class Proposals(NamedTuple):
    spans: Offsets
    """Rows of (first token, one past the last, label)."""
    chances: Floats


def propose(
    scorers: Scorers, passage: Passage, temperature: float, progress: Progress
) -> Proposals:
    states, found, done = states_by_place(scorers), [np.empty((0, 4))], 0
    for block in blocks(scorers, passage):
        lattice = unrolled_for(scorers, lattice_for(scorers, block))
        posteriors = forward_backward(lattice, temperature).posteriors
        found.append(_likely_spans(posteriors, states, block.tokens.offsets))
        found[-1][:, :2] += done
        done += len(posteriors)
        progress(done / len(passage.gaps))
    rows = np.concatenate(found)
    return Proposals(rows[:, :3].astype(np.int64), rows[:, 3])


@kernel
def _likely_spans(posteriors: Floats, states: Tags, offsets: Offsets) -> Floats:
    """Gives rows of (first, end, label, chance). The chance is that of the least likely state."""
    found = [0.0][:0]
    for first in range(len(posteriors)):
        for label in range(len(states)):
            chance, left = 1.0, _MOST_ENDS
            for last in range(first, len(posteriors)):
                if offsets[last, 1] - offsets[first, 0] > LONGEST_FINDING:
                    break
                closing = states[label, SINGLE if last == first else END]
                if posteriors[last, closing] > _SLIGHTEST:
                    found.append(first)
                    found.append(last + 1)
                    found.append(label)
                    found.append(min(chance, posteriors[last, closing]))
                    left -= 1
                going_on = states[label, BEGIN if last == first else MIDDLE]
                if left == 0 or going_on == NOTHING or posteriors[last, going_on] <= _SLIGHTEST:
                    break
                chance = min(chance, posteriors[last, going_on])
    return np.array(found).reshape(-1, 4)
