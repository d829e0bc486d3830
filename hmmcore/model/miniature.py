"""A model that has learned one token, with which a process can compile while another derives.

Its tables have the types of the real model's, so it runs the same compiled loops.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.pipeline.word_reader import word_passage
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.scorers import keep_nothing
from hmmcore.scoring.tags import SINGLE, tag_of
from hmmcore.scoring.word_classes import WHOLE_NAME_CLASSES, WordClasses, index_classes
from hmmcore.scoring.word_marks import Segmenter
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import find_gaps


def miniature(model: Model) -> Model:
    # These loops need no tables, and the other process is compiling those that derive them.
    word_passage(codes_of("a"), find_gaps("a", codes_of("a")))
    tags = np.array([tag_of(0, SINGLE)], np.int32)
    counts = TrigramCounts.of(
        model.labels, ["a"], tags * 0, np.zeros(1, np.uint8), tags, np.arange(2)
    )
    scorers = replace(
        model.scorers,
        read_counts=lambda: replace(counts, lists={"words": {"a": 1}}),
        keep=keep_nothing,
        segmenter=model.scorers.segmenter and _segmenter,
    )
    changes: dict[str, Any] = {"scorers": scorers}
    if getattr(model.reader, "word_reader", None):
        changes["word_reader"] = lambda: miniature(load("zh-words")).word_reader
    return replace(model, reader=replace(model.reader, **changes))


def _segmenter() -> Segmenter:
    classes = WordClasses.among(index_classes(WHOLE_NAME_CLASSES, {"PER": "a"}))
    return Segmenter(miniature(load("zh-words")).scorers.cutter, classes)
