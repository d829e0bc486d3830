"""This module reads a dictionary, or a list of terms or stop words, from a text or a workbook.

A list that is saved as a table has a header, and may have a title above it and a total below it.
None of those is an entry. Their lines are left empty, so that the others keep their numbers.
"""

import csv
import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from hmmcore.documents.choices import USUAL_LIMITS, ReadingChoices, ReadingLimits
from hmmcore.documents.kinds import WORKBOOKS, is_table, kind_of
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.opening import LINE_END, read_workbook
from hmmcore.documents.refusals import naming, refusing_damage
from hmmcore.errors import Message
from hmmcore.tables.header import HEADER_WITHIN
from hmmcore.tables.table import cell_text

_ROLES = {
    "word": r"(word|term|entry|name|text|token|phrase|keyword|entity)s?|entries|entities"
    r"|[a-z]+[ _](name|term)s?"
    r"|[词詞][语語条條汇彙]?|单词|实体|关键词|停用词"
    r"|\w{0,4}(名[称稱]|[术術][语語])",
    "frequency": r"freq|frequency|counts?|weight|[词詞][频頻]|频[率次数]|次数|权重",
    "tag": r"pos|flag|tag|nature|part of speech|[词詞]性",
    "label": r"(entity[ _])?(label|type|category|class)"
    r"|\w{0,4}(标签|標籤|类别|類別|类型|類型|分类)",
}
_NUMBERING = re.compile(r"|#|id|no\.?|index|[序编編][号號]", re.IGNORECASE)
_TOTAL = re.compile(
    r"[\s,;]*([合总總共小][计計]|(?i:total))[:：]?"  # Only figures may follow it.
    r"(?:[\t,;][\s\d.,;条个项]*)?"
)
_PLAIN_VALUE = re.compile(r"[A-Z_]+|[a-z]{1,2}|\d.*")
_NOTES = re.compile("note|comment|remark|descr|mean|source|[备備说說释釋来來]|拼音", re.IGNORECASE)
_HEADER_OF_ROLES = re.compile(r"(?m)^(?=.*word)(?:(?:word|frequency|tag|label|-)([\t,;]))+label$")
_MOST_TITLE_LINES = 3


class WordList(NamedTuple):
    text: str
    """The text has the lines of a dictionary file. A workbook's cells are parted by tabs."""
    encoding: str | None
    notices: tuple[Message, ...]


def read_list(
    name: str, data: bytes, encoding: str | None = None, limits: ReadingLimits = USUAL_LIMITS
) -> WordList:
    file = OpenFile(name, data, limits)
    with naming(name), refusing_damage(name):
        if is_workbook := (kind := kind_of(file)) in WORKBOOKS:
            rows, encoding = read_workbook(file, kind, ReadingChoices(header_row=0)).rows, None
            lines = ["\t".join(" ".join(cell_text(cell).split()) for cell in row) for row in rows]
        else:
            text, encoding = file.decoded(encoding)
            lines = LINE_END.sub("\n", text).split("\n")
    if left_out := _leave_only_entries(lines, is_workbook or is_table(name)):
        file.add_notice(
            "These rows and columns of %(file)s were not read as entries: %(parts)s",
            parts=" | ".join(left_out),
        )
    return WordList("\n".join(lines), encoding, tuple(file.notices.values()))


def list_text(file: str | PathLike[str] | bytes, encoding: str | None = None) -> str:
    """Return the text of a list that a Python program gives as a path or as bytes."""
    if isinstance(file, bytes):
        return read_list("The list", file, encoding).text
    return read_list(str(file), Path(file).read_bytes(), encoding).text


def only_words(text: str) -> str:
    """Return the text of a list with only its column of words, if a header names one."""
    if not (header := _HEADER_OF_ROLES.search(text)):
        return text
    column, lines = header[0].split(header[1]).index("word"), text[header.end() :].split("\n")
    rows = (next(csv.reader([line], delimiter=header[1])) for line in lines)
    return "\n".join(row[column] for row in rows if row[column:])


def column_role(heading: str) -> str | None:
    """Return which field of an entry a column holds: its word, frequency, tag or label."""
    return next((role for role, form in _ROLES.items() if re.fullmatch(form, heading, re.I)), None)


def _leave_only_entries(lines: list[str], is_surely_table: bool) -> list[str]:
    """Empty a table's title and total, name its columns by their roles, and return what went."""
    top = [n for n, line in enumerate(lines[:HEADER_WITHIN]) if line.strip(",; \t")]
    titles: list[int] = []
    for number in [n for n in top if not lines[n].startswith("# ")][: _MOST_TITLE_LINES + 1]:
        separator = max("\t,;", key=lines[number].count)
        cells = [cell.strip() for cell in next(csv.reader([lines[number]], delimiter=separator))]
        if [cell.lower() for cell in cells[2:5]] == ["count", "confidence", "weight"]:
            return []  # `trellis discover` wrote it, and a dictionary knows these columns.
        below = "\n".join(lines[number + 1 : HEADER_WITHIN])
        # A lone "name" is a heading only where there is no other column for it to be the title of.
        is_lone = len(list(filter(None, cells))) == 1
        may_be_header = not is_lone or (is_surely_table and not titles and separator not in below)
        if may_be_header and (roles := _roles(cells, below)):
            break
        titles.append(number)
    else:
        return []
    left_out = [
        cell for cell, role in zip(cells, roles, strict=True) if cell and (is_lone or not role)
    ]
    # A dictionary knows a header by two roles, so a spare one follows the last column.
    lines[number] = "" if is_lone else separator.join([*(role or "-" for role in roles), "label"])
    if not is_lone:  # The label in a row without a word must not be taken for the word.
        wordless = re.compile(
            rf"(?:[^{separator}]*{separator}){{{roles.index('word')}}} *{separator}"
        )
        lines[number:] = ["" if wordless.match(line) else line for line in lines[number:]]
    last = next(n for n in reversed(range(len(lines))) if n <= number or lines[n].strip(",; \t"))
    for other in [*titles, last] if _TOTAL.fullmatch(lines[last]) else titles:
        left_out.append(lines[other].strip(",; \t"))
        lines[other] = ""
    return left_out


def _roles(cells: list[str], below: str) -> list[str | None]:
    """Return each column's role if these cells are a header, and otherwise nothing."""
    values = set(re.split("[\n\t,;]", below))
    roles = [None if cell in values else column_role(cell) for cell in cells]
    unknown = [n for n, cell in enumerate(cells) if not (roles[n] or _NUMBERING.fullmatch(cell))]
    found = set(roles) - {None}
    if "word" in found and len(found) > 1:
        return roles
    if "word" in found:
        # In "name,PER" or "name,5", what follows is plainly a value.
        if any(cells[n] in values or _PLAIN_VALUE.fullmatch(cells[n]) for n in unknown):
            return []
        if len(unknown) == 1 and not _NOTES.search(cells[unknown[0]]):
            roles[unknown[0]] = "label"  # As in "药品名称,大类".
        return roles
    if unknown and found - {"tag"} and not cells[-1].isupper():
        roles[unknown[0]] = "word"  # As in "药品,类别".
        return roles
    return []
