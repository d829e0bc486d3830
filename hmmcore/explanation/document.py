"""What the rest of the document adds to a position's score."""

from collections.abc import Callable

import numpy as np

from hmmcore.dictionary.findings import Finding
from hmmcore.errors import Message
from hmmcore.explanation.factors import Factor, Share
from hmmcore.model import Model
from hmmcore.pipeline.evidence import NOTHING, weigh_findings
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.tags import Tags


def document_shares(model: Model, passage: Passage) -> Callable[[Tags, int], Share]:
    findings, added = passage.findings, np.zeros((len(passage.gaps), len(model.graph.tags)))
    counted = np.full(added.shape, NOTHING)
    if findings:
        counted = weigh_findings(model.scorers, findings, passage.tokens, added)

    def share(path: Tags, t: int) -> Share:
        number = counted[t, path[t]]
        if findings and number != NOTHING:
            said = _describe(findings.weighable_by(model.labels).findings[number])
        else:
            said = Message("the rest of the document adds nothing to this reading")
        return Share("evidence", float(added[t, path[t]]), lambda: [Factor(said)])

    return share


def _describe(finding: Finding) -> Message:
    text, label, count, _, weight = finding
    if weight < 0:
        return Message("the document as a whole speaks against “%(text)s”", text=text)
    if label is None:
        return Message(
            "the document has “%(text)s” as a word (count: %(count)s)", text=text, count=count
        )
    return Message(
        "the document has “%(text)s” as %(label)s (count: %(count)s)",
        text=text,
        label=label,
        count=count,
    )
