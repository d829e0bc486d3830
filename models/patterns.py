"""Dates, times, quantities and money, for the training corpora that do not mark them.

The recipe labels its corpora with these patterns, and the models learn from the labels. English
dates and money follow the conventions of the `worldwide` corpus: "last" and "about" stay outside.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache

Labelled = tuple[int, int, str]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _with_plurals(text: str) -> frozenset[str]:
    return frozenset(word + ending for word in text.split() for ending in ("", "s"))


# English words are listed in lower case, except where only their case tells them from others.
MONTHS = _words(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
WEEKDAYS = _with_plurals("monday tuesday wednesday thursday friday saturday sunday")
NUMBER_WORDS = _words(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
MAGNITUDES = _with_plurals("hundred thousand million billion trillion lakh crore") | _words(
    "mn bn mln bln tn mil bil"
)
CURRENCY_SIGNS = _words("$ € £ ¥ ₹ ₩ ₡ ₵ ₦ ₱ ₽ ₺ ₪ ฿ US$ C$ A$ HK$ S$ NZ$ T$ Z$")
CURRENCY_CODES = _words(
    "USD EUR GBP JPY CNY RMB INR AUD CAD CHF HKD SGD AED SAR EGP KES NGN ZAR BRL KRW GHS MNT "
    "Rs Rp RM SR QR Dh Dhs LE Tk Ksh KSh Sh Shs KD BD R"
)
CURRENCIES = _with_plurals(
    "dollar euro pound cent rupee peso franc dinar dirham riyal rial shekel shilling rouble ruble "
    "cedi lira peseta guilder zloty forint ringgit rupiah naira taka"
) | _words("yuan yen baht rand renminbi colones kronor kroner reais pence sterling lire bucks")
UNITS = (
    _with_plurals(
        "metre meter kilometre kilometer centimetre centimeter millimetre millimeter mile yard "
        "hectare acre gram kilogram milligram kilo tonne ton ounce litre liter millilitre "
        "milliliter gallon barrel bushel watt kilowatt megawatt gigawatt volt degree knot calorie "
        "byte kilobyte megabyte gigabyte terabyte km kg lb"
    )
    | _words("foot feet inch inches cm mm ft mg ml oz ha mph kph km/h kmh bpd sqm")
    | _words("kw mw gw kwh mwh gwh kv hz khz mhz ghz kb mb gb tb ° ℃ ℉ celsius fahrenheit")
)
DAY_HALVES = _words("am pm a.m p.m")
TIME_ZONES = _words("gmt utc est edt cst cdt pst pdt cet cest bst ist jst kst")

# Each token is reduced to one letter, and the patterns are written over those letters.
_LETTERS_BY_WORD = {
    word: letter
    for letter, words in {
        "M": MONTHS,
        "W": WEEKDAYS,
        "w": NUMBER_WORDS,
        "g": MAGNITUDES,
        "$": CURRENCY_SIGNS,
        "c": CURRENCY_CODES,
        "C": CURRENCIES,
        "U": UNITS,
        "P": DAY_HALVES,
        "Z": TIME_ZONES,
        "K": _words("o'clock o’clock"),
        "N": _words("noon midnight midday"),
        "X": _words("christmas easter"),
        "q": _words("square cubic metric nautical sq"),
        "u": _words("US U.S. HK NT NZ GH N S Canadian Australian Indian Swiss"),
        "%": _words("% percent pct"),
        "v": _words("won"),
        "Y": _words("century"),
        "p": _words("per"),
        "f": _words("of"),
        "t": _words("to"),
        "-": _words("- –"),
        ",": _words(","),
        ".": _words("."),
    }.items()
    for word in words
}
_LETTERS_BY_SHAPE = re.compile(
    r"""(?P<y>(?:1[5-9]|20)\d\d)
      | (?P<d>0?[1-9]|[12]\d|3[01])
      | (?P<o>[123]?\d(?:st|nd|rd|th))
      | (?P<D>(?:1[5-9]|20)\d(?:0s|\d[-/](?:\d\d){1,2}|\d-\d\d-\d\d)
           |\d\d?/\d\d?/(?:\d\d){1,2}|\d\d\.\d\d\.\d{4})
      | (?P<T>\d\d?(?:[:.]\d\d)?\ ?[ap]\.?m\.?)
      | (?P<h>(?:[01]?\d|2[0-3]):[0-5]\d)
      | (?P<r>\d\d?-\d\d?)
      | (?P<n>\d+(?:[.,/-]\d+)*)
      | (?P<s>[mbk])
      | (?P<F>[cf])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_AMOUNT = r"(?:[ydrn]|w(?:-?w)?)(?:-?g)*"
