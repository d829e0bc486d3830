"""Names that a form or a court announces, as in `Patient: SMITH, JOHN` and 书记员　安　然.

A model has seen few such lines, and they give it no sentence to go by.
"""

import re
from collections.abc import Iterator

import regex

from hmmcore.analysis import Span
from hmmcore.redaction.labels import PERSON
from hmmcore.redaction.searching import SearchableText
from hmmcore.redaction.titles import surname_of

_LIKELY = 0.9

_FIELD = regex.compile(
    r"(?r)(?:(?:^|[^\w ]) *(?:(?:first|last|full|given|family|maiden|patient|customer) )?name"
    r"|\b(?:surname|patient|pt|signed|signature|attn|witness|assignee|interviewee)) ?",
    regex.MULTILINE,
)
_COLON = re.compile(":")
_LATIN_NAME = regex.compile(
    r"[ \t]*(?P<name>(?P<word>\p{Lu}[\p{L}'’\-]{1,30})(?:,? (?:(?&word)|\p{Lu}\b\.?)){0,3})"
    r"(?=\s\s|[\t\r\n,;.(<]| [(<]|\Z)"
)
_CHINESE_NAME = r"(?P<name>[一-鿿](?:\s{0,2}[一-鿿]){1,3}?)"
_AFTER_A_ROLE = re.compile(
    r"(?:(?:审\s{0,2}判\s{0,2}[长员]|书\s{0,2}记\s{0,2}员|陪审员|法官助理|代理人|辩护人|代表人)[:\s]{0,4}"
    r"|(?:姓\s{0,2}名|[原被]告人?|[上申][诉请]人|证人|患者|联系人|收件人|负责人|经办人|签名): ?)"
    rf"{_CHINESE_NAME}(?=[,。、;(\r\n]|\s\s| (?![一-鿿])|\Z)"
)
_ANONYMOUS = re.compile(
    "某(?<=[一-鿿]某)某?+(?![人些个种天年月日处地市省县区镇村校厂店一项次类位公单银医小])[甲乙丙丁戊\\d]?"
)


def find_announced(searched: SearchableText) -> Iterator[Span]:
    text, folded = searched.text, searched.folded
    for colon in _COLON.finditer(folded):
        name = _FIELD.match(folded, 0, colon.start()) and _LATIN_NAME.match(text, colon.end())
        if name:
            yield Span(*name.span("name"), name["name"], PERSON, _LIKELY)
    if not searched.has_chinese:
        return
    for role in _AFTER_A_ROLE.finditer(folded):
        start, end = role.span("name")
        letters = "".join(role["name"].split())
        if (surname := surname_of(letters)) and 0 < len(letters) - len(surname) <= 2:
            yield Span(start, end, text[start:end], PERSON, _LIKELY)
    # Courts and newspapers write 孙某某 or 吴某甲 for somebody whom they do not name.
    for rest in _ANONYMOUS.finditer(folded):
        start = rest.start() - 1
        start -= len(surname_of(folded[max(start - 1, 0) : start + 1])) == 2
        if surname_of(folded[start : rest.start()]) and folded[start] not in "于向和来时过连成":
            yield Span(start, rest.end(), text[start : rest.end()], PERSON, _LIKELY)
