"""The lines of a dictionary file.

云计算                  kept whole
中|将                   cut at the bar
Blue Harbor<TAB>ORG     an entity with that label
云计算 5 n              jieba's form: a frequency, which is evidence; and a part of speech
黛玉<TAB>312<TAB>PER    a frequency and a label
"Apple Watch 9"         in quotes, taken literally
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from sys import intern

from hmmcore.dictionary.fields import LABELS, Fields, Header, read_fields, read_header
from hmmcore.errors import InputError, LimitError

MAX_LINE_LENGTH = 200

# What nearly every line of a large file is: a Chinese word, alone or in jieba's form.
_PLAIN = re.compile(
    r"([^\s,;，；、|｜/:：=)）\"\ufeff]{1,99}+)(?<![ -~])"
    r"(?:[ \t]++([1-9][0-9]*+)(?: ([a-z]{1,2}+))?)?\s*+"
)
# A comment, the fence around code in a chat, and Excel's hint.
_NO_ENTRY = re.compile(r"\s*# |```[\w-]*$|sep=.?$")
_OPEN_QUOTE = re.compile(r'[^"]*[\t,;]"[^"]*|"[^"]{2,}')
_BAR = re.compile("[|｜]")
_LIST = re.compile(r"(?>(?:[\u4e00-\u9fff]{2,}+[、，；]\s*+){2,})[\u4e00-\u9fff]*+")


@dataclass(frozen=True)
class Entries:
    """The entries are kept in columns, since a million small objects would be slow to make."""

    words: list[str] = field(default_factory=list)
    frequencies: list[float] = field(default_factory=list)
    """0 for an entry that is forced."""
    labels: dict[int, str] = field(default_factory=dict)
    tags: dict[int, str] = field(default_factory=dict)
    bars: list[tuple[int, int]] = field(default_factory=list)
    """An entry's index, and an offset in its word at which it forces a cut."""
    removed: list[int] = field(default_factory=list)
    """The entries with a frequency of 0, which in jieba marks what must not be a word."""


def read_entries(lines: Iterable[str], max_entries: int, entries: Entries | None = None) -> Entries:
    """Reads the lines into `entries`, or into new ones."""
    entries = entries or Entries()
    header: Header | None = None
    unclear: list[tuple[int, Fields]] = []
    lists: list[int] = []
    for number, line in enumerate(lines, 1):
        if (plain := _PLAIN.fullmatch(line)) and not header:
            _add(entries, *plain.groups())
        elif line := _cleaned(line, number):
            if found := read_header(line):
                header = found
                continue
            fields = read_fields(line, number, header)
            if fields.unclear:
                unclear.append((number, fields))
            elif _LIST.fullmatch(line):
                lists.append(number)
            _add_fields(entries, fields, number)
        if len(entries.words) > max_entries:
            raise too_many_entries(max_entries)
    _require_labels(unclear, Counter(entries.labels.values()))
    # Among many entries, such a line is a saying or a title.
    if 2 * len(lists) > len(entries.words):
        raise InputError(
            "Line %(line)s of the dictionary looks like a list. Put each entry on a line of its "
            "own, or put the line in quotes.",
            line=lists[0],
        )
    return entries


def too_many_entries(limit: int) -> LimitError:
    return LimitError(
        "The dictionary is too large: the limit is %(limit)s entries.", limit=f"{limit:,}"
    )


def entry_line(word: str, frequency: float | None = None, label: str | None = None) -> str:
    """Writes a line that reads back as this entry."""
    if not word.isalpha() or word.isascii():
        word = '"' + word.replace('"', '""') + '"'
    columns = word, None if frequency is None else f"{frequency:.12g}", label
    return "\t".join(filter(None, columns))


def _cleaned(line: str, number: int) -> str:
    """Trims a line. A comment, or a spreadsheet's empty row, becomes empty."""
    line = line.lstrip("\ufeff").rstrip().lstrip(" \u3000")
    if not line.replace('""', "").strip(",; \t") or _NO_ENTRY.match(line):
        return ""
    if len(line) > MAX_LINE_LENGTH:
        raise LimitError(
            "Line %(line)s of the dictionary is too long: the limit is %(limit)s characters. "
            "Put each entry on a line of its own.",
            line=number,
            limit=MAX_LINE_LENGTH,
        )
    if _OPEN_QUOTE.fullmatch(line):
        raise InputError(
            "Line %(line)s of the dictionary opens a quote and does not close it. An entry cannot "
            "have a line break.",
            line=number,
        )
    return line


def _add(entries: Entries, word: str, frequency: str | None, tag: str | None) -> None:
    if tag:
        entries.tags[len(entries.words)] = intern(tag)
    entries.words.append(word)
    entries.frequencies.append(float(frequency or 0))


def _add_fields(entries: Entries, fields: Fields, number: int) -> None:
    word, frequency, index, cuts = fields.word, fields.frequency, len(entries.words), []
    if len(word) > 2 and word[0] == word[-1] == '"' and word[1:-1].strip():
        word = word[1:-1].strip().replace('""', '"')
    elif fields.label and word in LABELS and not re.fullmatch("[A-Z_]+", fields.label):
        raise InputError(
            "Line %(line)s of the dictionary has its label first. Put the entry first.", line=number
        )
    elif len(pieces := [piece.strip() for piece in _BAR.split(word)]) > 1 and all(pieces):
        word, cuts = "".join(pieces), list(accumulate(map(len, pieces[:-1])))
    if frequency and not float(frequency) and not cuts:
        entries.removed.append(index)
    if fields.label:
        entries.labels[index] = fields.label
    entries.bars.extend((index, cut) for cut in cuts)
    _add(entries, word, None if cuts else frequency, fields.tag)


def _require_labels(unclear: list[tuple[int, Fields]], uses: Counter[str]) -> None:
    """`阿司匹林,药品` has a label and `北京,上海` has none. Labels show by coming again."""
    once = [(number, fields) for number, fields in unclear if uses[fields.label or ""] < 2]
    if 2 * len(once) > len(unclear):
        number, fields = once[0]
        raise InputError(
            "Line %(line)s of the dictionary may be one entry or several, or have the label "
            "“%(label)s”. Put a tab before a label, each entry on a line of its own, or the line "
            "in quotes.",
            line=number,
            label=fields.label,
        )
