"""`python -m benchmarks.accuracy CORPORA [MODEL…]` prints the models' scores beside their peers'.

The figures to publish are from the half of each file that is set aside. While changing a recipe,
pass `--tuning`, which scores only the other half. Otherwise the command fails if a whole file's
score is below its floor, or its calibration error above its limit.
"""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast, get_args

import click
import jieba
import numpy as np

from benchmarks.crf import features, train_crf
from benchmarks.parts import Part, part_of
from hmmcore import Corpus, Model, evaluate, load, read_corpus, train
from hmmcore.corpus import Sentence, relabel
from hmmcore.evaluation import Comparison, Evaluation
from hmmcore.model.editions import EDITION, FOLDERS
from hmmcore.model.loading import TRAINED, TWIN, assemble
from hmmcore.tasks import Kind, Task
from models.entity_corpora import LABELS, PEOPLES_DAILY
from models.lists import NAMES
from models.sources import SOURCES, Corpora, check_file
from models.tag_recipe import zh_pos
from models.tag_spans import spans_from_tags

CRF_SCORES = Path(__file__).with_name("crf_scores.json")
AMOUNTS = Path(__file__).with_name("chinese_amounts.txt")
DOCUMENTS = AMOUNTS.with_name("chinese_documents.txt")
CLASSICAL = "classical/chisiec_dev.txt"
LATIN_RECALL_FLOOR, AUTO_ON_CLASSICAL_FLOOR = 50, 79
_CLOSES = re.compile(r"[.,;:!?%)”’]|'(?:s|re|ve|ll|d|m)?|n't")
_MARKED = re.compile(r"\[(.+?)\|(\w+)\]|(.)")


CardRow = tuple[str, str, str, list[Evaluation]]
"""A row of a card has the model, the corpus, the measure and the scores of both kinds."""


class Trial(NamedTuple):
    model: str
    """A built-in model, or the one corpus that it and the CRF are both trained on."""
    file: str
    labels: Sequence[str] | None = None
    floor: float = 0.0
    most_error: float = 1.0
    retype: Callable[[str], str] | None = None
    whole_names: bool = True

    @property
    def text(self) -> str:
        retyped = f", {self.retype.__name__} case" if self.retype else ""
        return self.file + retyped + ("" if self.whole_names else ", names split")

    @property
    def shown_labels(self) -> str:
        return " ".join(self.labels or ["all"])

    @property
    def name(self) -> str:
        return f"{self.model} on {self.text}"


TRIALS = (
    Trial("zh-words", "pku/test_gold.txt", None, 95.2, 0.05, whole_names=False),
    Trial("zh-words", "domains/novel_dev.txt", None, 89, 0.05),
    Trial("zh-words", "domains/patents_dev.txt", None, 91, 0.05),
    Trial("zh-words", "cantonese/dev.txt", None, 93, 0.05),
    Trial("zh-resume", "resume/dev.txt", None, 93.8, 0.1),
    Trial("zh-classical", CLASSICAL, ("PER", "LOC"), 79, 0.1),
    Trial("zh-classical", CLASSICAL, ("OFFICE",), 70),
    Trial("zh-news", "msra/dev.txt", NAMES, 83.9, 0.1),
    Trial("zh-news", "cluener/dev.jsonl", NAMES, 69, 0.11),
    Trial("zh-news", "novels/dev.txt", ["PER"], 75, 0.1),
    Trial("zh-news", "weibo/dev.txt", NAMES, 56, 0.1),
    Trial("zh-news", "gsd/simplified_dev.iob2", NAMES, 68, 0.1),
    Trial("zh-news", "gsd/traditional_dev.iob2", NAMES, 62),
    Trial("zh-news", AMOUNTS.name, ("DATE", "TIME", "MONEY", "QUANTITY"), 85),
    Trial("zh-news", DOCUMENTS.name, ("PER", "ORG"), 85),
    Trial("en-news", "worldwide/dev.tsv", NAMES, 84.5, 0.1),
    Trial("en-news", "conll2003/dev.txt", NAMES, 92.4, 0.1),
    Trial("en-news", "ewt/dev.iob2", NAMES, 75, 0.1),
    Trial("en-news", "worldwide/dev.tsv", NAMES, 76.8, 0.1, str.lower),
    Trial("en-news", "worldwide/dev.tsv", NAMES, 76.8, 0.1, str.upper),
    Trial("en-news", "worldwide/dev.tsv", ["DATE"], 93.8),
    Trial("en-news", "worldwide/dev.tsv", ["MONEY"], 89.8),
)
OPEN_TRIALS = (
    Trial("zh-words", "pku/test_gold.txt", None, 89, whole_names=False),
    Trial("zh-words", "domains/novel_dev.txt", None, 85),
    Trial("zh-words", "domains/patents_dev.txt", None, 88.5),
    Trial("zh-words", "cantonese/dev.txt", None, 93),
    Trial("zh-news", "msra/dev.txt", NAMES, 66),
    Trial("zh-news", "gsd/simplified_dev.iob2", NAMES, 64),
    Trial("zh-news", "cluener/dev.jsonl", NAMES),
    Trial("zh-news", "novels/dev.txt", ["PER"]),
    Trial("zh-news", "weibo/dev.txt", NAMES),
    Trial("zh-news", DOCUMENTS.name, ("PER", "ORG"), 85),
    Trial("en-news", "worldwide/dev.tsv", NAMES, 73, 0.1),
    Trial("en-news", "ewt/dev.iob2", NAMES, 73, 0.1),
)
LIKE_WITH_LIKE = (
    Trial(PEOPLES_DAILY, "pku/test_gold.txt", None, 95),
    Trial("resume/train.txt", "resume/dev.txt", None, 92.8),
    Trial("msra/train.txt", "msra/dev.txt", NAMES),
    Trial("conll2003/train.txt", "conll2003/dev.txt", None, 91.4),
)


