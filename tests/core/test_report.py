import json

import numpy as np
import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.training.report import hold_out, learning_curve, train_and_report
from hmmweb.settings import STATIC

SAMPLES = STATIC / "samples"


def sample(name, task=None):
    return hmmcore.read_corpus(str(SAMPLES / name), task)


@pytest.mark.parametrize("task", ["words", "entities", "tags"])
def test_a_report_adds_up(task):
    corpus, fractions = sample("word-pos.txt", task), []
    _, report = train_and_report(corpus, progress=fractions.append)
    scores = report["scores"]
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    assert (report["source"], report["scored"]["sentences"], report["rough"]) == (
        "held-out",
        3,
        True,
    )
    assert sum(group["gold"] for group in report["familiarity"].values()) == scores["gold"]
    assert sum(group["correct"] for group in report["familiarity"].values()) == scores["correct"]
    assert sum(found["spans"] for found in scores["calibration"]) == scores["predicted"]
    held = hold_out(corpus)[1]
    read = held if task == "tags" else held.by_characters()
    assert np.sum(report["confusion"]["counts"]) == len(read.tokens)
    assert len(report["errors"]) == sum(report["error_counts"].values())
    assert list(report["beside"]) == ["textbook"]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)


def test_the_final_model_has_seen_the_held_out_slice():
    corpus = sample("words.txt")
    model, report = train_and_report(corpus)
    assert model.word_counts() == hmmcore.train(corpus).word_counts()
    assert report["familiarity"]["unseen"]["gold"] > 0


def test_a_test_file_is_scored_with_the_final_model():
    corpus = sample("entities-bio.txt")
    model, report = train_and_report(corpus, test=corpus)
    assert report["source"] == "test"
    assert report["scores"] == hmmcore.evaluate(model, corpus).to_dict()
    assert report["scarce_labels"] == ["LOC", "ORG", "PER"]


def test_a_base_model_is_scored_beside_the_new_one():
    base = hmmcore.train(sample("words.txt"), name="mine")
    _, report = train_and_report(sample("words.txt"), base=base)
    assert (report["base"], set(report["beside"])) == ("mine", {"textbook", "base"})


def test_one_sentence_trains_but_is_too_little_to_evaluate():
    corpus = Corpus.from_sentences("entities", [Sentence(["Ann", "left"], [(0, 1, "PER")])])
    model, report = train_and_report(corpus)
    assert report["source"] is None
    assert model.tag(["Ann", "left"]) == ["B-PER", "O"]
    assert np.isfinite(model.analyze("Bob left").posteriors).all()
    assert learning_curve(corpus) == {"points": [], "gain": None, "more_data_helps": None}


def test_the_held_out_slice_is_seeded_and_keeps_documents_together():
    sentences = [Sentence([str(n // 4)], [(0, 1, "X")], n % 4 == 0) for n in range(400)]
    corpus = Corpus.from_sentences("entities", sentences)
    seen, held = hold_out(corpus)
    assert (len(seen), len(held)) == (320, 80)
    assert set(seen.tokens).isdisjoint(held.tokens)
    assert list(hold_out(corpus)[1]) == list(held)


def test_the_learning_curve_ends_at_the_reports_score():
    corpus = sample("words.txt")
    curve = learning_curve(corpus)
    assert [point["sentences"] for point in curve["points"]] == [1, 3, 6, 12]
    assert curve["points"][-1]["f1"] == train_and_report(corpus)[1]["scores"]["f1"]
