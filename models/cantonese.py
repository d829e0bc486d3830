"""Cantonese conversations, which come cut into words, as text for the other Chinese models."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from hmmcore.corpus import Sentence
from hmmcore.model import Model
from hmmcore.text.characters import fold

from . import lexicons
from .chinese_lists import cantonese_tags
from .lists import NAMES
from .sources import Corpora

_CLAUSE = re.compile(r"[^，。？！\s][^，。？！\n]*[，。？！]")
_ENOUGH_SIGHTINGS, _TOO_MANY = 6, 120
_ALSO_MANDARIN = "係", "話", "點"
_NAME_TAGS = {"PER": "nr", "LOC": "ns"}


def cut_cantonese(corpora: Corpora) -> str:
    """Returns the conversations with a space between words."""
    return (corpora / "cantonese/train.txt").read_text("utf-8-sig")


def tagged_clauses(corpora: Corpora, mandarin: Model) -> Iterator[Sentence]:
    """Tags each word by the list in `recent/`, by CC-CEDICT's names, or by a model of Mandarin.

    A clause is left out once all its words have been seen a few times. Models read 係, "to be", as
    系, and thousands of them would drown the Mandarin noun.
    """
    own, seen, names = cantonese_tags(), Counter[str](), _names(corpora)
    for words in _clauses(corpora):
        if any(seen[word] > _TOO_MANY for word in words if word in _ALSO_MANDARIN):
            continue
        if any(seen[word] < _ENOUGH_SIGHTINGS for word in words if word in own or len(word) > 1):
            seen.update(words)
            guesses = zip(words, mandarin.tag(words), strict=True)
            tags = [own.get(w) or _NAME_TAGS.get(names.get(fold(w), ""), tag) for w, tag in guesses]
            yield Sentence(words, [(t, t + 1, tag) for t, tag in enumerate(tags)])


def clauses_with_names(corpora: Corpora) -> Iterator[Sentence]:
    """Marks CC-CEDICT's names. A clause with a word that may be another name is left out."""
    plain = lexicons.common_words() | {fold(word) for word in cantonese_tags()}
    proper = _names(corpora)
    for words in _clauses(corpora):
        folded = [fold(word) for word in words]
        labels = [
            "" if len(word) == 1 or word in plain else proper.get(word, "?") for word in folded
        ]
        if "?" not in labels:
            edges = pairwise([0, *accumulate(map(len, words))])
            spans = zip(edges, labels, strict=True)
            yield Sentence(
                "".join(words), [(*edge, label) for edge, label in spans if label in NAMES]
            )


def _names(corpora: Corpora) -> dict[str, str]:
    """Returns the label of each of CC-CEDICT's names that is not also a common word."""
    common, proper = lexicons.common_words(), lexicons.proper_names(corpora / "names")
    return {n.chinese: n.label for n in proper if len(n.chinese) > 1 and n.chinese not in common}


def _clauses(corpora: Corpora) -> Iterator[list[str]]:
    return map(str.split, dict.fromkeys(_CLAUSE.findall(cut_cantonese(corpora))))
