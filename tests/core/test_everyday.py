"""Whole names, search mode, keywords and parts of speech."""

import re

import pytest

import hmmcore
from hmmcore import Dictionary
from hmmcore.errors import InputError
from hmmcore.parts_of_speech import TAG_NAMES
from hmmcore.scoring.surnames import flags_surnames
from hmmcore.training.fitting import _counts_to_start_from

NEWS = "记者王小明采访了 李华。"


@pytest.fixture
def words():
    return hmmcore.load("zh-words")


def test_names_are_whole_unless_split(words):
    whole = words.cut(NEWS)
    assert whole == ["记者", "王小明", "采访", "了", " ", "李华", "。"]
    assert words.cut_many([NEWS, ""]) == [whole, []]
    split = words.cut(NEWS, whole_names=False)
    assert split[:5] == ["记者", "王", "小明", "采访", "了"]
    for model in words, hmmcore.load("zh-pos"):
        assert model.analyze(NEWS).spans[1].text == "王小明"
        assert model.analyze(NEWS, whole_names=False).spans[1].text == "王"
        assert model.spans(NEWS, whole_names=False)[1].text == "王"


def test_a_pinned_cut_or_an_entry_outranks_whole_names(words):
    assert words.cut(NEWS, Dictionary(["小明"]))[1:3] == ["王", "小明"]
    assert words.cut(NEWS, Dictionary(["王|小明"]))[1:3] == ["王", "小明"]
    assert [span.text for span in words.spans(NEWS, pins=[(3, 3, "cut")])][1:3] == ["王", "小明"]


def test_search_mode_gives_inner_words_before_the_long_one(words):
    assert words.cut_for_search("科学院 2024 iPhone") == [
        "科学",
        "学院",
        "科学院",
        "2024",
        "iPhone",
    ]


def test_search_mode_finds_dictionary_entries_inside_a_word(words):
    terms = words.cut_for_search("云计算平台", Dictionary(["云计算平台", "云计算"]))
    assert terms == ["计算", "平台", "云计算", "云计算平台"]


def test_keywords_favour_what_is_frequent_here_and_rare_elsewhere():
    text = "熊猫是中国的动物。我们在2024年看了熊猫，熊猫吃竹子。中国很大，中国有问题。"
    ranked = hmmcore.keywords(text)
    found = [keyword.word for keyword in ranked]
    assert (ranked[0].word, ranked[0].count) == ("熊猫", 3)
    assert found.index("竹子") < found.index("中国")
    assert not {"的", "我们", "2024年", "。"} & set(found)
    assert hmmcore.keywords(text, n=2) == ranked[:2]


def test_keywords_count_both_scripts_and_cases_as_one():
    assert [(k.word, k.count) for k in hmmcore.keywords("熊貓，熊貓，熊猫。GPU, gpu, the")] in (
        [("熊貓", 3), ("GPU", 2)],
        [("GPU", 2), ("熊貓", 3)],
    )


def test_keywords_of_nothing_and_from_the_wrong_model():
    assert hmmcore.keywords(" ，。") == []
    with pytest.raises(InputError):
        hmmcore.keywords("北京", model=hmmcore.load("zh-news"))


def test_parts_of_speech_have_names():
    spans = hmmcore.load("zh-pos").spans("我爱北京。")
    assert [(span.text, span.label) for span in spans] == [
        ("我", "r"),
        ("爱", "v"),
        ("北京", "ns"),
        ("。", "w"),
    ]
    assert str(TAG_NAMES["ns"]) == "place name"


@pytest.mark.parametrize(
    ("entry", "tag"), [("北京 nz", "nz"), ("北京 5 nz", "ns"), ("雾计算 5 nz", "nz")]
)
def test_an_entry_tags_its_word_if_forced_or_unseen(entry, tag):
    word = entry.split()[0]
    spans = hmmcore.load("zh-pos").spans(f"我爱{word}。", Dictionary([entry]))
    assert spans[2][2:4] == (word, tag)


@pytest.mark.parametrize("name", ["王 小明", "王小明"])
def test_a_users_model_cuts_names_as_its_corpus_does(name, words, tmp_path):
    lines = f"记者 {name} 采访 了 我们 。\n{name} 说 很 好 。\n"
    (tmp_path / "words.txt").write_text(lines, encoding="utf-8")
    (tmp_path / "tags.txt").write_text(re.sub(r"(\S+)", r"\1/n", lines), encoding="utf-8")
    tagger = hmmcore.train(hmmcore.read_corpus(tmp_path / "tags.txt", task="tags"))
    other = name.replace("王", "赵").replace("小明", "国强")
    text = f"记者{other.replace(' ', '')}报道"
    assert [span.text for span in tagger.spans(text)][1:-1] == other.split()
    names = [name.replace("王", surname) for surname in "王李张刘陈"]
    (tmp_path / "words.txt").write_text("".join(lines.replace(name, n) for n in names), "utf-8")
    counts = _counts_to_start_from(words, hmmcore.read_corpus(tmp_path / "words.txt"))
    assert flags_surnames(counts) == (" " not in name)


def test_one_cut_that_looks_like_a_surname_changes_no_other_name(words, tmp_path):
    (tmp_path / "words.txt").write_text("这 事 归 李 管 。\n记者 王 小明 说 。\n" * 9, "utf-8")
    assert flags_surnames(_counts_to_start_from(words, hmmcore.read_corpus(tmp_path / "words.txt")))
