"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`.

It builds those of the edition that TRELLIS_EDITION names, from the sources which that allows.
"""

import json
import lzma
import sys
from pathlib import Path

import numpy as np

from hmmcore.corpus import read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model.editions import EDITION, FOLDERS
from hmmcore.model.loading import STYLE_FILE, TRAINED
from hmmcore.scoring.word_classes import BRAND_CLASSES
from hmmcore.training import train

from . import lexicons, lists
from .chinese_recipe import zh_news
from .class_recipe import word_classes
from .classical_recipe import style_weights, zh_classical
from .entity_corpora import CHINESE, read_chinese, read_english, read_entities, tagged_text
from .labelling import (
    filled_in,
    with_names_swapped,
    with_patterns,
    with_raw_spelling,
    without_titles,
)
from .patterns import label_english
from .sources import SOURCES, Corpora
from .tag_recipe import zh_pos
from .word_recipe import zh_words

ENGLISH_WEIGHTS = {
    "news": 2,
    "reuters": 1,
    "wikipedia": 1,
    "more wikipedia": 1,
    "things": 1,
    "tweets": 1,
}
_TITLED = [
    f"{before} {title} PER {after}"
    for title in ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.")
    for before, after in (("", "said so ."), (", and", "will come ."))
]


def zh_resume(corpora: Corpora) -> Model:
    return train(read_corpus(corpora / "resume/train.txt"))


def en_news(corpora: Corpora) -> Model:
    """Made-up sentences go in as the base, so that the temperature is fitted on real text."""
    parts, names = read_english(corpora), corpora / "names"
    news = parts["news"] = with_raw_spelling(parts["news"])
    chinese_words = [[word] for word in sorted(lexicons.common_words())[::100]]
    made_up = (
        with_names_swapped(news, lists.english_names(names)),
        filled_in(lists.recent("english")["sentences"].splitlines(), news, times=6),
        filled_in(_TITLED, news, times=40),
        with_names_swapped(news, lists.names_in(read_entities(corpora / CHINESE["news"]), 1200)),
        relabel(with_names_swapped(news, {"MISC": chinese_words}), {"MISC": None}),
    )
    return train(
        [with_patterns(without_titles(parts[key]), label_english) for key in ENGLISH_WEIGHTS],
        base=train([with_patterns(part, label_english) for part in made_up], "textbook"),
        weights=list(ENGLISH_WEIGHTS.values()),
        name_lists=lists.english_words(names),
    )


RECIPES = {
    "zh-words": zh_words,
    "zh-news": zh_news,
    "en-news": en_news,
    "zh-resume": zh_resume,
    "zh-pos": zh_pos,
    "zh-classical": zh_classical,
}


def rebuild_classes(corpora: Corpora) -> None:
    chinese = [relabel(corpus, {"MISC": None}) for corpus in read_chinese(corpora).values()]
    tagged, english = tagged_text(corpora), read_english(corpora)
    classes = word_classes(chinese, tagged, list(english.values()), corpora)
    content = json.dumps(classes, ensure_ascii=False).encode()
    (FOLDERS[EDITION] / BRAND_CLASSES.file).write_bytes(lzma.compress(content))


def rebuild(corpora: Corpora, name: str) -> None:
    for source in SOURCES.values():
        if source.package and name in source.trains:
            corpora.require(source.name)
    if name == "classes":
        rebuild_classes(corpora)
        return
    model = RECIPES[name](corpora)
    (FOLDERS[EDITION] / f"{name}.npz").write_bytes(model.renamed(name).to_bytes(compression=9))
    if name == "zh-classical":
        np.savez_compressed(FOLDERS[EDITION] / STYLE_FILE, weights=style_weights(corpora))
    print(f"{name}: temperature {model.temperature}")


if __name__ == "__main__":
    for name in sys.argv[2:] or ("zh-words", "classes", *TRAINED[1:]):
        rebuild(Corpora(Path(sys.argv[1]), EDITION), name)
