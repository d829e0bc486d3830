import pickle
import random
import tracemalloc

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore import Corpus, Dictionary
from hmmcore.corpus import Sentence
from hmmcore.dictionary.entries import entry_line
from hmmcore.dictionary.findings import Finding
from hmmcore.errors import LimitError
from hmmweb.commands import main

DEEDS = "笑道：“好。”", "听了，点头。", "忙问是谁。", "便回房去了。", "叹了一口气。", "说：“走。”"
OPENINGS = "", "", "", "只见", "次日，", "于是", "不料", "原来"
ENGLISH = "Mrs. Ada Wexcombe sat down. Wexcombe said no. We went to Wexcombe for advice."


def story(*people, lines=240):
    choose = random.Random(0).choice
    return "\n".join(choose(OPENINGS) + choose(people) + choose(DEEDS) for _ in range(lines))


STORY = story("张文远", "李秀兰", "王守业", "赵青", "拂晓") + "\n林拂晓也来了。"
SERVANTS = "\n".join(f"{who}小厮{deed}" for who in ("一个", "那", "两个", "这") for deed in DEEDS)


def people_in(text, dictionary=None):
    return [s.text for s in hmmcore.load("zh-news").spans(text, dictionary) if s.label == "PER"]


@pytest.fixture(scope="module")
def found():
    return hmmcore.load("zh-news").discover([STORY, SERVANTS])


def test_a_name_that_the_model_misses_is_found_by_its_neighbours(found):
    times = STORY.count("拂晓") - 1
    assert people_in(STORY).count("拂晓") < times / 4
    assert people_in(STORY, found).count("拂晓") > 0.75 * times
    (finding,) = [each for each in found.findings if each.text == "拂晓"]
    assert (finding.label, finding.count) == ("PER", people_in(STORY, found).count("拂晓"))
    assert 0.5 < finding.confidence < 1
    assert "拂晓" in found


def test_a_finding_is_evidence_and_breaks_no_longer_name(found):
    def chance(text):
        analysis = hmmcore.load("zh-news").analyze(text, found)
        return analysis.posteriors[text.index("晓"), list(analysis.states).index("PER")]

    assert chance("战斗从深夜一直持续到拂晓时分。") < chance("只见拂晓笑道：“好。”") - 0.1
    assert people_in("林拂晓也来了。孙拂晓没有来。", found) == ["林拂晓", "孙拂晓"]


def test_a_noun_that_is_counted_is_no_person(found):
    assert "小厮" not in found
    assert "小厮" not in people_in(SERVANTS, found)


def test_a_plea_that_the_narrator_never_makes_is_no_person():
    deeds = [deed.split("：")[0].rstrip("。") for deed in DEEDS]
    text = STORY + "".join(f"\n赵青道：“{a}莫慌{b}。”" for a in OPENINGS for b in deeds)
    people = people_in(text, hmmcore.load("zh-news").discover(text))
    assert "莫慌" not in people
    assert "赵青" in people


def test_a_word_that_is_never_proposed_is_found():
    words, text = hmmcore.load("zh-words"), story("张文远", "很桌", "王守业")
    assert words.cut(text).count("很桌") < text.count("很桌") / 4
    found = words.discover(text)
    assert words.cut(text, found).count("很桌") == text.count("很桌")
    assert [s.text for s in words.analyze(text, found).spans] == " ".join(
        words.cut(text, found)
    ).split()
    tagger = hmmcore.load("zh-pos")
    assert tagger.discover(text).findings == found.findings
    assert "很桌" in [span.text for span in tagger.spans("很桌笑道", found)]


def test_a_surname_takes_the_label_of_the_full_name_even_over_a_line_break():
    news, text = hmmcore.load("en-news"), ENGLISH
    assert news.spans(text)[-1].label == "LOC"
    assert news.spans(text, news.discover(text))[-1].label == "PER"
    wrapped = "It is said that a very well known man called Alan\nTolland sat down by Alan Tolland."
    assert [each[:3] for each in news.discover(wrapped).findings] == [("Alan Tolland", "PER", 2)]


def test_auto_finds_the_names_of_both_languages_and_reports_progress():
    shares = []
    found = hmmcore.load("auto").discover([STORY, ENGLISH], progress=shares.append)
    assert "拂晓" in found
    assert "Wexcombe" in found
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


@pytest.mark.parametrize("kind", ["context", "textbook"])
def test_a_users_model_finds_its_own_labels(kind):
    def sentence(words, drug):
        return Sentence(words.split(), [(2, 3, "DRUG")] * drug)

    drugs = [sentence(f"she took {name} today", True) for name in ("abrol", "cefta", "dumol") * 9]
    others = [sentence(f"we like {name} here", False) for name in ("tea", "rain", "music") * 9]
    model = hmmcore.train(Corpus.from_sentences("entities", drugs + others), kind=kind)
    text = "she took zorvex today\n\n" * 12 + "we like zorvex here"
    found = model.discover(text)
    assert [each[:2] for each in found.findings] == [("zorvex", "DRUG")]
    without, within = (model.analyze(text, each).posteriors[-2, 1] for each in (None, found))
    assert within / (1 - within) > 2 * without / (1 - without)


