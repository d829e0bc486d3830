"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`."""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from hmmcore.models.patterns import label_chinese, label_english

from hmmcore.built_in import FOLDER
from hmmcore.corpus import Corpus, Sentence, read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model_file import write_model
from hmmcore.scoring.word_classes import CLASSES
from hmmcore.training import train

# The segmenter hardly ever gives a longer word.
LONGEST_LISTED = 5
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
    return train(read_corpus(corpora / "pd1998/199801.txt"), name_lists=word_classes(corpora))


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


def word_classes(corpora: Path) -> dict[str, list[str]]:
    """Each word of People's Daily under its commonest part of speech, then THUOCL's lists."""
    tagged = read_corpus(corpora / "pd1998/199801.txt", task="tags")
    seen = Counter(zip(tagged.strings(), tagged.spans[:, 2].tolist(), strict=True))
    classes = {word: tagged.labels[tag] for (word, tag), _ in reversed(seen.most_common())}
    for name, file in ("i", "idioms"), ("place", "places"), ("term", "it"):
        for line in (corpora / f"names/thuocl_{file}.txt").read_text("utf-8-sig").splitlines():
            classes.setdefault(line.partition("\t")[0].strip(), name)
    lists = defaultdict(list)
    for word, name in classes.items():
        if name in CLASSES and len(word) <= LONGEST_LISTED:
            lists[name].append(word)
    return lists


def name_lists(folder: Path) -> dict[str, set[str]]:
    def column(file: str, name: str) -> set[str]:
        with (folder / file).open(encoding="utf-8") as rows:
            return {row[name] for row in csv.DictReader(rows)}

    def words_of(names: set[str]) -> set[str]:
        return {word for name in names for word in name.split()}

    cities, countries = column("world_cities.csv", "name"), column("countries.csv", "Name")
    companies = column("nasdaq_listed.csv", "Company Name")
    lists = {
        "first names": set((folder / "first_names.txt").read_text("utf-8-sig").split()),
        "surnames": set((folder / "surnames.txt").read_text("utf-8").split()),
        "cities": cities,
        "regions": column("world_cities.csv", "subcountry") | countries,
        "companies": {name.split(" ")[0].strip(",") for name in companies},
        "words of places": words_of(cities | countries),
        "words of companies": {word.strip(",") for word in words_of(companies)},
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
