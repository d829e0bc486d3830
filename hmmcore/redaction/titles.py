"""Surnames, and patterns for the titles that stand beside a name. All are for folded text."""

import re

from hmmcore.dictionary.surnames import DOUBLE_SURNAMES, SINGLE_SURNAMES

TITLES = (
    "mr|mrs|ms|miss|mx|dr|doctor|prof|professor|sir|lady|lord|dame|madame?|mme|aunt|uncle|nurse"
    "|president|minister|chairman|senator|governor|mayor|judge|justice|officer|sergeant|captain"
    "|colonel|general|emperor|queen|coach|late|patient|client|customer|agent|defendant|plaintiff"
    "|witness|interviewer|interviewee|participant|speaker|assignee|reporter"
)
CHINESE_TITLES = (
    "先生|女士|小姐|太太|夫人|老师|教授|博士|同学|同志|医生|大夫|护士|律师|法官|警官|师傅|老板|阿姨"
    "|叔叔|爷爷|奶奶|大[爷妈哥姐叔娘]|经理|主任|主管|总监|书记|秘书|会计|教练"
    "|(?:董事|[局处科院校厂所队部市县村组行会])长"
)
_LAST_TITLE = re.compile(rf"(?:{CHINESE_TITLES})\Z")
CHINESE_ROLES = "本院|[原被]告人?|被害人|证人|患者|家属|客户|客服|用户|受访者|访谈者|记者"

# The dictionary's list leaves out surnames that are mostly words. Here a name is already known.
_SURNAMES = frozenset(
    [*SINGLE_SURNAMES, *"于常成向时明全和来文连过", *re.findall("..", DOUBLE_SURNAMES)]
)


def surname_of(name: str) -> str:
    """Returns the Chinese surname that a name opens with, or nothing."""
    return name[:2] if name[:2] in _SURNAMES else name[:1] if name[:1] in _SURNAMES else ""


def without_title(name: str) -> str:
    """Returns 王 for 王先生, and any name that ends in no Chinese title as it is."""
    return name[: title.start()] if (title := _LAST_TITLE.search(name, 1)) else name
