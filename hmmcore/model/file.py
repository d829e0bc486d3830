"""A model on disk: an `.npz` of counts with a JSON header. It is data, and is checked as such."""

import io
import json
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, get_args

import numpy as np

from hmmcore.corpus.schemes import SCHEMES
from hmmcore.errors import InputError, LimitError
from hmmcore.model.editions import EDITION, FOLDERS
from hmmcore.scoring.counts import MARKS, MOST_ITEMS, TrigramCounts
from hmmcore.scoring.english_classes import ENGLISH_CLASSES
from hmmcore.scoring.graph import Graph, graph_for
from hmmcore.scoring.hashing import narrowed
from hmmcore.scoring.surnames import split_names
from hmmcore.scoring.word_classes import CLASS_SETS
from hmmcore.tasks import Kind, Language, Task

FORMAT, VERSION = "trellis-model", 3
MAX_BYTES = 1 << 30
MOST_LABELS = 500
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda header: header | {"whole_names": False},
    2: lambda header: (
        header
        | {"classes": "whole-names" if header["whole_names"] else "split-names"}
        | {"edition": "research"}
    ),
}
"""Each step turns a version's header into that of the next. A released step never changes."""


class Description(NamedTuple):
    name: str
    task: Task
    kind: Kind
    language: Language
    labels: tuple[str, ...]
    scheme: str
    temperature: float
    whole_names: bool = True
    """Whether it reads Chinese through the words of `zh-words` with names whole, or split."""
    classes: str = "brands"
    """A model of Chinese entities observes the `ClassSet` of this name, which also chooses its
    streams. An English model observes the English classes if this names them, or else none."""
    edition: str = EDITION
    """The edition that it was trained with, whose Chinese words and word classes it reads."""
    inherits: bool | None = None
    """Whether it holds what a built-in model knows. It is None if the file does not say."""


def file_bytes(description: Description, counts: TrigramCounts, compression: int = 1) -> bytes:
    header = {"format": FORMAT, "version": VERSION} | description._asdict()
    arrays = {
        "header": _as_json(header),
        "words": _as_json({"vocabulary": counts.vocabulary, "lists": counts.lists}),
        "items": narrowed(counts.items.T),
        "trigrams": narrowed(counts.trigrams),
        "times": narrowed(counts.times),
    }
    buffer = io.BytesIO()
    # `np.savez_compressed` has no level to choose, and stamps each member with the time.
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            np.save(member := io.BytesIO(), array)
            info = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(info, member.getvalue(), zipfile.ZIP_DEFLATED, compression)
    return buffer.getvalue()


def read_file(
    file: Path | IO[bytes], max_bytes: int = MAX_BYTES
) -> tuple[Description, TrigramCounts]:
    """Reads a model file, and checks all of it."""
    description = read_description(file, max_bytes)
    counts = read_counts(file, description.labels)
    graph = graph_for(description.task, description.labels, remembers=False)
    with _refusing_damage():
        _check_counts(graph, counts)
        if description.task == "words":
            _check_counts(graph, split_names(counts))
    return description, counts


def read_description(file: Path | IO[bytes], max_bytes: int = MAX_BYTES) -> Description:
    with _refusing_damage(), zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise LimitError(
                "The model unpacks to more than the limit of %(limit)s bytes.",
                limit=f"{max_bytes:,}",
            )
        header = json.loads(_array(archive, "header").tobytes())
        _require(header["format"] == FORMAT)
        if header["version"] > VERSION:
            raise InputError("This model was made by a newer Trellis. Upgrade Trellis to use it.")
        for version in range(header["version"], VERSION):
            header = UPGRADES[version](header)
        labels = header["labels"] = tuple(header["labels"])
        _require(
            header["task"] in get_args(Task)
            and header["kind"] in get_args(Kind)
            and header["language"] in get_args(Language)
            and isinstance(header["whole_names"], bool)
            and (
                header["classes"] in CLASS_SETS
                or (header["language"], header["classes"]) == ("en", ENGLISH_CLASSES)
            )
            and header["edition"] in FOLDERS
            and isinstance(header.setdefault("inherits", None), bool | None)
            and header["scheme"] in SCHEMES
            and 0.01 <= header["temperature"] <= 100
            and list(labels) == sorted(set(labels))
            and len(labels) <= MOST_LABELS
            and bool(labels) == (header["task"] != "words")
        )
        _require_text(header["name"], *labels)
        return Description(*(header[key] for key in Description._fields))


def read_counts(file: Path | IO[bytes], labels: tuple[str, ...]) -> TrigramCounts:
    with _refusing_damage(), zipfile.ZipFile(file) as archive:
        words = json.loads(_array(archive, "words").tobytes())
        return TrigramCounts(
            labels,
            words["vocabulary"],
            _array(archive, "items").T.astype(np.int32),
            _array(archive, "trigrams").astype(np.int32),
            _array(archive, "times").astype(np.int64),
            words["lists"],
        )


def _check_counts(graph: Graph, counts: TrigramCounts) -> None:
    items, trigrams, legal = counts.items, counts.trigrams, graph.state_after >= 0
    _require(
        isinstance(counts.vocabulary, list)
        and all(counts.vocabulary[1:])
        and counts.vocabulary[0] == ""
        and all(
            word and type(count) is int and 0 < count < 2**40
            for words in counts.lists.values()
            for word, count in words.items()
        )
        and items.shape == (len(items), 3)
        and 1 < len(items) <= MOST_ITEMS
        and not items[0].any()
        and items[1:, 0].all()
        and items.min() >= 0
        and (items.max(axis=0) < (len(counts.vocabulary), MARKS, len(legal))).all()
        and np.isin(items[1:, 2], graph.tags).all()
        and trigrams.shape == (3, len(counts.times))
        and counts.times.ndim == 1
        and 0 <= trigrams.min() <= trigrams.max() < len(items)
        and 0 < counts.times.min() <= counts.times.max() < 2**40
        and (trigrams != 0).any(axis=1).all()
    )
    _require_text(*counts.vocabulary, *chain.from_iterable(counts.lists.values()))
    tags = items[trigrams, 2]
    _require(bool((legal[tags[:-1], tags[1:]] | (trigrams[1:] == 0)).all()))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        raise
    except Exception as error:
        # zipfile, zlib, numpy and json between them raise a dozen kinds for a damaged file.
        raise InputError("This is not a Trellis model, or the file is damaged.") from error


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent model")


def _require_text(*strings: str) -> None:
    """Raises for what is not a string, or holds half of a surrogate pair."""
    "".join(strings).encode()


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """Read from the bytes that are there, whatever size the array declares."""
    info = archive.getinfo(f"{name}.npy")
    _require(info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(info) as packed:
        member = io.BytesIO(packed.read(info.file_size))
    _require(np.lib.format.read_magic(member) == (1, 0))
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(member)
    _require(dtype.kind in "iu" and not by_column)
    return np.frombuffer(member.getvalue(), dtype, math.prod(shape), member.tell()).reshape(shape)


def _as_json(value: object) -> np.ndarray:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(text.encode(), np.uint8)
