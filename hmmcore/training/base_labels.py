"""A base model takes the corpus's names for its labels, so that `PER` and `person` add up."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.evaluation import Comparison
from hmmcore.evaluation.mistakes import confusion_matrix
from hmmcore.model import Model
from hmmcore.model.loading import assemble
from hmmcore.scoring.counts import add_counts
from hmmcore.scoring.tags import OUTSIDE, label_of

Renamings = Mapping[str, str | None]
"""A new name for a label, or None or "O" to drop it."""

_SYNONYMS = (
    "per pers person people name personname nr 人名 人物 姓名",
    "loc location place gpe geo geoloc address ns 地名 地点 地址",
    "org organization organisation corporation company group nt 机构 机构名 组织 公司",
    "misc miscellaneous",
    "date 日期",
    "time 时间",
    "money 金额",
)
_SAMPLE_TOKENS = 30_000
_FEWEST_TOKENS = 10
# Of the tokens that the base gives its label, and of those that the corpus gives its own.
_LEAST_PRECISION, _LEAST_RECALL = 0.5, 0.3


def match_labels(base: Model, corpus: Corpus) -> dict[str, str | None]:
    """Proposes what becomes of each label of the base that the corpus lacks.

    It takes the name of a new label that means the same, or that is on the same tokens. If none
    does, it stays. But once the corpus has shown a scheme of its own, an unmatched type of entity
    is dropped, since that scheme marks it as O or as something else.
    """
    own = [label for label in base.labels if label not in corpus.labels]
    new = [label for label in corpus.labels if label not in base.labels]
    if not own or not new:
        return {label: label for label in own}
    names, counts = _agreement(base, corpus)

    def shared(theirs: str, ours: str) -> int:
        return int(counts[names.index(ours), names.index(theirs)])

    def match(label: str) -> str | None:
        if base.task == "tags":
            # Tag sets differ in fineness too, and a short name means one thing here, another there.
            likeliest = max(corpus.labels, key=lambda each: shared(label, each))
            return likeliest if likeliest in new and shared(label, likeliest) else None
        alike = [each for each in new if meaning(each) == meaning(label)]
        best = max(
            alike or new, key=lambda each: (each.upper() == label.upper(), shared(label, each))
        )
        predicted, gold = counts[:, names.index(label)].sum(), counts[names.index(best)].sum()
        needed = max(_FEWEST_TOKENS, _LEAST_PRECISION * predicted, _LEAST_RECALL * gold)
        return best if alike or shared(label, best) >= needed else None

    if base.task == "tags" and 2 * len(new) < len(corpus.labels):
        return {label: label for label in own}  # The base's own tags, and a few more.
    matches = {label: match(label) for label in own}
    drops = base.task == "entities" and 2 * sum(map(bool, matches.values())) > len(
        base.labels
    ) - len(own)
    return {label: found or (None if drops else label) for label, found in matches.items()}


def with_labels(base: Model, renamings: Renamings) -> Model | None:
    """Returns the base with its labels renamed, or None if it would have no label left."""
    names = [renamings.get(label, label) for label in base.labels]
    names = [None if name == "O" and base.task == "entities" else name for name in names]
    if tuple(names) == base.labels:
        return base
    labels = tuple(sorted({name for name in names if name}))
    if not labels:
        return None
    counts = base.scorers.read_counts()
    items, tags = counts.items.copy(), counts.items[:, 2]
    moved = np.array([labels.index(name) if name else -1 for name in names] + [-1])
    new = moved[label_of(tags)]
    items[:, 2] = np.where(new < 0, OUTSIDE, tags + 4 * (new - label_of(tags)))
    counts = replace(counts, labels=labels, items=items)
    # Adding to them makes one of the rows that have become equal.
    nothing = replace(counts, trigrams=counts.trigrams[:, :0], times=counts.times[:0], lists={})
    counts = add_counts([counts, nothing])
    return assemble(base.description._replace(labels=labels), lambda: counts)


def meaning(label: str) -> str:
    """Returns the same string for labels that mean the same, such as PER and person."""
    name = re.sub(r"[\W_]", "", label.casefold())
    return next((names for names in _SYNONYMS if name in names.split()), name)


def _agreement(base: Model, corpus: Corpus) -> tuple[list[str], NDArray[np.int64]]:
    """Returns the labels of both, and counts[the corpus's][the base's] of a sample of tokens."""
    step = len(corpus.tokens) // _SAMPLE_TOKENS + 1
    comparison = Comparison.of_model(base, corpus.select(np.arange(len(corpus)) % step == 0))
    matrix = confusion_matrix(comparison)
    return matrix["labels"], np.array(matrix["counts"])
