"""From a corpus in memory to a model that has tagged its first sentence, beside CRFsuite.

CRFsuite takes minutes on the whole of People's Daily, so both train on a slice of it.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import hmmcore
from benchmarks.crf import train_crf
from benchmarks.timing import Row, race
from hmmcore.tasks import Task

TASKS: tuple[tuple[str, str, Task, int | None], ...] = (
    ("words, 10,000 paragraphs", "pd1998/199801.txt", "words", 10_000),
    ("Chinese entities, résumés", "resume/train.txt", "entities", None),
    ("English entities, CoNLL", "conll2003/train.txt", "entities", None),
    ("parts of speech, 2,000 paragraphs", "pd1998/199801.txt", "tags", 2_000),
)


def run(corpora: Path) -> Iterator[Row]:
    for work, file, task, sentences in TASKS:
        corpus = hmmcore.read_corpus(corpora / file, task=task)
        yield _row(work, corpus.select(np.arange(len(corpus)) < (sentences or len(corpus))))


def _row(work: str, corpus: hmmcore.Corpus) -> Row:
    def ours() -> hmmcore.Model:
        model = hmmcore.train(corpus)
        model.tag(corpus[0].tokens)
        return model

    by_character = ours().reads_characters
    with TemporaryDirectory() as folder:
        return race(
            f"training, {work}",
            ours,
            "CRFsuite",
            lambda: train_crf(corpus, by_character, Path(folder, "crf")),
            turns=2,
            warm_up=False,
        )
