"""The built-in models' word lists, from the corpora's `names` folder and from `recent`."""

import csv
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hmmcore.corpus import Corpus
from hmmcore.model.loading import FOLDER
from hmmcore.scoring.word_classes import CLASSES

from . import patterns

# The segmenter hardly ever gives a longer word.
_LONGEST_CHINESE = 5
_RECENT_TIMES = 8
_COMPANY = re.compile(
    r"(?P<short>[\w&.' -]+?),? (?:Inc\.?|Incorporated|Corp\.?|Corporation|Ltd\.?|Limited|plc)"
)


def recent(language: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "recent" / f"{language}.toml").read_text("utf-8"))


def recent_chinese_names() -> dict[str, list[str]]:
    names = {label: listed.split() for label, listed in recent("chinese")["names"].items()}
    return names | {"PER": names["PER"] + recent("chinese")["words"]["nr"].split()}


def recent_chinese_words() -> dict[str, list[str]]:
    """By part of speech. A short name of a body or a place is one word."""
    names = recent_chinese_names()
    return {tag: words.split() for tag, words in recent("chinese")["words"].items()} | {
        "nt": [name for name in names["ORG"] if len(name) <= 3],
        "ns": [name for name in names["LOC"] if len(name) <= 3],
    }


def idioms(folder: Path) -> list[str]:
    return [word for word in _thuocl(folder, "idioms") if len(word) == 4]


def word_classes(tagged: Corpus, folder: Path) -> dict[str, list[str]]:
    """Each word of `tagged` under its commonest part of speech, then the listed ones."""
    seen = Counter(zip(tagged.strings(), tagged.spans[:, 2].tolist(), strict=True))
    classes = {word: tagged.labels[tag] for (word, tag), _ in reversed(seen.most_common())}
    for name, words in recent_chinese_words().items():
        classes = dict.fromkeys(words, name) | classes
    for name, file in ("i", "idioms"), ("place", "places"), ("term", "it"):
        classes = dict.fromkeys(_thuocl(folder, file), name) | classes
    lists = defaultdict(list)
    for word, name in classes.items():
        if name in CLASSES and len(word) <= _LONGEST_CHINESE:
            lists[name].append(word)
    return lists


def english_words(folder: Path) -> dict[str, set[str]]:
    cities = _column(folder / "world_cities.csv", "name")
    countries = _column(folder / "countries.csv", "Name")
    companies = _column(folder / "nasdaq_listed.csv", "Company Name")
    lists: dict[str, Iterable[str]] = {
        "first names": (folder / "first_names.txt").read_text("utf-8-sig").split(),
        "surnames": (folder / "surnames.txt").read_text("utf-8").split(),
        "cities": cities,
        "regions": _column(folder / "world_cities.csv", "subcountry") + countries,
        "companies": [name.split(" ")[0] for name in companies],
        "words of places": " ".join(cities + countries).split(),
        "words of companies": " ".join(companies).split(),
        "days and months": patterns.MONTHS | patterns.WEEKDAYS,
        "numbers": patterns.NUMBER_WORDS | patterns.MAGNITUDES,
        "currencies": patterns.CURRENCIES | patterns.CURRENCY_SIGNS | patterns.CURRENCY_CODES,
        "units": patterns.UNITS,
    }
    return {
        name: {word.strip(",").lower() for word in words if " " not in word}
        for name, words in lists.items()
    }


def english_names(folder: Path) -> dict[str, list[list[str]]]:
    """Listed companies, with and without their legal form, countries and recent names, as words."""
    matches = map(_COMPANY.match, _column(folder / "nasdaq_listed.csv", "Company Name"))
    companies = {match["short"]: match[0].replace(",", "") for match in matches if match}
    names = {
        "ORG": [*companies, *(full for short, full in companies.items() if " " not in short)],
        "LOC": [name for name in _column(folder / "countries.csv", "Name") if "," not in name],
    }
    for label, listed in recent("english")["names"].items():
        names[label] = names.get(label, []) + _RECENT_TIMES * listed.split(",")
    return {
        label: [name.split() for name in found if len(name.split()) < 4 and "(" not in name]
        for label, found in names.items()
    }


def _thuocl(folder: Path, name: str) -> list[str]:
    lines = (folder / f"thuocl_{name}.txt").read_text("utf-8-sig").splitlines()
    return [line.partition("\t")[0].strip() for line in lines]


def _column(file: Path, name: str) -> list[str]:
    with file.open(encoding="utf-8") as rows:
        return [row[name] for row in csv.DictReader(rows)]
