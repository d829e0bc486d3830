"""The corpora of Classical Chinese, read with the labels of `zh-classical`."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from hmmcore.corpus import Corpus, Sentence, read_corpus, relabel

from .sources import Corpora

HISTORIES = {
    "histories": "classical/chisiec_train.txt",
    "more histories": "classical/cclue_train.txt",
}
TREEBANK = "classical/kyoto_train.conllu"
# C-CLUE's bodies are mostly states, which CHisIEC marks as places.
CLASSICAL_LABELS = {"OFI": "OFFICE", "JOB": "OFFICE", "BOO": "BOOK", "ORG": "LOC", "WAR": None}
_NAME_TYPES = {"Sur": "PER", "Giv": "PER", "Prs": "PER", "Geo": "LOC", "Nat": "LOC"}
_ROW = re.compile(r"^\d+\t(\S+)\t\S+\t\S+\t\S+\t(?:\S*NameType=(\w+))?", re.MULTILINE)
_CLAUSES_A_SENTENCE = 3


def read_histories(corpora: Corpora) -> dict[str, Corpus]:
    return {
        key: relabel(read_corpus(corpora / file, task="entities"), CLASSICAL_LABELS)
        for key, file in HISTORIES.items()
        if corpora.allows(file)
    }


def treebank_words(corpora: Corpora) -> Iterator[list[tuple[str, str | None]]]:
    """Yields sentences as words with their labels. A surname and what follows it are one word.

    The treebank has clauses without punctuation, which users' editions have, so it is put in.
    """
    words: list[tuple[str, str | None]] = []
    for number, clause in enumerate((corpora / TREEBANK).read_text("utf-8").split("\n\n"), 1):
        before = ""
        for word, kind in _ROW.findall(clause):
            if before in ("Sur", "Prs") and kind in ("Giv", "Prs"):
                word, kind = words.pop()[0] + word, "Giv"
            words.append((word, _NAME_TYPES.get(kind)))
            before = kind
        if words and words[-1][0] == "曰":
            words += [("：", None), ("“", None)]
        elif number % _CLAUSES_A_SENTENCE:
            words.append(("，", None))
        else:
            yield [*words, ("。", None)]
            words = []


def read_treebank(corpora: Corpora) -> Corpus:
    def sentence(words: list[tuple[str, str | None]]) -> Sentence:
        texts, labels = zip(*words, strict=True)
        edges = zip(pairwise([0, *accumulate(map(len, texts))]), labels, strict=True)
        return Sentence("".join(texts), [(*edge, label) for edge, label in edges if label])

    return Corpus.from_sentences("entities", map(sentence, treebank_words(corpora)))
