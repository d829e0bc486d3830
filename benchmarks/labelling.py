"""`python -m benchmarks.labelling CORPORA` plays a person who labels, or who has a list of terms.

The person is a training file: its text is the raw text, and its labels are the corrections. The
model is scored on the development file.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

from hmmcore import Corpus, evaluate, read_corpus, train
from hmmcore.labelling.advice import sample, sample_size, suggest
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.marks import Marked, corpus_of
from hmmcore.labelling.terms import matched
from hmmcore.tasks import Language

BUDGETS = (3_000, 10_000)
TERM_SENTENCES = 150
# The learner is a sentence behind: the next one is on show before it has seen the last.
LAG = 1


class Trial(NamedTuple):
    train: str
    dev: str
    language: Language


TRIALS = {
    "resume": Trial("resume/train.txt", "resume/dev.txt", "zh"),
    "cluener": Trial("cluener/train.jsonl", "cluener/dev.jsonl", "zh"),
    "conll2003": Trial("conll2003/train.txt", "conll2003/dev.txt", "en"),
}


def as_text(corpus: Corpus, language: Language) -> list[Marked]:
    """Each different sentence once, as a project holds it."""
    gap, sentences = "" if language == "zh" else " ", {}
    for tokens, spans, _ in corpus:
        starts = [0, *accumulate(len(token + gap) for token in tokens)]
        marks = [(starts[first], starts[last] - len(gap), label) for first, last, label in spans]
        sentences[gap.join(tokens)] = marks
    return [Marked(*sentence) for sentence in sentences.items()]


def labelling(truth: list[Marked], language: Language, asks: bool, seed: int) -> Iterator[Lesson]:
    """The lesson as each budget is spent: as a project goes, or at random and with no raw text."""
    chance = random.Random(seed)
    left = dict(chance.sample(truth, len(truth)))
    labelled: list[Marked] = []
    for budget in BUDGETS:
        while True:
            lesson = Lesson("entities", language, labelled[: len(labelled) - LAG])
            text = next(iter(left))
            if asks and (model := lesson.model(hurried=True)):
                texts = sample(list(left), sample_size(len(model.labels)), chance)
                text = texts[suggest(model, texts).most_instructive()[0]]
            if sum(len(sentence.text) for sentence in labelled) + len(text) > budget:
                break
            labelled.append(Marked(text, left.pop(text)))
        yield Lesson("entities", language, list(labelled), list(left) if asks else [])


def terms_of(sentences: list[Marked]) -> dict[str, str]:
    """Each entity with its commonest label."""
    labels = defaultdict[str, Counter[str]](Counter)
    for text, marks in sentences:
        for start, end, label in marks:
            labels[text[start:end]][str(label)] += 1
    return {term: counts.most_common(1)[0][0] for term, counts in labels.items()}


def f1_of(lesson: Lesson, dev: Corpus) -> float:
    model = lesson.model()
    return 100 * evaluate(model, dev).f1 if model else 0


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(TRIALS)))
@click.option("--runs", default=3, show_default=True, help="How many people to play.")
def main(corpora: Path, names: tuple[str, ...], runs: int) -> None:
    print("| corpus | given | at random, or naively | Trellis | its runs |\n|---|---|--:|--:|--:|")
    for name in names or TRIALS:
        train_file, dev_file, language = TRIALS[name]
        truth = as_text(read_corpus(corpora / train_file), language)
        dev = read_corpus(corpora / dev_file)
        at_random, asked = (
            [
                [f1_of(lesson, dev) for lesson in labelling(truth, language, asks, seed)]
                for seed in range(runs)
            ]
            for asks in (False, True)
        )
        for index, budget in enumerate(BUDGETS):
            scores = [run[index] for run in asked]
            print(
                f"| {name} | {budget:,} characters labelled "
                f"| {mean(run[index] for run in at_random):.1f} | {mean(scores):.1f} "
                f"| {min(scores):.1f} to {max(scores):.1f} |"
            )
        texts, terms = [sentence.text for sentence in truth], terms_of(truth[:TERM_SENTENCES])
        naive = evaluate(train(corpus_of(matched(texts, terms), "entities", language)), dev).f1
        score = f1_of(Lesson("entities", language, unlabelled=texts, terms=terms), dev)
        print(f"| {name} | {len(terms)} terms | {100 * naive:.1f} | {score:.1f} | |", flush=True)


if __name__ == "__main__":
    main()
