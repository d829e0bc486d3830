"""Every reader yields paragraphs. A heading that no markup names is known by its wording."""

import re
from typing import NamedTuple

_NUMBER_WORD = (
    "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-[a-z]+)?)"
)
_CHINESE_NUMBER = r"[\d〇○零一二三四五六七八九十百千两兩廿卅]{1,8}"
_HEADING = re.compile(
    r"\s*+(?:#{1,6} \S.*"
    rf"|(?:(?:第 ?{_CHINESE_NUMBER} ?[回章节節卷篇部幕]|卷之?{_CHINESE_NUMBER}) ?){{1,3}}"
    r"(?:(?:(?<= )|[\s:：])[^。]*|[^。．，,；！？]{0,20})"
    r"|楔子|引子|序言?|序章|前言|尾[声聲]|[后後][记記]"
    rf"|(?:Chapter|CHAPTER|Book|BOOK|Part|PART|Volume|VOLUME) (?:\d+|[IVXLC]+|(?i:{_NUMBER_WORD}))"
    r"(?:\.?|\s*[.:—–-].*|\s+[A-Z“\"].*[^.,])"
    r"|(?i:prologue|epilogue|preface))\s*"
)
_LONGEST_HEADING = 80


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    part: str = ""
    """The part has a title such as "Footnotes", which is empty for the body."""


def is_heading(line: str) -> bool:
    """Return whether a line is like `第三回 …`, `Chapter 3` or `## …`, and is no sentence."""
    return len(line) <= _LONGEST_HEADING and bool(_HEADING.fullmatch(line))
