"""The built-in models on judgments, contracts, brands, histories and Cantonese."""

from itertools import product

import pytest

import hmmcore
from models.chinese_lists import listed


def found(text, name="auto", **options):
    return [(span.text, span.label) for span in hmmcore.load(name).spans(text, **options)]


def words(text):
    return hmmcore.load("zh-words").cut(text)


@pytest.mark.parametrize("name", ["孙某某", "吴某甲", "郑某", "庞某乙", "上官某", "柯某某"])
@pytest.mark.parametrize(
    "sentence",
    ["被告人{}伙同他人盗窃。", "被害人{}报案。", "警方随后联系了{}的家人。", "{}不服，提出申诉。"],
)
def test_a_name_with_mou_is_one_word_and_one_person(sentence, name):
    assert name in words(sentence.format(name))
    assert found(sentence.format(name)) == [(name, "PER")]


def test_an_officer_of_a_court_may_have_a_common_word_for_a_name():
    assert found("审判长方可，书记员安然") == [("方可", "PER"), ("安然", "PER")]
    assert found("经批准方可入内，大家安然无恙。") == []


@pytest.mark.parametrize(
    ("company", "short"),
    [
        ("岚峰（杭州）网络科技有限公司", "岚峰科技"),
        ("栖霖医疗器械(无锡)股份有限公司", "栖霖医疗"),
        ("重庆渡川物流有限责任公司", "渡川公司"),
    ],
)
@pytest.mark.parametrize(
    "sentence", ["甲方为{}（以下简称“{}”）。", "经与{}（下称{}）协商，同意延期。"]
)
def test_a_company_and_the_short_name_that_a_contract_gives_it(sentence, company, short):
    assert found(sentence.format(company, short)) == [(company, "ORG"), (short, "ORG")]


@pytest.mark.parametrize(
    ("sentence", "brand"),
    [
        *product(
            ["{}", "{}的股价都涨了。", "{}发布了新款机器人。"],
            ["英伟达", "泡泡玛特", "宇树", "拼多多"],
        ),
        ("我在{}买的。", "拼多多"),
    ],
)
def test_a_brand_is_the_same_word_and_body_alone_and_in_a_sentence(sentence, brand):
    assert brand not in str([listed("chinese", table) for table in ("names", "long_names")])
    assert brand in words(sentence.format(brand))
    assert found(sentence.format(brand)) == [(brand, "ORG")]


@pytest.mark.parametrize("name", ["孟尝君", "子路", "晏子", "蔺相如"])
@pytest.mark.parametrize("sentence", ["{}曰：“善。”", "{}曰：“未可。”", "“{}曰：吾不复见子矣。”"])
def test_no_name_holds_the_word_for_saying(sentence, name):
    text, auto = sentence.format(name), hmmcore.load("auto")
    for dictionary in None, hmmcore.Dictionary([f"{name} PER"]), auto.discover([text] * 5):
        assert found(text, dictionary=dictionary) == [(name, "PER")]


def test_soldiers_titles_and_pronouns_are_no_people_of_a_book():
    story = (
        "秦兵围城，赵奢谓众曰：“汝等勿惧。”或曰：“主公何不早降？”赵奢曰：“吾等受国厚恩。”\n"
        "魏兵亦至，主公大怒曰：“汝等何敢如此！”于是赵奢引兵击之，秦兵大败。\n"
    ) * 12
    spans = found(story, dictionary=hmmcore.load("auto").discover(story))
    assert {text for text, label in spans if label == "PER"} == {"赵奢"}


def test_a_reign_date_an_office_a_person_and_a_place():
    assert found("乾隆十六年，湖廣總督阿里袞至武昌。") == [
        ("乾隆十六年", "DATE"),
        ("湖廣總督", "OFFICE"),
        ("阿里袞", "PER"),
        ("武昌", "LOC"),
    ]
    assert ("春秋", "BOOK") in found("少好学，尤善《春秋》，州郡辟之，皆不就。")


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("永乐三年，帝遣使至西洋，诸国皆入贡。", "zh-classical"),
        ("項王乃悲歌慷慨，左右皆泣，莫能仰視。", "zh-classical"),
        ("他在杭州的一家公司工作。", "zh-news"),
        ("王维", "zh-news"),
        ("当事人对其主张负有举证责任，但法律另有规定者除外。", "zh-news"),
        ("佢哋聽日返香港。", "zh-news"),
    ],
)
def test_auto_says_which_model_it_chose(text, model):
    assert hmmcore.load("auto").analyze(text).model == model


def test_a_short_sentence_follows_its_text_and_a_plain_one_does_not():
    history, auto = "太祖闻之大怒，遂引兵攻之，三日而克，尽诛其党。", hmmcore.load("auto")
    assert auto.analyze("李存孝至。").model == "zh-news"
    assert auto.analyze(history + "李存孝至。").model == "zh-classical"
    assert ("清华大学", "ORG") in found(history * 3 + "我们今天在清华大学讨论了这个问题。")


@pytest.mark.parametrize(
    ("text", "label"), [("少府乃献之于上，帝大悦。", "ORG"), ("太守是个什么官？", "OFFICE")]
)
def test_auto_takes_a_pin_with_any_of_its_labels_in_any_sentence(text, label):
    assert found(text, pins=[(0, 2, label)])[0] == (text[:2], label)
    with pytest.raises(hmmcore.InputError):
        found(text, pins=[(0, 2, "FRUIT")])


@pytest.mark.parametrize(
    "cut",
    ["佢哋 琴日 喺 旺角 食 咗 飯 。", "我哋 聽日 去 邊度 睇 戲 呀 ？", "点解 你 唔 钟意 佢 嘅 ？"],
)
def test_cantonese_has_its_words_and_no_people_in_its_particles(cut):
    text = cut.replace(" ", "")
    assert words(text)[:4] == cut.split()[:4]
    assert "PER" not in dict(found(text)).values()


def test_cantonese_has_parts_of_speech_and_mandarin_keeps_its_own():
    tags = [label for _, label in found("佢哋琴日喺旺角食咗飯。", "zh-pos")]
    assert tags == ["r", "t", "p", "ns", "v", "u", "n", "w"]
    tags = dict(found("他说的话我们这个系都知道。", "zh-pos"))
    assert (tags["话"], tags["系"]) == ("n", "n")


def test_a_word_that_starts_many_brands_does_not_take_the_next_verb():
    assert words("熊猫吃竹子。") == ["熊猫", "吃", "竹子", "。"]
    assert [words(text)[0] for text in ("小猫吃鱼。", "老王很忙。")] == ["小猫", "老王"]
