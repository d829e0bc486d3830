"""A document's own names."""

import numpy as np

from hmmcore.dictionary.findings import Finder, Finding
from hmmcore.discovery.proposals import Proposals
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.scorers import Scorers


def find_names(scorers: Scorers, text: str, passage: Passage, seen: Proposals) -> list[Finding]:
    expected = seen.expected_counts(len(scorers.labels))
    occurrences = Finder(seen.texts).occurrences(passage.tokens)
    counts = np.bincount(occurrences[:, 2], minlength=len(seen.texts))
    totals = dict(zip(seen.texts, expected.sum(axis=1).tolist(), strict=True))
    findings = []
    for name, count, by_label in zip(seen.texts, counts.tolist(), expected, strict=True):
        label, share = scorers.labels[by_label.argmax()], min(totals[name] / max(count, 1), 1)
        if totals.get(name[:-1], 0) > 2 * totals[name] > 1 and len(name) > 2:
            findings.append(Finding(name, label, count, 0.0, -3.0))
        elif share > 0.1 and totals[name] > 0.9 and len(name) > 1:
            findings.append(Finding(name, label, count, round(share**0.3, 2), 3.0 * (count > 1)))
    return findings
