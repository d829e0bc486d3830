"""Which sentences a model may be scored on: those that no part of it has seen."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.evaluation.comparison import as_read_by
from hmmcore.model import Model
from hmmcore.scoring.hashing import hash_rows
from hmmcore.text.characters import STOP, codes_of, fold, kinds
from hmmcore.text.vocabulary import intern

SEED = 0
MIN_SENTENCES = 10
_MAX_HELD_OUT_TOKENS = 200_000
_MIN_DOCUMENTS = 50
_BLOCK_TOKENS = 500_000
_MOSTLY = 0.6

Flags = NDArray[np.bool_]


class Split(NamedTuple):
    source: str | None
    """What is scored: "test", "held-out", or None if nothing can be."""
    trained: Flags
    """The sentences of the corpus that the scored model is trained on."""
    scored: Corpus | None
    left_out: dict[str, int]
    """How many sentences could not be scored, by the reason: see `report`."""


def split_for_scoring(corpus: Corpus, test: Corpus | None, base: Model | None) -> Split:
    """Chooses what to score: what is new in `test`, or else a seeded slice of the corpus."""
    texts = fingerprints(corpus)
    left_out = dict.fromkeys(("test_in_corpus", "test_in_base", "repeated", "in_base"), 0)
    everything = np.ones(len(corpus), np.bool_)
    if test is not None:
        in_corpus = np.isin(fingerprints(test), texts)
        in_base = seen_by(base, test) & ~in_corpus
        left_out |= {"test_in_corpus": int(in_corpus.sum()), "test_in_base": int(in_base.sum())}
        if len((scored := test.select(~in_corpus & ~in_base)).spans):
            return Split("test", everything, scored, left_out)

    in_base = seen_by(base, corpus)
    is_first = np.zeros(len(corpus), np.bool_)
    is_first[np.unique(texts, return_index=True)[1]] = True
    left_out |= {"repeated": int((~is_first & ~in_base).sum()), "in_base": int(in_base.sum())}
    fresh = np.flatnonzero(is_first & ~in_base)
    if len(fresh) >= MIN_SENTENCES:
        tokens = np.diff(corpus.bounds)[fresh].sum()
        share = min(0.2 if len(fresh) < 1_000 else 0.1, _MAX_HELD_OUT_TOKENS / tokens)
        held = ~everything
        ranks = shuffled_ranks(np.cumsum(corpus.opens_document)[fresh])
        held[fresh] = ranks < max(1, round(share * len(fresh)))
        trained, scored = ~np.isin(texts, texts[held]), corpus.select(held)
        if len(scored.spans) and trained[corpus.span_sentences()].any():
            return Split("held-out", trained, scored, left_out)
    return Split(None, everything, None, left_out)


def shuffled_ranks(documents: np.ndarray) -> NDArray[np.intp]:
    """Returns each sentence's place in a seeded order, given the number of its document.

    A document stays together, as its names recur.
    """
    groups = documents if len(np.unique(documents)) >= _MIN_DOCUMENTS else np.arange(len(documents))
    keys = np.random.default_rng(SEED).permutation(groups.max(initial=0) + 1)[groups]
    return np.argsort(np.argsort(keys, kind="stable"))


def seen_by(model: Model | None, corpus: Corpus) -> Flags:
    """Flags the sentences that the model was trained on.

    A model keeps no sentences, but it has counted every three tokens in a row of each. So this
    never misses one, and errs only on a new sentence made wholly of old pieces.
    """
    if model is None or not len(corpus):
        return np.zeros(len(corpus), np.bool_)
    counted = _share_counted(model, as_read_by(model, corpus))
    # The built-in models learnt some corpora with the quotes and hyphens of raw text.
    is_respelled = model.card and 2 * (counted == 1).sum() > len(corpus)
    return counted >= (_MOSTLY if is_respelled else 1)


def _share_counted(model: Model, corpus: Corpus) -> NDArray[np.float64]:
    """Returns the share of each sentence's trigrams that the model has counted, with any tags."""
    counts = model.scorers.read_counts()
    vocabulary, ids = intern(map(fold, [*counts.vocabulary, *corpus.vocabulary]))
    theirs, ours = np.split(ids.astype(np.int64), [len(counts.vocabulary)])
    known = np.sort(hash_rows(*theirs[counts.items[:, 0]].take(counts.trigrams)))
    # A word model starts afresh after a full stop, so it has counted nothing across one.
    ends_run = np.zeros(len(vocabulary), np.bool_)
    if model.task == "words":
        ends_run[ids[len(counts.vocabulary) :]] = (
            kinds(codes_of("".join(corpus.vocabulary))) == STOP
        )
    shares = []
    for block in corpus.blocks(_BLOCK_TOKENS):
        padded = np.insert(ours[block.tokens], np.repeat(block.bounds, 2), 0)
        wanted = hash_rows(padded[:-2], padded[1:-1], padded[2:])
        order = np.argsort(wanted)  # Looked up in order, they are found several times faster.
        found = ends_run[padded[:-2]] | ends_run[padded[1:-1]]
        found[order] |= (
            known.take(np.searchsorted(known, wanted[order]), mode="clip") == wanted[order]
        )
        starts = block.bounds[:-1] + 2 * np.arange(len(block))
        shares.append(np.add.reduceat(found, starts, dtype=np.int64) / (np.diff(block.bounds) + 2))
    return np.concatenate(shares)


def fingerprints(corpus: Corpus) -> NDArray[np.int64]:
    """Hashes each sentence's text, however it is cut and whatever its width or script."""
    vocabulary = np.array(["".join(fold(token).split()) for token in corpus.vocabulary], object)
    texts = (
        "".join(vocabulary[corpus.tokens[start:end]].tolist())
        for start, end in pairwise(corpus.bounds.tolist())
    )
    return np.fromiter(map(hash, texts), np.int64, len(corpus))