_ENGLISH = re.compile(
    rf"""(?P<MONEY> (?:u?\$|c\.?) [ydrn] (?:[-t][ydn](?=g))? (?:g+|s)? C?
                  | (?:{_AMOUNT}s?|g+f?) -? (?:u?C|c(?![ydrn])|(?<=g)v) )
       | (?P<QUANTITY> {_AMOUNT} (?:-? (?:q\.?)? U (?:U|F)? | % | pC) | [ydn]s )
       | (?P<TIME> (?:[hdnw]P | T | [dw]K | d?N) Z? | [hny]Z | h )
       | (?P<DATE> (?:W,?)? (?: [dor] f? M (?:\.?,?y)? | M \.? [dor] (?![gU%]) (?:,?y)? )
                 | M (?:[.f]?y)? | W | D | XW? | oY | y (?![gU%C]) )
    """,
    re.VERBOSE,
)


@cache
def _letter(token: str) -> str:
    word = token.removesuffix(".") or token
    if token in ("may", "march", "mar", "august"):
        return " "
    if letter := _LETTERS_BY_WORD.get(token) or _LETTERS_BY_WORD.get(word):
        return letter
    shape = _LETTERS_BY_SHAPE.fullmatch(token)
    return _LETTERS_BY_WORD.get(word.lower()) or (shape and shape.lastgroup) or " "


def label_english(tokens: Sequence[str]) -> list[Labelled]:
    """(first token, one past the last, label) of each match."""
    letters = "".join(map(_letter, tokens))
    return [(*match.span(), str(match.lastgroup)) for match in _ENGLISH.finditer(letters)]


CHINESE_NUMERALS = "〇○零一二两三四五六七八九十百千万亿"
CHINESE_CURRENCIES = _words(
    "元 块钱 美元 美金 美分 欧元 日元 港元 港币 英镑 法郎 马克 卢布 卢比 韩元 澳元 加元 新元 "
    "新台币 台币 人民币 比索 里拉 泰铢 第纳尔 瑞士法郎 新加坡元 元人民币 元港币 元新台币 "
    "元钱 角钱 毛钱 分钱"
)
CHINESE_UNITS = _words(
    "米 千米 公里 厘米 毫米 微米 纳米 公分 英里 英尺 英寸 海里 华里 尺 寸 "
    "平方米 平米 平方公里 平方千米 平方厘米 平方英尺 公顷 亩 英亩 "
    "立方米 立方厘米 升 公升 毫升 加仑 桶 "
    "克 千克 毫克 公斤 斤 吨 磅 盎司 克拉 瓦 千瓦 兆瓦 千瓦时 伏 千伏 毫安 赫兹 马力 分贝 "
    "摄氏度 ℃ °C 千卡 大卡 km kg cm mm ml mg GB TB MB"
)


def _any_of(words: Collection[str]) -> str:
    return "(?:{})".format("|".join(sorted(words, key=lambda word: (-len(word), word))))


