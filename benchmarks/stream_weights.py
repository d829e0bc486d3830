"""`python -m benchmarks.stream_weights CORPORA FAMILY` fits the weights of the streams.

It maximises the probability of the right tags on slices held out of the training files, and prints
the weights to copy in. Span costs are then chosen for F1 on the same slices.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from hmmcore import Corpus, Model, evaluate, read_corpus, train
from hmmcore.corpus import relabel
from hmmcore.inference import forward_backward
from hmmcore.inference.lattice import Floats
from hmmcore.scoring.tags import write_tags
from hmmcore.tasks import Task
from hmmcore.text.tokens import Tokens
from models.entity_corpora import LABELS
from models.lists import english_words

HELD_TOKENS = 25_000


def split(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Holds out five runs of sentences from all through the corpus."""
    size = len(corpus.tokens) // 5
    held = corpus.bounds[:-1] % size > size - min(HELD_TOKENS // 5, size // 8)
    return corpus.select(~held), corpus.select(held)


def trials(corpora: Path, family: str) -> Iterator[tuple[Model, Corpus]]:
    if family in ("english", "caseless"):
        conll, held_conll = split(read_corpus(corpora / "conll2003/train.txt"))
        mapping = LABELS | {"Date": None, "Money": None}
        news, held_news = split(relabel(read_corpus(corpora / "worldwide/train.tsv"), mapping))
        wikipedia = read_corpus(corpora / "wikineural/train.tsv")
        mixed = train([conll, news, wikipedia], name_lists=english_words(corpora / "names"))
        for model, held in (train(conll), held_conll), (mixed, held_news):
            if family == "caseless":
                held = replace(held, vocabulary=[word.lower() for word in held.vocabulary])
            yield model, held
        return
    files: dict[str, list[tuple[str, Task]]] = {
        "words": [("pd1998/199801.txt", "words")],
        "chinese": [("msra/train.txt", "entities"), ("resume/train.txt", "entities")],
        "tags": [("pd1998/199801.txt", "tags")],
    }
    for file, task in files[family]:
        kept, held = split(read_corpus(corpora / file, task=task))
        yield train(kept), held


def loss(shares: Floats, model: Model, held: Corpus) -> float:
    """−log P(right tags | tokens), per span."""
    tokens, scorer = (
        Tokens.of_strings(held.strings())._replace(bounds=held.bounds),
        model.scorers.context,
    )
    by_part = shares[[part.stream for part in scorer.layout.parts]]
    packed = scorer.pack(
        scorer.factors * by_part, np.rint(scorer.span_scores * shares[-1]).astype(int)
    )
    lattice = scorer.lattice(tokens, scorer.weighted(packed, scorer.family.weights * shares[:-1]))
    tags = write_tags(held.spans, np.zeros(len(held.tokens), np.int32))
    before = np.roll(tags, 1)
    before[held.bounds[:-1]] = 0
    right = lattice.steps(model.graph.state_after[before, tags]).sum()
    return float(forward_backward(lattice).log_likelihoods().sum() - right) / len(held.spans)


def main(corpora: Path, name: str) -> None:
    pairs = list(trials(corpora, name))
    family = pairs[0][0].scorers.context.family
    style = int(name in ("caseless", "tags"))
    weights = [*family.weights[style], family.span_costs[style]]
    print("F1 now:", *(f"{evaluate(model, held).f1:.4f}" for model, held in pairs))
    shares = minimize(
        lambda shares: sum(loss(shares, *pair) for pair in pairs),
        np.ones(len(weights)),
        bounds=[(0, None)] * len(family.streams) + [(None, None)],
        options={"maxiter": 12, "eps": 0.05},
    ).x
    formulas = [*(stream.formula for stream in family.streams), "span cost"]
    for formula, weight, share in zip(formulas, weights, shares, strict=True):
        print(f"{weight * share:6.2f}  (now {weight:5.2f})  {formula}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
