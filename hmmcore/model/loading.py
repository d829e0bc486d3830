"""Finding a model: a built-in one by its name, or any other by its file."""

import json
from dataclasses import replace
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from hmmcore.errors import InputError
from hmmcore.files import data_folder
from hmmcore.model import Model
from hmmcore.model.file import MAX_BYTES, described, read_counts, read_description, read_model

FOLDER = data_folder("hmmcore", "models")
TRAINED = ("zh-words", "zh-news", "en-news", "zh-resume", "zh-pos")
TWIN = "-textbook"
BUILT_IN = (*TRAINED, *(name + TWIN for name in TRAINED))


def load(model: str | PathLike[str], max_bytes: int = MAX_BYTES) -> Model:
    """A name from BUILT_IN, "auto" for entities in either language, or a model file's path.

    "auto" is a `Bilingual`, which has the methods of a model that read text.
    """
    if isinstance(model, str) and model in BUILT_IN:
        return _built_in(model)
    if model == "auto":
        return _bilingual()
    if not Path(model).is_file():
        raise InputError(
            "%(name)s is neither a model file nor a built-in model (%(names)s).",
            name=fspath(model),
            names=", ".join(TRAINED),
        )
    return read_model(Path(model), max_bytes)


@cache
def _built_in(name: str) -> Model:
    """Both kinds come from the same counts, so a textbook twin shares its model's file."""
    file = FOLDER / f"{name.removesuffix(TWIN)}.npz"
    description: dict[str, Any] = read_description(file) | {"name": name}
    card = json.loads(file.with_suffix(".json").read_bytes())
    of_twin = card.pop("textbook")
    if name.endswith(TWIN):
        card |= of_twin
        description |= {"kind": "textbook", "temperature": 1.0}
    counts = partial(read_counts, file, description["labels"])
    return replace(described(description, counts, file), card=card | {"name": name})


@cache
def _bilingual() -> Any:
    from hmmcore.model.bilingual import Bilingual

    return Bilingual(_built_in("zh-news"), _built_in("en-news"))
