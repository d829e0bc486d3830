"""The lines of a dictionary file.

云计算                  kept whole
中|将                   cut at the bar
Blue Harbor<TAB>ORG     an entity with that label
云计算 5 n              jieba's form: a frequency, which is evidence; and a part of speech
"Apple Watch 9"         in quotes, taken literally
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from sys import intern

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
        rf"(?P<word>[^\t]++)\t\s*+(?:{_FREQUENCY}(?!\S)\s*+)?"
        rf"(?:(?P<tag>{_TAGS})|(?P<label>[^\t]*[^\s,;]))?",
        rf"{_WORD}{_SEPARATOR}[,;]?(?P<label>{_LABELS})",
        rf"{_WORD}[,;](?P<label>[A-Z][A-Z_]{{2,}}+)",
        # "iPhone 15" and "48,512" are entries, not words with frequencies.
        rf"(?![A-Za-z]+ \d+$|[\d,]+$){_WORD}{_SEPARATOR}{_FREQUENCY}"
        rf"(?:{_SEPARATOR}(?P<tag>[A-Za-z]{{1,4}}))?",
        rf"(?![A-Za-z ]+ [a-z]$){_WORD}{_SEPARATOR}[,;]?(?P<tag>{_TAGS})",
    )
]
_QUOTED_COLUMN = re.compile(r'([\t,;])"([^"]*+)"')
# What nearly every line of a large file is: a Chinese word, alone or in jieba's form.
_PLAIN = re.compile(
    r"([^\s,;，|\"\ufeff]{1,99}+)(?<![ -~])(?:[ \t]([1-9]\d*+)(?: ([a-z]++))?)?\s*+"
)


@dataclass(frozen=True)
class Entries:
    """Columns rather than rows: a million small objects would be slow to make."""

    words: list[str] = field(default_factory=list)
    frequencies: list[float] = field(default_factory=list)
    """0 for an entry that is forced."""
    labels: dict[int, str] = field(default_factory=dict)
    tags: dict[int, str] = field(default_factory=dict)
    bars: list[tuple[int, int]] = field(default_factory=list)
    """An entry's index, and an offset in its word at which it forces a cut."""


def read_entries(lines: Iterable[str], max_entries: int) -> Entries:
    entries = Entries()
    for number, line in enumerate(lines, 1):
        if plain := _PLAIN.fullmatch(line):
            _add(entries, *plain.groups())
        else:
            _read_line(entries, line.lstrip("\ufeff").strip(), number)
        if len(entries.words) > max_entries:
            raise LimitError(
                "The dictionary is too large: the limit is %(limit)s entries.",
                limit=f"{max_entries:,}",
            )
    return entries


def _add(entries: Entries, word: str, frequency: str | None, tag: str | None) -> None:
    if tag:
        entries.tags[len(entries.words)] = intern(tag)
    entries.words.append(word)
    entries.frequencies.append(float(frequency or 0))


def _read_line(entries: Entries, line: str, number: int) -> None:
    if not line.replace('""', "").strip(",; \t") or line.startswith("# "):
        return
    fields = _fields(line, number)
    word, frequency = fields["word"].strip(), fields.get("frequency")
    index, cuts = len(entries.words), []
    if len(word) > 2 and word[0] == word[-1] == '"' and word[1:-1].strip():
        word = word[1:-1].strip()
    elif "|" in word and all(pieces := [piece.strip() for piece in word.split("|")]):
        word, cuts = "".join(pieces), list(accumulate(map(len, pieces[:-1])))
    # In jieba, a frequency of 0 marks what must not be a word.
    if frequency and not float(frequency) and not cuts and len(word) > 1:
        cuts = [len(word) // 2]
    if label := fields.get("label"):
        if re.fullmatch(_LABELS, word) and not label.isupper():
            raise InputError(
                "Line %(line)s of the dictionary has its label first. Put the entry first.",
                line=number,
            )
        entries.labels[index] = label
    entries.bars.extend((index, cut) for cut in cuts)
    _add(entries, word, None if label or cuts else frequency, fields.get("tag"))


def _fields(line: str, number: int) -> dict[str, str]:
    if len(line) > MAX_LINE_LENGTH:
        raise LimitError(
            "Line %(line)s of the dictionary is too long: the limit is %(limit)s characters. "
            "Put each entry on a line of its own.",
            line=number,
            limit=MAX_LINE_LENGTH,
        )
    line = _QUOTED_COLUMN.sub(r"\1\2", line)
    for form in _FORMS:
        if match := form.fullmatch(line):
            return match.groupdict()
    if "\t" in line:
        raise InputError(
            "Line %(line)s of the dictionary has too many columns. Write an entry, then a tab and "
            "its label or its frequency.",
            line=number,
        )
    return {"word": line.rstrip(",;")}