@cache
def corpus_in(corpora: Path, file: str) -> Corpus:
    if file not in (AMOUNTS.name, DOCUMENTS.name):
        for source in SOURCES.values():
            if checksum := source.scored.get(file):
                check_file(corpora / file, checksum)
        return relabel(read_corpus(corpora / file), LABELS | {"OFI": "OFFICE"})
    sentences = []
    for line in AMOUNTS.with_name(file).read_text("utf-8").splitlines():
        pieces = [] if line.startswith("#") else _MARKED.findall(line)
        texts = [marked or plain for marked, _, plain in pieces]
        edges = pairwise([0, *accumulate(map(len, texts))])
        spans = [(*edge, label) for edge, (_, label, _) in zip(edges, pieces, strict=True) if label]
        sentences.append(Sentence("".join(texts), spans))
    return Corpus.from_sentences("entities", sentences)


def gold_of(corpora: Path, trial: Trial, part: Part = "whole") -> Corpus:
    gold = part_of(corpus_in(corpora, trial.file), part)
    return replace(gold, vocabulary=list(map(trial.retype or str, gold.vocabulary)))


@cache
def kinds_of(corpora: Path, name: str) -> tuple[Model, Model]:
    if name in TRAINED:
        return load(name), load(name + TWIN)
    corpus = corpus_in(corpora, name)
    return train(corpus), train(corpus, kind="textbook")


def score_of(corpora: Path, trial: Trial, part: Part, textbook: bool = False) -> Evaluation:
    model, gold = kinds_of(corpora, trial.model)[textbook], gold_of(corpora, trial, part)
    return evaluate(model, gold, trial.labels, whole_names=trial.whole_names)


def scores_of(corpora: Path, trial: Trial, part: Part = "whole") -> list[Evaluation]:
    """The scores of the context kind, and of the textbook kind."""
    return [score_of(corpora, trial, part, textbook) for textbook in (False, True)]


def shortfalls(trial: Trial, scores: Evaluation) -> Iterator[str]:
    if 100 * scores.f1 < trial.floor:
        yield f"{trial.name}: F1 {100 * scores.f1:.2f} is below {trial.floor}"
    if (error := scores.calibration_error or 0) > trial.most_error:
        yield f"{trial.name}: calibration error {error:.3f} is above {trial.most_error}"


def latin_recall(corpora: Path) -> float:
    """Of the people and bodies that CLUENER writes in Latin letters."""
    gold = corpus_in(corpora, "cluener/dev.jsonl")
    compared = Comparison.of_model(load("zh-news"), gold, ["PER", "ORG"])
    text = "".join(compared.gold.strings())
    is_latin = [text[start:end].isascii() for start, end, _ in compared.gold.spans.tolist()]
    return float(compared.found[is_latin].mean())


def share_inside_words(gold: Corpus) -> float:
    """Of the entities that `zh-news` finds in this text, those with an end inside a word."""
    inside = []
    for text in ("".join(sentence.tokens) for sentence in gold):
        ends = {0, *accumulate(map(len, load("zh-words").cut(text)))}
        inside += [not {span.start, span.end} <= ends for span in load("zh-news").spans(text)]
    return float(np.mean(inside))


def peer_f1(gold: Corpus, labels: Sequence[str] | None, find: Callable[..., Any]) -> float:
    found = Corpus.from_sentences(gold.task, (Sentence(s.tokens, find(s.tokens)) for s in gold))
    return Comparison.of_spans(gold, found.spans, found.labels, labels=labels).scores().f1


def jieba_words(characters: Sequence[str]) -> list[tuple[int, int, None]]:
    return [(start, end, None) for _, start, end in jieba.tokenize("".join(characters))]


