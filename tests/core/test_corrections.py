import pytest

import hmmcore
from hmmcore.corpus.data import Corpus, Sentence
from hmmcore.corrections import learn, least_certain, unlearnable


def words(*lines):
    sentences = []
    for line in lines:
        spans, text = [], ""
        for word in line.split():
            spans.append((len(text), len(text := text + word), None))
        sentences.append(Sentence(list(text), spans))
    return Corpus.from_sentences("words", sentences)


@pytest.fixture(params=["context", "textbook"])
def base(request):
    lines = ["我们 研究 生命 的 起源", "他们 喜欢 云 和 山", "我们 计算 面积", "今天 天气 很 好"]
    return hmmcore.train(words(*lines * 40), kind=request.param)


def test_a_correction_takes_effect_in_other_sentences_too(base):
    corrected = words("今天 天气 很 好 他们 喜欢 云计算 和 山")
    text = "".join(corrected[0].tokens)
    assert "云计算" not in base.cut(text)
    taught = learn(base, corrected)
    assert taught.cut(text) == ["今天", "天气", "很", "好", "他们", "喜欢", "云计算", "和", "山"]
    assert "云计算" in taught.cut("我们研究云计算")
    assert taught.cut("我们研究生命的起源") == base.cut("我们研究生命的起源")


def test_what_was_right_already_counts_only_once(base):
    before = base.word_counts()
    after = learn(base, words("今天 天气 很 好 他们 喜欢 云计算")).word_counts()
    assert after["今天"] == before["今天"] + 1
    assert after["云计算"] > 1


def test_corrections_that_contradict_each_other_end_after_a_few_attempts(base):
    fractions = []
    taught = learn(base, words("研究生 命", "研究 生命"), progress=fractions.append)
    assert taught.cut("研究生命") in (["研究生", "命"], ["研究", "生命"])
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_sentences_are_ranked_by_their_least_certain_span(base):
    analysis = base.analyze("今天天气很好。我们喜欢甲乙丙丁。")
    doubts = least_certain(analysis)
    assert len(doubts) == 2 and doubts[0].probability <= doubts[1].probability
    weakest = min(analysis.spans, key=lambda span: span.probability)
    assert doubts[0][:3] == (weakest.probability, weakest.start, weakest.end)
    assert least_certain(base.analyze(" \n")) == []


@pytest.mark.parametrize(
    ("name", "text", "pins", "lost"),
    [
        ("zh-words", "我买了iPhone15手机", [(3, 9, None)], ["iPhone", "15"]),
        ("zh-words", "我们学习语言", [(1, 3, None)], []),
        ("en-news", "We met Blue Harbor.", [(7, 11, "ORG")], []),
        ("en-news", "We met BlueHarbor.", [(7, 11, "ORG")], ["Blue"]),
    ],
)
def test_what_rules_decide_cannot_be_learned(name, text, pins, lost):
    model = hmmcore.load(name)
    assert [span.text for span in unlearnable(model, text, model.spans(text, pins=pins))] == lost
