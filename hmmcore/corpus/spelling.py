"""Entity types that differ only in case, width or a closing full stop are one type."""

from collections import Counter
from collections.abc import Mapping
from unicodedata import normalize

import regex

from hmmcore.errors import Message

_MOST_SLIPS = 3


def usual_spellings(uses: Counter[str]) -> dict[str, str]:
    """Maps each label to the way in which it is most often spelled."""
    keys = {label: normalize("NFKC", label).casefold().rstrip(".") for label in uses}
    usual = {keys[label]: label for label, _ in reversed(uses.most_common())}
    return {label: usual[key] for label, key in keys.items()}


def likely_slips(uses: Mapping[str, int]) -> dict[str, str]:
    """Pairs each rare label with a far commoner one that it is a slip of the fingers away from."""
    return {
        rare: common
        for rare, few in uses.items()
        for common, many in uses.items()
        if 0 < few <= _MOST_SLIPS and many >= 5 * few and len(common) > 2
        if sorted(rare) == sorted(common)
        or regex.fullmatch(f"(?:{regex.escape(common)}){{e<=1}}", rare)
    }


def respelling(label: str, usual: str) -> tuple[Message, Message]:
    """Returns the problem to note, and what was done about it."""
    return (
        Message("The label “%(label)s” is spelled otherwise elsewhere.", label=label[:40]),
        Message("It was read as %(label)s.", label=usual[:40]),
    )
