"""Starting from a base model: it is used only as far as it helps the corpus."""

import random

import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence, relabel
from hmmcore.training.imitation import imitation
from hmmcore.training.ingredients import Ingredients, combine
from hmmcore.training.report import train_and_report
from hmmcore.training.starting import Start

FIRMS = [f"Firm{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
JOBS = ["clerk", "judge", "nurse", "pilot"]


def staff(count, seed, firm="ORG", office="ORG", job=None, day=None):
    """Sentences in a standard that gives these labels, where None leaves a word unmarked."""
    chance, sentences = random.Random(seed), []
    for _ in range(count):
        is_firm = chance.random() < 0.5
        tokens = ["The", chance.choice(JOBS), "of", chance.choice(FIRMS)]
        tokens += ["Ltd" if is_firm else "Council", "left", "on", "Monday", str(chance.random())]
        spans = [(1, 2, job), (3, 5, firm if is_firm else office), (7, 8, day)]
        sentences.append(Sentence(tokens, [span for span in spans if span[2]]))
    return Corpus.from_sentences("entities", sentences)


@pytest.fixture(scope="module")
def base():
    return hmmcore.train(staff(600, 0, day="DATE"), weights=[200])


def test_a_base_does_not_erase_finer_or_new_labels(base):
    corpus, test = (staff(40, seed, "company", "government", "job") for seed in (1, 2))
    assert hmmcore.evaluate(hmmcore.train(corpus, base=base, weights=[5]), test).f1 < 0.8
    model = hmmcore.train(corpus, base=base)
    assert hmmcore.evaluate(model, test, test.labels).f1 == 1
    assert model.knows("Monday") and "DATE" in model.labels


def test_a_base_of_the_same_standard_is_simply_added(base):
    assert Start(base, "context").best_way(staff(40, 1)) == "added"


def test_the_report_shows_the_corpus_alone_and_scores_only_what_it_marks(base):
    _, report = train_and_report(Ingredients(staff(40, 1), staff(60, 2), base=base))
    assert (report["base_use"], report["unscored_labels"]) == ("added", ["DATE"])
    assert report["scores"]["f1"] == report["beside"]["base"]["f1"] == 1
    assert report["beside"]["alone"]["f1"] == 1 and not report["errors"]


def test_a_base_that_scores_below_the_corpus_alone_is_left_out(base, monkeypatch):
    monkeypatch.setattr(Start, "best_way", lambda *_: "added")
    corpus, test = (staff(60, seed, "company", "government", "job") for seed in (1, 2))
    model, report = train_and_report(Ingredients(corpus, test, base=base))
    assert (report["base_use"], report["scores"]["f1"]) == ("alone", 1)
    assert model.labels == corpus.labels


def test_a_model_writes_only_what_its_counts_allow(base):
    written = imitation(base, staff(10, 1), 500)
    assert 400 < len(written.tokens) < 600
    for tokens, spans, _ in written:
        assert (tokens[0], tokens[5:8]) == ("The", ["left", "on", "Monday"])
        assert spans == [(3, 5, "ORG"), (7, 8, "DATE")]


def test_a_test_files_other_labels_are_matched_or_named():
    test = relabel(staff(9, 2, job="job", day="DATE"), {"ORG": "organisation"})
    given = combine(staff(9, 1, day="DATE"), test, None)
    assert given.test_labels == {"job": None, "organisation": "ORG"}
    assert given.test.labels == ("DATE", "ORG", "job")
