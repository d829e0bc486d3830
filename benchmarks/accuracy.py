"""`python -m benchmarks.accuracy CORPORA` prints the models' scores beside their peers'."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast

import click
import jieba
import numpy as np

from benchmarks.crf import features, train_crf
from hmmcore import Corpus, Model, evaluate, load, read_corpus, train
from hmmcore.corpus import Sentence, concatenate, relabel
from hmmcore.corpus.schemes import spans_from_tags
from hmmcore.evaluation import Comparison, Scores
from hmmcore.model.loading import FOLDER, TRAINED, TWIN
from hmmcore.tasks import Task
from models.recipe import PEOPLES_DAILY, WORLDWIDE_LABELS

CRF_SCORES = Path(__file__).with_name("crf_scores.json")
NAMES = ("PER", "LOC", "ORG")
_CLOSES = re.compile(r"[.,;:!?%)”’]|'(?:s|re|ve|ll|d|m)?|n't")
ENGLISH = (
    "worldwide/train.tsv",
    "conll2003/train.txt",
    "wikineural/train.tsv",
    "wikineural/train2.tsv",
)


class Trial(NamedTuple):
    model: str
    """A built-in model, or the one corpus to train on."""
    file: str
    labels: Sequence[str] | None = None
    crf_files: Sequence[str] = ()
    retype: Callable[[str], str] | None = None

    @property
    def text(self) -> str:
        return self.file + (f", {self.retype.__name__} case" if self.retype else "")


TRIALS = (
    Trial("zh-words", "pku/test_gold.txt", None, [PEOPLES_DAILY]),
    Trial("zh-resume", "resume/dev.txt", None, ["resume/train.txt"]),
    Trial("zh-news", "msra/dev.txt", NAMES, ["msra/train.txt"]),
    Trial("zh-news", "gsd/simplified_dev.iob2", NAMES, ["msra/train.txt"]),
    Trial("zh-news", "gsd/traditional_dev.iob2", NAMES, ["msra/train.txt"]),
    Trial("en-news", "worldwide/dev.tsv", NAMES, ENGLISH),
    Trial("en-news", "conll2003/dev.txt", NAMES, ENGLISH),
    Trial("en-news", "ewt/dev.iob2", NAMES, ENGLISH),
    Trial("en-news", "worldwide/dev.tsv", NAMES, ENGLISH, str.lower),
    Trial("en-news", "worldwide/dev.tsv", NAMES, ENGLISH, str.upper),
    Trial("en-news", "worldwide/dev.tsv", ["DATE"]),
    Trial("en-news", "worldwide/dev.tsv", ["MONEY"]),
    Trial(PEOPLES_DAILY, "pku/test_gold.txt", None, [PEOPLES_DAILY]),
    Trial("conll2003/train.txt", "conll2003/dev.txt", None, ["conll2003/train.txt"]),
)


def gold_of(corpora: Path, trial: Trial) -> Corpus:
    gold = relabel(read_corpus(corpora / trial.file), WORLDWIDE_LABELS)
    return replace(gold, vocabulary=list(map(trial.retype or str, gold.vocabulary)))


def kinds_of(corpora: Path, name: str) -> tuple[Model, Model]:
    if name in TRAINED:
        return load(name), load(name + TWIN)
    corpus = read_corpus(corpora / name)
    return train(corpus), train(corpus, kind="textbook")


def peer_f1(gold: Corpus, labels: Sequence[str] | None, find: Callable[..., Any]) -> float:
    found = Corpus.from_sentences(gold.task, (Sentence(s.tokens, find(s.tokens)) for s in gold))
    return Comparison.of_spans(gold, found.spans, found.labels, labels=labels).scores().f1


def jieba_words(characters: Sequence[str]) -> list[tuple[int, int, None]]:
    return [(start, end, None) for _, start, end in jieba.tokenize("".join(characters))]


def score_crf(corpora: Path) -> None:
    scores, taggers = {}, {}
    with TemporaryDirectory() as folder:
        for number, trial in enumerate(trial for trial in TRIALS if trial.crf_files):
            by_character, files = (
                "conll2003/train.txt" not in trial.crf_files,
                tuple(trial.crf_files),
            )
            if files not in taggers:
                mapping = WORLDWIDE_LABELS | {"Date": None, "Money": None}
                corpus = concatenate([relabel(read_corpus(corpora / f), mapping) for f in files])
                taggers[files] = train_crf(corpus, by_character, Path(folder, str(number)))
            gold = gold_of(corpora, trial)

            def find(
                tokens: Sequence[str],
                tagger: Any = taggers[files],
                words: bool = gold.task == "words",
                by_character: bool = by_character,
            ) -> Any:
                spans = spans_from_tags(tagger.tag(features(tokens, by_character)))
                return [(start, end, None if words else label) for start, end, label in spans]

            gold = gold.by_characters() if by_character else gold
            scores[f"{trial.model} on {trial.text}"] = round(peer_f1(gold, trial.labels, find), 4)
    CRF_SCORES.write_text(json.dumps(scores, indent=1) + "\n")


def parts_of_speech(corpora: Path) -> Iterator[Scores]:
    """`zh-pos` has seen the whole corpus, so these come from its recipe on nine tenths."""
    corpus = read_corpus(corpora / PEOPLES_DAILY, task="tags")
    held = np.arange(len(corpus)) >= 0.9 * len(corpus)
    for kind in "context", "textbook":
        yield evaluate(train(corpus.select(~held), kind=kind), corpus.select(held))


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


def write_cards(rows: list[tuple[str, str, str, list[Scores]]]) -> None:
    for name in TRAINED:
        file = FOLDER / f"{name}.json"
        card = json.loads(file.read_bytes())
        for kind, own in enumerate((card, card["textbook"])):
            own["scores"] = [
                {"corpus": text, "measure": measure, "value": f"{100 * scores[kind].f1:.1f}"}
                for model, text, measure, scores in rows
                if model == name
            ]
        file.write_text(json.dumps(card, ensure_ascii=False, indent=1) + "\n", "utf-8")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--train-crf", is_flag=True, help="Measure the CRF again, which takes 15 minutes.")
@click.option("--cards", is_flag=True, help="Write the scores into the models' cards.")
def main(corpora: Path, train_crf: bool, cards: bool) -> None:
    jieba.setLogLevel(logging.WARNING)
    if train_crf:
        score_crf(corpora)
    crf, rows = json.loads(CRF_SCORES.read_text()), []

    def percent(value: float | None) -> str:
        return "" if value is None else f"{100 * value:.1f}"

    print("| model | scored on | labels | F1 | calibration error | textbook | CRF | jieba |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    for trial in TRIALS:
        gold = gold_of(corpora, trial)
        scores = [evaluate(model, gold, trial.labels) for model in kinds_of(corpora, trial.model)]
        labels = " ".join(trial.labels or ["all"])
        by_jieba = peer_f1(gold, None, jieba_words) if gold.task == "words" else None
        peers = crf.get(f"{trial.model} on {trial.text}") if trial.crf_files else None, by_jieba
        model = f"`{trial.model}`" + ("" if trial.model in TRAINED else " alone")
        cells = (
            model,
            trial.text,
            labels,
            percent(scores[0].f1),
            f"{scores[0].calibration_error:.3f}",
        )
        print("|", " | ".join([*cells, *map(percent, (scores[1].f1, *peers))]), "|", flush=True)
        rows.append((trial.model, trial.text, f"F1, {labels}" if trial.labels else "F1", scores))
    tagged = list(parts_of_speech(corpora))
    rows.append(("zh-pos", "The last tenth of People’s Daily, held out", "Tags right", tagged))
    print(f"\nParts of speech right: {percent(tagged[0].f1)}, textbook {percent(tagged[1].f1)}\n")

    for name, (simplified, traditional) in twins(corpora):
        print(
            f"{name} on gsd: {percent(simplified)} Simplified, {percent(traditional)} Traditional"
        )
    for trial in (t for t in TRIALS if t.crf_files is ENGLISH and not t.retype):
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
    if cards:
        write_cards(rows)


if __name__ == "__main__":
    main()
