"""The recipe of the word classes that every English model observes.

A word's *cluster* comes from k-means on word vectors, so words of like meaning share one. For its
*role*, a small network learns from open corpora and lists how often a word is a given name, a place
and so on. It predicts that for every word from its vector, and k-means groups the predictions.
"""

import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmmcore.corpus import Corpus
from hmmcore.inference.lattice import Floats

from . import lexicons, lists
from .entity_corpora import read_english, read_taught_english
from .sources import Corpora

_ROLES, _CLUSTERS = 48, 250
_USES = "small", "capitalised", "given", "surname", "LOC", "ORG", "MISC", "in LOC", "in ORG"
# A word's prediction counts as much as this many sightings of it.
_TRUST = 6
_VECTORS = "en_core_web_lg"
_COMMONEST, _ABSENT = 20_000, 1_000_000
Uses = Mapping[str, Mapping[str, float]]
"""For each word in small letters, how often it was seen in each of `_USES`."""


class Vectors(NamedTuple):
    words: list[str]
    """The words are in small letters, since all the spellings of a word share a vector."""
    vectors: Floats
    ranks: Floats
    """The log of the word's rank by frequency: in small letters, capitalised, and in capitals."""
    frequencies: Floats
    """The log of its frequency in any spelling."""


def english_classes(corpora: Corpora) -> str:
    """Gives the text of the classes' file: a line for each word, with its role and its cluster."""
    corpora = replace(corpora, edition="open")  # Both editions share the file.
    labelled = read_english(corpora) | {"taught": read_taught_english(corpora)}
    found, folder = _read_vectors(corpora), corpora / "names"
    is_capitalised = found.ranks[:, 1] < found.ranks[:, 0]
    # Common words and likely names get more of the clusters.
    importance = np.exp(0.5 * found.frequencies) * (1 + 2 * is_capitalised)
    clusters = _grouped(found.vectors, importance, _CLUSTERS)
    shares = _predicted_uses(found, _uses(labelled, found, folder), folder)
    # How a word is used when it does have a capital matters even if it seldom has one.
    if_capitalised = shares[:, 1:] / (shares[:, 1:].sum(axis=1, keepdims=True) + 0.02)
    profiles = np.column_stack([np.sqrt(shares), 0.6 * np.sqrt(if_capitalised)])
    roles = _grouped(profiles, np.exp(0.4 * found.frequencies), _ROLES)
    classes = dict(zip(found.words, zip(roles, clusters, strict=True), strict=True))
    classes |= _without_vectors(classes)
    return "".join(f"{word} {a} {b}\n" for word, (a, b) in sorted(classes.items()))


def _read_vectors(corpora: Corpora) -> Vectors:
    import srsly
    from spacy.strings import hash_string  # type: ignore[attr-defined, unused-ignore]
    from wordfreq import get_frequency_dict

    if not (package := find_spec(_VECTORS)):
        raise ValueError(f"Run: python -m spacy download {_VECTORS}-3.8.0 --direct")
    folder = Path(str(package.origin)).parent
    corpora.require("en-core-web-lg", folder)
    folder /= f"{_VECTORS}-3.8.0/vocab"
    strings = {hash_string(s): s for s in json.loads((folder / "strings.json").read_bytes())}
    # The keys come roughly in order of frequency.
    keyed = [(strings.get(k, ""), row) for k, row in srsly.read_msgpack(folder / "key2row").items()]
    ranks = {spelling: rank for rank, (spelling, _) in enumerate(keyed)}
    frequencies = get_frequency_dict("en")
    rows = {
        word: row
        for rank, (spelling, row) in enumerate(keyed)
        if re.fullmatch(r"[^\d\s]+", word := spelling.lower())
        and (word in frequencies or rank < _COMMONEST or (word.isalpha() and spelling.istitle()))
    }
    vectors = np.load(folder / "vectors", mmap_mode="r")[list(rows.values())]
    spelled = [[ranks.get(s, _ABSENT) for s in (w, w.capitalize(), w.upper())] for w in rows]
    return Vectors(
        list(rows),
        vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6),
        np.log(10 + np.array(spelled)),
        np.log([frequencies.get(word, 3e-9) for word in rows]),
    )


def _grouped(points: Floats, importance: Floats, how_many: int) -> list[int]:
    from sklearn.cluster import MiniBatchKMeans

    sample = np.random.default_rng(0).choice(len(points), 60_000, p=importance / importance.sum())
    groups = MiniBatchKMeans(how_many, batch_size=4096, max_iter=10, n_init=2, random_state=0)
    return groups.fit(points[sample]).predict(points).tolist()


