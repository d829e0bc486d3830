"""`python -m benchmarks.starting CORPORA` trains small corpora alone and from a built-in model.

Each corpus is the first sentences of one file, and is scored on another file, or on the rest of its
own if a built-in model was trained on the training file.
"""

from pathlib import Path

import click
import numpy as np

from hmmcore import evaluate, load, read_corpus
from hmmcore.training.base_labels import match_labels
from hmmcore.training.fitting import fit
from hmmcore.training.starting import Start

_GSD = "gsd/simplified_train.iob2", "gsd/simplified_dev.iob2"
CASES = [
    ("zh-news", "cluener/dev.jsonl", None, (100, 600)),
    ("zh-news", "resume/train.txt", "resume/dev.txt", (300,)),
    ("zh-words", *_GSD, (100, 4_000)),
    ("zh-words", "domains/patents_dev.txt", None, (500,)),
    ("en-news", "worldwide/dev.tsv", None, (300,)),
]


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpora: Path) -> None:
    print("| corpus | sentences | from | alone | with it | way |\n|---|--:|---|--:|--:|---|")
    for name, file, test_file, sizes in CASES:
        base = load(name)
        whole = read_corpus(corpora / file, base.task)
        numbers = np.arange(len(whole))
        rest = whole.select(numbers >= max(sizes))
        test = read_corpus(corpora / test_file, base.task) if test_file else rest
        for size in sizes:
            corpus = whole.select(numbers < size)
            start = Start(base, "context", match_labels(base, corpus))
            way = start.best_way(corpus)
            alone, started = (
                100 * evaluate(fit(corpus, base=each), test, test.labels).f1
                for each in (None, start.model(way, corpus))
            )
            row = file, f"{len(corpus):,}", name, f"{alone:.1f}", f"{started:.1f}", way
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
