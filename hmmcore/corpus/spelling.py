"""Entity types that differ only in case, width or a closing full stop are one type."""

from collections import Counter
from unicodedata import normalize

from hmmcore.errors import Message


def usual_spellings(uses: Counter[str]) -> dict[str, str]:
    """For each label, the way in which it is most often spelled."""
    keys = {label: normalize("NFKC", label).casefold().rstrip(".") for label in uses}
    usual = {keys[label]: label for label, _ in reversed(uses.most_common())}
    return {label: usual[key] for label, key in keys.items()}


def respelling(label: str, usual: str) -> tuple[Message, Message]:
    """The problem to note, and what was done."""
    return (
        Message("The label “%(label)s” is spelled otherwise elsewhere.", label=label[:40]),
        Message("It was read as %(label)s.", label=usual[:40]),
    )
