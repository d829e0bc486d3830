"""Sentences given as bytes, which jieba takes in UTF-8 or GBK. A detector needs more text."""

from itertools import pairwise

from hmmcore.model.loading import load
from hmmcore.text.encodings import decode
from hmmcore.text.sentences import HAN

_ALPHABETS = "cp1252", "cp1250", "cp1251", "cp1253"
_COMMON = 100
"""How often training must have seen a character as a word by itself."""


def strdecode(sentence: str | bytes) -> str:
    if not isinstance(sentence, bytes):
        return sentence
    text = sentence.decode("utf-8", "replace")
    is_utf8 = text.encode() == sentence and not _is_gbk_by_chance(sentence, text)
    return decode(sentence, "utf-8" if is_utf8 else "gb18030")[0]


def _is_gbk_by_chance(data: bytes, as_utf8: str) -> bool:
    """Tells whether valid UTF-8 is really GBK, as “ѧУ” is 学校 and “Сд” is 小写.

    It is if UTF-8 gives letters that no one alphabet has, or GBK a word or two common characters.
    """
    if (
        data.isascii()
        or HAN.search(as_utf8)
        or "\ufffd" in (as_gbk := data.decode("gb2312", "replace"))
    ):
        return False
    if not any(as_utf8.encode(name, "ignore").decode(name) == as_utf8 for name in _ALPHABETS):
        return max(as_utf8) < "\u0800"  # A longer sequence is hardly valid by chance.
    counts = load("zh-words").word_counts()
    return any(
        a + b in counts or (a != b and min(counts.get(a, 0), counts.get(b, 0)) >= _COMMON)
        for a, b in pairwise(as_gbk)
        if HAN.match(a) and HAN.match(b)
    )
