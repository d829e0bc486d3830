"""Putting a model together: a built-in one by its name, any other from its file or counts."""

import copyreg
import io
import json
import lzma
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from hmmcore.errors import InputError
from hmmcore.model import Model
from hmmcore.model.bilingual import Bilingual
from hmmcore.model.editions import EDITION, FOLDER, FOLDERS, MODELS, folder_of, is_refused
from hmmcore.model.file import MAX_BYTES, Description, read_counts, read_description, read_file
from hmmcore.native.cache import Arrays, cached_arrays
from hmmcore.pipeline.label_readers import ChineseEntityReader, EntityReader, TagReader
from hmmcore.pipeline.reader import Reader
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring import streams
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.english_classes import (
    ENGLISH_CLASSES,
    ENGLISH_CLASSES_FILE,
    index_english_classes,
)
from hmmcore.scoring.scorers import Keeper, Scorers, keep_nothing
from hmmcore.scoring.surnames import flags_surnames
from hmmcore.scoring.word_classes import CLASS_SETS, WordClasses, index_classes
from hmmcore.scoring.word_marks import Segmenter

TRAINED = MODELS[EDITION]
TWIN = "-textbook"
STYLE_FILE = "classical-style.npz"
BUILT_IN = (*TRAINED, *(name + TWIN for name in TRAINED))
_FAMILIES_BY_CLASSES = {
    "brands, mixed": streams.MIXED_ENTITIES,
    "split-names": streams.SPLIT_NAME_ENTITIES,
    "whole-names": streams.WHOLE_NAME_ENTITIES,
}


def load(model: str | PathLike[str], max_bytes: int = MAX_BYTES) -> Model:
    """A name from BUILT_IN, "auto" for entities in either language, or a model file's path.

    "auto" is a `Bilingual`, which has the methods of a model that read text.
    """
    if isinstance(model, str) and model in BUILT_IN:
        return _built_in(model, EDITION)
    if model == "auto":
        return _bilingual()
    if not Path(model).is_file():
        refuse_if_left_out(fspath(model))
        raise InputError(
            "%(name)s is neither a model file nor a built-in model (%(names)s).",
            name=fspath(model),
            names=", ".join(TRAINED),
        )
    return _read(Path(model), max_bytes)


def is_left_out(name: str) -> bool:
    """Whether `name` is that of a built-in model which this edition lacks."""
    return name.removesuffix(TWIN) in set(MODELS["research"]) - set(TRAINED)


def refuse_if_left_out(name: str) -> None:
    if is_left_out(name):
        raise InputError(
            "The open edition has no %(name)s, since its sources do not allow commercial use.",
            name=name,
        )


def brings_research_terms(model: Model) -> bool:
    """Whether this is the open edition, and the model started from a built-in research one."""
    if EDITION == "research" or model.edition == "open":
        return False
    if model.inherits is not None:
        return model.inherits
    # An earlier file does not say, but only zh-words marks surnames, and en-news has this list.
    counts = model.scorers.read_counts()
    return flags_surnames(counts) if model.task == "words" else "Chinese bodies" in counts.lists


def model_from_bytes(data: bytes, max_bytes: int = MAX_BYTES) -> Model:
    return _read(io.BytesIO(data), max_bytes)


