"""A model that has learned one token, with which a process can compile while another derives.

Its tables have the types of the real model's, so it decodes with the same compiled loops. It does
not cut Chinese into words for its entities, which leaves those loops to the other process.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.scorers import keep_nothing
from hmmcore.scoring.tags import SINGLE, tag_of


def miniature(model: Model) -> Model:
    tags = np.array([tag_of(0, SINGLE)], np.int32)
    counts = TrigramCounts.of(
        model.labels, ["a"], tags * 0, np.zeros(1, np.uint8), tags, np.arange(2)
    )
    scorers = replace(
        model.scorers,
        read_counts=lambda: replace(counts, lists={"words": {"a": 1}}),
        keep=keep_nothing,
        segmenter=None,
    )
    changes: dict[str, Any] = {"scorers": scorers}
    if getattr(model.reader, "word_reader", None):
        changes["word_reader"] = lambda: miniature(load("zh-words")).word_reader
    return replace(model, reader=replace(model.reader, **changes))
