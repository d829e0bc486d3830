"""Whole names, search mode, keywords and parts of speech."""

import pytest

import hmmcore
from hmmcore import Dictionary
from hmmcore.errors import InputError
from hmmcore.model.whole_names import join_name_spans, join_names
from hmmcore.parts_of_speech import TAG_NAMES

NEWS = "记者王小明采访了 李华。"


@pytest.fixture
def words():
    return hmmcore.load("zh-words")


def test_whole_names_join_the_surname_and_change_nothing_else(words):
    assert words.cut(NEWS)[:3] == ["记者", "王", "小明"]
    whole = words.cut(NEWS, whole_names=True)
    assert whole == ["记者", "王小明", "采访", "了", " ", "李华", "。"]
    assert words.cut_many([NEWS, ""], whole_names=True) == [whole, []]


def test_tokens_agree_with_a_joined_name(words):
    analysis = join_names(words.analyze(NEWS))
    assert analysis.spans[1][:4] == (2, 5, "王小明", None)
    for token, state in zip(analysis.tokens[2:5], "BME", strict=True):
        assert token.state == max(token.probabilities, key=token.probabilities.get) == state
        assert sum(token.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("entry", ["小明", "王|小明"])
def test_the_dictionary_outranks_whole_names(words, entry):
    assert words.cut(NEWS, Dictionary([entry]), whole_names=True)[1:3] == ["王", "小明"]


def test_a_pinned_cut_outranks_whole_names(words):
    pins = [(3, 3, "cut")]
    spans = join_name_spans(NEWS, words.spans(NEWS, pins=pins), pins=pins)
    assert [span.text for span in spans] == ["记者", "王", "小明", "采访", "了", "李华", "。"]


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
    ("entry", "tag"), [("北京 nz", "nz"), ("北京 5 nz", "ns"), ("云计算 5 nz", "nz")]
)
def test_an_entry_tags_its_word_if_forced_or_unseen(entry, tag):
    word = entry.split()[0]
    spans = hmmcore.load("zh-pos").spans(f"我爱{word}。", Dictionary([entry]))
    assert spans[2][2:4] == (word, tag)