def _uses(corpora: dict[str, Corpus], found: Vectors, folder: Path) -> Uses:
    uses: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    given = _small(lexicons.name_list(folder, "first_names"))
    for key, corpus in corpora.items():
        for word, use in _uses_in(corpus, given):
            # This corpus has no capitals, and takes common nouns such as "bread" for products.
            uses[word][use] += 0.25 * (use != "MISC") if key == "things" else 1
    is_capitalised = found.ranks[:, 1] < found.ranks[:, 0] + 0.3
    capitalised = {word for word, is_so in zip(found.words, is_capitalised, strict=True) if is_so}
    glossed = lexicons.proper_names(folder)
    for use, times, names in [
        ("given", 0.3, given),
        ("LOC", 0.3, lexicons.english_places(folder)),
        ("LOC", 0.5, [name.english for name in glossed if name.label == "LOC"]),
        ("ORG", 0.5, [name.english for name in glossed if name.label == "ORG"]),
        ("ORG", 1, [short for short, _ in lexicons.companies(folder)]),
    ]:
        for word in _small(names) & capitalised:
            uses[word][use] += times
    for use, words in _own_lists():
        for word in words:
            uses[word][use] += 4
    return uses


def _uses_in(corpus: Corpus, given: set[str]) -> Iterator[tuple[str, str]]:
    for tokens, spans, _ in corpus:
        words = [token.lower() for token in tokens]
        uses = [_USES[t > 0 and token[0].isupper()] for t, token in enumerate(tokens)]
        for start, end, label in spans:
            is_long = end - start > 1
            if label == "PER":
                uses[start:end] = ["given"] * (end - start)
                uses[end - 1] = "surname" if is_long or words[start] not in given else "given"
            else:
                use = f"in {label}" if is_long and label != "MISC" else str(label)
                uses[start:end] = [use] * (end - start)
        yield from zip(words, uses, strict=True)


def _own_lists() -> Iterator[tuple[str, set[str]]]:
    """Gives the words of each of the project's lists that are entries by themselves, with a use."""
    names = lists.recent_names("english")
    people = [name.split() for name in names["PER"]]
    for use, entries in [
        *(("capitalised", terms) for terms in lists.english_entries("terms").values()),
        *(("MISC", products) for products in lists.english_entries("products").values()),
        ("surname", [name[-1] for name in people if len(name) > 1]),
        ("given", [name[0] for name in people]),
        ("LOC", names["LOC"]),
        ("ORG", names["ORG"]),
    ]:
        yield use, {word for word in _small(entries) if " " not in word}


def _predicted_uses(found: Vectors, uses: Uses, folder: Path) -> Floats:
    """Gives each word's share of each of `_USES`, from its prediction and its own counts."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    # The networks are stopped early on purpose, so that they learn no word by heart.
    warnings.simplefilter("ignore", ConvergenceWarning)

    listed = [
        _small(lexicons.name_list(folder, "first_names")),
        _small(lexicons.name_list(folder, "surnames")),
        _small(lexicons.english_places(folder)),
        _small(short for short, _ in lexicons.companies(folder)),
    ]
    flags = [[*(w in each for each in listed), len(w) < 4, len(w) < 6] for w in found.words]
    ranks = found.ranks
    columns = [
        *(6 * found.vectors, (ranks - 12) / 2, (found.frequencies + 15) / 3),
        *((ranks[:, [0, 0, 1]] - ranks[:, [1, 2, 2]]).clip(-2, 2), ranks[:, 0] > ranks[:, 1]),
        *(ranks > np.log(_ABSENT), flags),
    ]
    features = np.column_stack([np.asarray(column, np.float32) for column in columns])
    counts = np.zeros((len(features), len(_USES)))
    for row, word in enumerate(found.words):
        for use, times in uses.get(word, {}).items():
            counts[row, _USES.index(use)] = times
    rows, targets = counts.nonzero()
    # A common word counts at most three times as much as a word that was seen once.
    totals = counts.sum(axis=1)[rows]
    weights = counts[rows, targets] / totals * np.sqrt(totals.clip(max=9))
    networks = (
        MLPClassifier((128,), alpha=0.03, max_iter=14, batch_size=256, random_state=seed)
        for seed in range(3)
    )
    fitted = (network.fit(features[rows], targets, sample_weight=weights) for network in networks)
    predicted = np.mean([network.predict_proba(features) for network in fitted], axis=0)
    return (_TRUST * predicted + counts) / (_TRUST + counts.sum(axis=1, keepdims=True))


def _without_vectors(classes: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    """Gives a word that is newer than the vectors the commonest classes of its list."""
    added: dict[str, tuple[int, int]] = {}
    for _, words in _own_lists():
        usual = Counter(classes[word] for word in sorted(words) if word in classes).most_common(1)
        added |= {word: usual[0][0] for word in words if word not in classes}
    return added


def _small(words: Iterable[str]) -> set[str]:
    return {word.lower() for word in words}
