"""What a table's header says of its cells. A cell has no sentence around it for a model to read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from hmmcore.analysis import Span
from hmmcore.redaction.finders.numbers import CUES
from hmmcore.redaction.finders.people import is_doubtful
from hmmcore.redaction.labels import PERSON
from hmmcore.text.characters import fold


class HeadedCell(NamedTuple):
    start: int
    end: int
    heading: str


_AMOUNT = "AMOUNT"
# The first that a heading matches is its label.
_HEADINGS = {
    _AMOUNT: r"\b(?:amount|price|total|salary|revenue|cost|balance|quantity|population)\b"
    "|金额|价格|[单售总]价|工资|收入|余额|数量|总额|合计|人口",
    PERSON: r"\b(?:(?:first|last|full|given|family|middle|customer|patient|employee|student"
    r"|contact) ?|sur|fore)name\b|^(?:author|names?|patient|名字|患者|[姓名])$|姓名"
    "|(?:联系|负责|经办|收件|申请|当事|监护)人$",
    "HANDLE": r"\b(?:user ?name|login|handle|nickname|wechat)\b|用户名|昵称|微信号?$",
    "ADDRESS": r"^(?!.*(?:mail|ip|web|mac|邮[箱件]|网)).*(?:\baddress|\bstreet\b|[地住]址)",
}
_NUMBERED = {label: rf"\b(?:{en})\b|{zh}" for label, (en, zh) in CUES.items()}
_NAMES = re.compile(r"[^\s、，;；/|](?:[^、，;；/|\n]*[^\s、，;；/|])?")
_BLANK = re.compile(r"(?i)\W*|n/?a|none|null|unknown|无|不详|未知|暂无")
_A_NUMBER = re.compile(r"(?=(?:\D*\d){3})[\w +()./#*-]{3,40}", re.ASCII)
_A_DATE = re.compile(r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?\b.*)?|\d\d?/\d\d?(?:/\d\d+)?")
_LONGEST_NAME, _FEWEST_CELLS, _MOSTLY = 40, 3, 0.6
_SHORTEST_NUMBER = 7
_CELLS_TRIED, _SHARE_OF_FIELDS = 10, 0.2


def with_columns(text: str, found: list[Span], cells: Sequence[HeadedCell]) -> list[Span]:
    """Returns what was found, with whole columns of people and identifiers added.

    A heading is no person. A number under a heading such as Price is no identifier, and nor is a
    short one just because the cell before it says Phone, unless the table is a form.
    """
    columns: dict[str, list[HeadedCell]] = defaultdict(list)
    for cell in cells:
        if not _BLANK.fullmatch(text, cell.start, cell.end):
            columns[cell.heading].append(cell)
    people = {span[:2] for span in found if span.label == PERSON and not is_doubtful(span)}
    added, spared = list[Span](), set[tuple[int, int]]()
    labels = {heading: _label_of(heading) for heading in columns}
    after_fields = set[int]()
    for heading, own in columns.items():
        label, is_numbered = labels[heading]
        if label == PERSON and _lists_fields(text, own):
            label = None
            after_fields.update(cell.end + len("\n\n") for cell in own)
        spared.update(
            (start, end)
            for start, end, _ in own
            if text[start:end].isdigit()
            and (label == _AMOUNT or (end - start < _SHORTEST_NUMBER and start not in after_fields))
        )
        is_named = sum(cell[:2] in people for cell in own) >= max(_FEWEST_CELLS, _MOSTLY * len(own))
        for cell in own if (label or is_named) and label != _AMOUNT else ():
            added += _read(text, cell, label or PERSON, is_numbered)

    def is_spared(span: Span) -> bool:
        is_heading = span.text in columns and (is_doubtful(span) or labels[span.text][0])
        return span.source == "model" and bool(is_heading or span[:2] in spared)

    return [*added, *filterfalse(is_spared, found)]


def _lists_fields(text: str, cells: list[HeadedCell]) -> bool:
    """Tells whether a column is the left side of a form, where Phone and Address follow Name."""
    tried = [_label_of(text[start:end])[0] for start, end, _ in cells[:_CELLS_TRIED]]
    return sum(map(bool, tried)) >= _SHARE_OF_FIELDS * len(tried)


def _label_of(heading: str) -> tuple[str | None, bool]:
    """Returns the label of a column's cells, and whether only those that are numbers have it."""
    plain = fold(re.sub("(?<=[a-z])(?=[A-Z])|_", " ", heading)).strip()
    # A bare ID is more often a row's number than anybody's.
    for patterns in _HEADINGS, _NUMBERED if plain != "id" else {}:
        for label, pattern in patterns.items():
            if re.search(pattern, plain):
                return label, patterns is _NUMBERED
    return None, False


def _read(text: str, cell: HeadedCell, label: str, is_numbered: bool) -> Iterator[Span]:
    content = text[cell.start : cell.end]
    if label == PERSON:
        for name in _NAMES.finditer(text, cell.start, cell.end):
            if len(name[0]) <= _LONGEST_NAME and any(map(str.isalpha, name[0])):
                yield Span(*name.span(), name[0], label, 1.0)
    elif not is_numbered or (_A_NUMBER.fullmatch(fold(content)) and not _A_DATE.fullmatch(content)):
        yield Span(cell.start, cell.end, content, label, 1.0)
