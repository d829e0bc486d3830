"""Rebuilds the built-in models: `python -m hmmcore.models.recipe CORPORA [NAME…]`.

It builds those of the edition that TRELLIS_EDITION names, from the sources which that allows.
"""

import json
import lzma
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from hmmcore.corpus import read_corpus, relabel
from hmmcore.model import Model
from hmmcore.model.editions import EDITION, FOLDER, FOLDERS
from hmmcore.model.loading import STYLE_FILE, TRAINED
from hmmcore.scoring.english_classes import ENGLISH_CLASSES_FILE
from hmmcore.scoring.word_classes import BRAND_CLASSES
from hmmcore.training import train

from .chinese_recipe import zh_news
from .class_recipe import word_classes
from .classical_recipe import style_weights, zh_classical
from .english_class_recipe import english_classes
from .english_recipe import en_news
from .entity_corpora import read_chinese, read_english, tagged_text
from .sources import SOURCES, Corpora
from .tag_recipe import zh_pos
from .word_recipe import zh_words


def zh_resume(corpora: Corpora) -> Model:
    return train(read_corpus(corpora / "resume/train.txt"))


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
    if name == "english-classes":
        (FOLDER / ENGLISH_CLASSES_FILE).write_bytes(
            lzma.compress(english_classes(corpora).encode())
        )
        return
    if name == "classes":
        rebuild_classes(corpora)
        return
    model = RECIPES[name](corpora)
    model = replace(model, name=name, inherits=True)
    (FOLDERS[EDITION] / f"{name}.npz").write_bytes(model.to_bytes(compression=9))
    if name == "zh-classical":
        np.savez_compressed(FOLDERS[EDITION] / STYLE_FILE, weights=style_weights(corpora))
    print(f"{name}: temperature {model.temperature}")


if __name__ == "__main__":
    for name in sys.argv[2:] or ("zh-words", "classes", "english-classes", *TRAINED[1:]):
        rebuild(Corpora(Path(sys.argv[1]), EDITION), name)
