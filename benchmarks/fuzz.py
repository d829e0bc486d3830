"""Feeds damaged files to the readers: `python -m benchmarks.fuzz --seconds 60`.

A reader must give a usable result or an `InputError`. An input that draws anything else is saved.
"""

import faulthandler
import gzip
import io
import json
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, get_args

import click
import numpy as np

import hmmcore
from hmmcore.corpus import check_corpus
from hmmcore.corpus.formats.known import FORMATS
from hmmcore.corpus.schemes import SCHEMES
from hmmcore.errors import InputError
from hmmcore.model import Model
from hmmcore.model.loading import model_from_bytes
from hmmcore.tasks import TASKS, Kind
from hmmcore.training.ingredients import Ingredients
from hmmcore.training.report import train_and_report
from hmmweb.settings import STATIC

Trial = tuple[bytes, Callable[[], None]]
"""An input, and the call that reads and uses it."""

TEXT = "王晓在北京看 C++ 云计算。Maria Silva joined Blue Harbor 😀."
DICTIONARY = "云计算 5 n\nC++\nNew York\nBlue Harbor\tORG\n中|将\n北京 120\n# a comment\n"
SCRAPS = [
    *' \t\n\r\u3000\u2028\0\ufeff/_-|#,;:"\\[]{}😀é中²',
    *("\n\n", "B-", "M-X", " O", "\tS", "]nt", "/nr", "-DOCSTART-", "-1", "1e999", "nan", "9" * 30),
]
ODD_VALUES: list[Any] = [
    None,
    True,
    -1,
    0,
    2**31,
    10**30,
    0.5,
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    {},
    [[]],
]


def damage_text(rng: random.Random, text: str) -> str:
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 3, 40, 4_000])
        text = text[:start] + rng.choice(["", text[start:end] * 2, *SCRAPS]) + text[end:]
    return text


def damage_bytes(rng: random.Random, data: bytes) -> bytes:
    damaged = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(damaged))
        damaged[start : start + rng.choice([0, 1, 1, 1, 10_000])] = rng.randbytes(1)
    return bytes(damaged)


