"""Lessons: a tagger from raw text and terms, and one whose base has other labels."""

import io

import openpyxl
import pytest
from click.testing import CliRunner

import hmmcore
from hmmcore.documents.lists import read_list
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.marks import LONGEST_SENTENCE, Marked, sentences_in
from hmmcore.labelling.terms import read_terms, terms_in
from hmmweb.commands import main
from tests.web.labelling import notes, right_marks

TERMS = {"aspirin": "DRUG", "insulin": "DRUG", "gout": "DISEASE", "asthma": "DISEASE"}


def found(model, text):
    return [(span.text, span.label) for span in model.spans(text)]


def test_text_that_no_term_matches_is_not_taken_for_o():
    model = Lesson.of_terms(notes(120), TERMS).model()
    assert found(model, "She takes heparin for her eczema.") == [
        ("heparin", "DRUG"),
        ("eczema", "DISEASE"),
    ]


def test_a_term_that_the_text_lacks_is_learned_too():
    model = Lesson.of_terms(
        notes(40), TERMS | {"Lisinopril": "DRUG", "Mayo Clinic": "SITE"}
    ).model()
    assert model.knows("Lisinopril") and found(model, "Mayo Clinic") == [("Mayo Clinic", "SITE")]


def test_the_command_trains_from_raw_text_and_terms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drugs, diseases = ["阿司匹林", "布洛芬", "胰岛素", "青霉素"], ["哮喘", "痛风", "糖尿病", "肺炎"]
    raw = "".join(
        f"患者因{disease}入院，给予{drug}治疗。" for drug in drugs for disease in diseases
    )
    (tmp_path / "raw.txt").write_text(raw, "gbk")
    (tmp_path / "terms.txt").write_text(
        "阿司匹林\t药物\n布洛芬\t药物\n哮喘\t疾病\n痛风\t疾病", "utf-16"
    )
    (tmp_path / "absent.txt").write_text("codeine\tDRUG")
    run = lambda *more: CliRunner().invoke(main, ["train", "raw.txt", "-o", "m.npz", *more])  # noqa: E731
    assert "None of the terms" in run("--dict", "absent.txt").output
    assert "no labels to score" in run("--dict", "terms.txt", "--score").output
    assert "4 of 4 terms" in run("--dict", "terms.txt").output
    spans = found(hmmcore.load("m.npz"), "患者因肺炎入院，给予青霉素治疗。")
    assert spans == [("肺炎", "疾病"), ("青霉素", "药物")]


@pytest.mark.parametrize(
    "line", ["folic acid\tDRUG", "folic acid,drug", "folic acid Drug", "folic acid"]
)
def test_terms_are_read_with_the_labels_in_mind(line):
    assert read_terms([line], ["DRUG"]) == {"folic acid": "DRUG"}


def test_terms_come_from_a_workbook():
    workbook = openpyxl.Workbook()
    for row in ["term", "label"], ["阿司匹林", "药物"], [], ["vitamin B 12", "药物"]:
        workbook.active.append(row)
    workbook.save(file := io.BytesIO())
    listed = read_list("a.xlsx", file.getvalue()).text
    assert terms_in([("a.xlsx", listed)]) == {"阿司匹林": "药物", "vitamin B 12": "药物"}


def test_raw_text_teaches_a_model_the_names_that_nobody_labelled():
    labelled = [Marked(text, right_marks(text)) for text in notes(60) if "heparin" not in text]
    raw = [text for text in notes(147) if "heparin" in text]
    lesson = Lesson("entities", "en", labelled, raw)
    assert found(lesson.model(), "heparin") == [("heparin", "DRUG")]
    assert not lesson.model(hurried=True).knows("heparin")


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ({"DRUG": "A"}, ["A", "DISEASE"]),
        ({"DRUG": "DISEASE"}, ["DISEASE", "DISEASE"]),
        ({"DISEASE": None}, ["DRUG"]),
    ],
)
def test_the_labels_of_a_base_follow_those_of_the_project(names, labels, tmp_path):
    labelled = [Marked(text, right_marks(text)) for text in notes(60)]
    base = Lesson("entities", "en", labelled).model()
    lesson = Lesson("entities", "en", [Marked("Nothing here.", [])], base_labels=names)
    lesson.model(base).save(tmp_path / "model.npz")
    spans = found(hmmcore.load(tmp_path / "model.npz"), "She takes aspirin for her gout.")
    assert [label for _, label in spans] == labels


