"""What every reader yields, and how a heading is known where no markup names it."""

import re
from typing import NamedTuple

_NUMBER_WORD = (
    "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-[a-z]+)?)"
)
_CHINESE_NUMBER = r"[\d〇○零一二三四五六七八九十百千两兩廿卅]{1,8}"
_HEADING = re.compile(
    r"\s*+(?:#{1,6} \S.*"
    rf"|(?:第 ?{_CHINESE_NUMBER} ?[回章节節卷篇部幕]|卷之?{_CHINESE_NUMBER})"
    r"(?:[\s:：][^。]*|[^。．，,；！？]{0,20})"
    r"|楔子|引子|序言?|序章|前言|尾[声聲]|[后後][记記]"
    rf"|(?:Chapter|CHAPTER|Book|BOOK|Part|PART|Volume|VOLUME) (?:\d+|[IVXLC]+|(?i:{_NUMBER_WORD}))"
    r"(?:\.?|\s*[.:—–-].*|\s+[A-Z“\"].*[^.,])"
    r"|(?i:prologue|epilogue|preface))\s*"
)
_LONGEST_HEADING = 80


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def is_heading(line: str) -> bool:
    """Such as `第三回 …`, `Chapter 3` or `## …`, but not a sentence that opens with `第三章`."""
    return len(line) <= _LONGEST_HEADING and bool(_HEADING.fullmatch(line))
