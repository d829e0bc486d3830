"""The first pass: every span that the model gives a chance, on the best path or off it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmcore.dictionary.findings import LONGEST_FINDING
from hmmcore.inference import forward_backward
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.pipeline.decoding import blocks, lattice_for
from hmmcore.pipeline.evidence import NOTHING, states_by_place
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.hashing import Keys, group, mix
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE, Tags
from hmmcore.text.characters import UPPER, Codes, character_table, folded, kind_of
from hmmcore.text.tokens import Offsets, Tokens

Progress = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""

_SLIGHTEST = 0.02


class Proposals(NamedTuple):
    spans: Offsets
    """Rows of (first token, one past the last, label)."""
    chances: Floats
    strings: Tags
    """Each span's index into `texts`."""
    texts: list[str]

    def expected_counts(self, labels: int) -> Floats:
        """Texts by labels."""
        cells = self.strings.astype(np.int64) * labels + self.spans[:, 2]
        return np.bincount(cells, self.chances, len(self.texts) * labels).reshape(-1, labels)


def propose(
    scorers: Scorers, text: str, passage: Passage, temperature: float, progress: Progress
) -> Proposals:
    states, found, done = states_by_place(scorers), [np.empty((0, 4))], 0
    for block in blocks(scorers, passage):
        posteriors = forward_backward(lattice_for(scorers, block).tempered(temperature)).posteriors
        found.append(_likely_spans(posteriors, states, block.tokens.offsets))
        found[-1][:, :2] += done
        done += len(posteriors)
        progress(done / len(passage.gaps))
    rows = np.concatenate(found)
    spans = rows[:, :3].astype(np.int64)
    return Proposals(spans, rows[:, 3], *group_by_text(text, passage.tokens, spans))


def group_by_text(text: str, tokens: Tokens, spans: Offsets) -> tuple[Tags, list[str]]:
    """Spans that one dictionary entry would match get one number, and the spelling of the first."""
    numbers, firsts = group(_keys(character_table(), tokens, spans))
    places = tokens.offsets[spans[firsts, :2] - (0, 1), (0, 1)]
    return numbers, [" ".join(text[start:end].split()) for start, end in places.tolist()]


@kernel
def _likely_spans(posteriors: Floats, states: Tags, offsets: Offsets) -> Floats:
    """Rows of (first, end, label, chance). A span's chance is that of its least likely state."""
    found = [0.0][:0]
    for first in range(len(posteriors)):
        for label in range(len(states)):
            chance = 1.0
            for last in range(first, len(posteriors)):
                if offsets[last, 1] - offsets[first, 0] > LONGEST_FINDING:
                    break
                closing = states[label, SINGLE if last == first else END]
                if posteriors[last, closing] > _SLIGHTEST:
                    found.append(first)
                    found.append(last + 1)
                    found.append(label)
                    found.append(min(chance, posteriors[last, closing]))
                going_on = states[label, BEGIN if last == first else MIDDLE]
                if going_on == NOTHING or posteriors[last, going_on] <= _SLIGHTEST:
                    break
                chance = min(chance, posteriors[last, going_on])
    return np.array(found).reshape(-1, 4)


@kernel
def _keys(table: Codes, tokens: Tokens, spans: Offsets) -> Keys:
    codes, offsets, _ = tokens
    keys = np.zeros(len(spans), np.int64)
    for row in range(len(spans)):
        for t in range(spans[row, 0], spans[row, 1]):
            if t > spans[row, 0] and offsets[t, 0] > offsets[t - 1, 1]:
                keys[row] = mix(keys[row], 0)
            for at in range(offsets[t, 0], offsets[t, 1]):
                is_capital = kind_of(table, codes[at]) == UPPER
                keys[row] = mix(keys[row], 2 * folded(table, codes[at]) + is_capital)
    return keys