def damage_value(rng: random.Random, value: Any) -> Any:
    """The JSON value with one of its parts replaced or taken out."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        nearby = [value + rng.randint(-3, 3)] * 9 if isinstance(value, int) else []
        respelled = [damage_text(rng, value)] * 9 if isinstance(value, str) else []
        return rng.choice([*ODD_VALUES, *nearby, *respelled])
    copy: Any = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = damage_value(rng, copy[key])
    return copy


@cache
def samples() -> dict[str, str]:
    found = STATIC.joinpath("samples").iterdir()
    texts = {file.name: file.read_text("utf-8") for file in sorted(found, key=str)}
    return texts | {
        "word_pos": texts["word-pos.txt"].replace("/", "_"),
        "csv": "word,tag\n" + texts["entities-bio.txt"].replace("\t", ","),
        "spans.jsonl": re.sub(
            r'\[(\d+), (\d+), ("\w+")\]',
            r'{"start": \1, "end": \2, "label": \3}',
            texts["doccano.jsonl"].replace('"label"', '"spans"'),
        ),
    }


def corpus_trial(rng: random.Random, train: bool = False) -> Trial:
    name, text = rng.choice(list(samples().items()))
    if ".json" in name and rng.random() < 0.6:
        lines = [text] if name.endswith(".json") else text.splitlines()
        text = "\n".join(json.dumps(damage_value(rng, json.loads(line))) for line in lines)
    else:
        text = damage_text(rng, text)
    data = text.encode(rng.choice(["utf-8"] * 6 + ["gb18030", "utf-16"]))
    data = rng.choice([bytes] * 8 + [gzip.compress, lambda data: _zipped({name: data})])(data)
    if rng.random() < 0.2:
        data = damage_bytes(rng, data)
    choices = {"task": TASKS, "format": list(FORMATS), "scheme": list(SCHEMES)}
    options: Any = {
        key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.15
    }

    def read() -> None:
        check = check_corpus([(name, data)], **options)
        json.dumps(check.to_dict(), ensure_ascii=False).encode()
        corpus = check.corpus
        starts, ends, labels = corpus.spans.T
        assert all(corpus.vocabulary) and np.all(np.diff(corpus.bounds) > 0)
        assert np.all(starts < ends) and np.all(ends[:-1] <= starts[1:])
        assert np.all(ends <= corpus.bounds[np.searchsorted(corpus.bounds, starts, "right")])
        assert labels.min() >= 0 and labels.max() < max(len(corpus.labels), 1)
        if train:
            model, report = train_and_report(Ingredients(corpus))
            json.dumps(report, allow_nan=False)
            _use(model_from_bytes(model.to_bytes()), TEXT)

    return data, read


def dictionary_trial(rng: random.Random) -> Trial:
    data = damage_text(rng, DICTIONARY).encode(rng.choice(["utf-8"] * 4 + ["gb18030", "utf-16"]))
    if rng.random() < 0.2:
        data = damage_bytes(rng, data)
    text = damage_text(rng, TEXT + DICTIONARY)
    model = rng.choice(models())
    return data, lambda: _use(model, text, hmmcore.Dictionary.read(data))


def model_trial(rng: random.Random) -> Trial:
    """Mostly a sound archive around altered contents, since its checksums catch anything else."""
    data = rng.choice(models()).to_bytes()
    if rng.random() < 0.1:
        data = damage_bytes(rng, data)
    else:
        arrays = dict(np.load(io.BytesIO(data)))
        name = rng.choice(list(arrays))
        arrays[name] = _damage_array(rng, arrays[name])
        np.savez(buffer := io.BytesIO(), **arrays)
        data = buffer.getvalue()
    return data, lambda: _use(model_from_bytes(data), TEXT)


@cache
def models() -> list[Model]:
    sources = [*(("word-pos.txt", task) for task in TASKS), ("entities-bio.txt", None)]
    corpora = [check_corpus([(name, samples()[name].encode())], task) for name, task in sources]
    return [hmmcore.train(check.corpus, kind) for check in corpora for kind in get_args(Kind)]


def _damage_array(rng: random.Random, array: np.ndarray) -> np.ndarray:
    if array.tobytes().startswith(b'{"'):
        text = json.dumps(damage_value(rng, json.loads(array.tobytes())))
        return np.frombuffer(text.encode(), np.uint8)
    if rng.random() < 0.2:
        return rng.choice([array[:0], array[..., 1:], array.T, array[None], array / 2, array * 0])
    array = array.astype(np.int64)
    for _ in range(rng.choice([1, 1, 3, 30])):
        values = [0, 1, 2, 7, -1, 2**31 - 1, 2**39, rng.randint(0, array.max().clip(0) + 1)]
        array.flat[rng.randrange(array.size)] = rng.choice(values)
    return array


def _use(model: Model, text: str, dictionary: "hmmcore.Dictionary | None" = None) -> None:
    analysis = model.analyze(text, dictionary)
    json.dumps(analysis.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert all(span.text == text[span.start : span.end] for span in analysis.spans)
    assert np.allclose(analysis.posteriors.sum(axis=1), 1, atol=1e-3)
    assert model.task != "words" or "".join(model.cut(text, dictionary)) == text


def _zipped(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


TARGETS: dict[str, Callable[[random.Random], Trial]] = {
    "corpus": corpus_trial,
    "training": partial(corpus_trial, train=True),
    "dictionary": dictionary_trial,
    "model": model_trial,
}


def attempt(target: str, seed: int) -> tuple[bytes, str]:
    """The input of that seed, and "read", "refused" or a traceback."""
    data, read = TARGETS[target](random.Random(seed))
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            read()
    except InputError as error:
        str(error).encode()
        return data, "refused"
    except Exception:
        return data, traceback.format_exc()
    return data, "read"


def _seeds(first: int, seconds: float) -> Iterator[int]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield (first := first + 1)


@click.command()
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=20.0, show_default=True, help="For each reader.")
@click.option("--seed", default=0, show_default=True)
def main(targets: tuple[str, ...], seconds: float, seed: int) -> None:
    """Fuzz the named readers, or all of them."""
    faulthandler.enable()
    faults: set[str] = set()
    for target in targets or TARGETS:
        tally = {"read": 0, "refused": 0, "faults": 0}
        for number in _seeds(seed, seconds):
            data, outcome = attempt(target, number)
            tally[outcome if outcome in tally else "faults"] += 1
            place = outcome.split("File ")[-1].split("\n")[0]
            if outcome not in tally and place not in faults:
                faults.add(place)
                saved = Path(tempfile.mkdtemp(prefix="trellis-fuzz-")) / f"{target}-{number}"
                saved.write_bytes(data)
                click.echo(f"{saved}\n{outcome}", err=True)
        click.echo(f"{target}: {sum(tally.values()):,} inputs, {tally}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