def crf_f1(corpora: Path, trial: Trial) -> float:
    corpus, gold = corpus_in(corpora, trial.model), gold_of(corpora, trial)
    by_character = kinds_of(corpora, trial.model)[0].reads_characters
    with TemporaryDirectory() as folder:
        tagger = train_crf(corpus, by_character, Path(folder, "crf"))

        def find(tokens: Sequence[str]) -> list[tuple[int, int, str | None]]:
            spans = spans_from_tags(tagger.tag(features(tokens, by_character)))
            return [(a, b, None if gold.task == "words" else label) for a, b, label in spans]

        return peer_f1(gold.by_characters() if by_character else gold, trial.labels, find)


def crf_scores(corpora: Path) -> dict[str, float]:
    """A CRF takes minutes to train, so only the scores that the file lacks are measured."""
    scores = json.loads(CRF_SCORES.read_text())
    for trial in LIKE_WITH_LIKE:
        if trial.name not in scores:
            scores[trial.name] = round(crf_f1(corpora, trial), 4)
            CRF_SCORES.write_text(json.dumps(scores, indent=1) + "\n")
    return cast(dict[str, float], scores)


def parts_of_speech(corpora: Path) -> CardRow:
    """The research `zh-pos` has seen the whole corpus, so its recipe is run on nine tenths."""
    corpus = read_corpus(corpora / PEOPLES_DAILY, task="tags")
    held = np.arange(len(corpus)) >= 0.9 * len(corpus)
    model = load("zh-pos") if EDITION == "open" else zh_pos(Corpora(corpora), corpus.select(~held))
    kinds = (model.description._replace(kind=kind) for kind in get_args(Kind))
    both = [evaluate(assemble(k, model.scorers.read_counts), corpus.select(held)) for k in kinds]
    print(f"\nParts of speech right: {percent(both[0].f1)}, textbook {percent(both[1].f1)}")
    text = "The last tenth of People’s Daily" + ("" if EDITION == "open" else ", held out")
    return "zh-pos", text, "Tags right", both


def auto_on_classical(corpora: Path, part: Part) -> float:
    """Returns the F1 of `auto` on people and places, given a passage at a time as raw text."""

    def find(characters: Sequence[str]) -> list[tuple[int, int, str | None]]:
        return [span.place for span in load("auto").spans("".join(characters))]

    return peer_f1(part_of(corpus_in(corpora, CLASSICAL), part), ("PER", "LOC"), find)


def twins(corpora: Path) -> Iterator[tuple[str, list[float]]]:
    """The two published files differ in their entities too, so both get the Simplified one's."""
    for name, task in ("zh-words", "words"), ("zh-news", "entities"):
        simplified, traditional = (
            read_corpus(corpora / f"gsd/{script}_dev.iob2", task=cast(Task, task))
            for script in ("simplified", "traditional")
        )
        golds = simplified, replace(traditional, spans=simplified.spans)
        yield name, [evaluate(load(name), gold, gold.labels).f1 for gold in golds]


def raw_text_f1(model: Model, gold: Corpus, parts_hyphens: bool) -> float:
    """Each sentence goes through `analyze` as it would be typed, without the tokens' spaces."""
    right = predicted = 0
    for tokens, spans, _ in gold:
        text, starts = "", []
        for before, token in pairwise(["(", *tokens]):
            tight = _CLOSES.fullmatch(token) or before in "($“‘" or before + token == "’s"
            tight = tight or (parts_hyphens and "-" in (before, token))
            text += "" if tight else " "
            starts.append(len(text))
            text += token
        wanted = {(starts[a], starts[b - 1] + len(tokens[b - 1]), label) for a, b, label in spans}
        found = [(s.start, s.end, s.label) for s in model.analyze(text).spans if s.label in NAMES]
        right, predicted = right + len(wanted.intersection(found)), predicted + len(found)
    expected = sum(gold.labels[label] in NAMES for label in gold.spans[:, 2].tolist())
    return 2 * right / (predicted + expected)


def write_cards(rows: list[CardRow]) -> None:
    for name in dict.fromkeys(row[0] for row in rows):
        file = FOLDERS[EDITION] / f"{name}.json"
        card = json.loads(file.read_bytes())
        for kind, own in enumerate((card, card["textbook"])):
            own["scores"] = [
                {"corpus": text, "measure": measure, "value": f"{100 * scores[kind].f1:.1f}"}
                for model, text, measure, scores in rows
                if model == name
            ]
        file.write_text(json.dumps(card, ensure_ascii=False, indent=1) + "\n", "utf-8")


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_tuning(corpora: Path, trials: Sequence[Trial]) -> None:
    print("| model | tuning half of | labels | F1 | calibration error |\n|---|---|---|--:|--:|")
    for trial in trials:
        scores = score_of(corpora, trial, "tuning")
        error = f"{scores.calibration_error:.3f}"
        print_row(f"`{trial.model}`", trial.text, trial.shown_labels, percent(scores.f1), error)


