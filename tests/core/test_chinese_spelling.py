"""Chinese as PDFs, text recognition and contracts spell it."""

import random
import unicodedata

import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.text.characters import PAIRS, fold

SENTENCES = [
    "马老师在长沙工作",
    "黄小龙从青岛飞到西安看风车。",
    "他去了北京大学。",
    "韦文生在厦门见了齐白石。",
]
RADICALS = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0x2F00, 0x2FD6)}
RADICALS |= dict(zip("马长黄龙青飞西风车韦门见齐", "⻢⻓⻩⻰⻘⻜⻄⻛⻋⻙⻔⻅⻬", strict=True))


def places(name, text):
    return [(span.start, span.end, span.label) for span in hmmcore.load(name).spans(text)]


@pytest.mark.parametrize("name", ["zh-words", "zh-pos", "auto"])
@pytest.mark.parametrize("text", SENTENCES)
def test_radicals_read_as_the_characters_that_they_look_like(name, text):
    copied = text.translate(str.maketrans(RADICALS))
    assert copied != text
    assert places(name, copied) == places(name, text) != []


def test_every_radical_and_compatibility_ideograph_folds_to_a_character():
    twins = [chr(code) for code in (*range(0x2E81, 0x2E9A), *range(0x2E9B, 0x2EF4))]
    twins += [*RADICALS.values(), *map(chr, range(0xF900, 0xFA0E))]
    assert set(fold("".join(twins))).isdisjoint(twins)


@pytest.mark.parametrize("space", [" ", "\u3000"])
@pytest.mark.parametrize("text", SENTENCES)
def test_a_line_that_is_spaced_out_has_the_entities_of_the_plain_line(text, space):
    expected = [(2 * start, 2 * end - 1, label) for start, end, label in places("auto", text)]
    assert places("auto", space.join(text)) == expected != []


@pytest.mark.parametrize(
    "text", ["他去了北京 大学。", "他 去 了 北 京\n大 学 。", "他 去 北 京\t大 学"]
)
def test_any_other_space_between_chinese_characters_ends_an_entity(text):
    assert [span.text.replace(" ", "") for span in hmmcore.load("auto").spans(text)] == ["北京"]


@pytest.mark.parametrize("date", ["2029/11/3", "2031-01-09", "3/11/2029", "2029.11.3"])
@pytest.mark.parametrize("around", ["有效期到{}为止", "{}前交", "第{}期", "截至{}", "于{}至{}年审"])
def test_a_date_in_figures_is_a_word_by_itself(around, date):
    assert hmmcore.load("zh-words").cut(around.format(date, date)).count(date) == around.count("{")


def model_taught(*marked):
    sentences = [Sentence(f"有{text}吗", [(1, 1 + len(text), label)]) for text, label in marked]
    return hmmcore.train(Corpus.from_sentences("entities", sentences * 3))


def test_no_entity_holds_half_a_pair():
    model = model_taught(("青禾（苏州）有限公司", "ORG"), ("苏州", "LOC"), ("青禾", "ORG"))
    chance, pieces = random.Random(0), ["青禾", "苏州", "有限公司", "有", *"（）（）“”《》"]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=8)) + "青禾(苏州)有限公司"
        for span in model.spans(text) + model.analyze(text, hmmcore.Dictionary([])).spans:
            for opener, closer in zip(PAIRS[::2], PAIRS[1::2], strict=True):
                assert span.text.count(opener) == span.text.count(closer), text
    assert [span.text for span in model.spans("有青禾（苏州）有限公司吗")] == [
        "青禾（苏州）有限公司"
    ]


@pytest.mark.parametrize(
    "marked", [("《长夜》", "BOOK"), ("钙（儿童）片", "DRUG"), ("青禾（筹）", "ORG")]
)
def test_a_model_keeps_the_marks_that_its_corpus_has_in_spans(marked):
    assert [span.text for span in model_taught(marked).spans(f"有{marked[0]}吗")] == [marked[0]]
