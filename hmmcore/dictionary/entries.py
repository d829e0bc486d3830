"""The lines of a dictionary file.

云计算                  kept whole
中|将                   cut at the bar
Blue Harbor<TAB>ORG     an entity with that label
云计算 5 n              jieba's form: a frequency, which is evidence; and a part of speech
"Apple Watch 9"         in quotes, taken literally
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from hmmcore.errors import InputError, LimitError

MAX_LINE_LENGTH = 200

# Without a tab, only these are told from the last word of a phrase.
_LABELS = "PER|LOC|ORG|MISC|DATE|TIME|QUANTITY|MONEY|NAME|CONT|EDU|TITLE|RACE|PRO"
_TAGS = "[a-z]|n[rstzxgw]|nrfg|nrt|v[dgniq]|a[dgn]|u[djglvz]|[bdmrtz]g|df|mq|r[rz]|eng"
_FREQUENCY = r"(?P<frequency>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"
_WORD = r"(?P<word>[^\t]+?)(?<![\s,;，])"
_SEPARATOR = r"(?:\s*+[,;，]\s*+|\s++)"
_FORMS = [
    re.compile(form + r"[\s,;]*+")
    for form in (
        rf"(?P<word>[^\s,;，\"]*+)(?<![ -~])\s++{_FREQUENCY}(?:\s++(?P<tag>[a-z]++))?",
        rf"(?P<word>[^\t]++)\t\s*+(?:{_FREQUENCY}(?!\S)\s*+)?"
        rf"(?:(?P<tag>{_TAGS})|(?P<label>[^\t]*[^\s,;]))?",
        rf"{_WORD}{_SEPARATOR}[,;]?(?P<label>{_LABELS})",
        # "iPhone 15" and "48,512" are entries, not words with frequencies.
        rf"(?![A-Za-z]+ \d+$|[\d,]+$){_WORD}{_SEPARATOR}{_FREQUENCY}"
        rf"(?:{_SEPARATOR}(?P<tag>[A-Za-z]{{1,4}}))?",
        rf"(?![A-Za-z ]+ [a-z]$){_WORD}{_SEPARATOR}[,;]?(?P<tag>{_TAGS})",
    )
]
_BARE = re.compile(r"[^\s,;，|\"]+")


class Entry(NamedTuple):
    word: str
    frequency: float | None = None
    """None for an entry that is forced."""
    label: str | None = None
    tag: str | None = None
    cuts: tuple[int, ...] = ()
    """Offsets in `word` of the cuts that it forces."""


def read_entries(lines: Iterable[str], max_entries: int) -> Iterator[Entry]:
    count = 0
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff").strip()
        if not line.strip(",;") or line.startswith("# "):
            continue
        if (count := count + 1) > max_entries:
            raise LimitError(
                "The dictionary is too large: the limit is %(limit)s entries.",
                limit=f"{max_entries:,}",
            )
        if len(line) > MAX_LINE_LENGTH:
            raise LimitError(
                "Line %(line)s of the dictionary is too long: the limit is %(limit)s characters. "
                "Put each entry on a line of its own.",
                line=number,
                limit=MAX_LINE_LENGTH,
            )
        yield Entry(line) if _BARE.fullmatch(line) else _entry(line, number)


def _entry(line: str, number: int) -> Entry:
    fields = next((match.groupdict() for form in _FORMS if (match := form.fullmatch(line))), {})
    if not fields and "\t" in line:
        raise InputError(
            "Line %(line)s of the dictionary has too many columns. Write an entry, then a tab and "
            "its label or its frequency.",
            line=number,
        )
    word = fields.get("word", line.rstrip(",;")).strip()
    label, tag, frequency = fields.get("label"), fields.get("tag"), fields.get("frequency")
    if len(word) > 2 and word[0] == word[-1] == '"' and word[1:-1].strip():
        word = word[1:-1].strip()
    elif "|" in word and all(pieces := [piece.strip() for piece in word.split("|")]):
        return Entry("".join(pieces), None, label, None, tuple(accumulate(map(len, pieces[:-1]))))
    return Entry(word, float(frequency) if frequency and not label else None, label, tag)
