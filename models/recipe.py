"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`.

Sentences made from word lists, or mostly relabelled by a model, go in as the base, so that the
temperature is fitted on real text and its own labels.
"""

import sys
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from hmmcore.corpus import read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model.loading import FOLDER, TRAINED, load
from hmmcore.text.characters import fold
from hmmcore.training import train

from . import lists
from .labelling import (
    filled_in,
    in_standard_of,
    with_names_swapped,
    with_patterns,
    with_raw_spelling,
    without_spans,
    without_titles,
)
from .patterns import label_chinese, label_english
from .word_recipe import PEOPLES_DAILY, zh_pos, zh_words

# MSRA marks these as bodies where an article has said which one it means.
BARE_NOUNS = {"公司", "集团", "集团公司", "总公司", "分局", "总局", "党委", "支部", "团支部", "厂"}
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


def zh_news(corpora: Path) -> Model:
    def unwanted(name: str) -> bool:
        # The model sees all Latin letters alike, so it could only guess at a name written in them.
        return name in BARE_NOUNS or fold(name).isascii()

    msra, daily, wikipedia = (
        without_spans(read_corpus(corpora / file, task="entities"), unwanted).by_characters()
        for file in ("msra/train.txt", PEOPLES_DAILY, "gsd/simplified_train.iob2")
    )
    standard = train(msra)
    recent = {label: names * 4 for label, names in lists.recent_chinese_names().items()}
    made_up = with_names_swapped(msra, recent), in_standard_of(standard, daily)

    def label(characters: Sequence[str]) -> list[tuple[int, int, str]]:
        text = "".join(characters)
        return label_chinese(text, set(accumulate(map(len, load("zh-words").cut(text)))))

    return train(
        [with_patterns(part, label) for part in (msra, in_standard_of(standard, wikipedia))],
        base=train([with_patterns(part, label) for part in made_up]),
        weights=[1, 1],
    )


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


def rebuild(corpora: Path, name: str) -> None:
    model = RECIPES[name](corpora)
    (FOLDER / f"{name}.npz").write_bytes(model.renamed(name).to_bytes(compression=9))
    print(f"{name}: temperature {model.temperature}")


if __name__ == "__main__":
    for name in sys.argv[2:] or TRAINED:
        rebuild(Path(sys.argv[1]), name)