def assemble(
    description: Description, counts: Callable[[], TrigramCounts], keep: Keeper = keep_nothing
) -> Model:
    """The one place where the task and the language choose a model's streams and its reader."""
    name, task, kind, language, labels, scheme, temperature, whole_names, classes, edition, _ = (
        description
    )
    if is_refused(task, language, edition):
        folder_of(edition)  # So that it is refused now, and not when it first reads a text.
    scorers = partial(Scorers, task, kind, language, labels, counts, keep=keep)
    reader: Reader
    match task, language:
        case "words", _:
            reader = WordReader(scorers(streams.WORDS))
        case "entities", "zh":
            family = _FAMILIES_BY_CLASSES.get(classes, streams.CHINESE_ENTITIES)
            entities = scorers(family, partial(_segmenter, edition, whole_names, classes))
            reader = ChineseEntityReader(entities, partial(_word_reader, edition, True))
        case "entities", _ if classes == ENGLISH_CLASSES:
            reader = EntityReader(
                scorers(streams.ENGLISH_ENTITIES, english_classes=_english_classes)
            )
        case "entities", _:
            reader = EntityReader(scorers(streams.SPACED_ENTITIES))
        case "tags", "zh":
            reader = TagReader(
                scorers(streams.CHINESE_TAGS), partial(_word_reader, edition, whole_names)
            )
        case _ if classes == ENGLISH_CLASSES:
            reader = TagReader(scorers(streams.ENGLISH_TAGS, english_classes=_english_classes))
        case _:
            reader = TagReader(scorers(streams.TAGS))
    return Model(
        name, scheme, temperature, reader, whole_names, classes, edition, description.inherits
    )


def keeper(file: Path, home: Path | None = None) -> Keeper:
    """Keeps the tables of the model in `file` on disk, under `home` or in the user's cache."""
    name = f"open-{file.stem}" if file.is_relative_to(FOLDERS["open"]) else file.stem

    def keep(what: str, derive: Callable[[], Arrays]) -> Arrays:
        return cached_arrays(f"{name}-{what}", file.read_bytes(), derive, "scoring", home)

    return keep


def _word_reader(edition: str, whole_names: bool) -> WordReader:
    return cast(WordReader, _built_in("zh-words", edition).with_names(whole_names).reader)


@cache
def _segmenter(edition: str, whole_names: bool, class_set: str) -> Segmenter:
    classes = CLASS_SETS[class_set]
    file = folder_of(edition) / classes.file

    def derive() -> Arrays:
        return index_classes(classes, json.loads(lzma.decompress(file.read_bytes())))

    arrays = keeper(file)("classes", derive)
    return Segmenter(_word_reader(edition, whole_names).scorers.cutter, WordClasses.among(arrays))


@cache
def _english_classes() -> Arrays:
    file = FOLDER / ENGLISH_CLASSES_FILE

    def derive() -> Arrays:
        return index_english_classes(lzma.decompress(file.read_bytes()).decode())

    return keeper(file)("classes", derive)


def _read(file: Path | IO[bytes], max_bytes: int) -> Model:
    description, counts = read_file(file, max_bytes)
    return assemble(description, lambda: counts)


@cache
def _built_in(name: str, edition: str) -> Model:
    """Both kinds come from the same counts, so a textbook twin shares its model's file."""
    file = folder_of(edition) / f"{name.removesuffix(TWIN)}.npz"
    description = read_description(file)._replace(name=name, inherits=True)
    card = json.loads(file.with_suffix(".json").read_bytes())
    of_twin = card.pop("textbook")
    if name.endswith(TWIN):
        card |= of_twin
        description = description._replace(kind="textbook", temperature=1.0)
    model = assemble(description, partial(read_counts, file, description.labels), keeper(file))
    return replace(model, card=card | {"name": name})


@cache
def _bilingual() -> Any:
    if "zh-classical" not in TRAINED:
        return Bilingual(load("zh-news"), load("en-news"))
    with np.load(folder_of(EDITION) / STYLE_FILE) as arrays:
        return Bilingual(load("zh-news"), load("en-news"), load("zh-classical"), arrays["weights"])


# A pool of processes pickles a model again with every task, so both ends remember it.
_pickled: WeakKeyDictionary[Model, bytes] = WeakKeyDictionary()


def _pickle(model: Model) -> tuple[Any, ...]:
    if model.card and _built_in(model.card["name"], EDITION) is model:
        return load, (model.name,)
    if model not in _pickled:
        _pickled[model] = model.to_bytes()
    return _unpickle, (_pickled[model],)


@lru_cache(maxsize=4)
def _unpickle(data: bytes) -> Model:
    return model_from_bytes(data)


copyreg.pickle(Model, _pickle)
