"""Collections, their chapters, and their index in Python."""

import pytest

from hmmcore import Collection, Decision, Dictionary, Method
from hmmcore.collection.outline import chapters_of, short_title
from hmmcore.dictionary.merges import headings_in, merge_line
from hmmcore.documents import read_collection

BODY = "\n\nIt was a long and quiet day in the house.\n\n"


def titles(**files):
    content = read_collection((f"{name}.txt", text.encode()) for name, text in files.items())
    chapters = chapters_of(content.text, content.headings, content.files)
    return [short_title(chapter.title) for chapter in chapters]


def test_chapters_of_several_volumes_are_told_apart():
    volume = f"CHAPTER I{BODY}CHAPTER II. The ball{BODY}"
    plain = ["CHAPTER I", "CHAPTER II"]

    def within(*volumes):
        return [f"{name} · {chapter}" for name in volumes for chapter in plain]

    assert titles(book=volume) == plain
    assert titles(book=f"VOLUME I\n\n{volume}VOLUME II\n\n{volume}") == within(
        "VOLUME I", "VOLUME II"
    )
    single = f"Preface{BODY}VOLUME I\n\nCHAPTER I{BODY}VOLUME II\n\nCHAPTER I{BODY}"
    assert titles(book=single) == ["Preface", "VOLUME I · CHAPTER I", "VOLUME II · CHAPTER I"]
    assert titles(first=volume, second=volume) == within("first", "second")
    assert titles(book=volume * 3) == within("1", "2", "3")
    chinese = ["第一卷 第三回", "第一卷 第四回", "第二卷 第三回"]
    assert titles(book="".join(f"{title} 题目{BODY}" for title in chinese)) == chinese


@pytest.mark.parametrize("kind", [list, iter, lambda texts: dict(zip("abc", texts, strict=True))])
def test_an_index_leads_back_to_each_text(kind):
    collection = Collection(kind(["北京很大。", "", "我爱北京，也爱上海。"]))
    index = collection.index()
    starts, _ = index.places(beijing := index.entries[0])
    assert (beijing.text, starts.tolist()) == ("北京", [0, collection.starts[2] + 2])
    assert index.shared_paragraphs(beijing, index.search("上海")) == [1]


@pytest.mark.parametrize("texts", ["", [], [""], {}])
def test_nothing_has_an_empty_index(texts):
    assert Collection(texts).index(Method(discover=True)).entries == []


def test_a_decision_outranks_the_dictionary():
    given = Dictionary(["apple\tPER", "pear 0", "apple tree\tORG"])
    decisions = [Decision("entities", name, "label", "LOC") for name in ("apple", "pear")]
    spans = Method("en-news", given, decisions=decisions).spans("an apple, a pear, an apple tree")
    assert [span.label for span in spans] == ["LOC", "LOC", "ORG"]


@pytest.mark.parametrize("order", [iter, reversed])
def test_a_long_chain_of_merges_and_a_circle_each_end_at_one_heading(order):
    # Following the chain anew from each of its names would take minutes.
    lines = [merge_line(f"n{number}", f"n{number + 1}") for number in order(range(50_000))]
    assert set(headings_in("\n".join(lines)).values()) == {"n50000"}
    circle = [merge_line(*pair) for pair in order(["ab", "bc", "ca", "da"])]
    headings = headings_in("\n".join(circle))
    assert (len(headings), len(set(headings.values()))) == (3, 1)
