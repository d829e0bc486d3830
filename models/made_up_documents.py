"""Made-up sentences of judgments, contracts and office chat, which no labelled corpus has."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from hmmcore.corpus import Sentence
from hmmcore.dictionary.surnames import DOUBLE_SURNAMES, SINGLE_SURNAMES

from . import lexicons
from .amounts import typed_amounts
from .chinese_lists import addresses, brands, listed
from .lists import recent
from .sources import Corpora

_LABELS = {"OFFICER": "PER", "MATE": "PER", "BRAND": "ORG", "SHORT": "ORG", "COURT": "ORG"}
_COMMON_SURNAMES, _FEWEST_BEARERS = 100, 25
# The commonest given names of one character.
_GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超霞平刚辉玲鹏华飞鑫波斌宇浩凯健俊帆旭宁龙林欢阳亮成建峰红燕"
    "萍颖婷雪琳晶倩璐佳丹慧莉楠悦爽瑶薇昊晨博睿航翔威雷松彬坤哲凡毅岩蕾露洁琴梅兰莹媛婧菲萌"
)
_REGION = re.compile(".{2,3}[市县区]")


def documents(corpora: Corpora, how_many: int) -> Iterator[Sentence]:
    """Fills in the templates of `recent/legal.toml`. The tokens are characters."""
    templates, writer = recent("legal")["sentences"].splitlines(), _Writer.of(corpora)
    for number in range(how_many):
        text, spans = "", []
        for place, piece in enumerate(re.split("[{}]", templates[number % len(templates)])):
            written = writer.write(piece) if place % 2 else piece
            if piece.isupper() and place % 2:
                spans.append((len(text), len(text + written), _LABELS.get(piece, piece)))
            text += written
        yield Sentence(text, spans)


@dataclass
class _Writer:
    """A writer makes up whatever a template names."""

    words: dict[str, list[str]]
    chance: random.Random = field(default_factory=lambda: random.Random(0))
    last_brand: str = ""
    last_trade: str = ""

    @classmethod
    def of(cls, corpora: Corpora) -> "_Writer":
        folder, surnames = corpora / "names", sorted(set(SINGLE_SURNAMES))
        places = [name.chinese for name in lexicons.proper_names(folder) if name.label == "LOC"]
        regions = list(filter(_REGION.fullmatch, places))
        cities = {region[:-1] for region in regions if region[-1] == "市"}.intersection(places)
        people = lexicons.thuocl(folder, "people")
        initials = Counter(name[0] for name in lexicons.name_list(folder, "chinese_ancient_names"))
        common = sorted(lexicons.common_words().difference(addresses()))
        frequent = [word for word in lexicons.frequent_words()[:8000] if len(word) > 1]
        tags = lexicons.jieba_tags()
        words = {
            "surname": [
                *SINGLE_SURNAMES[:_COMMON_SURNAMES] * 4,
                *sorted(name for name, times in initials.items() if times >= _FEWEST_BEARERS),
                *re.findall("..", DOUBLE_SURNAMES),
            ],
            "given": [name[1:] for name in people if len(name) <= 3 and name[0] in surnames],
            "wordlike": [word for word in common if len(word) == 2 and word[0] in surnames],
            "brand": [name for name in brands(corpora) if len(name) <= 3],
            "BRAND": listed("chinese", "names")["ORG"],
            "verb": [word for word in frequent if tags.get(word) == "v"],
            "noun": [word for word in frequent if tags.get(word) in ("n", "vn")],
            "region": regions,
            "province": [name for name in places if re.fullmatch(".{2,3}省", name)],
            "city": sorted(cities) + 20 * ["北京", "上海", "深圳", "广州", "中国", "天津", "集团"],
        }
        written = listed("legal", "words") | listed("legal", "parts")
        return cls({**words, **written, **typed_amounts(200)})

    def write(self, kind: str) -> str:
        match kind:
            case "PER":
                return self._person()
            case "OFFICER":
                is_word = self.chance.random() < 0.3
                return self._any("wordlike") if is_word else self._any("surname", "given")
            case "ORG":
                return self._company()
            case "SHORT":
                ending = self.chance.choice(
                    ["", "公司", "公司", self.last_trade[-2:], "集团", "股份"]
                )
                return self.last_brand + ending
            case "COURT":
                in_full = (
                    self._any("province", "region") + self.chance.choice(["", "中级"]) + "人民法院"
                )
                return self.chance.choice([in_full, *[self._any("region", "authority")] * 2])
            case "MATE":
                return self._colleague()
            case "LOC":
                return self._any("region")
        return self._any(kind)

    def _any(self, *kinds: str) -> str:
        return "".join(self.chance.choice(self.words[kind]) for kind in kinds)

    def _person(self) -> str:
        given, choose = self._any("given"), self.chance.choice
        ordinal = choose("甲甲乙乙丙丁戊己")
        hidden = ["某"] * 9 + ["某某"] * 6 + ["某" + ordinal] * 3 + ["某" + given[-1]] * 2
        hidden += ["某" + choose("1123"), choose([given[0] + "某", ordinal, "某某" + ordinal])]
        return self._any("surname") + choose([*hidden, given, given, given, given])

    def _colleague(self) -> str:
        choose = self.chance.choice
        surname, given = choose(SINGLE_SURNAMES[:_COMMON_SURNAMES]), choose(_GIVEN)
        familiar = [surname + choose("总总总姐哥工叔"), choose("小小老") + surname]
        return choose([*familiar, *[surname + given] * 3, surname + self._any("given")])

    def _company(self) -> str:
        """Half of the names are on no list, as most that a user meets are not."""
        choose = self.chance.choice
        brand = choose([self._any("brand"), self._any("brand")[0] + self._any("brand")[-1]])
        city, form = self._any("city"), self._any("form")
        trade = self._any(*choose([["trade"]] * 4 + [["noun", "trade"], ["noun", "noun"]]))
        self.last_brand, self.last_trade = brand, trade
        place = choose([f"（{city}）"] * 4 + [f"({city})"])
        region = choose([city.replace("集团", ""), self._any("region")])
        return choose(
            [
                *[region + brand + trade + form] * 3,
                *[brand + place + trade + form, brand + trade + place + form] * 2,
                brand + trade + form,
                brand + choose(["银行股份有限公司", trade + form]) + region + self._any("branch"),
                region + brand + choose(["投资中心", "合伙企业"]),
                choose([region, ""]) + choose(["某", "某某"]) + trade + choose([form, "公司"]),
            ]
        )