def test_a_text_without_full_stops_comes_in_parts_that_lose_nothing():
    text = "".join(f"第{number}项，" for number in range(400)) + "长" * 700
    parts = sentences_in([text])
    assert "".join(parts) == text and max(map(len, parts)) <= LONGEST_SENTENCE
    assert parts[0].endswith("，")


@pytest.mark.parametrize(
    ("lines", "labels", "terms"),
    [
        (
            "张三\t人名\n北京 地名\n华为,机构",
            ["人名", "地名", "机构"],
            "张三=人名 北京=地名 华为=机构",
        ),
        ("张三\t人名\n刘备\t312\t人物", [], "张三=人名 刘备=人物"),
        ("词语,类别\n张三,人名", [], "张三=人名"),
        ("张三\t人名\n北京\tLOC", ["PER", "地名"], "张三=PER 北京=地名"),
        (
            "Apple Watch 9\n小米 14\n华为 Mate 60",
            ["产品"],
            "Apple Watch 9=产品 小米 14=产品 华为 Mate 60=产品",
        ),
        ("阿司匹林 300\n布洛芬 20", ["药品"], "阿司匹林=药品 布洛芬=药品"),
        ("Apple Watch 9, product", ["product", "firm"], "Apple Watch 9=product"),
        ("阿司匹林,药品\n痛风，疾病", ["药品", "疾病"], "阿司匹林=药品 痛风=疾病"),
        ("阿司匹林, drug", ["DRUG", "DISEASE"], "阿司匹林=DRUG"),
        ("阿司匹林, drug", [], "阿司匹林=drug"),
        (
            'head nurse, job title\n"Acme, Inc",n',
            ["Job title", "n"],
            "head nurse=Job title Acme, Inc=n",
        ),
    ],
)
def test_terms_keep_their_words_and_the_users_labels(lines, labels, terms):
    read = read_terms(lines.split("\n"), labels)
    assert " ".join(map("=".join, read.items())) == terms


def test_a_term_takes_the_name_that_its_base_has_for_the_label():
    assert read_terms(["张三\t人名"], inherited=["LOC", "PER"]) == {"张三": "PER"}


def chinese_notes():
    """Sentences dense with terms, which once were all that the first round learned O from."""
    drugs, diseases = ["阿司匹林", "布洛芬", "胰岛素", "青霉素"], ["哮喘", "痛风", "糖尿病", "肺炎"]
    dense = [f"{drug}治{disease}。" for drug in drugs for disease in diseases]
    clauses = ["查体神志清楚", "双肺呼吸音粗", "腹软无压痛", "建议低盐饮食", "规律作息并适量运动"]
    clauses += ["两周后门诊复查", "家属表示理解", "夜间睡眠欠佳", "否认食物过敏", "嘱其戒烟限酒"]
    prose = [f"{first}，{second}。" for first in clauses for second in clauses]
    return dense + prose, dict.fromkeys(drugs, "DRUG") | dict.fromkeys(diseases, "DISEASE")


def test_labels_do_not_spread_from_the_terms_over_the_prose():
    texts, terms = chinese_notes()
    lesson = Lesson.of_terms(texts, terms)
    model, report = lesson.train_and_report(lesson.ingredients(), "context", "custom")
    assert {span.text: span.label for span in model.spans("".join(texts))} == terms
    assert report["sample"]["marked"] == report["sample"]["matched"]


def test_a_base_does_not_erase_the_terms_of_a_label_that_it_lacks():
    labelled = [Marked(text, [(0, 3, "WHO")] * text.startswith("She")) for text in notes(147)]
    base = hmmcore.train(Lesson("entities", "en", labelled).corpus, weights=[500])
    model = Lesson.of_terms(notes(60), TERMS).model(base)
    labels = [label for _, label in found(model, "She takes aspirin for her gout.")]
    assert labels == ["WHO", "DRUG", "DISEASE"]
