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
_ANY_LABEL, _NO_LABEL = -1, -2


def weigh_findings(scorers: Scorers, findings: Findings, tokens: Tokens, emissions: Floats) -> Tags:
    """Adds to `emissions`. Gives the finding that counted for each token and state, or NOTHING."""
    for_and_against = np.array([_labels(scorers, label) for label in findings.labels], np.int64)
    return _weigh(
        findings.finder.occurrences(tokens),
        findings.weights,
        findings.label_numbers,
        for_and_against.reshape(-1, 2),
        states_by_place(scorers),
        emissions,
    )


def states_by_place(scorers: Scorers) -> Tags:
    """Labels by places in a span: the state, or NOTHING."""
    states = np.full(1 + 4 * max(len(scorers.labels), 1), NOTHING, np.int32)
    states[scorers.graph.tags] = np.arange(len(scorers.graph.tags))
    return states[1:].reshape(-1, 4)


def _labels(scorers: Scorers, label: str | None) -> tuple[int, int]:
    """The label that a finding is for, and the one that it is against. Any name is a word."""
    if scorers.task == "words":
        return 0, 0 if label is None else _NO_LABEL
    if label not in scorers.labels:
        return _NO_LABEL, _NO_LABEL
    return scorers.labels.index(label), _ANY_LABEL if scorers.task == "entities" else _NO_LABEL


@kernel
def _weigh(
    occurrences: Offsets,
    weights: Floats,
    label_numbers: Offsets,
    for_and_against: Offsets,
    states: Tags,
    emissions: Floats,
) -> Tags:
    counted = np.full(emissions.shape, NOTHING, np.int32)
    for row in range(len(occurrences)):
        first, end, finding = occurrences[row, 0], occurrences[row, 1], occurrences[row, 2]
        weight = weights[finding]
        label = for_and_against[label_numbers[finding], int(weight < 0)]
        if label == _NO_LABEL:
            continue
        for t in range(first, end):
            if t == first:
                place = SINGLE if end == first + 1 else BEGIN
            else:
                place = END if t == end - 1 else MIDDLE
            for each in range(max(label, 0), len(states) if label == _ANY_LABEL else label + 1):
                state = states[each, place]
                if state == NOTHING:
                    continue
                before = 0.0 if counted[t, state] == NOTHING else weights[counted[t, state]]
                if weight > max(before, 0.0) or weight < before <= 0:
                    counted[t, state] = finding
                    emissions[t, state] += weight - before
    return counted
