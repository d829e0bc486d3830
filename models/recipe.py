"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`."""

import csv
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from hmmcore.models.patterns import label_chinese, label_english

from hmmcore.built_in import FOLDER
from hmmcore.corpus import Corpus, Sentence, read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model_file import write_model
from hmmcore.training import train

WORLDWIDE_LABELS = {
    "Person": "PER",
    "Location": "LOC",
    "Facility": "LOC",
    "Organization": "ORG",
    "NORP": "MISC",
    "Misc": "MISC",
    "Product": "MISC",
    "Date": "DATE",
    "Money": "MONEY",
}


def zh_words(corpora: Path) -> Model:
    return train(read_corpus(corpora / "pd1998/199801.txt"))


def zh_pos(corpora: Path) -> Model:
    return train(read_corpus(corpora / "pd1998/199801.txt", task="tags"))


def zh_resume(corpora: Path) -> Model:
    return train(read_corpus(corpora / "resume/train.txt"))


def zh_news(corpora: Path) -> Model:
    files = "msra/train.txt", "pd1998/199801.txt", "gsd/simplified_train.iob2"
    read = [read_corpus(corpora / file, task="entities").by_characters() for file in files]
    return train([with_patterns(c, lambda tokens: label_chinese("".join(tokens))) for c in read])


def en_news(corpora: Path) -> Model:
    files = (
        "worldwide/train.tsv",
        "conll2003/train.txt",
        "wikineural/train.tsv",
        "wikineural/train2.tsv",
    )
    read = [relabel(read_corpus(corpora / file), WORLDWIDE_LABELS) for file in files]
    return train(
        [with_patterns(c, label_english) for c in read], name_lists=name_lists(corpora / "names")
    )


def with_patterns(corpus: Corpus, label: Callable[..., Iterable[tuple[int, int, str]]]) -> Corpus:
    sentences = []
    for tokens, spans, opens_document in corpus:
        added = [
            new
            for new in label(tokens)
            if new[2] not in corpus.labels and all(new[1] <= a or b <= new[0] for a, b, _ in spans)
        ]
        sentences.append(Sentence(tokens, sorted([*spans, *added]), opens_document))
    return Corpus.from_sentences("entities", sentences, "BIO")


def name_lists(folder: Path) -> dict[str, set[str]]:
    def column(file: str, name: str) -> set[str]:
        with (folder / file).open(encoding="utf-8") as rows:
            return {row[name] for row in csv.DictReader(rows)}

    lists = {
        "first names": set((folder / "first_names.txt").read_text("utf-8-sig").split()),
        "surnames": set((folder / "surnames.txt").read_text("utf-8").split()),
        "cities": column("world_cities.csv", "name"),
        "regions": column("world_cities.csv", "subcountry") | column("countries.csv", "Name"),
        "companies": {name.split(" ")[0] for name in column("nasdaq_listed.csv", "Company Name")},
    }
    return {
        name: {word.lower() for word in words if " " not in word} for name, words in lists.items()
    }


RECIPES = {
    "zh-words": zh_words,
    "zh-pos": zh_pos,
    "zh-resume": zh_resume,
    "zh-news": zh_news,
    "en-news": en_news,
}

if __name__ == "__main__":
    for name in sys.argv[2:] or RECIPES:
        model = RECIPES[name](Path(sys.argv[1])).renamed(name)
        write_model(model, FOLDER / f"{name}.npz", compression=9)
        print(name, "temperature", model.temperature)
