"""Word counts, their filters, keywords, and the words that set groups apart."""

import math
import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore import Collection, Dictionary, Method, WordFilter, count_words
from hmmcore.collection.groups import distinctive_words, rows_by_group
from hmmcore.errors import InputError
from hmmcore.frequencies.keywords import rank_keywords
from hmmcore.frequencies.stop_words import STOP_WORDS, read_stop_words
from hmmcore.text.characters import fold

COUNTS = Counter({"的": 9, "。": 8, " ": 7, "熊猫": 2, "熊貓": 3, "GPU": 1, "ｇｐｕ": 1, "吃": 4})


def rank_counts(counts, keep=None):
    return [(word, count) for word, _, count in (keep or WordFilter()).tally.rank(counts)]


def distinctive(groups, n=20):
    """Each group is one row, which has its words so many times."""
    rows = Collection(" ".join(counts.elements()) for counts in groups.values())
    index = rows.index(Method(dictionary=Dictionary(["海景"])))
    return distinctive_words(index, {name: [row] for row, name in enumerate(groups)}, n)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [("熊貓", 5), ("吃", 4), ("GPU", 2)]),
        ({"stop_words": ["熊猫", "Gpu"]}, [("的", 9), ("吃", 4)]),
        ({"min_length": 2, "max_length": 2}, [("熊貓", 5)]),
        ({"punctuation": True, "max_length": 1}, [("。", 8), ("吃", 4)]),
    ],
)
def test_filters_and_spellings(options, expected):
    assert rank_counts(COUNTS, WordFilter(**options)) == expected


def test_no_stop_word_is_counted_or_ranked_in_any_script():
    words = Counter([*STOP_WORDS, "什麼", "這麼", "THE", "量子"])
    assert rank_counts(words) == [("量子", 1)]
    assert [k.word for k in rank_keywords(words, hmmcore.load("zh-words"))] == ["量子"]


def test_function_words_are_not_keywords():
    found = [k.word for k in hmmcore.keywords("你在做什么？为什么这么晚还不睡？我在研究量子计算。")]
    assert "量子" in found[0]
    assert not [word for word in found if "么" in word]


def test_a_word_that_folds_is_weighed_by_its_count_in_training(tmp_path):
    (tmp_path / "a.txt").write_text("著名 学者\n" * 50 + "熊猫 吃 竹子\n", encoding="utf-8")
    corpus = hmmcore.read_corpus(tmp_path / "a.txt")
    ranked = rank_keywords(["著名", "学者", "熊猫"], hmmcore.train(corpus))
    weights = {k.word: k.weight for k in ranked}
    assert weights["著名"] == weights["学者"] < weights["熊猫"]


def test_parts_of_speech_filter_counts_and_keywords():
    text = "我们喜欢北京的学生。"
    assert count_words(text, keep=WordFilter(pos=["places", "v"])) == [("喜欢", 1), ("北京", 1)]
    assert [k.word for k in hmmcore.keywords(text, keep=WordFilter(pos=["nouns"]))] == ["学生"]
    with pytest.raises(InputError, match="no part of speech called “noun”"):
        count_words(text, keep=WordFilter(pos=["noun"]))


def test_stop_words_are_read_however_they_are_listed():
    listed = read_stop_words("京东\r\n\r\n快递，物流 东西\n".encode("gbk"), b"New York")
    assert {"京东", "快递", "物流", "东西", "New York"} <= set(listed)


def test_groups_are_set_apart_by_frequent_differences_and_not_by_rare_ones():
    groups = {
        "5": Counter({"满意": 80, "酒店": 100, "海景": 2, "失望": 3, "的": 900}),
        "1": Counter({"满意": 5, "酒店": 100, "失望": 80}),
    }
    found = distinctive(groups)
    assert [word.word for word in found["5"]] == ["满意", "海景"]
    assert [(w.word, w.count, w.elsewhere) for w in found["1"]] == [("失望", 80, 3)]
    observed_and_expected = (80, 41.5), (3, 41.5), (105, 143.5), (182, 143.5)
    ratio = 2 * sum(seen * math.log(seen / expected) for seen, expected in observed_and_expected)
    assert found["1"][0].score == pytest.approx(ratio)


def test_a_word_that_only_one_group_uses_comes_before_a_shared_one():
    groups = {
        "hotels": Counter({"酒店": 9000, "服务": 9000, "价格": 9000}),
        "books": Counter({"服务": 4000, "价格": 90_000}),
    }
    assert distinctive(groups, 1)["hotels"][0].word == "酒店"


def test_rows_are_grouped_in_the_order_of_their_numbers():
    assert list(rows_by_group(["10", "2", "", " 2"]).items()) == [("2", [1, 3]), ("10", [0])]
    for names in ["a", "a", ""], map(str, range(101)):
        with pytest.raises(InputError, match="Group by"):
            rows_by_group(names)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("熊猫貓的aAＡ1。 😀", max_size=2), max_size=60))
def test_counts_are_those_of_folding_each_word(words):
    kept = [fold(word) for word in words if any(map(str.isalnum, word))]
    expected = Counter(key for key in kept if key not in STOP_WORDS)
    found = rank_counts(Counter(words))
    assert {fold(word): count for word, count in found} == expected
    assert [count for _, count in found] == sorted(expected.values(), reverse=True)


def test_amounts_and_addresses_are_counted_but_are_no_keywords():
    others = ["2024年", "-1.5万元", "第三", "十几个", "50%", "a@b.org", "http://a.cn", "WWW.a.cn"]
    words = ["5G", "三星", "万一", "年月", "@熊猫", "カメラ", "c/c++"]
    assert len(rank_counts(Counter(others + words))) == len(others + words)
    assert {k.word for k in rank_keywords(others + words, hmmcore.load("zh-words"))} == set(words)


def test_a_filter_that_was_used_can_be_sent_to_another_process():
    keep = WordFilter(stop_words=["熊猫"])
    assert keep.key_of("熊貓") is None
    assert pickle.loads(pickle.dumps(keep)).key_of("GPU") == "gpu"
