"""The Chinese lists in `recent/`, widened by what CC-CEDICT and the list of companies have."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, product

from hmmcore.text.characters import fold

from . import lexicons
from .entity_corpora import read_chinese
from .lists import recent
from .sources import Corpora

_SHORT_NAME = re.compile("[一-鿿]{2,5}")
_MOST_SIGHTINGS, _BY_CHANCE = 2, 5e-10
_ADDRESS = re.compile(
    r"^(?:\(\w+\) )?(?:Your|His|Her) (?:Imperial |Royal )?(?:Majesty|Highness|Excellency|Honor)"
    r"|(?:term|form) of address|^(?:\(\w+\) )?(?:I|you|my lord|milord|sir)(?: \(|,|$)"
    r"|^(?:[\w'-]+ ){0,3}(?:brother|sister|son-in-law|uncle|aunt|queen|empress|immortal|sage|monk"
    r"|master|servant|maid|emperor|king|prince|princess|demon|\w+cutter|fisherman)$"
)
_REIGN = re.compile(r"reign name|era name|^\w+ Emperor\b")


def listed(file: str, table: str) -> dict[str, list[str]]:
    """Returns a table of a file in `recent/`, with each of its texts split into words."""
    return {key: words.split() for key, words in recent(file)[table].items()}


def old_words(name: str) -> list[str]:
    return str(recent("classical")[name]).split()


def recent_names() -> dict[str, list[str]]:
    """Returns the names by label, those of several words included."""
    long = listed("chinese", "long_names")
    return {label: own + long.get(label, []) for label, own in listed("chinese", "names").items()}


def recent_things() -> list[str]:
    return [word for words in listed("chinese", "things").values() for word in words]


def recent_tags() -> dict[str, str]:
    """Returns the part of speech of each recent name or thing that is one word."""
    tags, names = {"PER": "nr", "LOC": "ns", "ORG": "nz"}, listed("chinese", "names")
    named = {name: tags[label] for label, own in names.items() for name in own}
    return dict.fromkeys(recent_things(), "n") | named


def cantonese_tags() -> dict[str, str]:
    return {word: tag for tag, words in listed("cantonese", "tags").items() for word in words}


def addresses() -> list[str]:
    """Returns titles, kinship terms and pronouns, which stand where a person's name would."""
    plurals = map("".join, product(old_words("pronouns"), old_words("plurals")))
    glossed = (word for word in lexicons.glossed_as(_ADDRESS, proper=False) if 1 < len(word) < 4)
    return sorted({*old_words("addresses"), *plurals, *glossed})


def offices() -> list[str]:
    """Returns the offices of old China and of a court of law, which a name often follows."""
    old = map(old_words, ("offices", "regional_offices", "governors", "ministers"))
    return [*chain(*old)] + listed("legal", "words")["officer"]


def reigns() -> list[str]:
    glossed = (word for word in lexicons.glossed_as(_REIGN, proper=True) if len(word) == 2)
    return sorted({*old_words("reigns"), *glossed})


@cache
def brands(corpora: Corpora) -> list[str]:
    """Returns the listed short names of companies, without those that are also words or phrases."""
    names = lexicons.name_list(corpora / "names", "company_short_names")
    wanted = set(filter(_SHORT_NAME.fullmatch, map(fold, names))) - lexicons.common_words()
    sightings = Counter[str]()
    for corpus in read_chinese(corpora).values():
        characters = corpus.strings()
        for start, end, label in corpus.spans.tolist():
            if corpus.labels[label] == "ORG":
                characters[start:end] = " " * (end - start)
        sightings.update(filter(wanted.__contains__, _runs(fold("".join(characters)))))
    return sorted(n for n in wanted if sightings[n] <= _MOST_SIGHTINGS and not _is_phrase(n))


def _is_phrase(name: str) -> bool:
    """Returns whether it is two words that are frequent enough to meet by chance, as 熊猫吃 is."""
    import wordfreq

    share = wordfreq.get_frequency_dict("zh").get
    halves = ((name[:k], name[k:]) for k in range(1, len(name)) if len(name) > 2)
    return any(share(left, 0) * share(right, 0) > _BY_CHANCE for left, right in halves)


def _runs(text: str) -> Iterable[str]:
    return (text[at : at + length] for length in (2, 3, 4) for at in range(len(text)))
