"""A model that was trained from terms cannot be scored, so its user is shown what it marks."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hmmcore.labelling.marks import Marked, marked_by
from hmmcore.model import Model

_READ_SENTENCES, _SHOWN_SENTENCES, _SHOWN_STRINGS = 2_000, 8, 15


def sample_of(model: Model, matches: Sequence[Marked]) -> dict[str, Any]:
    """Describes what the model marks in a sample of the sentences, as data ready for JSON.

    marked      the share of their characters that it marks
    matched     the share that the terms themselves cover
    new         by label, the commonest strings that it marks where no term stands
    sentences   a few of those that it marks, each with its `text` and `spans`
    """
    given = random.Random(0).sample(matches, min(len(matches), _READ_SENTENCES))
    found = marked_by(model, [sentence.text for sentence in given])
    new: dict[str, Counter[str]] = {label: Counter() for label in model.labels}
    for (text, marks), (_, terms) in zip(found, given, strict=True):
        for start, end, label in set(marks) - set(terms):
            new[str(label)][text[start:end]] += 1

    def share(sentences: Sequence[Marked]) -> float:
        covered = sum(end - start for _, marks in sentences for start, end, _ in marks)
        return covered / sum(len(text) for text, _ in sentences)

    return {
        "marked": share(found),
        "matched": share(given),
        "new": {
            label: sorted(strings, key=lambda text: (-strings[text], text))[:_SHOWN_STRINGS]
            for label, strings in new.items()
            if strings
        },
        "sentences": [each.record() for each in found if each.marks][:_SHOWN_SENTENCES],
    }
