"""Street addresses in Chinese, which run from the province to the door with nothing between.

An address is found at its door, as in `建国路88号3栋502室`, and grows to the left over the names of
places. One without a number is found after a cue such as 住址.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

import regex

from hmmcore.analysis import Span
from hmmcore.redaction.searching import EDGE, SearchableText

_COUNT = r"[a-z甲乙丙]?(?:[\dx×*]{1,5}|[零一二三四五六七八九十百]{1,5}|[a-z])"
_PARTS = "号楼|号院|单元|号|弄|巷|栋|幢|座|室|层|楼|组|社|队|区|期|段|门|户|房|排"
_PART = rf" ?(?:{_COUNT}(?:-\d{{1,4}}){{0,2}} ?(?:{_PARTS})(?!线)|[之附]{_COUNT}号?)"
_STREET = (
    "路|街|道|巷|胡同|弄|里|村|屯|庄|小区|大厦|大楼|公寓|广场|中心|花园|家园|苑|园|城|湾|府|庭|宿舍"
)
_DOOR = re.compile(
    rf"(?:{_STREET})(?<![条这那的]路|[这那哪家]里)[东西南北中]?段?(?P<parts>(?:{_PART})++(?:\d{{3,4}}(?![\d年元人]))?"
    r"| ?\d{1,3}(?:-\d{1,4}){1,2}(?![\d年月个元人]))"
    rf"|(?P<flat>\d{{1,3}}(?:号楼|栋|幢)(?:(?:{_PART})++\d{{0,4}}|\d{{3,4}}))"
)
_OF_A_DOOR = re.compile(r"[号弄栋幢座室组-]|单元|楼\d")
_BUILDING = regex.compile(rf"\p{{Han}}{{1,8}}?(?:{_STREET})(?![\p{{Han}}a-z\d])")
_RUN_BEFORE = regex.compile(r"(?r)(?:[\p{Han}a-z\d×*]|(?<=[省市县区镇乡]) ){0,40}")
_LEADS_IN = re.compile(
    "改成|地址|住址|住所地?|[户籍住]地|位于|[住在到至往于是为的了去从系和与及给向把被对离将由]|经过|前往"
)
_REGION = regex.compile(r"\p{Han}{2,4}?(?:省|自治区|市|县|区|镇|乡)")
_CUE = regex.compile(
    r"(?:住址|住所地?|户籍地?|户籍所在地|居住地|地址|家住|[现暂租]住|(?<=[,。])住)"
    r"[:为是在于改换成到 ]{0,3}"
    r"(?P<address>[\p{Han}a-z\d×*-]{4,50})"
)
_AFTER_AN_ADDRESS = re.compile("的|电话|手机|联系|邮编|收件|身份")
_CUE_WORDS = re.compile("[住址籍]")
_UP_TO_A_PLACE = regex.compile(rf".*[省市县区镇乡].*(?:{_STREET}|{_PARTS}|[镇乡\d])")
_LONGEST_BUILDING = 10


def find_chinese_streets(searched: SearchableText, places: list[Span]) -> Iterator[Span]:
    """`places` are the names of places that the model found, in order."""
    text, folded, done = searched.text, searched.folded, 0
    place_starts, joined = [place.start for place in places], list[list[int]]()
    for door in _DOOR.finditer(folded):
        is_near = done > 0 and door.start() - done < _LONGEST_BUILDING
        if (
            is_near
            and folded[done : door.start() + 1].isalnum()
            and not _LEADS_IN.search(folded, done, door.start())
        ):
            joined[-1][1] = done = door.end()
        elif _OF_A_DOOR.search(door["parts"] or door["flat"]):
            joined.append(
                [_opening(searched, door.start(), done, places, place_starts), door.end()]
            )
            done = door.end()
    for start, end in joined:
        building = _BUILDING.match(folded, end)
        end = building.end() if building and not _LEADS_IN.search(building[0]) else end
        yield Span(start, end, text[start:end], "ADDRESS", 0.9)
    for cue in _CUE.finditer(folded) if _CUE_WORDS.search(folded) else ():
        if address := _UP_TO_A_PLACE.match(_AFTER_AN_ADDRESS.split(cue["address"])[0]):
            start = cue.start("address")
            end = start + address.end()
            yield Span(start, end, text[start:end], "ADDRESS", 0.9)


def _opening(
    searched: SearchableText, street: int, limit: int, places: list[Span], place_starts: list[int]
) -> int:
    """Returns where the address starts whose word for a street is at `street`."""
    folded, edges = searched.folded, searched.edges
    first = _RUN_BEFORE.match(folded, limit, street).start()  # type: ignore[union-attr]
    own = places[bisect_right(place_starts, first - 1) : bisect_right(place_starts, street)]
    is_led_in = False
    for word in _LEADS_IN.finditer(folded, first, street):
        is_in_a_name = any(place.start <= word.start() < place.end for place in own)
        if edges[word.end()] == EDGE and not is_in_a_name and word.end() < street - 1:
            first, is_led_in = word.end(), True
    starts = [place.start for place in own if place.start >= first]
    if region := _REGION.search(folded, first, street):
        starts.append(max(first, searched.whole_words(region.end() - 2, region.end())[0]))
    # With no region to start it, the street's own name is taken to be three characters or so.
    if is_led_in or street - first <= 6 or not starts:
        starts.append(first if street - first <= 12 else street - 3)
    return searched.whole_words(min(starts), street)[0]
