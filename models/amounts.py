"""Chinese dates, times, money and quantities, made up in the forms that people type."""

import random
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta

from cn2an import an2cn

_NUMERALS = ["一", "两", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]


def typed_amounts(times: int) -> Mapping[str, list[str]]:
    """By label, `times` of each form."""
    chance, amounts = random.Random(0), defaultdict[str, list[str]](list)

    def one_of(choices: str) -> str:
        return chance.choice(choices.split("|"))

    for _ in range(times):
        day = date(1950, 1, 1) + timedelta(chance.randrange(30_000))
        y, m, d = day.year, day.month, day.day
        weekday = one_of("周|周|星期|礼拜") + one_of("一|二|三|四|五|六|日")
        amounts["DATE"] += [
            *(f"{y}/{m}/{d}", f"{day:%Y/%m/%d}", f"{day:%Y-%m-%d}", f"{y}-{m}-{d}", f"{y}.{m}.{d}"),
            *(f"{y}年{m}月{d}{one_of('日|号')}", f"{m}月{d}号", f"{day:%Y年%m月%d日}", weekday),
            *(one_of("上|下|本|这") + weekday, one_of("上|下|这个|下个|上个") + weekday),
            f"{one_of('本|下|下个|上个|这个')}月{d}{one_of('日|号')}",
        ]
        hour, minute = chance.randrange(1, 13), chance.randrange(60)
        half = one_of("早上|上午|中午|下午|晚上|凌晨|今晚|明早|昨晚|傍晚")
        spoken, past = _NUMERALS[hour - 1], one_of(f"||半|整|钟|{minute}分|{minute:02}|一刻")
        amounts["TIME"] += [
            *(f"{2 * hour - 1}:{minute:02}", f"{hour:02}:{minute:02}:{d:02}", f"{hour}点"),
            *(f"{half}{hour}:{minute:02}", f"{half}{hour}点{past}", f"{hour}点{past}"),
            *(f"{half}{spoken}点{one_of('|半|钟')}", f"{spoken}点{one_of('半|钟|一刻|十分|二十')}"),
        ]
        whole = int(10 ** chance.uniform(0.5, 6))
        price, sign = whole + chance.randrange(100) / 100, one_of("¥|¥|￥|$|€|£")
        large = f"{whole % 1000 / 10:g}{one_of('万|亿')}"
        amounts["MONEY"] += [
            *(f"{sign}{whole}", f"{sign}{price:,.2f}", f"{sign}{price % 1000:.2f}"),
            *(f"{sign}{whole:,}", f"{one_of('RMB|RMB |USD |US$|HK$|¥ |$')}{whole}"),
            *(f"{whole % 1000}{one_of('块|块钱|多块|元')}", f"{price:,.2f}元", f"{whole:,}元"),
            one_of("人民币|") + an2cn(round(whole, -chance.randrange(len(str(whole)))), "rmb"),
            *(f"{m}块{hour % 9 + 1}", large + one_of("元|美元|欧元|块|港元|日元|英镑")),
            spoken[0].replace("十", "两") + one_of("百|千|万") + one_of("块|块钱|多块|元"),
        ]
        number = one_of(f"{whole % 1000}|{price % 100:.1f}")
        amounts["QUANTITY"] += [
            number + one_of("kg|g|mg|ml|L|km|cm|mm|GB|TB|mAh|W|℃|°C|%|%"),
            number + one_of("公斤|斤|克|毫克|毫升|公里|厘米|英寸|平米|摄氏度|毫安"),
            f"{m}{one_of('吨|吨|千克|米|升|亩|平方米|公里|公斤')}",
            spoken + one_of("斤|斤|公斤|公里|米|吨|亩|升"),
        ]
    return amounts
