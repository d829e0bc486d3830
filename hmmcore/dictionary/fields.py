"""This module parts a dictionary's line into its entry, frequency, tag and label.

Tabs, and a spreadsheet's commas, part columns. A space may also lie inside an entry, so what
follows one is a field only if it plainly looks like one: "Blue Harbor ORG", but not "Apple TV".
"""

import re
from typing import NamedTuple

from hmmcore.documents.lists import column_role
from hmmcore.errors import InputError

_BUILT_IN = "PER LOC ORG MISC DATE TIME QUANTITY MONEY NAME CONT EDU TITLE RACE PRO"
_COMMON = "PERSON LOCATION ORGANIZATION GPE PRODUCT BRAND EVENT DRUG DISEASE TERM"
LABELS = frozenset(f"{_BUILT_IN} {_COMMON}".split())
"""These labels are told from the last word of an English phrase."""
OTHER_SPELLINGS = {
    spelling: label
    for label, spellings in {
        "PER": "per 人名 人物",
        "LOC": "loc 地名 地点 地點",
        "ORG": "org 机构 机构名 组织 组织名 機構 機構名 組織",
        "MISC": "misc",
    }.items()
    for spelling in spellings.split()
}
_TAG = re.compile(
    "[a-z]|n[rstzxgw]|nr[fgjt12]|nrfg|nsf|nt[chosu]|ntc[bfh]|v[dgniq]|a[dgn]|u[djglvz]|[bdmrtz]g|df|mq|r[rz]|eng"
)
_CAPITAL_TAG = re.compile("[A-Z][A-Za-z]?|NOUN|PROPN|VERB|ADJ|ADV")
_NUMBER = r"[0-9０-９]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_FREQUENCY = re.compile(rf"{_NUMBER}|[0-9]{{1,3}}(?:,[0-9]{{3}})+")
_HAN = "[\u3400-\u9fff]"
_NAME = re.compile(rf"[A-Za-z][A-Za-z_-]*|n[rst][12]|{_HAN}+")
_GAP = r"(?:\s*+[,;，；]\s*+|\s++)"
_LAST_FIELD = re.compile(rf"(.*?[^\s,;，；]){_GAP}([^\s,;，；]++)")
_JOINED_FIELD = re.compile(rf"(.*?\S)\s*+[/:：=(（]\s*+([A-Za-z]++|{_HAN}++)[)）]?")
_NO_VALUE = re.compile(r"NaN|nan|NA|n/a|#?N/A|#[A-Z/0]+[!?]")  # From pandas, R or a spreadsheet.
_REMARK = re.compile(r"\s+#\s.*")
_LEFT_OVER = re.compile(rf"{_HAN}{_GAP}(?:-{_NUMBER}$|{_NUMBER}{_GAP}(?:{_TAG.pattern})\s)")
_CELLS = {
    mark: re.compile(rf'(?:^|{mark})( *+"(?>(?:[^"]++|"")*)" *+(?![^{mark}])|[^{mark}]*+)')
    for mark in "\t,;"
}


class Fields(NamedTuple):
    word: str
    """The word still has its quotes and bars."""
    frequency: str | None = None
    tag: str | None = None
    label: str | None = None
    unclear: bool = False
    """This says whether the label could as well be a second entry."""


class Header(NamedTuple):
    separator: str
    roles: list[str | None]
    """Each column's role is the field that it holds. A column of notes has none."""


def read_header(line: str) -> Header | None:
    for separator in "\t,; ":
        if separator in line:
            cells = line.split() if separator == " " else _cells(line, separator)
            roles = [column_role(_unquoted(cell)) for cell in cells]
            named = set(roles) - {None}
            # "word count" and "name tag" are phrases.
            is_phrase = separator == " " and (None in roles or (line.isascii() and len(roles) < 3))
            if "word" in named and len(named) > 1 and not is_phrase:
                return Header(separator, roles)
    return None


def read_fields(line: str, number: int, header: Header | None = None) -> Fields:
    if header and (fields := _under_header(line, header)):
        return fields
    if "\t" in line.lstrip():
        word, *others = filter(None, _cells(line, "\t"))
        fields = _in_columns(word, [part for cell in others for part in _parts(_unquoted(cell))])
    else:
        fields = _in_spreadsheet_row(line.strip()) or _in_running_text(line.strip())
    if fields is None or _LEFT_OVER.search(fields.word.partition('"')[0]):
        raise InputError(
            "Line %(line)s of the dictionary has too many columns. Write an entry, then a tab and "
            "its label or its frequency.",
            line=number,
        )
    return fields


def _cells(line: str, separator: str) -> list[str]:
    """Return a line's cells with their quotes, since those make an entry literal."""
    return [cell.strip() for cell in _CELLS[separator].findall(" " + line)]


def _unquoted(cell: str) -> str:
    if _NO_VALUE.fullmatch(cell):
        return ""
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _parts(cell: str) -> list[str]:
    """A column may hold both of jieba's fields, as in "5 n", but "Person Name" is one label."""
    parts = cell.split(maxsplit=1)
    return parts if parts and _FREQUENCY.fullmatch(parts[0]) else [cell][: bool(cell)]


