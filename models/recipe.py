"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`.

Sentences made from word lists, or mostly relabelled by a model, go in as the base, so that the
temperature is fitted on real text and its own labels.
"""

import json
import lzma
import sys
from pathlib import Path

from hmmcore.corpus import read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model.loading import FOLDER, TRAINED
from hmmcore.scoring.word_classes import CLASSES
from hmmcore.training import train

from . import lists
from .chinese_recipe import zh_news
from .class_recipe import word_classes
from .labelling import (
    filled_in,
    with_names_swapped,
    with_patterns,
    with_raw_spelling,
    without_titles,
)
from .patterns import label_english
from .sources import read_chinese, read_english
from .word_recipe import PEOPLES_DAILY, zh_pos, zh_words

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


def zh_resume(corpora: Path) -> Model:
    return train(read_corpus(corpora / "resume/train.txt"))


def en_news(corpora: Path) -> Model:
    worldwide, conll, *wikipedia = (
        relabel(read_corpus(corpora / file), WORLDWIDE_LABELS)
        for file in (
            "worldwide/train.tsv",
            "conll2003/train.txt",
            "wikineural/train.tsv",
            "wikineural/train2.tsv",
        )
    )
    names, news = corpora / "names", with_raw_spelling(worldwide)
    made_up = (
        with_names_swapped(news, lists.english_names(names)),
        filled_in(lists.recent("english")["sentences"].splitlines(), news, times=6),
    )
    return train(
        [
            with_patterns(part, label_english)
            for part in (news, conll, *map(without_titles, wikipedia))
        ],
        base=train([with_patterns(part, label_english) for part in made_up]),
        weights=[1] * 4,
        name_lists=lists.english_words(names),
    )


RECIPES = dict(zip(TRAINED, (zh_words, zh_news, en_news, zh_resume, zh_pos), strict=True))


def rebuild_classes(corpora: Path) -> None:
    chinese = [relabel(corpus, {"MISC": None}) for corpus in read_chinese(corpora).values()]
    tagged, english = read_corpus(corpora / PEOPLES_DAILY, task="tags"), read_english(corpora)
    classes = word_classes(chinese, tagged, list(english.values()), corpora / "names")
    content = json.dumps(classes, ensure_ascii=False).encode()
    (FOLDER / CLASSES.file).write_bytes(lzma.compress(content))


def rebuild(corpora: Path, name: str) -> None:
    if name == "classes":
        rebuild_classes(corpora)
        return
    model = RECIPES[name](corpora)
    (FOLDER / f"{name}.npz").write_bytes(model.renamed(name).to_bytes(compression=9))
    print(f"{name}: temperature {model.temperature}")


if __name__ == "__main__":
    for name in sys.argv[2:] or ("zh-words", "classes", *TRAINED[1:]):
        rebuild(Path(sys.argv[1]), name)
