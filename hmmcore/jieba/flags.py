"""Parts of speech under jieba's names, which it calls flags."""

from functools import cache

from hmmcore.explanation.inspection import emission_rows
from hmmcore.model.loading import load

_RENAMED = {"w": "x", "nx": "eng", "Bg": "b", "Yg": "y"}
PARTICLES = dict(zip("的了地得着著过過", "uj ul uv ud uz uz ug ug".split(), strict=True))  # noqa: SIM905
"""jieba gives each of these particles a flag of its own."""


def flag_of(tag: str) -> str:
    return _RENAMED.get(tag, tag.lower())


@cache
def usual_flags() -> dict[str, str]:
    """Returns each word that `zh-pos` was trained on, with its commonest flag."""
    rarest_first = sorted(emission_rows(load("zh-pos")), key=lambda row: row[2])
    return {word: flag_of(tag) for tag, word, _, _ in rarest_first} | PARTICLES
