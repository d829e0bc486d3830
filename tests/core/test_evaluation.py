from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval import metrics, scheme

from hmmcore.corpus import Corpus, Sentence, check_corpus
from hmmcore.corpus.schemes import SCHEMES, tags_from_spans
from hmmcore.errors import InputError
from hmmcore.evaluation import Comparison
from hmmcore.evaluation.mistakes import confusion_matrix, list_mistakes
from hmmcore.evaluation.predictions import read_predictions, score_predictions
from models.tag_spans import spans_from_tags

seeded = settings(derandomize=True, max_examples=60, deadline=None)


def rows(*sentences):
    text = "\n".join("".join(f"w {tag}\n" for tag in tags) for tags in sentences)
    return "file", text.encode()


def score(gold, predicted, scheme=None, **options):
    gold = check_corpus([gold], scheme=scheme, require_spans=False)
    return score_predictions(gold, read_predictions(predicted, gold, scheme=scheme), **options)


def tag_pairs(prefixes):
    tags = st.sampled_from(["O", *(f"{p}-{label}" for p in prefixes for label in ("X", "YY"))])
    return st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=8), min_size=1, max_size=4)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "prefixes", "strictly"),
    [
        ("BIO", "BI", None),
        ("BIOES", "BIES", None),
        ("BIO", "BI", scheme.IOB2),
        ("BIOES", "BIES", scheme.IOBES),
        ("BILOU", "BILU", scheme.BILOU),
    ],
)
@seeded
@given(data=st.data())
def test_scores_equal_seqevals(name, prefixes, strictly, data):
    pairs = data.draw(tag_pairs(prefixes))
    gold, predicted = ([[pair[side] for pair in row] for row in pairs] for side in (0, 1))
    ours = score(rows(*gold), rows(*predicted), name, strict=bool(strictly))
    if not ours.gold + ours.predicted:
        return
    mode = {"mode": "strict", "scheme": strictly} if strictly else {}
    theirs = metrics.classification_report(gold, predicted, output_dict=True, **mode)
    assert set(ours.labels) == {label for label in theirs if " " not in label}
    for label, tally in (ours.labels | {"micro avg": ours}).items():
        figures = tally.precision, tally.recall, tally.f1, tally.gold
        assert figures == pytest.approx(tuple(theirs[label].values()))


@pytest.mark.parametrize("name", [name for name in SCHEMES if name != "plain"])
@seeded
@given(pairs=tag_pairs("BI"))
def test_spans_survive_every_scheme(name, pairs):
    tags = [tag for tag, _ in pairs[0]]
    spans = spans_from_tags(tags)
    assert spans_from_tags(tags_from_spans(spans, len(tags), name), True, name) == spans


def test_a_span_that_opens_with_i_is_right_unless_strict():
    files = rows(["B-PER", "I-PER", "O"]), rows(["I-PER", "I-PER", "O"])
    lenient, strict = score(*files), score(*files, strict=True)
    assert (lenient.f1, lenient.rule, strict.f1, strict.rule) == (1, "conlleval", 0, "strict")


@pytest.mark.parametrize(
    ("predicted", "said"),
    [
        (b"a B-X\n\nc O\n", "line 2 of gold has “b”, but line 3 of mine"),
        (b"a O\n", "line 2 of gold"),
    ],
)
def test_files_with_different_tokens_are_refused_at_the_first_difference(predicted, said):
    with pytest.raises(InputError, match=said):
        score(("gold", b"a B-X\nb O\n"), ("mine", predicted))


def test_tokens_are_scored_by_whole_tag_leaving_out_o():
    scores = score(rows(["B-X", "I-X", "I-X", "O", "O"]), rows(["B-X", "I-X", "B-X", "B-X", "O"]))
    assert (scores.tokens.precision, scores.tokens.recall) == (2 / 4, 2 / 3)
    assert scores.tokens_bmes.precision == 1 / 4


def test_labels_are_renamed_and_then_chosen():
    files = rows(["B-Person", "B-MISC", "B-LOC"]), rows(["B-PER", "B-ORG", "O"])
    scores = score(*files, mapping={"Person": "PER"}, labels=["PER", "LOC"])
    assert (scores.precision, scores.recall, list(scores.labels)) == (1, 0.5, ["LOC", "PER"])
    with pytest.raises(InputError, match="LOC, MISC"):
        score(*files, labels=["per"])


def test_words_are_scored_by_both_ends():
    scores = score(("gold", "他 来到 了 北京".encode()), ("mine", "他 来 到 了 北京".encode()))
    assert (scores.precision, scores.recall, scores.tokens.f1) == (3 / 5, 3 / 4, 4 / 6)


def test_calibration_error_weighs_each_bin_by_its_spans():
    gold = Corpus.from_sentences("entities", [Sentence("abcd", [(0, 1, "X"), (2, 3, "X")])])
    predicted = np.array([[n, n + 1, 0] for n in range(4)], np.int32)
    scores = Comparison(gold, predicted, np.array([1.0, 0.9, 0.95, 0.25])).scores()
    assert [found.spans for found in scores.calibration] == [1, 3]
    assert scores.calibration_error == pytest.approx((0.25 + 3 * (0.95 - 2 / 3)) / 4)


def compared(task, gold, predicted):
    gold, predicted = (
        Corpus.from_sentences(task, [Sentence("abcdefghi", spans)]) for spans in (gold, predicted)
    )
    return Comparison.of_spans(gold, predicted.spans, predicted.labels)


def test_mistakes_have_a_kind_a_cell_and_both_readings():
    comparison = compared(
        "entities",
        [(0, 1, "X"), (2, 3, "X"), (3, 5, "X"), (7, 8, "X")],
        [(1, 2, "X"), (2, 3, "Y"), (4, 6, "X"), (7, 8, "X")],
    )
    counts, listed = list_mistakes(comparison, "", limit=9)
    assert counts == {"missed": 1, "spurious": 1, "label": 1, "boundary": 1}
    assert listed[3] == {
        "kind": "boundary",
        "cells": [["X", "O"], ["O", "X"]],
        "sentence": 1,
        "before": "abc",
        "text": "def",
        "after": "ghi",
        "gold": [{"text": "de", "label": "X"}, {"text": "f", "label": None}],
        "predicted": [{"text": "d", "label": None}, {"text": "ef", "label": "X"}],
    }
    assert confusion_matrix(comparison) == {
        "labels": ["X", "Y", "O"],
        "counts": [[2, 1, 2], [0, 0, 0], [2, 0, 2]],
    }


def test_mistakes_in_words_are_splits_merges_or_moved_cuts():
    gold, predicted = [0, 2, 3, 4, 6, 9], [0, 1, 2, 4, 7, 9]
    spans = ([(a, b, None) for a, b in pairwise(cuts)] for cuts in (gold, predicted))
    counts, listed = list_mistakes(compared("words", *spans), "", limit=2)
    assert counts == {"split": 1, "merged": 1, "boundary": 1}
    assert [mistake["text"] for mistake in listed] == ["ab", "cd"]
