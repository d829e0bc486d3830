"""A document's findings, weighed on the lattice.

Where a finding occurs, its weight joins the emission of the state that it gives each of its tokens:
宝玉, a person with weight 4, adds 4 to B-PER at 宝 and 4 to E-PER at 玉. So 贾宝玉, which ends
in the same state, gains too. Of several findings for one state the strongest counts, and one in
favour outranks any against. A finding against a name counts against it under every label.
"""

import numpy as np

from hmmcore.dictionary.findings import Findings
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE, Tags
from hmmcore.text.tokens import Offsets, Tokens

NOTHING = -1


def weigh_findings(scorers: Scorers, findings: Findings, tokens: Tokens, emissions: Floats) -> Tags:
    """Adds to `emissions`. Gives the finding that counted for each token and state, or NOTHING."""
    _, finder, weights, labels = findings.weighable_by(scorers.labels)
    return _weigh(finder.occurrences(tokens), weights, labels, states_by_place(scorers), emissions)


def states_by_place(scorers: Scorers) -> Tags:
    """Labels by places in a span: the state, or NOTHING."""
    states = np.full(1 + 4 * max(len(scorers.labels), 1), NOTHING, np.int32)
    states[scorers.graph.tags] = np.arange(len(scorers.graph.tags))
    return states[1:].reshape(-1, 4)


@kernel
def _weigh(
    occurrences: Offsets, weights: Floats, labels: Offsets, states: Tags, emissions: Floats
) -> Tags:
    counted = np.full(emissions.shape, NOTHING, np.int32)
    for row in range(len(occurrences)):
        first, end, finding = occurrences[row, 0], occurrences[row, 1], occurrences[row, 2]
        weight, label = weights[finding], labels[finding]
        for t in range(first, end):
            if t == first:
                place = SINGLE if end == first + 1 else BEGIN
            else:
                place = END if t == end - 1 else MIDDLE
            for each in range(len(states)) if weight < 0 else range(label, label + 1):
                state = states[each, place]
                if state == NOTHING:
                    continue
                before = 0.0 if counted[t, state] == NOTHING else weights[counted[t, state]]
                if weight > max(before, 0.0) or weight < before <= 0:
                    counted[t, state] = finding
                    emissions[t, state] += weight - before
    return counted
