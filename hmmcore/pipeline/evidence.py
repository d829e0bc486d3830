"""Adds to a lattice what discovery found in the whole document: its words and names.

Where a finding occurs, its weight joins the emission of the state that it gives each of its tokens:
宝玉, a person with weight 4, adds 4 to B-PER at 宝 and 4 to E-PER at 玉.

A name leaves room for a longer one. After a surname it adds as much to M-PER at 宝, so that 贾宝玉
gains no less. In English it does so at both ends, whatever is there.

Of several findings for one state the strongest counts, and one in favour outranks any against. A
finding against a name counts against it under every label.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.findings import Findings
from hmmcore.dictionary.surnames import are_surnames
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import BEGIN, END, SINGLE, Tags
from hmmcore.text.characters import folded_codes
from hmmcore.text.tokens import Offsets, Tokens

Flags = NDArray[np.bool_]

NOTHING = -1


def weigh_findings(scorers: Scorers, findings: Findings, tokens: Tokens, emissions: Floats) -> Tags:
    """Adds the findings to `emissions`. Returns the one that counted in each cell, or NOTHING."""
    _, finder, weights, labels = findings.weighable_by(scorers.labels)
    occurrences = finder.occurrences(tokens)
    # Whether each may be part of a name that goes on to its left, and to its right.
    room = np.full((len(occurrences), 2), scorers.task == "entities" and scorers.language != "zh")
    if scorers.task == "entities" and scorers.language == "zh" and len(occurrences):
        before = tokens.codes[tokens.offsets[(occurrences[:, 0] - [[2], [1]]).clip(0), 0]]
        second_last, last = folded_codes(before)
        room[:, 0] = are_surnames(0, last) | are_surnames(second_last, last)
        room[:, 0] &= occurrences[:, 0] > 0
    counted = np.full(emissions.shape, NOTHING, np.int32)
    _weigh(occurrences, weights, labels, room, states_by_place(scorers), emissions, counted)
    return counted


def states_by_place(scorers: Scorers) -> Tags:
    """Returns the state, or NOTHING, for each label (row) and place in a span (column)."""
    states = np.full(1 + 4 * max(len(scorers.labels), 1), NOTHING, np.int32)
    states[scorers.graph.tags] = np.arange(len(scorers.graph.tags))
    return states[1:].reshape(-1, 4)


@kernel
def _weigh(
    occurrences: Offsets,
    weights: Floats,
    labels: Offsets,
    room: Flags,
    states: Tags,
    emissions: Floats,
    counted: Tags,
) -> None:
    for row in range(len(occurrences)):
        first, end, finding = occurrences[row, 0], occurrences[row, 1], occurrences[row, 2]
        weight, label = weights[finding], labels[finding]
        for t in range(first, end):
            for place in range(4):
                opens, closes = place in (BEGIN, SINGLE), place in (END, SINGLE)
                if (opens != (t == first) and (opens or weight < 0 or not room[row, 0])) or (
                    closes != (t == end - 1) and (closes or weight < 0 or not room[row, 1])
                ):
                    continue
                for each in range(len(states)) if weight < 0 else range(label, label + 1):
                    if states[each, place] != NOTHING:
                        _count(finding, weights, counted[t], emissions[t], states[each, place])


@inlined
def _count(finding: int, weights: Floats, counted: Tags, emissions: Floats, state: int) -> None:
    before = 0.0 if counted[state] == NOTHING else weights[counted[state]]
    if weights[finding] > max(before, 0.0) or weights[finding] < before <= 0:
        counted[state] = finding
        emissions[state] += weights[finding] - before
