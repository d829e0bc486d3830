"""The colours of labels. No two labels in one reply share a colour while there is one to spare."""

import zlib
from collections.abc import Iterable

from flask import g

HUES = 20
"""The stylesheet has the classes hue-0 to hue-19. The second ten are the first ten, but darker."""
_USUAL = ["PER NAME", "LOC", "ORG", "MISC TITLE", "DATE EDU", "TIME CONT", "QUANTITY PRO", "MONEY"]
_USUAL_HUES = {label: hue for hue, labels in enumerate(_USUAL) for label in labels.split()}


def hue(label: str) -> str:
    """Returns the class that colours a label: its own on every page, or the next that is free."""
    given: dict[str, int] = g.setdefault("hues", {})
    if label not in given:
        # Other labels keep clear of the usual ones, which may come later in the reply.
        spare = len(_USUAL) + zlib.crc32(label.encode()) % (HUES - len(_USUAL))
        own, taken = _USUAL_HUES.get(label, spare), set(given.values())
        choices = own, *range(spare, HUES), *reversed(range(spare))
        # A lighter or darker shade of another label's colour is the last resort.
        alike = set() if label in _USUAL_HUES else {(other + HUES // 2) % HUES for other in taken}
        given[label] = min(choices, key=lambda choice: (choice in taken, choice in alike))
    return f"hue-{given[label]}"


def reserve_hues(labels: Iterable[str]) -> str:
    """Settles the colours of a model's or a project's labels, so that all of its pages agree."""
    for label in labels:
        hue(label)
    return ""
