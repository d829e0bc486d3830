"""How large a corpus's model will be, found in far less memory than training it takes."""

import numpy as np

from hmmcore.corpus.data import Corpus
from hmmcore.corpus.language import language_of_corpus
from hmmcore.model import Model
from hmmcore.scoring.hashing import hash_rows
from hmmcore.training.steering import token_tags

_BLOCK_TOKENS = 2_000_000


def is_larger(limit: int, corpus: Corpus | None, base: Model | None) -> bool:
    """Says whether a model of both would take more memory than one of `limit` trigrams."""
    if base:
        counts = base.scorers.read_counts()
        limit -= len(counts.times)
        if base.scorers.family.reads_words:
            limit -= _spelling_cost(len(counts.vocabulary), len(counts.labels))
    if corpus is None:
        return limit < 0
    if corpus.task == "entities" and language_of_corpus(corpus) == "zh":
        corpus = corpus.by_characters()
    elif corpus.task != "words":
        labels = {*corpus.labels, *(base.labels if base else ())}
        limit -= _spelling_cost(len(corpus.vocabulary), len(labels))
    return _has_more_trigrams(corpus, limit)


def _spelling_cost(words: int, labels: int) -> int:
    """Counts in trigrams of 300 bytes. A word takes 1,450 bytes, and 36 more for each label."""
    return words * (5 + labels // 8)


def _has_more_trigrams(corpus: Corpus, limit: int) -> bool:
    """A trigram, three tagged tokens in a row, is one row of a model's counts."""
    if len(corpus.tokens) + 2 * len(corpus) <= limit:
        return False
    distinct = np.empty(0, np.int64)
    for block in corpus.blocks(_BLOCK_TOKENS):
        items = (block.tokens.astype(np.int64) + 1) << 32 | token_tags(block)
        items = np.insert(items, np.repeat(block.bounds, 2), 0)
        keys = np.sort(np.append(distinct, hash_rows(items[:-2], items[1:-1], items[2:])))
        distinct = np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
        if len(distinct) > limit:
            return True
    return False