def print_trials(corpora: Path, trials: Sequence[Trial], rows: list[CardRow]) -> Iterator[str]:
    """Prints the main table, adds its rows to `rows`, and yields each floor that is missed."""
    print_row(
        *("model", "scored on", "labels", "F1", "calibration error", "textbook", "jieba"),
        *("F1, whole file", "its floor"),
    )
    print("|---|---|---|--:|--:|--:|--:|--:|--:|")
    for trial in trials:
        gold, scores = gold_of(corpora, trial, "set aside"), scores_of(corpora, trial, "set aside")
        whole = score_of(corpora, trial, "whole")
        print_row(
            f"`{trial.model}`",
            trial.text,
            trial.shown_labels,
            percent(scores[0].f1),
            f"{scores[0].calibration_error:.3f}",
            percent(scores[1].f1),
            percent(peer_f1(gold, None, jieba_words) if gold.task == "words" else None),
            percent(whole.f1),
            trial.floor,
        )
        measure = f"F1, {trial.shown_labels}" if trial.labels else "F1"
        rows.append((trial.model, trial.text, measure, scores))
        yield from shortfalls(trial, whole)


def print_the_rest(corpora: Path) -> list[str]:
    """Prints what the manual reports below its main table, and returns the floors missed."""
    failures = list[str]()
    recall = latin_recall(corpora)
    print(f"\nzh-news, recall of people and bodies in Latin letters: {percent(recall)}")
    if 100 * recall < LATIN_RECALL_FLOOR:
        failures.append(f"zh-news: recall in Latin letters is below {LATIN_RECALL_FLOOR}")
    aside, whole = (auto_on_classical(corpora, part) for part in ("set aside", "whole"))
    print(f"auto on {CLASSICAL}: {percent(aside)}, whole file {percent(whole)}")
    if 100 * whole < AUTO_ON_CLASSICAL_FLOOR:
        failures.append(f"auto: F1 on {CLASSICAL} is below {AUTO_ON_CLASSICAL_FLOOR}")
    for trial in (t for t in TRIALS if t.model == "zh-news" and t.most_error < 1):
        share = share_inside_words(gold_of(corpora, trial))
        print(f"{trial.name}: {percent(share)}% of entities have an end inside a word")

    print("\n| both trained on | scored on | labels | F1 | CRF | textbook |")
    print("|---|---|---|--:|--:|--:|")
    crf = crf_scores(corpora)
    for trial in LIKE_WITH_LIKE:
        scores, labels = scores_of(corpora, trial), trial.shown_labels
        values = scores[0].f1, crf[trial.name], scores[1].f1
        print_row(trial.model, trial.text, labels, *map(percent, values))
        failures += shortfalls(trial, scores[0])

    print()
    for name, (simplified, traditional) in twins(corpora):
        print(
            f"{name} on gsd: {percent(simplified)} Simplified, {percent(traditional)} Traditional"
        )
    for trial in (t for t in TRIALS if (t.model, t.labels, t.retype) == ("en-news", NAMES, None)):
        f1 = raw_text_f1(load(trial.model), gold_of(corpora, trial), "conll" not in trial.file)
        print(f"{trial.model} on {trial.file} as raw text: {percent(f1)}")

    print("\n| token precision without O | context | textbook |\n|---|--:|--:|")
    for folder, scheme in ("resume", "BMES"), ("conll2003", "BIO"):
        gold = read_corpus(corpora / folder / "dev.txt")
        scores = [evaluate(model, gold) for model in kinds_of(corpora, f"{folder}/train.txt")]
        tallies = [s.tokens_bmes if scheme == "BMES" else s.tokens for s in scores]
        print(
            f"| {folder}/dev.txt, {scheme} |",
            " | ".join(percent(t.precision) for t in tallies),
            "|",
        )
    return failures


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1)
@click.option("--tuning", is_flag=True, help="Score only the half of each file that is for tuning.")
@click.option("--cards", is_flag=True, help="Write the scores into the models' cards.")
def main(corpora: Path, models: tuple[str, ...], tuning: bool, cards: bool) -> None:
    jieba.setLogLevel(logging.WARNING)
    of_edition = OPEN_TRIALS if EDITION == "open" else TRIALS
    trials = [trial for trial in of_edition if trial.model in models or not models]
    if tuning:
        print_tuning(corpora, trials)
        return
    rows = list[CardRow]()
    failures = list(print_trials(corpora, trials, rows))
    if not models or "zh-pos" in models:
        rows.append(parts_of_speech(corpora))
    if not models and EDITION == "research":
        failures += print_the_rest(corpora)
    if cards:
        write_cards(rows)
    print("\n" + "\n".join(failures or ["Every floor holds."]))
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
