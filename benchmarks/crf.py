"""The CRFsuite peer, with ordinary features: a window of tokens, their pairs and their kinds."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from unicodedata import category

import pycrfsuite

from hmmcore import Corpus
from hmmcore.corpus.schemes import tags_from_spans

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_OUTLINES = str.maketrans(
    ascii_uppercase + ascii_lowercase + digits, "A" * 26 + "a" * 26 + "0" * 10
)


def character_features(characters: Sequence[str]) -> list[list[str]]:
    padded = ["^", "^", *"".join(characters).translate(_HALF_WIDTH), "$", "$"]
    return [
        [
            f"-2={a}",
            f"-1={b}",
            f"0={c}",
            f"1={d}",
            f"2={e}",
            f"-2-1={a}{b}",
            f"-10={b}{c}",
            f"01={c}{d}",
            f"12={d}{e}",
            f"-11={b}{d}",
            f"kinds={category(b)}{category(c)}{category(d)}",
        ]
        for a, b, c, d, e in zip(*(padded[shift:] for shift in range(5)), strict=False)
    ]


def word_features(words: Sequence[str]) -> list[list[str]]:
    def neighbour(index: int, side: str) -> list[str]:
        if not 0 <= index < len(words):
            return [f"{side}edge"]
        word = words[index]
        return [
            f"{side}={word.lower()}",
            f"{side}title={word.istitle()}",
            f"{side}upper={word.isupper()}",
        ]

    return [
        [
            "bias",
            *(f"suffix3={word[-3:]}", f"suffix2={word[-2:]}", f"prefix3={word[:3]}"),
            f"word={word}",
            f"shape={word[:6].translate(_OUTLINES)}",
            *neighbour(index, "0"),
            *neighbour(index - 1, "-1"),
            *neighbour(index + 1, "+1"),
            *neighbour(index - 2, "-2")[:1],
            *neighbour(index + 2, "+2")[:1],
        ]
        for index, word in enumerate(words)
    ]


def features(tokens: Sequence[str], by_character: bool) -> list[list[str]]:
    return character_features(tokens) if by_character else word_features(tokens)


def train_crf(corpus: Corpus, by_character: bool, path: Path) -> pycrfsuite.Tagger:
    trainer = pycrfsuite.Trainer(
        params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False
    )
    scheme = "plain" if corpus.task == "tags" else "BMES"
    for tokens, spans, _ in corpus:
        trainer.append(features(tokens, by_character), tags_from_spans(spans, len(tokens), scheme))
    trainer.train(str(path))
    return open_crf(path)


def open_crf(path: Path) -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger
