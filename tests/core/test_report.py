import json

import numpy as np
import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence, concatenate, relabel
from hmmcore.errors import InputError
from hmmcore.training.ingredients import Ingredients, combine
from hmmcore.training.report import learning_curve, train_and_report
from hmmcore.training.unseen import split_for_scoring
from hmmweb.settings import STATIC

SAMPLES = STATIC / "samples"


def sample(name, task=None):
    return hmmcore.read_corpus(str(SAMPLES / name), task)


def halves(corpus):
    first = np.arange(len(corpus)) < len(corpus) // 2
    return corpus.select(first), corpus.select(~first)


def hold_out(corpus):
    split = split_for_scoring(corpus, None, None)
    return corpus.select(split.trained), split.scored


def numbered(numbers, label="PER"):
    """Sentences that each have a name of their own."""
    tokens = (["We", "met", f"Name{number}", "today"] for number in numbers)
    return Corpus.from_sentences("entities", [Sentence(each, [(2, 3, label)]) for each in tokens])


@pytest.mark.parametrize("task", ["words", "entities", "tags"])
def test_a_report_adds_up(task):
    corpus, fractions = sample("word-pos.txt", task), []
    _, report = train_and_report(Ingredients(corpus), progress=fractions.append)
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
    assert len(report["errors"]) == sum(report["error_counts"].values()) > 0
    assert list(report["beside"]) == ["textbook"]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)


def test_the_final_model_has_seen_the_held_out_slice():
    corpus = sample("words.txt")
    model, report = train_and_report(Ingredients(corpus))
    assert model.word_counts() == hmmcore.train(corpus).word_counts()
    assert report["familiarity"]["unseen"]["gold"] > 0


def test_a_test_file_is_scored_with_the_final_model():
    corpus, test = halves(sample("entities-bio.txt"))
    model, report = train_and_report(Ingredients(corpus, test))
    assert report["source"] == "test"
    assert report["scores"] == hmmcore.evaluate(model, test).to_dict()
    assert report["scarce_labels"] == ["LOC", "ORG", "PER"]


def test_a_base_model_is_scored_beside_the_new_one():
    old, new = halves(sample("words.txt"))
    base = hmmcore.train(old, name="mine")
    _, report = train_and_report(Ingredients(old, new, base=base))
    assert (report["base"], set(report["beside"])) == ("mine", {"textbook", "base", "alone"})
    assert report["beside"]["base"] == hmmcore.evaluate(base, new).to_dict()


@pytest.mark.parametrize("task", ["words", "entities", "tags"])
def test_a_corpus_that_the_base_was_trained_on_cannot_be_scored(task):
    corpus = sample("word-pos.txt", task)
    base = hmmcore.train(corpus)
    _, report = train_and_report(Ingredients(corpus, base=base))
    assert (report["source"], report["left_out"]["in_base"]) == (None, len(corpus))
    assert learning_curve(Ingredients(corpus, base=base))["points"] == []


def test_a_word_model_knows_its_paragraphs_across_full_stops():
    sentences = [Sentence(list("他来了。她走了。"), [(at, at + 1, None) for at in range(8)])]
    corpus = Corpus.from_sentences("words", sentences)
    assert split_for_scoring(corpus, None, hmmcore.train(corpus)).left_out["in_base"] == 1


def test_only_what_is_new_to_the_base_is_held_out():
    split = split_for_scoring(numbered(range(100)), None, hmmcore.train(numbered(range(80))))
    assert [int(tokens[2][4:]) >= 80 for tokens, *_ in split.scored] == [True] * 4
    assert split.trained.sum() == 96


def test_repeating_a_corpus_does_not_change_what_is_held_out():
    corpus = sample("words.txt")
    seen, held = hold_out(concatenate([corpus] * 3))
    assert list(held) == list(hold_out(corpus)[1])
    assert len(seen) == 3 * (len(corpus) - len(held))


def test_a_test_file_is_scored_without_what_the_corpus_or_the_base_has():
    base = hmmcore.train(numbered([20, 21]))
    _, report = train_and_report(
        Ingredients(numbered(range(20)), numbered(range(17, 30)), base=base)
    )
    left_out = report["left_out"]
    assert (left_out["test_in_corpus"], left_out["test_in_base"]) == (3, 2)
    assert (report["source"], report["scored"]["sentences"]) == ("test", 8)


def test_a_test_file_equal_to_the_corpus_gives_way_to_a_held_out_slice():
    corpus = sample("words.txt")
    _, report = train_and_report(Ingredients(corpus, test=corpus))
    assert (report["source"], report["left_out"]["test_in_corpus"]) == ("held-out", len(corpus))
    assert report["scores"] == train_and_report(Ingredients(corpus))[1]["scores"]


@pytest.mark.parametrize(
    ("names", "choices", "labels"),
    [
        ({"PER": "person", "LOC": "geo-loc"}, {}, ("ORG", "geo-loc", "person")),
        ({"PER": "person", "LOC": "geo-loc", "ORG": "O"}, {}, ("geo-loc", "person")),
        ({"PER": "HERO"}, {}, ("HERO", "LOC", "ORG")),
        ({"PER": "person"}, {"PER": "PER"}, ("LOC", "ORG", "PER", "person")),
        ({"PER": "person"}, {"person": "PER", "ORG": "O"}, ("LOC", "PER")),
    ],
)
def test_the_labels_of_a_base_take_the_names_of_the_corpus(names, choices, labels):
    corpus = sample("entities-bio.txt")
    given = combine(relabel(corpus, names), None, hmmcore.train(corpus), choices)
    assert train_and_report(given, way="added")[0].labels == labels


def test_a_new_type_takes_the_place_of_none():
    sentences = [Sentence(["We", "met", f"Name{n}", "today"], [(3, 4, "DAY")]) for n in range(20)]
    corpus, base = Corpus.from_sentences("entities", sentences), numbered(range(20))
    assert combine(corpus, None, hmmcore.train(base)).base_labels == {"PER": "PER"}


def test_ingredients_that_do_not_go_together_are_refused():
    english, chinese = sample("entities-bio.txt"), sample("entities-bmes.txt")
    for arguments, cause in [
        ((english, chinese, None), "test file is in Chinese"),
        ((chinese, None, hmmcore.train(english)), "reads English"),
        ((english, numbered([1], "who"), None), "none of the model's labels"),
        ((english, None, None, {"PRE": "X"}), "no label “PRE”"),
    ]:
        with pytest.raises(InputError, match=cause):
            combine(*arguments)


def test_one_sentence_trains_but_is_too_little_to_evaluate():
    corpus = Corpus.from_sentences("entities", [Sentence(["Ann", "left"], [(0, 1, "PER")])])
    model, report = train_and_report(Ingredients(corpus))
    assert report["source"] is None
    assert model.tag(["Ann", "left"]) == ["B-PER", "O"]
    assert np.isfinite(model.analyze("Bob left").posteriors).all()
    assert learning_curve(Ingredients(corpus)) == {
        "points": [],
        "gain": None,
        "more_data_helps": None,
    }


def test_the_held_out_slice_is_seeded_and_keeps_documents_together():
    sentences = [
        Sentence([f"document{n // 4}", str(n)], [(0, 1, "X")], n % 4 == 0) for n in range(400)
    ]
    corpus = Corpus.from_sentences("entities", sentences)
    seen, held = hold_out(corpus)
    assert (len(seen), len(held)) == (320, 80)
    assert {each.tokens[0] for each in seen}.isdisjoint(each.tokens[0] for each in held)
    assert list(hold_out(corpus)[1]) == list(held)


def test_the_learning_curve_ends_at_the_reports_score():
    corpus = sample("words.txt")
    curve = learning_curve(Ingredients(corpus))
    assert [point["sentences"] for point in curve["points"]] == [1, 3, 6, 12]
    assert curve["points"][-1]["f1"] == train_and_report(Ingredients(corpus))[1]["scores"]["f1"]
