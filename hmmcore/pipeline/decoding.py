"""Decodes a passage by way of its lattice. A long passage goes a block of sentences at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.analysis import Reading, Span
from hmmcore.errors import LimitError
from hmmcore.inference import Lattice, forward_backward, n_best, viterbi
from hmmcore.inference.lattice import Floats
from hmmcore.inference.recursions import stretch_probabilities
from hmmcore.inference.scaling import Sums, sum_paths
from hmmcore.inference.semirings import Semiring
from hmmcore.inference.sums import attempts
from hmmcore.native.arena import HEAP, Arena, empty
from hmmcore.native.compiled import inlined, kernel, subroutine
from hmmcore.pipeline.evidence import weigh_findings
from hmmcore.pipeline.listing import listed_spans
from hmmcore.pipeline.passage import FREE, Passage
from hmmcore.pipeline.pins import contradiction
from hmmcore.scoring.scorers import Scorers
from hmmcore.scoring.tags import Spans, Tags, glue, read_spans
from hmmcore.text.gaps import Gaps
from hmmcore.text.tokens import Offsets, weigh_gap

_SCORES_A_BLOCK = 100_000
UNROLLED_WORDS = (0,) * 4, (0,) * 2
"""A word model's hints for a `Lattice`."""
_MOST_TOKENS, _MOST_SCORES = 30_000, 10_000_000


class WeighedPath(NamedTuple):
    path: Tags
    spans: Spans
    """Rows of (first token, one past the last, label)."""
    probabilities: Floats
    posteriors: Floats
    """The probability of each label that a user knows (column) for each token (row)."""


def most_tokens(scorers: Scorers) -> int:
    """Returns how many tokens fit in one lattice, which readings or an explanation need whole."""
    return min(_MOST_TOKENS, _MOST_SCORES // int(scorers.graph.first_edge[-1]))


def too_long(scorers: Scorers) -> LimitError:
    return LimitError(
        "Readings, an explanation or a pin can cover at most %(limit)s tokens with this model.",
        limit=most_tokens(scorers),
    )


def lattice_for(scorers: Scorers, passage: Passage) -> Lattice:
    """Returns the model's scores, with what the passage has settled written into the emissions."""
    if len(passage.gaps) > most_tokens(scorers):
        raise too_long(scorers)
    graph, lattice = scorers.graph, scorers.lattice(passage.tokens)
    if passage.findings:
        weigh_findings(scorers, passage.findings, passage.tokens, lattice.emissions)
    constrain(
        lattice.emissions, lattice.bounds, graph.tags, graph.continues, *passage[1:4], -np.inf
    )
    return lattice


def unrolled_for(scorers: Scorers, lattice: Lattice) -> Lattice:
    """Gives a word model's lattice the hints that make its sums quicker."""
    return Lattice(*lattice[:-2], *UNROLLED_WORDS) if scorers.task == "words" else lattice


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
    return read_spans(scorers.graph.tags[np.concatenate(paths or [np.empty(0, np.int32)])], HEAP)


def decode(scorers: Scorers, passage: Passage, temperature: float) -> WeighedPath:
    """Returns the best path, and how sure the model is of each token and span on it."""
    graph, shown = scorers.graph, len(scorers.graph.shown_names)
    parts = []
    for block in blocks(scorers, passage):
        lattice = lattice_for(scorers, block)
        path = best_path(lattice)
        tries = (
            weigh_path(ring, each, path, temperature, graph.tags, graph.shown, shown, HEAP)
            for ring, each in attempts(unrolled_for(scorers, lattice))
        )
        parts.append(next(decoded for trusted, decoded in tries if trusted))
    if len(parts) == 1:
        return parts[0]
    empty = np.empty(0, np.int32), None, np.empty(0), np.empty((0, shown))
    paths, _, probabilities, posteriors = zip(empty, *parts, strict=True)
    path = np.concatenate(paths)
    spans = read_spans(graph.tags[path], HEAP)
    return WeighedPath(path, spans, np.concatenate(probabilities), np.concatenate(posteriors))


@kernel
def weigh_path(
    ring: Semiring,
    lattice: Lattice,
    path: Tags,
    temperature: float,
    tags: Tags,
    shown: Tags,
    shown_count: int,
    arena: Arena,
) -> tuple[bool, WeighedPath]:
    """Returns whether `ring` can hold the lattice's sums, and how sure they make `path`."""
    sums = sum_paths(ring, lattice, temperature, arena)
    return sums.trusted, read_sums(ring, sums, path, tags, shown, shown_count, arena)


@subroutine
def read_sums(
    ring: Semiring, sums: Sums, path: Tags, tags: Tags, shown: Tags, shown_count: int, arena: Arena
) -> WeighedPath:
    """Reads the probabilities of `path` and its spans from `sums`. The posteriors use the heap."""
    own, by_state = empty(arena, len(path), np.int32), sums.tables[2]
    posteriors = empty(HEAP, (len(path), shown_count), np.float64)
    for t in range(len(path)):
        own[t] = tags[np.uintp(path[t])]
        for label in range(shown_count):
            posteriors[t, label] = 0.0
    for j in range(len(shown)):
        column = np.uintp(shown[j])
        for t in range(len(path)):
            posteriors[t, column] = min(posteriors[t, column] + by_state[t, j], 1.0)
    spans = read_spans(own, arena)
    probabilities = stretch_probabilities(ring, sums.weighted, sums.tables, spans, own, tags, arena)
    return WeighedPath(path, spans, probabilities, posteriors)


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
        rows = read_spans(tags[path], HEAP)
        spans = text_spans(scorers, text, passage, rows, sums.span_probabilities(rows, path, tags))
        found.append(Reading(spans, min(1.0, float(np.exp(lattice.steps(path).sum() - total)))))
    return found


def text_spans(
    scorers: Scorers, text: str, passage: Passage, rows: Spans, probabilities: Floats | None = None
) -> list[Span]:
    sureness = np.empty(0) if probabilities is None else probabilities
    spans = listed_spans(scorers.labels, text, passage.tokens, rows, sureness)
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


@inlined
def constrain(
    emissions: np.ndarray,
    bounds: Offsets,
    tags: Tags,
    continues: NDArray[np.bool_],
    gaps: Gaps,
    glued: NDArray[np.bool_],
    fixed: Tags,
    never: float,
) -> None:
    """Writes a passage's constraints into emissions, where `never` forbids a state."""
    for sequence in range(len(bounds) - 1):
        for t in range(bounds[sequence], bounds[sequence + 1]):
            if gaps[t]:
                weigh_gap(min(max(gaps[t], never), -never), continues, emissions, t)
            if glued[t] and t > bounds[sequence]:
                glue(tags, emissions, t, never)
            for j in range(len(tags) if fixed[t] != FREE else 0):
                if tags[j] != fixed[t]:
                    emissions[t, j] = never
