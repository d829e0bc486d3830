"""`python -m benchmarks.discovery CORPORA` prints what `discover` gains, and what it costs."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.accuracy import NAMES, TRIALS, Trial, gold_of
from hmmcore import Corpus, Dictionary, Model, Span, load
from hmmcore.model.loading import TRAINED

Place = tuple[int, int, str | None]

DOMAINS = (
    Trial("zh-words", "domains/novel_dev.txt"),
    Trial("zh-words", "domains/patents_dev.txt"),
    Trial("zh-news", "novels/dev.txt", ["PER"]),
    Trial("en-news", "worldwide/dev.tsv", NAMES),
)
ALSO_READ = {"domains/patents_dev.txt": "domains/patents_raw.txt"}
CHINESE_BOOK, ENGLISH_BOOK = "books/hongloumeng.txt", "books/pride_and_prejudice.txt"
_TOP = 50


class LabelledText(NamedTuple):
    text: str
    places: set[Place]


class Score(NamedTuple):
    f1: float
    calibration_error: float


def documents(gold: Corpus, spaced: bool) -> list[LabelledText]:
    """As raw text, a sentence a paragraph. A file that marks no documents is one."""
    found: list[tuple[list[str], set[Place]]] = []
    space, length = " " * spaced, 0
    for tokens, spans, opens in gold:
        if opens or not found:
            found.append(([], set()))
            length = 0
        starts = list(accumulate((len(token + space) for token in tokens), initial=length))
        found[-1][0].append(space.join(tokens) + "\n\n")
        found[-1][1].update((starts[a], starts[b] - len(space), label) for a, b, label in spans)
        length += len(found[-1][0][-1])
    return [LabelledText("".join(lines), places) for lines, places in found]


def score(
    texts: Sequence[LabelledText], readings: Sequence[list[Span]], labels: Collection[str] | None
) -> Score:
    """The calibration error is the mean gap between confidence and accuracy over ten bins."""
    right = expected = predicted = 0
    excess = [0.0] * 10
    for (_, places), spans in zip(texts, readings, strict=True):
        expected += sum(not labels or label in labels for _, _, label in places)
        for span in spans:
            if not labels or span.label in labels:
                is_right, probability = span.place in places, span.probability or 0
                right, predicted = right + is_right, predicted + 1
                excess[min(int(10 * probability), 9)] += probability - is_right
    error = sum(map(abs, excess)) / max(predicted, 1)
    return Score(200 * right / (expected + predicted), error)


def both_scores(corpora: Path, trial: Trial) -> tuple[Score, Score]:
    """Without `discover`, and with it."""
    model = load(trial.model).with_names(not trial.file.startswith("pku"))
    texts = documents(gold_of(corpora, trial), spaced=model.language == "en")
    more = [_read(corpora / ALSO_READ[trial.file])] if trial.file in ALSO_READ else []
    plain = [model.analyze(text).spans for text, _ in texts]
    second = [model.analyze(text, model.discover([text, *more])).spans for text, _ in texts]
    return score(texts, plain, trial.labels), score(texts, second, trial.labels)


def share_found(text: str, people: Sequence[str], spans: list[Span]) -> float:
    """Of the occurrences of these names, those that are a person alone or after a surname."""
    starts = {span.end: span.start for span in spans if span.label == "PER"}
    found = sum(
        0 <= at - starts.get(at + len(name), len(text)) <= 1
        for name in people
        for at in _occurrences(text, name)
    )
    return 100 * found / sum(map(text.count, people))


def top_people(spans: list[Span]) -> list[str]:
    counts = Counter(" ".join(span.text.split()) for span in spans if span.label == "PER")
    return [name for name, _ in counts.most_common(_TOP)]


def timed(model: Model, text: str) -> tuple[Dictionary, float]:
    """With the processor's seconds for a million characters, the best of three."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        found = model.discover(text)
        seconds.append(time.process_time() - start)
    return found, min(seconds) * 1e6 / len(text)


def _occurrences(text: str, name: str) -> Iterator[int]:
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        yield at


def _read(file: Path) -> str:
    return file.read_text("utf-8-sig")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpora: Path) -> None:
    print("| model | scored on | labels | F1 alone | with `discover` | calibration error |")
    print("|---|---|---|--:|--:|--:|")
    trials = [*DOMAINS, *(trial for trial in TRIALS if trial.model in TRAINED)]
    for trial in {(t.model, t.text, str(t.labels)): t for t in trials}.values():
        plain, second = both_scores(corpora, trial)
        print(
            f"| `{trial.model}` | {trial.text} | {' '.join(trial.labels or ['all'])} "
            f"| {plain.f1:.1f} | {second.f1:.1f} "
            f"| {plain.calibration_error:.3f} → {second.calibration_error:.3f} |",
            flush=True,
        )

    books = {file: _read(corpora / file) for file in (CHINESE_BOOK, ENGLISH_BOOK)}
    found = {}
    print("\n| model | book | seconds for a million characters |\n|---|---|--:|")
    for name in "zh-words", "zh-pos", "zh-news", "en-news", "auto":
        file = ENGLISH_BOOK if name == "en-news" else CHINESE_BOOK
        found[name], seconds = timed(load(name), books[file])
        print(f"| `{name}` | {file} | {seconds:.2f} |", flush=True)

    text, model = books[CHINESE_BOOK], load("zh-news")
    people = _read(corpora / "books/hongloumeng_people.txt").split()
    alone, spans = model.spans(text), model.spans(text, found["zh-news"])
    shares = [share_found(text, people, each) for each in (alone, spans)]
    print("\nMain people of 红楼梦 found: {:.1f}% alone, {:.1f}% with `discover`".format(*shares))
    print(f"Its top {_TOP} people:", " ".join(top_people(spans)))

    text = books[ENGLISH_BOOK]
    spans = load("en-news").spans(text, found["en-news"])
    labels = Counter(span.label for span in spans if "Wickham" in span.text)
    print(f"\nWickham is a person {labels['PER']} times of {text.count('Wickham')}")
    print(f"The top {_TOP} people of Pride and Prejudice:", ", ".join(top_people(spans)))


if __name__ == "__main__":
    main()
