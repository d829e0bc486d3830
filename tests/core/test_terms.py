"""Lessons: a tagger from raw text and terms, and one whose base has other labels."""

import io

import openpyxl
import pytest
from click.testing import CliRunner

import hmmcore
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.marks import LONGEST_SENTENCE, Marked, sentences_in
from hmmcore.labelling.sources import terms_in
from hmmcore.labelling.terms import read_terms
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
    assert terms_in([("a.xlsx", file.getvalue())]) == {"阿司匹林": "药物", "vitamin B 12": "药物"}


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
