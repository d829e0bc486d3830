"""The recipe of `zh-news`: seven corpora brought near to one standard, and made-up clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from unicodedata import category

import numpy as np

from hmmcore.corpus import Corpus, Sentence, relabel
from hmmcore.model import Model
from hmmcore.model.loading import assemble, load
from hmmcore.training import train

from . import lexicons
from .cantonese import clauses_with_names
from .entity_corpora import read_chinese
from .labelling import (
    in_standard_of,
    with_dull_runs_once,
    with_patterns,
    without_paired_marks,
    without_spans,
)
from .made_up_chinese import made_up_clauses
from .made_up_documents import documents
from .made_up_people import with_fresh_people
from .patterns import label_chinese
from .sources import Corpora

WEIGHTS = {
    "news": 3,
    "wikipedia": 4,
    "posts": 4,
    "recent news": 1,
    "daily": 1,
    "novels": 1,
    "things": 1,
    "made up": 1,
    "documents": 1,
    "cantonese": 1,
    "fresh people": 3,
    "odd people": 1,
}
# A lower one is too sure of places in recent news, and a higher one too unsure of people in novels.
TEMPERATURE = 1.2

# MSRA marks these as bodies where an article has said which one it means.
_BARE_NOUNS = {"公司", "集团", "集团公司", "总公司", "分局", "总局", "党委", "支部", "团支部", "厂"}
_OPENERS, _CLOSERS = "（(《〈【[“‘「『", "）)》〉】]”’」』"
_FEW_SIGHTINGS = 3
_DOCUMENTS = 11_000


def zh_news(corpora: Corpora) -> Model:
    read = read_chinese(corpora)
    parts = harmonised(read, corpora / "names")
    parts["made up"] = Corpus.from_sentences("entities", made_up_clauses(parts, read, corpora))
    parts["documents"] = Corpus.from_sentences("entities", documents(corpora, _DOCUMENTS))
    cantonese = Corpus.from_sentences("entities", clauses_with_names(corpora))
    parts["cantonese"] = with_patterns(cantonese, _amounts)
    parts |= with_fresh_people(parts, corpora / "names")
    return counted(parts)


def counted(parts: Mapping[str, Corpus]) -> Model:
    # The textbook kind has the same counts, and fits no temperature.
    agreeing = [_agreeing_with_words(without_paired_marks(parts[key]), key) for key in WEIGHTS]
    model = train(agreeing, "textbook", weights=list(WEIGHTS.values()))
    counts = with_dull_runs_once(model.scorers.read_counts(), _FEW_SIGHTINGS)
    description = model.description._replace(
        kind="context", temperature=TEMPERATURE, classes="brands, mixed"
    )
    return assemble(description, lambda: counts)


def harmonised(read: Mapping[str, Corpus], folder: Path) -> dict[str, Corpus]:
    """Nearer to MSRA's standard, and with dates and amounts."""
    parts = {key: _trimmed(relabel(corpus, {"MISC": None})) for key, corpus in read.items()}
    parts["news"] = without_spans(read["news"], _BARE_NOUNS.__contains__)
    parts["daily"] = in_standard_of(train(parts["news"]), parts["daily"])
    cut, common = load("zh-words").cut, lexicons.common_words()
    proper = {name.chinese for name in lexicons.proper_names(folder)}

    def describes(name: str) -> bool:
        """Whether it is like 师兄 or 中年男子, which the novels mark as people."""
        if name[0] in proper and len(name) <= 3 and name not in common:
            return False
        return all(word in common and (word not in proper or len(word) < 2) for word in cut(name))

    parts["novels"] = without_spans(parts["novels"], describes)
    return {key: with_patterns(corpus, _amounts) for key, corpus in parts.items()}


def _amounts(characters: Sequence[str]) -> list[tuple[int, int, str]]:
    text = "".join(characters)
    return label_chinese(text, set(accumulate(map(len, load("zh-words").cut(text)))))


def _trimmed(corpus: Corpus) -> Corpus:
    """No span starts or ends with punctuation, and a name's aside in brackets is left out."""
    text, spans = "".join(corpus.strings()), []
    for start, end, label in corpus.spans.tolist():
        while start < end and _is_mark(text[start]):
            start += 1
        if start < end and text[end - 1] in _CLOSERS:
            opener = text.rfind(_OPENERS[_CLOSERS.index(text[end - 1])], start, end)
            end = max(opener, start) if opener > start else end
        while start < end and _is_mark(text[end - 1]):
            end -= 1
        # People's Daily takes the first character of 奥运会 for the abbreviation of a country.
        is_games = text[start:end] in "奥亚" and text[end : end + 1] == "运"
        if start < end and not is_games:
            spans.append((start, end, label))
    return replace(corpus, spans=np.array(spans, np.int32))


def _agreeing_with_words(corpus: Corpus, key: str) -> Corpus:
    """Without the sentences that would teach the model to end a span inside a word.

    MSRA's standard does so in known words, as in 马克思主义 and 访华, and after a surname, as in
    侯老. That much stays in the two corpora that follow it.
    """
    words = load("zh-words")
    if key == "documents":
        return corpus
    divisible = words.word_counts() if key in ("news", "daily") else {}

    def agrees(sentence: Sentence) -> bool:
        spans = sentence.spans
        if key == "news":
            spans = [(a, b, label) for a, b, label in spans if label == "PER" and b - a > 1]
        cut = words.cut("".join(sentence.tokens)) if spans else []
        pieces = (piece for word in cut for piece in (word if word in divisible else [word]))
        ends = {0, *accumulate(map(len, pieces))}
        return all(start in ends and end in ends for start, end, _ in spans)

    return corpus.select(np.array(list(map(agrees, corpus))))


def _is_mark(character: str) -> bool:
    return category(character)[0] in "PZ"
