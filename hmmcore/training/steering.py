"""A model labels a corpus here, steered by the spans that the corpus has already."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.inference.lattice import Floats
from hmmcore.model import Model
from hmmcore.native.arena import HEAP
from hmmcore.pipeline.decoding import best_path, blocks, lattice_for
from hmmcore.scoring.tags import OUTSIDE, Spans, Tags, read_spans, write_tags

Flags = NDArray[np.bool_]


def token_tags(corpus: Corpus) -> Tags:
    """Returns each token's tag, numbered as in `hmmcore.scoring.tags`."""
    return write_tags(corpus.spans, np.zeros(len(corpus.tokens), np.int32))


def steered(model: Model, corpus: Corpus, gains: Floats) -> Corpus:
    """Returns the corpus with the model's best spans in place of its own.

    `gains[a, b]` is added to the model's score for giving its tag b to a token whose tag is a.
    """
    scorers, tags = model.scorers, model.graph.tags
    passage, given = model.reader.read_tokens(corpus.strings(), corpus.bounds)
    tokens = np.searchsorted(given.offsets[:, 0], passage.tokens.offsets[:, 0], "right") - 1
    hints, by_state, paths = token_tags(corpus)[tokens], gains[:, tags], []
    for block in blocks(scorers, passage):
        lattice = lattice_for(scorers, block)
        own, hints = np.split(hints, [len(lattice.emissions)])
        lattice.emissions[:] += by_state[own]
        paths.append(best_path(lattice))
    spans = model.reader.over_given(read_spans(tags[np.concatenate(paths)], HEAP), passage, given)
    return replace(corpus, labels=model.labels, spans=spans)


def labelled_by(model: Model, corpus: Corpus) -> Corpus:
    return replace(corpus, labels=model.labels, spans=model.predict(corpus).spans)


def with_spans_of(corpus: Corpus, other: Corpus) -> Corpus:
    """Adds the spans of `other`, over the same tokens, that overlap none of the corpus's own."""
    labels = tuple(sorted({*corpus.labels, *other.labels}))
    own, added = corpus.spans.copy(), other.spans[~any_within(other.spans, in_spans(corpus))]
    own[:, 2] = np.searchsorted(labels, corpus.labels)[own[:, 2]]
    added[:, 2] = np.searchsorted(labels, other.labels)[added[:, 2]]
    spans = np.concatenate([own, added])
    return replace(corpus, labels=labels, spans=spans[np.argsort(spans[:, 0])])


def in_spans(corpus: Corpus) -> Flags:
    return token_tags(corpus) != OUTSIDE


def any_within(spans: Spans, flags: Flags) -> Flags:
    """Says of each span whether any of its tokens is flagged."""
    before = np.append(0, np.cumsum(flags))
    return before[spans[:, 0]] < before[spans[:, 1]]
