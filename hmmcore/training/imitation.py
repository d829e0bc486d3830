"""A model writes sentences here, and they are labelled again in the standard of another corpus.

A model keeps no sentences, but its counts say which tagged token follows any two. A random walk
over them writes text that is right from one word to the next, with the model's own names in it.
A model of the other corpus then labels that text, and takes the writer's tags as one more piece of
evidence. So an ORG may become a `company` or a `government`, and a job title that the writer
knows only as O may become a `position`.
"""

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.inference.lattice import Floats
from hmmcore.model import Model
from hmmcore.native.arena import HEAP
from hmmcore.scoring.counts import MOST_ITEMS, TrigramCounts
from hmmcore.scoring.tags import read_spans
from hmmcore.training.steering import steered, token_tags

_LONGEST_SENTENCE = 300
_PULL = 1.2
"""A token that is x times as common in the corpus is written x to this power times as often."""
_TRUST, _TRUST_BY_CHARACTER = 0.6, 0.2
"""The weight of the writer's tags. A Chinese name has many tokens, which repeat the evidence."""


def imitation(writer: Model, corpus: Corpus, tokens: int) -> Corpus:
    """Writes about this many tokens, with the writer's spans and words like those of `corpus`."""
    counts = writer.scorers.read_counts()
    chances = counts.times * _pulls(counts, corpus)[counts.items[counts.trigrams[2], 0]]
    sentences, items = _walk(counts, chances, tokens)
    words, _, tags = counts.items[items].T.copy()
    bounds = np.flatnonzero(np.diff(sentences, prepend=-1, append=-1))
    spans, no_documents = read_spans(tags, HEAP), np.zeros(len(bounds) - 1, np.bool_)
    vocabulary = counts.vocabulary[1:]
    return Corpus(writer.task, vocabulary, words - 1, bounds, no_documents, counts.labels, spans)


def relabelled_by(model: Model, written: Corpus, corpus: Corpus, as_written: Corpus) -> Corpus:
    """Lets `model`, which was trained on `corpus`, label what another model has `written`.

    `as_written` is `corpus` with that other model's spans. It shows how the two standards relate.
    """
    sizes = [1 + 4 * max(1, len(each.labels)) for each in (as_written, corpus)]
    together = np.zeros(sizes)
    np.add.at(together, (token_tags(as_written), token_tags(corpus)), 1)
    together += (together.sum(axis=1, keepdims=True) + 1) / together.sum()
    trust = _TRUST_BY_CHARACTER if model.scorers.segmenter else _TRUST
    return steered(model, written, trust * np.log(together / together.sum(axis=0)))


def _pulls(counts: TrigramCounts, corpus: Corpus) -> Floats:
    """Says, for each token of the counts, how much likelier it is made by being in the corpus."""
    ids = {token: number for number, token in enumerate(counts.vocabulary)}
    known = np.array([ids.get(token, 0) for token in corpus.vocabulary])
    seen = np.bincount(known[corpus.tokens], minlength=len(ids))
    expected = np.bincount(counts.items[:, 0], counts.item_times(), len(ids))
    pulls = ((seen + 1) / (expected * seen.sum() / expected.sum() + 1)) ** _PULL
    pulls[0] = 1  # The end of a sentence.
    return pulls


def _walk(counts: TrigramCounts, chances: Floats, tokens: int) -> tuple[NDArray[np.int64], ...]:
    """Writes many sentences at once. Returns each token's sentence and item, in reading order."""
    first, second, third = counts.trigrams
    pairs = first.astype(np.int64) * MOST_ITEMS + second
    order = np.argsort(pairs, kind="stable")
    pairs, third, totals = pairs[order], third[order], np.append(0, np.cumsum(chances[order]))
    count = 1 + int(tokens * counts.times[order[pairs == 0]].sum() / counts.times.sum())
    chance = np.random.default_rng(0)
    going, last_two = np.arange(count), np.zeros(count, np.int64)
    is_finished, steps = np.zeros(count, np.bool_), []
    for _ in range(_LONGEST_SENTENCE):
        lowest, highest = pairs.searchsorted(last_two), pairs.searchsorted(last_two, "right") - 1
        drawn = chance.uniform(totals[lowest], totals[highest + 1])
        items = third[(totals.searchsorted(drawn) - 1).clip(lowest, highest)]
        # A built-in model has dropped some of its counts, so a walk can come to a dead end.
        is_stuck = highest < lowest
        is_finished[going[~is_stuck & (items == 0)]] = True
        goes_on = ~is_stuck & (items != 0)
        going, items = going[goes_on], items[goes_on]
        last_two = last_two[goes_on] % MOST_ITEMS * MOST_ITEMS + items
        steps.append(np.array([going, items]))
    written = np.concatenate(steps, axis=1)
    written = written[:, is_finished[written[0]]]
    return tuple(written[:, np.argsort(written[0], kind="stable")])
