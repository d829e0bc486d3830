"""Files as annotation tools and published corpora really write them."""

import json

import pytest

from hmmcore.corpus import check_corpus
from hmmcore.errors import InputError
from hmmcore.evaluation.predictions import read_predictions, score_predictions

FIRST, SECOND = "张伟去了杭州。", "刘芳在成都。"


def check(*contents, **options):
    files = [each if isinstance(each, str) else lines(*each) for each in contents]
    return check_corpus([(f"{n}.txt", text.encode()) for n, text in enumerate(files)], **options)


def lines(*records):
    return "\n".join(map(json.dumps, records))


def marked(found):
    return [
        ["".join(tokens[start:end]) + (f":{label}" if label else "") for start, end, label in spans]
        for tokens, spans, _ in found.corpus
    ]


def member(first=(), second=()):
    return [{"id": 1, "text": FIRST, "label": first}, {"id": 2, "text": SECOND, "label": second}]


def region(label):
    return {"start": 0, "end": 2, "labels": [label]}


def test_a_teams_files_are_merged_by_id():
    found = check(member(), member(first=[[0, 2, "PER"]]), member(second=[[3, 5, "LOC"]]))
    assert (marked(found), found.problems) == ([["张伟:PER"], ["成都:LOC"]], [])


def test_the_majority_of_a_team_wins_and_the_rest_are_listed():
    found = check(*(member(first=[[0, 2, label]]) for label in ("PER", "PER", "ORG")))
    assert sorted(marked(found)) == [[], ["张伟:PER"]]
    assert [(each.file, "张伟/ORG" in str(each)) for each in found.problems] == [("2.txt", True)]


def test_an_id_used_for_two_texts_merges_nothing():
    files = ([{"id": 1, "text": text, "label": [[0, 2, "PER"]]}] for text in (FIRST, SECOND))
    assert marked(check(*files)) == [["张伟:PER"], ["刘芳:PER"]]


@pytest.mark.parametrize(
    "stale", [{"entities": [[0, 2, "ORG"]]}, {"spans": [{"start": 0, "end": 2, "label": "ORG"}]}]
)
def test_doccanos_label_wins_over_what_was_imported_beside_it(stale):
    found = check([stale | record for record in member(first=[[0, 2, "PER"]])])
    assert (marked(found), found.problems) == ([["张伟:PER"], []], [])


def test_a_project_with_relations_keeps_its_spans_under_entities():
    span = {"start_offset": 0, "end_offset": 2, "label": "PER"}
    record = {"text": FIRST, "label": [[0, 2, "ORG"]], "entities": [span], "relations": []}
    assert marked(check([record])) == [["张伟:PER"]]


def test_an_export_whose_two_lists_were_made_to_differ_says_so():
    record = {"text": FIRST, "spans": [{"start": 0, "end": 2, "label": "ORG"}]}
    assert check([record | {"label": [[0, 2, "PER"]]}]).problem_count == 1


@pytest.mark.parametrize(
    "tasks",
    [
        [
            {"id": 1, "text": FIRST, "ner": [region("PER")], "annotation_id": 8},
            {"id": 1, "text": FIRST, "ner": [region("ORG")], "annotation_id": 7},
            {"id": 2, "text": SECOND, "annotator": "", "annotation_id": None},
        ],
        [
            {
                "data": {"text": FIRST},
                "annotations": [{"result": [{"value": region(each)}]} for each in ("ORG", "PER")],
            },
            {"data": {"text": SECOND}, "completions": [{"result": [], "skipped": True}]},
        ],
    ],
)
def test_label_studio_gives_the_latest_annotation_of_each_finished_task(tasks):
    found = check(json.dumps(tasks))
    assert marked(found) == [["张伟:PER"]]
    conflict, skipped = sorted(str(problem.message) for problem in found.problems)
    assert "disagree" in conflict
    assert "skipped" in skipped


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([{"text": "/data/upload/1/a.txt", "label": [region("PER")]}], "address of a file"),
        (f"{FIRST} -X- _ B-PER\n\n今天下雨。 -X- _ O\n", "whole sentences"),
        ("张伟去了杭州 B-PER\n\n今天下了一天雨 O\n", "whole sentences"),
    ],
)
def test_an_export_without_the_places_of_its_names_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        check(content)


@pytest.mark.parametrize("between", [" -X- _ ", " ", "\t"])
def test_a_label_may_have_a_space(between):
    rows = [("Eve", "B-Full Name"), ("Ray", "I-Full Name"), *[("ran", "O")] * 6]
    assert marked(check("\n".join(map(between.join, rows)))) == [["EveRay:Full Name"]]


def test_pinyin_is_no_part_of_a_word():
    line = "单{shan4}/nrf 田芳/nrg 的{de5}/ud {/w 书/n }/w"
    assert marked(check(line)) == [["单", "田芳", "的", "{", "书", "}"]]
    assert marked(check(line, task="entities")) == [["单田芳:PER"]]


@pytest.mark.parametrize(
    ("line", "entities"),
    [
        ("[[南京/ns 大学/n]nt 出版社/n]nt", ["南京大学出版社:ORG"]),
        ("[江苏/ns [南京/ns 大学/n]nt]nt", ["江苏南京大学:ORG"]),
        ("[[南京/ns 大学/n]nt 学报/n]nz", ["南京大学:ORG"]),
    ],
)
def test_the_outer_group_is_the_entity(line, entities):
    found = check(line, task="entities")
    assert (marked(found), found.problems) == ([entities], [])
    assert all(word.isalpha() for word in marked(check(line))[0])


def test_a_saying_is_a_word_and_a_raw_line_is_not():
    found = check(
        "他 来 了 。\n" * 9 + "「 十年樹木，百年樹人 」\n我们昨天出发，今天到达 APEC 会场门口等候\n"
    )
    assert marked(found)[-1] == ["「", "十年樹木，百年樹人", "」"]
    assert [problem.line for problem in found.problems] == [11]


@pytest.mark.parametrize(("first", "correct"), [("他 来 了", 3), ("他来了", 0)])
def test_a_line_left_whole_is_a_prediction(first, correct):
    gold = check("他 来 了\n我们 昨天 出发 ， 今天 到达\n")
    predicted = read_predictions(("p", f"{first}\n我们昨天出发，今天到达\n".encode()), gold)
    scores = score_predictions(gold, predicted)
    assert (scores.gold, scores.correct) == (9, correct)


@pytest.mark.parametrize("joined", ["新 M-ORG 华 M-ORG", "新 M-ORG华 M-ORG", "的 O 人 O"])
@pytest.mark.parametrize("gap", " \t")
def test_two_rows_joined_are_a_problem_and_no_token(joined, gap):
    found = check(f"北 B-LOC\n京 E-LOC\n很 O\n大 O\n{joined}\n。 O\n".replace(" ", gap))
    assert found.corpus[0].tokens == list("北京很大。")
    assert [problem.line for problem in found.problems] == [5]
