"""Entries that may be one person, by their form or by how the text introduces them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hmmcore.collection.index import Entry
from hmmcore.collection.mentions import TITLE
from hmmcore.frequencies.stop_words import STOP_WORDS
from hmmcore.text.sentences import HAN

PEOPLE = ("PER", "NAME")
MOST_COMPARED = 400
MOST_NAMESAKES = 3
DOMINANCE = 5
"""A name that may mean two people surely means one who is this many times as frequent."""

# 姓诸葛，名亮，字孔明; or 刘备，字玄德.
_INTRODUCED = re.compile(
    r"[，,]?(?:(表?字|又名)|[学學小乳]名|[别別]?[号號])[唤喚叫]?作?(?=(\w{2,3}))"
)
_SURNAME_AND_NAME = re.compile(r"姓(\w{1,2}?)[，,]?(?:单名|單名|名)(\w{1,2})\Z")
_FAMILIAR = ("姐", "哥", "姐儿", "哥儿", "丫头")
_NO_SURNAMES = frozenset([*STOP_WORDS, *"老小大众眾二三四五"])
_WITH_GIVEN_NAMES = ("", "Miss", "Sir", "Lady", "Lord", "Dame", "Aunt", "Uncle")
_PET_NAME = re.compile(r"(\w{3,}?)(?:(?<=(\w))\2)?(?:y|ie)")


class Merge(NamedTuple):
    entry: Entry
    into: Entry
    """The more frequent of the two entries."""
    is_sure: bool


class _Name(NamedTuple):
    title: str
    words: tuple[str, ...]


def likely_merges(
    entries: Sequence[Entry], text: str, apart: Collection[frozenset[str]] = ()
) -> list[Merge]:
    """Proposes at most one merge for each entry, those that would move the most mentions first.

    No pair of names in `apart` is proposed.
    """
    people = [entry for entry in entries if entry.label in PEOPLE][:MOST_COMPARED]
    chinese = {entry.text: entry for entry in people if HAN.match(entry.text)}
    english = [entry for entry in people if entry.text not in chinese]
    merges: dict[tuple[int, int], Merge] = {}
    for one, other, is_sure in (
        *_chinese(chinese),
        *_introduced(chinese, text),
        *_english(english),
    ):
        into, entry = sorted([one, other], key=lambda each: each.number)
        if into is entry or frozenset([into.text, entry.text]) in apart:
            continue
        if is_sure or (into.number, entry.number) not in merges:
            merges[into.number, entry.number] = Merge(entry, into, is_sure)
    best: dict[int, Merge] = {}
    for merge in sorted(merges.values(), key=lambda each: (not each.is_sure, each.into.number)):
        best.setdefault(merge.entry.number, merge)
    return [best[number] for number in sorted(best)]


def _chinese(people: dict[str, Entry]) -> Iterator[Merge]:
    by_ending: dict[str, list[Entry]] = {}
    for name, entry in people.items():
        for length in 1, 2:  # The lengths of a surname.
            by_ending.setdefault(name[length:], []).append(entry)
    for name, entry in people.items():
        if len(name) < 2:
            continue
        fuller = [
            e for e in by_ending.get(name, ()) if _may_be_surname(e.text[: -len(name)], people)
        ]
        # 黛玉 is 林黛玉, 宝玉 may be 贾宝玉 or 甄宝玉, and 姑娘 follows any surname.
        for other in fuller if len(fuller) <= MOST_NAMESAKES else ():
            yield Merge(entry, other, _dominates(other, fuller) and other.occurrences > 1)
        for ending in "儿", "兒":
            if name + ending in people:
                yield Merge(entry, people[name + ending], True)
        for ending in _FAMILIAR if len(name) == 3 else ():  # 王熙凤 and 凤姐.
            if name[-1] + ending in people:
                yield Merge(entry, people[name[-1] + ending], False)


def _may_be_surname(opening: str, people: dict[str, Entry]) -> bool:
    """Rules out a little word, or another person, that was taken for the start of a name."""
    return opening not in _NO_SURNAMES and (len(opening) == 1 or opening not in people)


def _introduced(people: dict[str, Entry], text: str) -> Iterator[Merge]:
    for phrase in _INTRODUCED.finditer(text) if people else ():
        before = text[max(phrase.start() - 10, 0) : phrase.start()]
        parted = _SURNAME_AND_NAME.search(before)
        names = ["".join(parted.groups())] if parted else [before[-n:] for n in (4, 3, 2)]
        one = next(filter(None, map(people.get, names)), None)
        if one and (other := people.get(phrase[2]) or people.get(phrase[2][:2])):
            yield Merge(one, other, bool(phrase[1]))


def _english(people: Sequence[Entry]) -> Iterator[Merge]:
    names = [(_parsed(entry.text), entry) for entry in people]
    families = Counter[str]()
    for name, entry in names:
        if name.words[1:] or name.title not in _WITH_GIVEN_NAMES:
            families[name.words[-1]] += entry.occurrences
    # One “Cousin Mary” does not make a surname of a name that nearly always stands alone.
    alone = Counter({entry.text: entry.occurrences for entry in people})
    surnames = {word for word, count in families.items() if DOMINANCE * count >= alone[word]}
    for name, entry in names:
        fuller = [(other, each) for other, each in names if _is_fuller(other, name)]
        is_surname = len(name.words) == 1 and name.words[0] in surnames
        for other, each in fuller:
            if not is_surname:
                is_sure = len({o.words[-1] for o, _ in fuller if o.words != name.words}) < 2
                is_sure &= bool(name.title) or other.title not in ("Lady", "Sir", "Lord")
                if not name.title and other.words != name.words:
                    # A Mary King who is named twice is not the Mary who is named all the time.
                    is_sure &= DOMINANCE * families[other.words[-1]] >= entry.occurrences
            elif name.title:  # Miss Bennet may be any of the sisters.
                is_sure = False
            elif any(o.title == "Mr" for o, _ in fuller):  # Alone, a surname is the man's.
                if not (is_sure := other == _Name("Mr", name.words)) and other.title:
                    continue
            else:
                is_sure = _dominates(each, [e for _, e in fuller])
            yield Merge(entry, each, is_sure)
        if not name.title and len(name.words) == 1 and not is_surname:
            pet = _PET_NAME.fullmatch(word := name.words[0].lower())
            for other, each in names:  # Eliza, Lizzy and Elizabeth.
                full = each.text.lower()
                is_longer = not other.title and not other.words[1:] and len(full) > len(word) + 1
                if is_longer and (full.startswith(word) or (pet and pet[1] in full)):
                    yield Merge(entry, each, False)


def _parsed(text: str) -> _Name:
    first, *rest = text.split()
    title = TITLE.fullmatch(first)
    return _Name(title[1], tuple(rest)) if title and rest else _Name("", (first, *rest))


def _is_fuller(other: _Name, name: _Name) -> bool:
    size = len(name.words)
    has_words = name.words in (other.words[:size], other.words[-size:])
    return other != name and has_words and name.title in ("", other.title)


def _dominates(entry: Entry, rivals: Sequence[Entry]) -> bool:
    return all(r is entry or entry.occurrences >= DOMINANCE * r.occurrences for r in rivals)
