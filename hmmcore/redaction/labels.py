"""The labels of what is hidden, and the word that stands in for each in either language."""

from collections.abc import Iterable
from functools import lru_cache

from hmmcore.dictionary.labels import is_person
from hmmcore.errors import InputError
from hmmcore.tasks import Language
from hmmcore.text.characters import fold

PERSON, TERM = "PER", "TERM"
"""TERM labels a dictionary's entry that has no label of its own."""
IDENTIFIERS = (
    *("ADDRESS", "PHONE", "EMAIL", "ID", "CARD", "ACCOUNT", "PLATE", "IP", "HANDLE", "NUMBER"),
)
USUAL = (PERSON, *IDENTIFIERS)
"""These labels are hidden unless the user says otherwise."""

_CHINESE = {
    **{PERSON: "人名", "ADDRESS": "地址", "PHONE": "电话", "EMAIL": "邮箱", "ID": "证件号"},
    **{"CARD": "卡号", "ACCOUNT": "账号", "PLATE": "车牌", "IP": "IP", "HANDLE": "用户名"},
    **{"NUMBER": "号码", "URL": "网址", "ORG": "机构", "LOC": "地名", "DATE": "日期"},
    **{"TIME": "时间", "MONEY": "金额", "QUANTITY": "数量", "MISC": "名称", TERM: "词语"},
    **{"OFFICE": "官职", "BOOK": "书名"},
}
_ENGLISH = {PERSON: "PERSON", "LOC": "PLACE"}
_LABELS = {word: label for words in (_CHINESE, _ENGLISH) for label, word in words.items()}


def word_for(label: str, language: Language) -> str:
    """Returns the word of a label's stand-ins, such as PERSON in `[PERSON 1]`.

    A dictionary's `org` and 机构 get the word of ORG, since restoring could not tell them apart.
    """
    label = _LABELS.get(label.upper(), label.upper())
    return (_CHINESE if language == "zh" else _ENGLISH).get(label, label)


@lru_cache(maxsize=256)
def words_like(word: str) -> tuple[str, ...]:
    """Returns a stand-in's word in both languages, folded, since a text may get translated."""
    return fold(word_for(word, "en")), fold(word_for(word, "zh"))


def checked_labels(asked: str | Iterable[str], known: Iterable[str]) -> set[str]:
    """Returns the known labels that a user typed, in any letter case or as a stand-in's word.

    An unknown label is refused, since a slip of the keyboard would leave something showing.
    """
    known = list(dict.fromkeys(known))
    typed = asked.replace("，", " ").replace(",", " ").split() if isinstance(asked, str) else asked
    spellings = {
        spelling.casefold(): label
        for label in known
        for spelling in (word_for(label, "zh"), word_for(label, "en"), label)
    }
    try:
        return {PERSON if is_person(each) else spellings[each.strip().casefold()] for each in typed}
    except KeyError as error:
        raise InputError(
            "There is no label %(label)s. The labels are %(labels)s. To hide a word of your own, "
            "put it in the dictionary.",
            label=error.args[0].upper(),
            labels=", ".join(known),
        ) from None
