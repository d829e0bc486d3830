"""What the built-in entity models make of text as people type it, and the evidence they read."""

from itertools import accumulate

import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.model.loading import assemble
from hmmcore.scoring.tags import PLACES
from hmmcore.scoring.word_classes import CLASS_SETS
from models.lists import recent_names

READINGS = {
    "活动从2026/3/9开始，到2026-03-21 18:30结束。": "2026/3/9 DATE, 2026-03-21 DATE, 18:30 TIME",
    "1987年4月2号是她的生日，下周二去看她。": "1987年4月2号 DATE, 下周二 DATE",
    "别玩了，6点要出门。": "6点 TIME",
    "一共花了¥2,150.00，不算贵。": "¥2,150.00 MONEY",
    "Lisa Su上个月在台北会见了Nvidia和AMD的工程师。": "Lisa Su PER, 台北 LOC, Nvidia ORG, AMD ORG",
    "记者周一楠报道，赵一鸣说今天会来。": "周一楠 PER, 赵一鸣 PER",
    "冯骥说游戏销量破千万。": "冯骥 PER",
    "医生给他开了二甲双胍和阿司匹林肠溶片。": "",
    "这家店的杨枝甘露很好喝。": "",
    "众人都笑了．王夫人便走了．": "王夫人 PER",
}
IN_ENGLISH = "She moved from 北京 to 上海 last year with 王小明."


def reading(name, text):
    return ", ".join(f"{span.text} {span.label}" for span in hmmcore.load(name).spans(text))


@pytest.mark.parametrize("name", ["zh-news", "auto"])
@pytest.mark.parametrize("text", READINGS)
def test_typed_chinese(name, text):
    assert reading(name, text) == READINGS[text]


@pytest.mark.parametrize("name", ["auto", "en-news", "zh-news"])
def test_chinese_names_in_an_english_sentence(name):
    assert reading(name, IN_ENGLISH) == "北京 LOC, 上海 LOC, 王小明 PER"


@pytest.mark.parametrize("text", READINGS)
def test_entities_end_where_words_do(text):
    ends = {0, *accumulate(map(len, hmmcore.load("zh-words").cut(text)))}
    assert all({span.start, span.end} <= ends for span in hmmcore.load("zh-news").spans(text))


def test_no_example_here_rests_on_a_typed_name():
    typed = [n for lang in ("chinese", "english") for ns in recent_names(lang).values() for n in ns]
    assert len(typed) > 50
    assert [name for name in typed if name in "".join([*READINGS, IN_ENGLISH])] == []


def test_characters_that_were_never_seen_are_seldom_entities():
    assert len(hmmcore.load("zh-news").spans("".join(map(chr, range(0x20000, 0x200C8))))) < 10


def marks_of(model, text):
    classes = CLASS_SETS[model.classes]
    marks = model.scorers.marks(model.reader.read(text).tokens).tolist()
    return "".join(PLACES[mark % 4] for mark in marks), [classes.names[m // 4] for m in marks]


def test_a_listed_name_of_several_words_is_marked_as_one():
    assert hmmcore.load("zh-words").cut("南洋理工大学") != ["南洋理工大学"]
    places, classes = marks_of(hmmcore.load("zh-news"), "在南洋理工大学")
    assert (places, classes[0], classes[1].split()[-1]) == ("SBMMMME", "p", "ORG")


def test_a_space_parts_words_only_between_letters_or_digits():
    model = hmmcore.load("zh-news")
    assert marks_of(model, "qzx qzxqzx") == ("BMEBMMMME", ["short Latin"] * 3 + ["long Latin"] * 6)
    assert marks_of(model, "2024 年") == marks_of(model, "2024年")


def test_a_space_in_a_corpus_is_counted_as_it_will_be_read():
    def counts(text, end):
        corpus = Corpus.from_sentences("entities", [Sentence(text, [(2, end, "DATE")])])
        return hmmcore.train(corpus).scorers.read_counts()

    spaced, plain = counts("我在2024 年来的", 8), counts("我在2024年来的", 7)
    assert spaced.items[:, 1:].tolist() == plain.items[:, 1:].tolist()


def test_a_small_model_finds_listed_names_that_its_corpus_lacks():
    places, things = ["德国", "巴西", "广州", "肯尼亚"], ["苹果", "音乐", "足球", "巧克力"]
    sentences = [Sentence(f"我喜欢{place}。", [(3, 3 + len(place), "LOC")]) for place in places]
    sentences += [Sentence(f"我喜欢{thing}。", []) for thing in things]
    model = hmmcore.train(Corpus.from_sentences("entities", sentences))
    assert [span.text for span in model.spans("我喜欢挪威。我喜欢绘画。")] == ["挪威"]


def test_a_model_of_split_names_passes_its_classes_on_as_a_base():
    corpus = Corpus.from_sentences("entities", [Sentence("王小明来了", [(0, 3, "PER")])])
    new = hmmcore.train(corpus)
    description = new.description._replace(whole_names=False, classes="split-names")
    earlier = assemble(description, new.scorers.read_counts)
    assert marks_of(new, "王小明来了")[0] == "BMESS"
    further = hmmcore.train(corpus, base=earlier)
    assert marks_of(further, "王小明来了")[0] == "SBESS"


@pytest.mark.parametrize("name", ["zh-news", "zh-pos"])
def test_a_name_is_explained_whether_or_not_the_model_reads_word_classes(name):
    terms = hmmcore.explain(hmmcore.load(name), "他住在挪威。", 3, 5).to_dict()["terms"]
    assert ("a known place name" in str(terms)) == (name == "zh-news")
