"""The second pass counts how often, and how surely, each candidate comes out with its weight."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.findings import Finding, Findings
from hmmcore.dictionary.labels import AMOUNTS
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.discovery.proposals import Proposals
from hmmcore.inference.lattice import Floats
from hmmcore.pipeline.decoding import blocks, decode
from hmmcore.pipeline.passage import Passage
from hmmcore.progress import Progress
from hmmcore.scoring.scorers import Scorers
from hmmcore.text.tokens import Offsets

_SURE_ENOUGH = 0.5


def count_findings(
    scorers: Scorers,
    temperature: float,
    passage: Passage,
    found: Candidates,
    verdicts: Verdicts,
    progress: Progress,
) -> list[Finding]:
    (labels, weights), names = verdicts, scorers.labels or (None,)
    is_wanted = ~np.array([name in AMOUNTS for name in names])[labels]

    def findings(which: NDArray[np.bool_], counts: Offsets, confidences: Floats) -> list[Finding]:
        # Rounded as a file will hold them. Adding 0 turns -0 into 0.
        columns = np.arange(len(labels)), labels, counts, confidences.round(2), weights.round(2) + 0
        rows = zip(*(column[which & is_wanted].tolist() for column in columns), strict=True)
        return [Finding(found.texts[number], names[label], *rest) for number, label, *rest in rows]

    # A name that gets no help, as nothing else in the document bears on it, is listed too.
    is_plain = (weights == 0) & (found.surest > _SURE_ENOUGH / 2) & (scorers.task == "entities")
    firsts, _, owners = found.occurrences.T
    concerned = passage.holding(firsts[(is_wanted & (is_plain | (weights > 0)))[owners]])
    unsure = np.zeros(len(labels))
    concerned = concerned._replace(findings=Findings(findings(weights != 0, found.times, unsure)))
    spans, chances = _best_spans(scorers, temperature, concerned, progress)
    among_all = passage.tokens.offsets[:, 0].searchsorted(concerned.tokens.offsets[:, 0])
    which = found.at(among_all[spans[:, 0]], among_all[spans[:, 1] - 1] + 1)
    agrees = (which >= 0) & (labels[which] == spans[:, 2])
    counts = np.bincount(which[agrees], minlength=len(labels))
    confidences = np.bincount(which[agrees], chances[agrees], len(labels)) / counts.clip(1)
    is_listed = ((weights > 0) & (counts > 0)) | (is_plain & (confidences >= _SURE_ENOUGH))
    progress(1)
    return findings(is_listed, counts, confidences) + findings(weights < 0, found.times, unsure)


def _best_spans(
    scorers: Scorers, temperature: float, passage: Passage, progress: Progress
) -> Proposals:
    found, done = [Proposals(np.empty((0, 3), np.int64), np.empty(0))], 0
    for block in blocks(scorers, passage):
        path, spans, chances, _ = decode(scorers, block, temperature)
        found.append(Proposals(spans + np.array([done, done, 0]), chances))
        done += len(path)
        progress(done / len(passage.gaps))
    return Proposals(*map(np.concatenate, zip(*found, strict=True)))
