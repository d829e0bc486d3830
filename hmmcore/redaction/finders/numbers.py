"""Phone numbers, ID and passport numbers, cards, accounts, number plates and IP addresses.

A number is found by its shape, or by a cue such as `tel.` or 账号 just before it. The libraries
then say which kind it is. A number with a wrong check digit is still someone's, so it is found too.
"""

import ipaddress
import re
from collections.abc import Iterator

import regex

from hmmcore.analysis import Span
from hmmcore.redaction.searching import SearchableText
from hmmcore.text.identifiers import DATE_OR_AMOUNT, IDENTIFIER, numbers_in

SURE, UNSURE = 1.0, 0.5
"""These stand for probabilities, which a shape does not have: they put the unsure up for review."""

CUES = {
    "PHONE": (
        r"(?:tele|cell)?phone|tel|mobile|mob|cell|fax|ext|extension|whatsapp",
        "电话|手机|座机|传真|分机|热线|联系方式",
    ),
    "ID": (
        r"id|ssn|social security|passport|licen[cs]e|national insurance|nhs|mrn|medical record"
        r"|nric|(?:employee|student|patient|staff|badge|tax) (?:no|number)",
        "身份证|身份号|证件|护照|驾驶证|驾照|通行证|社保|医保|学号|工号|病历号|病案号|住院号|门诊号",
    ),
    "CARD": (
        r"card|cc|cvv|cvc|pin|ending(?: in| with)?|ends (?:in|with)",
        "卡号|银行卡|信用卡|尾号",
    ),
    "ACCOUNT": (
        r"account|acct|a/c|iban|routing|sort code|policy (?:no|number)",
        "账号|帐号|账户|帐户|户号",
    ),
    "HANDLE": ("qq", "微信|扣扣"),
    "PLATE": ("plate|registration (?:no|number)", "车牌|号牌|牌照"),
    "ADDRESS": ("zip|zip ?code|post(?:al)? ?code", "邮编|邮政编码"),
}
"""These English and Chinese words announce a number of each label."""