def test_the_users_entries_outrank_the_findings(found):
    news = hmmcore.load("zh-news")
    relabelled = news.discover(STORY, Dictionary([entry_line("拂晓", label="ORG")]))
    assert {s.label for s in news.spans(STORY, relabelled) if s.text == "拂晓"} == {"ORG"}
    rejected = Dictionary([*found.lines(), entry_line("赵青", 0)])
    assert "赵青" in people_in(STORY, found)
    assert not [s.text for s in news.spans(STORY, rejected) if s.text in "赵青"]
    words = Dictionary(["桌笑 9000000"]).with_findings([Finding("很桌", None, 99, 1.0, 7.0)])
    assert "桌笑" in hmmcore.load("zh-words").cut("很桌笑道", words)


def test_rejecting_a_scrap_leaves_the_name_in_it():
    findings = [Finding("张文远", "PER", 9, 0.9, 3.0), Finding("张文远道", "PER", 9, 0.9, 20.0)]
    assert people_in("张文远道：好", Dictionary([]).with_findings(findings)) == ["张文远道"]
    assert people_in("张文远道：好", Dictionary(["张文远道 0"]).with_findings(findings)) == [
        "张文远"
    ]


def test_an_explanation_names_the_document_and_adds_up(found):
    why = hmmcore.explain(hmmcore.load("zh-news"), "拂晓笑道：“好。”", 0, 2, found)
    assert sum(term.difference for term in why.terms) == pytest.approx(why.log_odds)
    said = [str(term.best.description) for term in why.terms if term.kind == "evidence"]
    assert "the document has “拂晓” as PER" in said[0]


def test_findings_survive_their_lines_and_a_pickle_and_count_towards_the_limit(found):
    assert Dictionary(found.lines()).findings == found.findings
    assert pickle.loads(pickle.dumps(found)).findings == found.findings
    with pytest.raises(LimitError):
        Dictionary(found.lines(), max_entries=len(found) - 1)


@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_the_commands_file_has_the_effect_of_the_option(tmp_path, output_format):
    text = f"{STORY}\n{story('很桌', '张文远')}\n\n{ENGLISH}\n"

    def run(*arguments):
        result = CliRunner().invoke(main, arguments, input=text)
        assert result.exit_code == 0, result.output
        return result.stdout

    file = tmp_path / "found"
    file.write_text(run("discover", "--format", output_format), "utf-8")
    for command in "segment", "entities", "pos", "keywords":
        assert run(command) != run(command, "--discover") == run(command, "--dict", str(file))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.sampled_from(["张三", "说", "Li Ming", " ", "\n", "\t", "。", '"', "#", "😀", "1"]))
)
def test_any_text_gives_lines_that_read_back(pieces):
    text = "".join(pieces) * 3
    for name in "zh-words", "auto":
        found = hmmcore.load(name).discover(text)
        assert Dictionary("\n".join(found.lines()).split("\n")).findings == found.findings


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        (
            "Shares of Honda rose, and Honda Motor grew. Honda cut prices. Mr. Ken Honda left.",
            "Honda",
            "ORG",
        ),
        ("Talks in Israel ended. He flew to Israel. Senator Steve Israel agreed.", "Israel", "LOC"),
        ("Mr. Chad said so. " * 12 + "Refugees crossed from Sudan into Chad.", "Chad", "LOC"),
    ],
)
def test_a_name_may_have_two_meanings(text, name, label):
    model = hmmcore.load("en-news")
    alone, as_a_whole = (
        [(span.text, span.label) for span in model.spans(text, dictionary)]
        for dictionary in (None, model.discover(text))
    )
    assert as_a_whole.count((name, label)) >= alone.count((name, label)) > 0
    people = [[words for words, kind in each if kind == "PER"] for each in (alone, as_a_whole)]
    assert people[0] == people[1] != []


@pytest.mark.parametrize("name", ["zh-words", "zh-news", "en-news"])
@pytest.mark.parametrize(
    "text",
    [
        "哈" * 3000,
        "\n".join("哈" * (1 + row % 90) for row in range(90)),
        "王小明" * 1000,
        "阿卜杜拉" * 800,
        "John Smith " * 400,
    ],
    ids=["laughter", "rows", "name", "foreign name", "English name"],
)
def test_repeated_text_takes_little_memory(name, text):
    model = hmmcore.load(name)
    model.discover(STORY + ENGLISH)
    tracemalloc.start()
    try:
        model.discover(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10_000 * len(text)


def test_a_name_does_not_break_the_amount_that_it_stands_in():
    model = hmmcore.load("en-news")
    text = "The US agreed. Talks in the US went on. She left the US today. " * 4
    text += "It lent US$108 million."
    alone, whole = (model.spans(text, found)[-1] for found in (None, model.discover(text)))
    assert alone.text == whole.text == "US$108 million"
