import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import hmmcore
from hmmcore.errors import InputError
from hmmcore.model.editions import FOLDER


def found(name, text):
    return [(span.text, span.label) for span in hmmcore.load(name).analyze(text).spans]


def test_a_company_a_person_and_a_place():
    assert found("en-news", "Apple was founded by Steve Jobs in Cupertino.") == [
        ("Apple", "ORG"),
        ("Steve Jobs", "PER"),
        ("Cupertino", "LOC"),
    ]


@pytest.mark.parametrize("retype", [str.lower, str.upper])
def test_names_are_found_whatever_the_letter_case(retype):
    expected = [(retype("angela merkel"), "PER"), (retype("paris"), "LOC")]
    assert found("en-news", retype("angela merkel visited paris")) == expected


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (
            "2024年3月5日下午3点，他花了200元买了5公斤大米",
            ["2024年3月5日", "下午3点", "200元", "5公斤"],
        ),
        (
            "2025 年 3 月 5 日上午 9:30 付 300 元买 2 吨煤",
            ["2025 年 3 月 5 日", "上午 9:30", "300 元", "2 吨"],
        ),
        (
            "On 5 March 2024 at 3:30 pm she paid $1.2 million for 40 hectares.",
            ["5 March 2024", "3:30 pm", "$1.2 million", "40 hectares"],
        ),
    ],
)
def test_dates_times_money_and_quantities_are_whole(text, spans):
    assert found("auto", text) == list(
        zip(spans, ["DATE", "TIME", "MONEY", "QUANTITY"], strict=True)
    )


def test_a_mixed_text_gets_entities_in_both_languages():
    text = "Angela Merkel visited Paris.\n李明在杭州工作。"
    analysis = hmmcore.load("auto").analyze(text, pins=[(29, 31, "ORG")])
    assert [(text[span.start : span.end], span.label) for span in analysis.spans] == [
        ("Angela Merkel", "PER"),
        ("Paris", "LOC"),
        ("李明", "ORG"),
        ("杭州", "LOC"),
    ]
    assert analysis.posteriors.sum(axis=1) == pytest.approx(1.0)


def test_traditional_characters_get_the_entities_of_simplified_ones():
    traditional, simplified = (
        "張偉在臺灣大學見了來自紐約的陳華。",
        "张伟在台湾大学见了来自纽约的陈华。",
    )
    first, second = (hmmcore.load("zh-news").analyze(t).spans for t in (traditional, simplified))
    assert len(first) == 4
    assert [span._replace(text="") for span in first] == [s._replace(text="") for s in second]


def test_tags_are_in_the_scheme_of_the_corpus():
    assert hmmcore.load("en-news").tag(["Steve", "Jobs", "left"]) == ["B-PER", "I-PER", "O"]
    assert hmmcore.load("zh-resume").tag(list("汉族，")) == ["B-RACE", "E-RACE", "O"]
    assert hmmcore.load("zh-words").tag(list("我爱北京")) == ["S", "S", "B", "E"]
    assert hmmcore.load("zh-news").tag(["我", "爱", "北京"]) == ["O", "O", "B-LOC"]
    assert hmmcore.load("en-news").tag([]) == []


@pytest.mark.parametrize("name", hmmcore.BUILT_IN)
def test_each_model_has_a_card_and_pickles_by_name(name):
    model = hmmcore.load(name)
    assert all(
        model.card[part] for part in ("summary", "corpora", "labels", "scores", "weaknesses")
    )
    assert {row["label"] for row in model.card["labels"]} <= set(model.graph.shown_names)
    assert pickle.loads(pickle.dumps(model)) is model


def test_the_models_are_small_enough_to_commit():
    assert sum(file.stat().st_size for file in FOLDER.glob("*.npz")) < 36e6


def test_threads_share_a_model():
    words = hmmcore.load("zh-words")
    texts = [f"第{n}个人来到了北京天安门{'好' * (n % 7)}" for n in range(400)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(words.cut, texts)) == words.cut_many(texts)


@pytest.mark.parametrize("wrong", [b"bytes", None, ["北京"]])
def test_what_is_not_text_is_a_type_error(wrong):
    with pytest.raises(TypeError):
        hmmcore.load("zh-words").cut(wrong)
    with pytest.raises(TypeError):
        hmmcore.load("en-news").tag([wrong])


@pytest.mark.parametrize("text", ["北京", "中华人民共和国" * 3, "北京。" * 4000])
def test_compiled_calls_leak_no_references(text):
    words, entities = hmmcore.load("zh-words"), hmmcore.load("zh-news")

    def references():
        pieces, tags = words.cut(text), entities.tag(text[:50])
        return [sys.getrefcount(thing) for thing in (pieces, pieces[0], tags, tags[0], text)]

    references()
    assert references() == references()
    assert references()[0] == references()[2] < 5


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: hmmcore.load("zh-words").cut_many("北京很大"), TypeError),
        (lambda: hmmcore.load("zh-words").cut("北京", ["北京"]), TypeError),
        (lambda: hmmcore.load("zh-words").analyze("北京", ["北京"]), TypeError),
        (lambda: hmmcore.load("auto").analyze(None), TypeError),
        (lambda: hmmcore.load("auto").tag("Steve Jobs"), TypeError),
        (lambda: hmmcore.load("en-news").tag(["Steve", "", "Jobs"]), InputError),
    ],
)
def test_a_likely_slip_is_refused_and_not_answered(call, error):
    with pytest.raises(error):
        call()


def test_auto_tags_tokens_that_can_be_read_only_once():
    assert hmmcore.load("auto").tag_many([iter(["Steve", "Jobs"])]) == [["B-PER", "I-PER"]]


@pytest.mark.parametrize(
    "text", ["lol that was amazing 🔥🔥🔥", "Ligo 👨‍🔬 ✅", "low ★★★ good", "哈哈哈😂你说得对★★★"]
)
def test_emoji_are_in_no_entity(text):
    assert [name for name, _ in found("auto", text) if not name.isalpha()] == []


def test_an_emoji_can_still_be_pinned_or_learned_as_an_entity():
    assert hmmcore.load("en-news").spans("I like 🍎", pins=[(7, 8, "ORG")])[0].text == "🍎"
    sentence = hmmcore.corpus.Sentence(["I", "like", "🍎"], [(2, 3, "FRUIT")])
    model = hmmcore.train(hmmcore.Corpus.from_sentences("entities", [sentence] * 5))
    assert [span.label for span in model.spans("I like 🍎")] == ["FRUIT"]
