"""From a passage to results, by way of its lattice. Long passages go a block at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Reading, Span
from hmmcore.errors import LimitError
from hmmcore.inference import Lattice, forward_backward, n_best, viterbi
from hmmcore.inference.lattice import Floats
from hmmcore.native.compiled import kernel
from hmmcore.pipeline.evidence import weigh_findings
from hmmcore.pipeline.passage import FREE, Passage
from hmmcore.pipeline.pins import contradiction
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import Spans, Tags, glue, read_spans
from hmmcore.text.gaps import Gaps
from hmmcore.text.tokens import Offsets, weigh_gap

_SCORES_A_BLOCK = 100_000
_MOST_TOKENS, _MOST_SCORES = 30_000, 10_000_000


class Decoded(NamedTuple):
    path: Tags
    spans: Spans
    """Rows of (first token, one past the last, label)."""
    probabilities: Floats
    posteriors: Floats
    """Tokens by the labels that a user knows."""


def most_tokens(scorers: Scorers) -> int:
    """In one lattice, which readings, an explanation or a pinned span need whole."""
    return min(_MOST_TOKENS, _MOST_SCORES // int(scorers.graph.first_edge[-1]))


def too_long(scorers: Scorers) -> LimitError:
    return LimitError(
        "Readings, an explanation or a pin can cover at most %(limit)s tokens with this model.",
        limit=most_tokens(scorers),
    )


def lattice_for(scorers: Scorers, passage: Passage) -> Lattice:
    """The model's scores, with what the passage has settled written into the emissions."""
    if len(passage.gaps) > most_tokens(scorers):
        raise too_long(scorers)
    graph, lattice = scorers.graph, scorers.lattice(passage.tokens)
    if passage.findings:
        weigh_findings(scorers, passage.findings, passage.tokens, lattice.emissions)
    _constrain(lattice.emissions, lattice.bounds, graph.tags, graph.continues, *passage[1:4])
    return lattice


def blocks(scorers: Scorers, passage: Passage) -> Iterator[Passage]:
    size = max(1, _SCORES_A_BLOCK // int(scorers.graph.first_edge[-1]))
    if 0 < len(passage.gaps) <= size:
        yield passage
        return
    bounds = passage.tokens.bounds
    firsts = np.searchsorted(bounds, np.arange(0, bounds[-1], size)).tolist()
    for first, last in pairwise(sorted({*firsts, len(bounds) - 1})):
        yield passage.part(first, last)


def best_path(lattice: Lattice) -> Tags:
    path, scores, _ = viterbi(lattice)
    if scores.min() == -np.inf:
        raise contradiction()
    return path


def best_spans(scorers: Scorers, passage: Passage) -> Spans:
    paths = [best_path(lattice_for(scorers, block)) for block in blocks(scorers, passage)]
    return read_spans(scorers.graph.tags[np.concatenate(paths or [np.empty(0, np.int32)])])


def decode(scorers: Scorers, passage: Passage, temperature: float) -> Decoded:
    """The best path, and how sure the model is of each token and span on it."""
    graph = scorers.graph
    merge = np.eye(len(graph.shown_names))[graph.shown]
    paths, probabilities, posteriors = [np.empty(0, np.int32)], [np.empty(0)], [merge[:0]]
    for block in blocks(scorers, passage):
        lattice = lattice_for(scorers, block)
        path, sums = best_path(lattice), forward_backward(lattice.tempered(temperature))
        paths.append(path)
        probabilities.append(
            sums.span_probabilities(read_spans(graph.tags[path]), path, graph.tags)
        )
        posteriors.append((sums.posteriors @ merge).clip(max=1.0))
    path = np.concatenate(paths)
    spans = read_spans(graph.tags[path])
    return Decoded(path, spans, np.concatenate(probabilities), np.concatenate(posteriors))


def readings(
    scorers: Scorers, text: str, passage: Passage, temperature: float, n: int
) -> list[Reading]:
    if not len(passage.gaps):
        return [Reading([], 1.0)][:n]
    lattice = lattice_for(scorers, passage).tempered(temperature)
    best_path(lattice)
    return describe_paths(scorers, text, passage, lattice, [path for path, _ in n_best(lattice, n)])


def describe_paths(
    scorers: Scorers, text: str, passage: Passage, lattice: Lattice, paths: list[Tags]
) -> list[Reading]:
    sums, tags = forward_backward(lattice), scorers.graph.tags
    total, found = sums.log_likelihoods().sum(), []
    for path in paths:
        rows = read_spans(tags[path])
        spans = text_spans(scorers, text, passage, rows, sums.span_probabilities(rows, path, tags))
        found.append(Reading(spans, min(1.0, float(np.exp(lattice.steps(path).sum() - total)))))
    return found


def text_spans(
    scorers: Scorers, text: str, passage: Passage, rows: Spans, probabilities: Floats | None = None
) -> list[Span]:
    offsets, labels = passage.tokens.offsets, scorers.labels or (None,)
    spans = [
        Span(start, end, text[start:end], labels[label], probability)
        for start, end, label, probability in zip(
            offsets[rows[:, 0], 0].tolist(),
            offsets[rows[:, 1] - 1, 1].tolist(),
            rows[:, 2].tolist(),
            [None] * len(rows) if probabilities is None else probabilities.tolist(),
            strict=True,
        )
    ]
    if passage.swayed:
        spans = [s._replace(source="pin") if s.place in passage.swayed else s for s in spans]
    if not passage.given:
        return spans
    # A dictionary's label may be one that the model lacks, so its spans are laid over the rest.
    by_place = {span[:2]: span for span in spans}
    for span in passage.given:
        is_foreign = span.label and span.label not in scorers.labels
        if is_foreign or (span[:2] in by_place and by_place[span[:2]].label == span.label):
            by_place[span[:2]] = span._replace(probability=1.0)
    return [by_place[place] for place in sorted(by_place)]


@kernel
def _constrain(
    emissions: Floats,
    bounds: Offsets,
    tags: Tags,
    continues: NDArray[np.bool_],
    gaps: Gaps,
    glued: NDArray[np.bool_],
    fixed: Tags,
) -> None:
    for sequence in range(len(bounds) - 1):
        for t in range(bounds[sequence], bounds[sequence + 1]):
            if gaps[t]:
                weigh_gap(gaps[t], continues, emissions, t)
            if glued[t] and t > bounds[sequence]:
                glue(tags, emissions, t, -np.inf)
            for j in range(len(tags) if fixed[t] != FREE else 0):
                if tags[j] != fixed[t]:
                    emissions[t, j] = -np.inf