def _under_header(line: str, header: Header) -> Fields | None:
    """Return the fields by the header's roles, or None for a line that does not fit the header."""
    if header.separator == " " or header.separator not in line:
        return None
    cells = _cells(line, header.separator)
    # Of two columns with one role, the first counts.
    row = dict(reversed(list(zip(header.roles, cells, strict=False))))
    frequency, tag, label = (_unquoted(row.get(key, "")) for key in ("frequency", "tag", "label"))
    if not row.get("word") or any(cells[len(header.roles) :]):
        return None
    if (frequency and not _FREQUENCY.fullmatch(frequency)) or _FREQUENCY.fullmatch(tag or label):
        return None
    if tag in LABELS or tag.lower() in OTHER_SPELLINGS:
        tag, label = "", label or tag
    return Fields(row["word"], frequency.replace(",", "") or None, tag or None, _label(label))


def _in_columns(word: str, cells: list[str]) -> Fields | None:
    """Return the fields of cells that stand in any order, or None if a field comes twice."""
    found: dict[str, str | None] = {}
    for cell in cells:
        if _FREQUENCY.fullmatch(cell):
            found["frequency"] = cell.replace(",", "")
        elif _TAG.fullmatch(cell):
            found["tag"] = cell
        else:
            found["label"] = _label(cell)
    if len(found) < len(cells):
        return None
    return Fields(word, found.get("frequency"), found.get("tag"), found.get("label"))


def _in_spreadsheet_row(line: str) -> Fields | None:
    """Return the fields of a line whose commas or semicolons have no space after them."""
    for separator in ",;":
        if separator not in line or re.fullmatch(r"[\d,]+", line):  # "48,512" is an entry.
            continue
        word, *others = [cell for cell in _cells(line, separator) if cell]
        others = list(filter(None, map(_unquoted, others)))
        is_prose = separator + " " in line.removeprefix(word)
        if is_prose or not all(_FREQUENCY.fullmatch(c) or _NAME.fullmatch(c) for c in others):
            continue
        if fields := _in_columns(word, others):
            is_chinese = bool(fields.label and not fields.label.isascii())
            return fields._replace(unclear=is_chinese and not fields.frequency)
    return None


def _in_running_text(line: str) -> Fields | None:
    line = _REMARK.sub("", line).rstrip(",; ") if not line.endswith('"') else line
    if re.fullmatch(r'"(?:[^"]|"")*"|[\d,]+', line):
        return Fields(line)
    if (joined := _JOINED_FIELD.fullmatch(line)) and (fields := _joined(*joined.groups())):
        return fields
    if not (split := _LAST_FIELD.fullmatch(line)):
        return Fields(line)
    word, last = split.groups()
    inner = _LAST_FIELD.fullmatch(word)
    if _FREQUENCY.fullmatch(last):
        if inner and not inner[1].isascii() and _TAG.fullmatch(inner[2]):
            return Fields(inner[1], last, inner[2])  # HanLP's order.
        # "iPhone 15" is an entry, not a word with a frequency.
        return Fields(line) if re.fullmatch(r"[A-Za-z]+ \d+", line) else Fields(word, last)
    if inner and _FREQUENCY.fullmatch(inner[2]) and (fields := _counted(inner[1], inner[2], last)):
        return fields
    if fields := _named(word, last):
        return fields
    if re.fullmatch(rf"{_HAN}+(?:(?:[,;]\s*|\s+){_HAN}+)+", line):
        return None if inner else Fields(word, label=last, unclear=True)
    return Fields(word, label=last) if word in LABELS and not last.isascii() else Fields(line)


def _joined(word: str, name: str) -> Fields | None:
    """Return the fields of `大观园/ORG` or `云计算/n`, but not of `TCP/IP` or `世贸组织(WTO)`."""
    if name in LABELS or name.lower() in OTHER_SPELLINGS:
        return Fields(word, label=_label(name))
    return (
        Fields(word, tag=name)
        if re.search(f"{_HAN}{{2}}$", word) and _TAG.fullmatch(name)
        else None
    )


def _counted(word: str, frequency: str, name: str) -> Fields | None:
    """Return the fields of a word, a number and a name. "Boeing 747" is one word."""
    if name.isascii() and name.isalpha() and name.islower() and name not in OTHER_SPELLINGS:
        return Fields(word, frequency, name)
    if word.isascii():
        return Fields(word, frequency, name) if _TAG.fullmatch(name) else None
    if _CAPITAL_TAG.fullmatch(name):
        return Fields(word, frequency, name)
    fields = _named(word, name)
    return fields and fields._replace(frequency=frequency)


def _named(word: str, name: str) -> Fields | None:
    """Return the fields of a word that a space parts from what may be its label or its tag."""
    is_english = word.isascii() and not word.endswith('"')
    is_label = name in LABELS or (name.lower() in OTHER_SPELLINGS and not word.islower())
    if is_english:
        is_label |= word.islower() and bool(re.fullmatch("[A-Z_]{4,}", name))
    else:
        is_label |= bool(re.fullmatch("[A-Z][A-Z_-]{2,}", name))
        is_label |= name.istitle() and name.upper() in LABELS - {"PRO"}
    if is_label:
        return Fields(word, label=_label(name))
    if not is_english and re.fullmatch("[a-z]+", name):
        return Fields(word, tag=name)
    is_phrase = len(name) == 1 and re.fullmatch("[A-Za-z ]+", word)  # "plan b"
    return Fields(word, tag=name) if _TAG.fullmatch(name) and not is_phrase else None


def _label(name: str) -> str | None:
    return OTHER_SPELLINGS.get(name.lower(), name) or None