# These are matched backwards from the start of a number, in folded text.
_CUE = regex.compile(
    "(?r)(?:{})".format(
        "|".join(rf"(?P<{label}>(?<![a-z])(?:{en})|{zh})" for label, (en, zh) in CUES.items())
    )
    + r"(?P<named>\.? ?(?:numbers?|no\.?|num|nr\.?|#|号码|号))?"
    r"(?P<linked>[ .]?(?:is|was|为|是|:))?[\s:#(]{0,4}"
)
_LETTERS_BEFORE = regex.compile(r"(?r)(?<![a-z\d])(?:[a-z\d]{0,20}[a-z]|(?P<prefix>[a-z]{1,4}-))")
_LETTERS_AFTER = re.compile(
    r" ?(?:x|ext\.? ?|转)\d{1,5}|[a-z][a-z\d]{0,20}+|\([\da]\)"
    r"|[ -]\d{0,3}x(?![a-z\d])"  # This is the last group of a Chinese ID number.
)
_UNIT = re.compile(
    r" ?(?:[万亿吨个人名次件条天年月日点分秒岁米股斤台家份亩]|平方|公[里斤]|千[克米瓦]"
    r"|(?:k?m|kg|[kmg]b|people|times|units|shares|bytes|tons|years|days|hours|minutes)\b)"
)
_DAY = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])(?:[0-2]\d(?:[0-5]\d){1,2})?")
_RANGE = re.compile(r"([1-9]\d{0,12}) ?- ?([1-9]\d{0,12})")
_YEAR, _THOUSANDS_GO_ON = re.compile(r"(?:19|20)\d\d"), re.compile(r",\d{3}\b|%")
_LOCAL_IP = re.compile(r"(?:10|127)(?:\.\d{1,3}){3}")
_OF_PHONES = re.compile(
    r"\b(?:call|phone|ring|dial|text|sms|messag|answer|reach|number)|电话|拨打|致电|号码"
)
_ROUND = re.compile(r"\d{1,9}000|\d{1,3}(?:[ .]\d{3})*[ .]\d00")
_CHINESE_MOBILE = re.compile(r"1[3-9]\d{9}(?<!00000)")
_SOCIAL_SECURITY = re.compile(r"\d{3}([- ])\d\d\1\d{4}")
_CARD = re.compile(r"\d+|\d{4,6}(?:[ -]\d{1,9})+")
_NOT_DIGITS = re.compile(r"\D")
# Each of these is tried only where a number stands, and may start a little before it.
_IBAN = re.compile(
    r"[a-z]{2}\d\d(?: [a-z]{4}(?= ))?(?:[ -](?=[a-z]{0,3}\d)[a-z\d]{4}){2,7}(?: \d{1,3}\b)?"
)
_MASKED = re.compile(r"\d{3,6}[ -]?[*x×]{3,12}(?:[ -][*x×]{4}){0,2}[ -]?\d{2,4}x?")
_UUID = re.compile(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b")
_INSURANCE = re.compile(r"(?<![A-Za-z])[A-Z]{2} \d\d \d\d \d\d [A-D]\b")
_CHINESE_PLATE = re.compile(
    r"[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼] ?[a-z][ ·.-]?"
    r"(?=[a-z]{0,4}[\d*×])(?:[a-z\d*×]{5,6}|[a-z\d]{4}[挂学警港澳])(?![a-z\d])"
)
_LATIN_PLATE = re.compile(r"\b(?:[A-Z]{2}\d\d ?[A-Z]{3}|[1-9][A-Z]{3}\d{3})\b")
_AFTER_A_PLATE_CUE = re.compile(r"[A-Z\d]{1,8}(?:[ -][A-Z\d]{2,4}){0,2}\b")
_CAPITALS_BEFORE = regex.compile(r"(?r)\b[A-Z]{1,3} ")
_IPV6 = re.compile(r"(?<![\w:])(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}(?![\w:])", re.ASCII)
_SPOKEN = re.compile("[零一二三四五六七八九幺](?: ?[零一二三四五六七八九幺]){7,}")
_IN_A_SHAPE = frozenset("abcdefghijklmnopqrstuvwxyz*×:")
# These count digits.
_FEWEST_AFTER_A_CUE, _FEWEST_IN_A_SERIAL, _FEWEST_ALONE, _DIGITS_OF_INSURANCE = 3, 6, 7, 6
_NEARBY = 45


def find_numbers(searched: SearchableText) -> Iterator[Span]:
    """Yields spans that may overlap, such as an IBAN and the digits inside it."""
    text, folded = searched.text, searched.folded
    for start, end, digits, shape in numbers_in(searched.codes).tolist():
        before, after = folded[start - 1 : start], folded[end : end + 1]
        is_in_more = before in _IN_A_SHAPE or after in _IN_A_SHAPE
        if is_in_more or digits == _DIGITS_OF_INSURANCE:
            yield from _special_shapes(searched, start, end)
        is_worth_reading = digits >= _FEWEST_AFTER_A_CUE or (digits and is_in_more)
        if is_worth_reading and (span := _read(searched, start, end, digits, shape)):
            yield span
    patterns = {_CHINESE_PLATE: "PLATE", _SPOKEN: "NUMBER"} if searched.has_chinese else {}
    for pattern, label in patterns.items():
        for match in pattern.finditer(folded):
            yield Span(*match.span(), text[match.start() : match.end()], label, SURE)


def _read(searched: SearchableText, start: int, end: int, digits: int, shape: int) -> Span | None:
    """Returns the identifier that has the number from `start` to `end`, if there is one."""
    text, folded = searched.text, searched.folded
    first, last, cued = _with_letters(searched, start, end)
    whole, probability = folded[first:last], SURE
    is_found: object
    if shape == DATE_OR_AMOUNT:
        # A phone number may happen to stand before 元旦 or Europe.
        is_found = digits >= _FEWEST_ALONE and (cued or _CHINESE_MOBILE.fullmatch(whole))
    elif shape != IDENTIFIER and _UNIT.match(folded, end):
        is_found = False
    elif cued == "PLATE" and (plate := _AFTER_A_PLATE_CUE.match(text, first)):
        is_found, last = True, max(last, plate.end())
    elif cued:
        is_found = len(whole) >= _FEWEST_AFTER_A_CUE and not _THOUSANDS_GO_ON.match(folded, end)
    elif first < start:
        is_found = len(_NOT_DIGITS.sub("", whole)) >= _FEWEST_IN_A_SERIAL
    elif shape == IDENTIFIER:
        is_found = not _DAY.fullmatch(whole)
    else:
        probability = UNSURE
        is_found = (digits >= _FEWEST_ALONE and not _is_ordinary(whole)) or _LOCAL_IP.fullmatch(
            whole
        )
        if digits >= _FEWEST_IN_A_SERIAL and not _DAY.fullmatch(whole):
            is_found = is_found or _OF_PHONES.search(folded, max(start - _NEARBY, 0), start)
    if not is_found:
        return None
    return Span(
        first, last, text[first:last], _kind_of(whole, cued, searched.has_chinese), probability
    )


def _with_letters(searched: SearchableText, start: int, end: int) -> tuple[int, int, str | None]:
    """Widens a number to the letters that belong to it. Also returns the label of its cue."""
    text, folded, first = searched.text, searched.folded, start
    if letters := _LETTERS_BEFORE.match(folded, 0, start):
        is_word = letters["prefix"] and not text[letters.start() : start].isupper()
        first = start if is_word or _CUE.fullmatch(letters[0]) else letters.start()
    last = ending.end() if (ending := _LETTERS_AFTER.match(folded, end)) else end
    cue = _CUE.match(folded, 0, first)
    capitals = not cue and _CAPITALS_BEFORE.match(text, 0, first)
    if capitals and (cue := _CUE.match(folded, 0, capitals.start())):
        first = capitals.start()
    if not cue or (_YEAR.fullmatch(folded, first, last) and not (cue["named"] or cue["linked"])):
        return first, last, None
    return first, last, next(label for label in CUES if cue[label])


def _special_shapes(searched: SearchableText, start: int, end: int) -> Iterator[Span]:
    """Yields the identifiers in which letters or signs stand between the groups of digits."""
    text, folded, near = searched.text, searched.folded, max(start - 3, 0)
    matches = [
        (_IBAN.match(folded, max(start - 2, 0)), "ACCOUNT", SURE),
        (_UUID.search(folded, max(start - 35, 0), end + 35), "NUMBER", UNSURE),
        (_MASKED.match(folded, start), "NUMBER", SURE),
        (_INSURANCE.match(text, near), "ID", SURE),
        (_LATIN_PLATE.search(text, near, end + 7), "PLATE", UNSURE),
    ]
    if folded.count(":", max(start - 12, 0), end + 12) > 1:
        for match in _IPV6.finditer(folded, max(start - _NEARBY, 0), end + _NEARBY):
            if match.start() <= start < match.end() and _is_ip_address(match[0]):
                matches.append((match, "IP", SURE))
    for found, label, probability in matches:
        if found:
            yield Span(*found.span(), text[found.start() : found.end()], label, probability)


def _is_ordinary(number: str) -> bool:
    """Tells whether a number reads as a round figure, a range or a row of scores."""
    if number.count(".") == 3 and _is_ip_address(number):
        return False
    if ends := _RANGE.fullmatch(number):
        low, high = map(int, ends.groups())
        return low < high and (low % 10 == high % 10 == 0 or high < 1.2 * low)
    lengths = list(map(len, _NOT_DIGITS.split(number)))
    is_row = 1 in lengths[1:] or (max(lengths) <= 2 and len(lengths) > 4)
    return is_row or bool(_ROUND.fullmatch(number) or _DAY.fullmatch(number))


def _is_ip_address(string: str) -> bool:
    try:
        ipaddress.ip_address(string)
    except ValueError:
        return False
    return True


def _kind_of(number: str, cued: str | None, in_chinese: bool) -> str:
    """Returns a number's label, by a check that it passes, or else by its cue or its shape."""
    # These take longer to import than a short text takes to redact, and many texts have no number.
    import phonenumbers
    from stdnum import iban, luhn
    from stdnum.cn import ric

    digits = _NOT_DIGITS.sub("", number)
    if number.count(".") == 3 and _is_ip_address(number):
        return "IP"
    compact = number.replace(" ", "").replace("-", "")
    if len(compact) == 18 and (ric.is_valid(compact) or _DAY.fullmatch(compact[6:14])):
        return "ID"
    if cued:
        return cued
    if number[0].isalpha():
        return "ACCOUNT" if len(number) >= 15 and iban.is_valid(number) else "ID"
    if _SOCIAL_SECURITY.fullmatch(number):
        return "ID"
    is_dialled = number[0] in "+(0"
    is_long = not is_dialled and 12 <= len(digits) <= 19 and _CARD.fullmatch(number)
    if is_long and (len(digits) >= 15 or luhn.is_valid(digits)):
        return "CARD"
    regions = ("CN", "US") if in_chinese else ("US", "CN", "GB")
    is_phone = any(phonenumbers.is_possible_number_string(number, region) for region in regions)
    return (
        "PHONE"
        if is_phone and len(digits) <= 15 and (len(digits) > 9 or not number.isdigit())
        else "NUMBER"
    )
