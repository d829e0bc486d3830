"""Lists of English words and names, and the few names that no lexicon has yet."""

import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hmmcore.corpus import Corpus
from hmmcore.model.editions import FOLDER

from . import lexicons, patterns
from .lexicons import column

NAMES = ("PER", "LOC", "ORG")
_RECENT_TIMES = 4
_ONE_NAME = re.compile("[A-Z][A-Za-z]{2,}")
_CHINESE_NAME = re.compile("[一-鿿]{2,8}")
_LATIN_NAME = re.compile(r"[a-z][a-z\d&.' -]{1,24}")


def recent(language: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "recent" / f"{language}.toml").read_text("utf-8"))


def recent_names(language: str) -> dict[str, list[str]]:
    return {
        label: [name.strip() for name in listed.split("," if language == "english" else None)]
        for label, listed in recent(language)["names"].items()
    }


def english_entries(section: str) -> dict[str, list[str]]:
    """Gives the lists in one section of the project's own English file."""
    listed = recent("english")[section]
    return {key: [entry.strip() for entry in text.split(",")] for key, text in listed.items()}


def names_in(chinese: Corpus, how_many: int) -> dict[str, list[list[str]]]:
    """A sample of each kind of its names, each as the one token that it is in English text."""
    text, names = chinese.strings(), defaultdict(list)
    for start, end, label in chinese.spans.tolist():
        if _CHINESE_NAME.fullmatch(name := "".join(text[start:end])):
            names[chinese.labels[label]].append(name)
    chance = random.Random(0)
    # Half as they come, which favours the well-known, and half from the different ones.
    pools = {label: (names[label], sorted(set(names[label]))) for label in NAMES}
    return {
        label: [[chance.choice(pools[label][k % 2])] for k in range(how_many)] for label in NAMES
    }


def english_kinds(corpora: Sequence[Corpus], folder: Path) -> dict[str, str]:
    """Words and names in small letters, each as PER, LOC, ORG, another "name" or a "word"."""
    labels, outside = defaultdict[str, Counter[str]](Counter), Counter[str]()
    for corpus in corpora:
        tokens, is_outside = np.array(corpus.strings(), object), np.ones(len(corpus.tokens), bool)
        for start, end, label in corpus.spans.tolist():
            labels[" ".join(tokens[start:end]).lower()][corpus.labels[label]] += 1
            is_outside[start:end] = False
        outside.update(map(str.lower, tokens[is_outside]))
    kinds = dict.fromkeys(map(str.lower, lexicons.english_places(folder)), "LOC")
    kinds |= dict.fromkeys(lexicons.english_people(folder), "PER")
    kinds |= {short.lower(): "ORG" for short, _ in lexicons.companies(folder)}
    kinds |= {n.english.lower(): n.label for n in lexicons.proper_names(folder) if n.label in NAMES}
    kinds |= dict.fromkeys(map(str.lower, lexicons.computing_terms(folder)), "word")
    kinds |= {word: "word" for word, times in outside.items() if times >= 3}
    for name, seen in labels.items():
        label, times = seen.most_common(1)[0]
        if 2 * times > outside[name] and label in (*NAMES, "MISC"):
            kinds[name] = "name" if label == "MISC" else label
    kinds |= {n.lower(): label for label, names in recent_names("english").items() for n in names}
    return {name: kind for name, kind in kinds.items() if _LATIN_NAME.fullmatch(name)}


def english_words(folder: Path) -> dict[str, set[str]]:
    cities = column(folder / "world_cities.csv", "name")
    countries = column(folder / "countries.csv", "Name")
    listed = column(folder / "nasdaq_listed.csv", "Company Name")
    lists: dict[str, Iterable[str]] = {
        "first names": (folder / "first_names.txt").read_text("utf-8-sig").split(),
        "surnames": (folder / "surnames.txt").read_text("utf-8").split(),
        "cities": cities,
        "regions": column(folder / "world_cities.csv", "subcountry") + countries,
        "companies": [name.split(" ")[0] for name in listed],
        "words of places": " ".join(cities + countries).split(),
        "words of companies": " ".join(listed).split(),
        "days and months": patterns.MONTHS | patterns.WEEKDAYS,
        "numbers": patterns.NUMBER_WORDS | patterns.MAGNITUDES,
        "currencies": patterns.CURRENCIES | patterns.CURRENCY_SIGNS | patterns.CURRENCY_CODES,
        "units": patterns.UNITS,
    }
    for label, name in zip(NAMES, ("people", "places", "bodies"), strict=True):
        proper = lexicons.proper_names(folder)
        lists[f"Chinese {name}"] = [n.chinese for n in proper if n.label == label and n.chinese[1:]]
    return {
        name: {word.strip(",").lower() for word in words if " " not in word}
        for name, words in lists.items()
    }


def english_names(folder: Path) -> dict[str, list[list[str]]]:
    """Companies, with and without their legal form, countries and recent names, as words."""
    companies = dict(lexicons.companies(folder))
    names = {
        "ORG": [*companies, *(full for short, full in companies.items() if " " not in short)],
        "LOC": [name for name in column(folder / "countries.csv", "Name") if "," not in name],
    }
    glossed = (name.english for name in lexicons.proper_names(folder) if name.label == "ORG")
    names["ORG"] += 2 * [name for name in dict.fromkeys(glossed) if _ONE_NAME.fullmatch(name)]
    for label, listed in recent_names("english").items():
        names[label] = names.get(label, []) + _RECENT_TIMES * listed
    return {
        label: [name.split() for name in found if len(name.split()) < 4 and "(" not in name]
        for label, found in names.items()
    }
