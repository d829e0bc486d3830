"""Lines and labels that do not belong in a corpus are reported, and not learned."""

import pytest

from hmmcore.corpus import check_corpus

CUT = "他 来到 了 北京 。\n中华人民共和国 成立 了 。\n风速 是 十 米/s 。\n" * 4


def checked(text):
    return check_corpus([("corpus.txt", text.encode())])


@pytest.mark.parametrize(
    "line", ["他走了。", "迈向充满希望的新世纪", "好，我去。", "我们用Open Door认证检查这所学校"]
)
def test_an_uncut_line_is_left_out(line):
    check = checked(CUT + line)
    assert [problem.line for problem in check.problems] == [13] and len(check.corpus) == 12


@pytest.mark.parametrize("line", ["中华人民共和国", "新华社", "中国人民银行 行长", "他 走 了。"])
def test_a_short_line_of_words_is_kept(line):
    assert not checked(CUT + line).problems


@pytest.mark.parametrize("line", ["他/r 爱/v 北京/ns 。/w", "他_PN 爱_VV 北京_NR 。_PU"])
def test_a_tagged_line_among_spaced_ones_gives_its_words(line):
    check = checked(CUT + line)
    assert [problem.line for problem in check.problems] == [13]
    assert list(check.corpus) == list(checked(CUT + "他 爱 北京 。").corpus)


@pytest.mark.parametrize("slip", ["PRE", "PEER", "PR"])
def test_a_rare_label_that_is_nearly_a_common_one_is_reported(slip):
    rows = "Ann I-PER\nleft O\n\n" * 9 + f"Bob I-{slip}\nleft O\nParis I-LOC\n"
    (problem,) = checked(rows).problems
    assert problem.line == 28 and "slip for “PER”" in str(problem)


def test_a_prefix_on_the_outside_tag_makes_no_label():
    rows = b"Ann B-PER\nsaw B-O\nthe I-O\nsea O\n"
    assert check_corpus([("a.txt", rows)]).corpus.labels == ("PER",)
