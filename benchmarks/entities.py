"""The built-in entity models beside CRFsuite and its feature extraction, from ready tokens.

Time grows with the number of types, so the CRF learns the model's own, from a slice that the model
labels.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import hmmcore
from benchmarks.crf import features, train_crf
from benchmarks.timing import Row, race

SLICE = 3000


def run(corpora: Path) -> Iterator[Row]:
    yield from _rows("Chinese", "zh-news", corpora / "msra/train.txt", corpora / "msra/dev.txt")
    yield from _rows(
        "English", "en-news", corpora / "conll2003/train.txt", corpora / "worldwide/dev.tsv"
    )


def _rows(language: str, name: str, training: Path, text: Path) -> Iterator[Row]:
    model, corpus = hmmcore.load(name), hmmcore.read_corpus(training)
    sentences = [sentence.tokens for sentence in hmmcore.read_corpus(text)]
    with TemporaryDirectory() as folder:
        first = corpus.select(np.arange(len(corpus)) < SLICE)
        first = replace(first, spans=model.predict(first).spans, labels=model.labels)
        crf = train_crf(first, model.reads_characters, Path(folder, "crf"))

        def peer() -> object:
            return [crf.tag(features(tokens, model.reads_characters)) for tokens in sentences]

        work = f"entities, {language}, "
        yield race(work + "`tag`", lambda: list(map(model.tag, sentences)), "CRFsuite", peer)
        yield race(work + "`tag_many`", lambda: model.tag_many(sentences), "CRFsuite", peer)
