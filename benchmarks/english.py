"""`python -m benchmarks.english CORPORA` prints what the English word classes give a user's model,
and how `en-news` reads kinds of text that no corpus has."""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.accuracy import NAMES, corpus_in, percent, print_row
from benchmarks.parts import part_of
from hmmcore import Model, evaluate, load, train
from hmmcore.model.loading import assemble

DOCUMENTS = Path(__file__).with_name("english_documents.txt")
_MARKED = re.compile(r"\[(.+?)\|(\w+)\]")


def without_classes(model: Model) -> Model:
    """Gives the same counts with the streams of the models that were saved before the classes."""
    return assemble(model.description._replace(classes="whole-names"), model.scorers.read_counts)


def print_trained(corpora: Path) -> None:
    print_row("trained on", "scored on", "F1", "without classes", "whole file, with and without")
    print("|---|---|--:|--:|--:|")
    corpus = corpus_in(corpora, "conll2003/train.txt")
    for step in 40, 1:
        model = train(corpus.select(np.arange(len(corpus)) % step == 0))
        both = model, without_classes(model)
        for file, labels in ("conll2003/dev.txt", None), ("worldwide/dev.tsv", NAMES):
            whole = corpus_in(corpora, file)
            aside, every = (
                [percent(evaluate(each, gold, labels).f1) for each in both]
                for gold in (part_of(whole, "set aside"), whole)
            )
            print_row(f"CoNLL, one sentence in {step}", file, *aside, ", ".join(every))


def print_documents(model: Model) -> None:
    """A sentence is right if its people, places and bodies are exactly the marked ones."""
    right, total, kind = Counter[str](), Counter[str](), ""
    for line in DOCUMENTS.read_text("utf-8").splitlines():
        if line.startswith("#"):
            kind = line[2:]
            continue
        found = [(s.text, s.label) for s in model.spans(_MARKED.sub(r"\1", line))]
        right[kind] += [each for each in found if each[1] in NAMES] == _MARKED.findall(line)
        total[kind] += 1
    print("\n| kind of text | sentences right |\n|---|--:|")
    for kind, sentences in total.items():
        print_row(kind, f"{right[kind]} of {sentences}")


if __name__ == "__main__":
    print_trained(Path(sys.argv[1]))
    print_documents(load("en-news"))
