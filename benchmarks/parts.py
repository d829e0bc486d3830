"""A scored file has a half to tune on, and a half that is set aside for the published figures."""

from typing import Literal

import numpy as np

from hmmcore import Corpus

Part = Literal["tuning", "set aside", "whole"]
_RUNS = 10


def part_of(corpus: Corpus, part: Part) -> Corpus:
    """The halves take turns in long runs, so they share kinds of text but few documents."""
    if part == "whole":
        return corpus
    is_set_aside = np.arange(len(corpus)) * _RUNS // len(corpus) % 2 == 1
    return corpus.select(is_set_aside if part == "set aside" else ~is_set_aside)