_DIGIT = "[〇○零一二三四五六七八九]"
_SMALL = r"(?:\d{1,2}|[二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_NUMBER = (
    r"(?:\d+(?:[.．·,]\d+)*[十百千万亿多余]*"
    rf"|[数几上]?[{CHINESE_NUMERALS}][{CHINESE_NUMERALS}几多余]*(?:点{_DIGIT}+[百千万亿]*)?)"
)
_RANGE = rf"{_NUMBER}(?:[-—－~～至到]{_NUMBER})?"
_YEAR = rf"(?:公元前?\d{{1,4}}|[12１２]\d{{3}}|[一二]{_DIGIT}{{3}}|0\d|\d\d(?=年{_SMALL}月))年"
_MONTH = rf"(?:农历)?(?:{_SMALL}|[元正腊])月份?"
_DAY = rf"(?:{_SMALL}[日号]|初{_SMALL}|[上中下]旬|二?十{_DIGIT}(?![个次名位人年天]))"
_PART_OF_DAY = (
    "(?:凌晨|清晨|早晨|早上|上午|中午|下午|傍晚|晚上|晚间|夜里|半夜|深夜|午夜|[今昨明][早晚]|早|晚)"
)
_MINUTES = rf"(?:零?{_SMALL}分(?:{_SMALL}秒)?|[半整钟]|[一三]刻|[0-5]\d(?!\d))"
_CLOCK = r"[012０１２]?\d[:：][0-5０-５]\d(?:[:：]\d\d)?(?!\d)"
_HOUR = "(?:[两三四五六七八九]|十[一二]?)"
_CHINESE = re.compile(
    rf"""(?<![\d.．{CHINESE_NUMERALS}第]) (?:
         (?P<DATE> {_YEAR} (?:{_MONTH}{_DAY}?)? | {_MONTH}{_DAY}? | \d{{1,2}}日
                 | [12]\d{{3}} [-/.] \d\d? [-/.] \d\d?
                 | (?:[本上下]|[这上下]个)月 {_SMALL}[日号]
                 | (?:{_SMALL}世纪)? {_SMALL}年代 | {_SMALL}世纪
                 | (?:本|[这上下]个?)? (?:(?:星期|礼拜|周) [一二三四五六日] | 星期天 | 礼拜天) )
       | (?P<TIME> (?![早晚]一点) {_PART_OF_DAY} (?:{_SMALL}[点时]{_MINUTES}? | {_CLOCK})
                 | {_SMALL}[点时]{_MINUTES} | \d{{1,2}}时(?!间) | {_CLOCK}
                 | (?:[1-9１-９]|[12１２]\d)点 (?!要求|意见|建议|希望|[伤经属体生法攻\d])
                 | {_HOUR}点 (?=多|左右|之?前|以[前后]|[就才到至]|开[始会门]|起床|[上下]班) )
       | (?P<MONEY> (?:人民币|港币|新台币)? {_RANGE} {_any_of(CHINESE_CURRENCIES)} (?:{_SMALL}角)?
                  | (?:(?:US|HK|NT)?[$＄]|[¥￥€£]|RMB|USD) {_NUMBER} 元?
                  | {_NUMBER} (?:RMB|rmb)
                  | (?:\d[\d.]*[百千万多]* | {_DIGIT}?[两几]?[十百千万][{CHINESE_NUMERALS}几多]*) 块
                    (?:\d(?!\d))? (?![金银奖牌砖石板地灵糖肉玉电的]) )
       | (?P<QUANTITY> {_RANGE} (?:{_any_of(CHINESE_UNITS)} | [%％‰] | 个百分点)
                     | 百分之 {_NUMBER} )
    )""",
    re.VERBOSE,
)


def label_chinese(text: str, boundaries: Collection[int] | None = None) -> list[Labelled]:
    """(start, end, label) of each match, in characters.

    Given the offsets at which words start or end, a match that would split a word is left out:
    一元 in 一元化, 周一 in 四周一片.
    """
    edges = None if boundaries is None else {0, len(text), *boundaries}
    return [
        (*match.span(), str(match.lastgroup))
        for match in _CHINESE.finditer(text)
        if edges is None or edges.issuperset(match.span())
    ]
