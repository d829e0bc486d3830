"""A mistake is a stretch of text on which the gold and the predicted spans disagree."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus
from hmmcore.evaluation.comparison import Comparison

_CONTEXT_TOKENS = 10


def confusion_matrix(comparison: Comparison) -> dict[str, Any]:
    """Counts the tokens by gold state (rows) and predicted state (columns)."""
    gold, predicted = comparison.token_states
    size = len(comparison.states)
    counts = np.bincount(gold * size + predicted, minlength=size * size).reshape(size, size)
    return {"labels": list(comparison.states), "counts": counts.tolist()}


def list_mistakes(
    comparison: Comparison, joiner: str, limit: int
) -> tuple[dict[str, int], list[dict[str, Any]]]:
    """Returns how many mistakes there are of each kind, and the first `limit` in full."""
    corpus = comparison.gold
    missed, spurious = corpus.spans[~comparison.found], comparison.predicted[~comparison.correct]
    stretches = _stretches(np.concatenate([missed, spurious]))
    gold_ranges = np.searchsorted(missed[:, 0], stretches).tolist()
    predicted_ranges = np.searchsorted(spurious[:, 0], stretches).tolist()
    counts = Counter[str]()
    listed: list[dict[str, Any]] = []
    for (start, end), in_gold, in_predicted in zip(
        stretches.tolist(), gold_ranges, predicted_ranges, strict=True
    ):
        gold, predicted = missed[slice(*in_gold)].tolist(), spurious[slice(*in_predicted)].tolist()
        kind = _kind(corpus.task, gold, predicted)
        counts[kind] += 1
        if len(listed) < limit:
            listed.append(
                {
                    "kind": kind,
                    "cells": _cells(comparison, start, end),
                    **_in_context(corpus, start, end, joiner),
                    "gold": _pieces(corpus, gold, start, end, joiner),
                    "predicted": _pieces(corpus, predicted, start, end, joiner),
                }
            )
    return dict(counts.most_common()), listed


def text_between(corpus: Corpus, start: int, end: int, joiner: str) -> str:
    return joiner.join([corpus.vocabulary[token] for token in corpus.tokens[start:end].tolist()])


def _stretches(spans: NDArray[np.int32]) -> NDArray[np.int32]:
    """Merges the spans that overlap, and returns rows of (start, end)."""
    spans = spans[np.argsort(spans[:, 0])]
    reach = np.maximum.accumulate(spans[:, 1])
    opens = np.ones(len(spans) + 1, np.bool_)
    opens[1:-1] = spans[1:, 0] >= reach[:-1]
    return np.column_stack([spans[opens[:-1], 0], reach[opens[1:]]])


def _kind(task: str, gold: list[list[int]], predicted: list[list[int]]) -> str:
    if not predicted:
        return "missed"
    if not gold:
        return "spurious"
    if gold[0][:2] == predicted[0][:2]:
        return "label"
    if task == "words" and 1 in (len(gold), len(predicted)):
        return "split" if len(gold) == 1 else "merged"
    return "boundary"


def _cells(comparison: Comparison, start: int, end: int) -> list[list[str]]:
    gold, predicted = (states[start:end].tolist() for states in comparison.token_states)
    pairs = sorted(set(zip(gold, predicted, strict=True)))
    return [[comparison.states[a], comparison.states[b]] for a, b in pairs if a != b]


def _in_context(corpus: Corpus, start: int, end: int, joiner: str) -> dict[str, Any]:
    sentence = int(np.searchsorted(corpus.bounds, start, side="right"))
    first, last = corpus.bounds[sentence - 1 : sentence + 1].tolist()
    return {
        "sentence": sentence,
        "before": text_between(corpus, max(first, start - _CONTEXT_TOKENS), start, joiner),
        "text": text_between(corpus, start, end, joiner),
        "after": text_between(corpus, end, min(last, end + _CONTEXT_TOKENS), joiner),
    }


def _pieces(
    corpus: Corpus, spans: list[list[int]], start: int, end: int, joiner: str
) -> list[dict[str, str | None]]:
    """The stretch as one side reads it. Words, and text outside any span, have no label."""
    pieces: list[tuple[int, int, str | None]] = []
    for first, last, label in spans:
        pieces += (start, first, None), (first, last, (corpus.labels or (None,))[label])
        start = last
    pieces.append((start, end, None))
    return [
        {"text": text_between(corpus, first, last, joiner), "label": label}
        for first, last, label in pieces
        if first < last
    ]
