"""Labelling raw text from the few places where a term matches. The rest is unknown, not O.

1. A token is *name-like* by how much commoner it is in the terms than in the unmatched text.
2. The sentences with the most matched tokens for each unmatched name-like one are nearly fully
   labelled. They are the *seed*, from which a first model is counted. In English it also
   has every stretch without a word that is name-like or stands where matches do.
3. That model labels every sentence, on the condition that each match lies in some entity: a term
   may well be part of a longer name. A new model is counted from those labels, and so on. This is
   Viterbi training, which is Baum-Welch with the best path in place of the expected counts.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus, concatenate
from hmmcore.model import Model
from hmmcore.native.arena import HEAP
from hmmcore.pipeline.decoding import best_path, blocks, lattice_for
from hmmcore.scoring.tags import BEGIN, OUTSIDE, SINGLE, has_place, label_of, read_spans
from hmmcore.tasks import Language

ROUNDS = 2
# Above either, an unmatched word is unknown. All these were set on slices of training files.
_NAME_LIKE, _NAMES_PLACE = 1.4, 0.05
_SEED_SHARE, _FEWEST_SEEDS = 0.1, 3
# In nats. The seed misses entities, and takes the terms inside a long name for several names. So
# each token gains a little for being in an entity, and each entity costs a little.
_INSIDE_GAIN, _ENTITY_COST = 0.3, 1.2
_OTHER_LABEL_COST, _OUTSIDE_COST = 1.0, 30.0

Flags = NDArray[np.bool_]


def fill_in(
    matches: Corpus, known: Corpus, language: Language, train_on: Callable[[Corpus], Model]
) -> Corpus:
    """`matches`, which has at least one span, with every entity that the HMM finds in it.

    The fully labelled phrases of `known` are counted in every round, and end the result.
    """
    filled = concatenate([_seed(matches, language), known])
    for _ in range(ROUNDS):
        filled = concatenate([_labelled_by(train_on(filled), matches), known])
    return filled


def surest_labels(model: Model, raw: Corpus) -> Corpus:
    """With no terms to go by: the surer half of the sentences in which a model finds entities."""
    spans, probabilities = model.predict(raw)
    homes = np.searchsorted(raw.bounds, spans[:, 0], "right") - 1
    counts = np.bincount(homes, minlength=len(raw))
    sureness = np.bincount(homes, probabilities, len(raw)) / np.maximum(counts, 1)
    least = np.median(sureness[counts > 0]) if len(spans) else np.inf
    return replace(raw, labels=model.labels, spans=spans).select(sureness >= least)


def _seed(matches: Corpus, language: Language) -> Corpus:
    inside = _label_by_token(matches) >= 0
    likeness = np.where(inside, 0, _name_likeness(matches, inside))
    firsts = matches.bounds[:-1]
    suspicion = np.add.reduceat(likeness**2 / (likeness**2 + 1), firsts)
    merit = np.add.reduceat(inside, firsts, dtype=int) / (suspicion + 1)
    chosen = merit >= np.quantile(merit[merit > 0], 1 - _SEED_SHARE)
    homes = np.searchsorted(firsts, matches.spans[:, 0], "right") - 1
    for label in range(len(matches.labels)):  # A rare label needs its examples too.
        own = np.unique(homes[matches.spans[:, 2] == label])
        count = max(_FEWEST_SEEDS, int(len(own) * _SEED_SHARE / 2))
        chosen[own[np.argsort(-merit[own], kind="stable")[:count]]] = True
    seed = matches.select(chosen)
    if language == "zh":
        return seed
    # A few sentences hold most of the common characters, but few of the common words.
    unknown = (likeness > _NAME_LIKE) | (~inside & (_matched_in_its_place(matches) > _NAMES_PLACE))
    return concatenate([seed, _stretches_without(matches, unknown)])


def _matched_in_its_place(matches: Corpus) -> NDArray[np.float64]:
    """How often a match follows the token before each, or precedes the one after: the lesser."""
    shares = []
    for edges, step in (matches.spans[:, 0], 1), (matches.spans[:, 1] - 1, -1):
        neighbours = np.roll(matches.tokens, step)
        size = len(matches.vocabulary)
        matched, seen = (
            np.bincount(some, minlength=size) for some in (neighbours[edges], neighbours)
        )
        shares.append((matched / (seen + 3))[neighbours])
    return np.minimum(*shares)


def _name_likeness(matches: Corpus, inside: Flags) -> NDArray[np.float64]:
    """P(token | terms) / P(token | unmatched text), smoothed by that of similar tokens.

    Those have its shape and about its frequency: without capitals, rarity is the sign of a name.
    """
    tokens, size = matches.tokens, len(matches.vocabulary)
    terms = {tuple(tokens[start:end].tolist()) for start, end, _ in matches.spans.tolist()}
    in_terms = np.bincount([token for term in terms for token in term], minlength=size)
    by_chance = (
        np.bincount(tokens[~inside], minlength=size) * in_terms.sum() / max((~inside).sum(), 1)
    )
    shapes = np.array([_shape(token[0]) for token in matches.vocabulary])
    bands = np.log1p(np.bincount(tokens, minlength=size)).astype(int)
    kinds = shapes * (bands.max() + 1) + bands
    of_kind = (np.bincount(kinds, in_terms) + 0.1) / (np.bincount(kinds, by_chance) + 0.1)
    return ((in_terms + of_kind[kinds]) / (by_chance + 1))[tokens]


def _shape(initial: str) -> int:
    tests = str.isupper, str.islower, str.isdigit, str.isalpha
    return next((number for number, test in enumerate(tests) if test(initial)), len(tests))


def _stretches_without(matches: Corpus, unknown: Flags) -> Corpus:
    """As sentences of their own. A match beside an unknown token may be part of a longer name."""
    opens = np.zeros(len(unknown) + 1, np.bool_)
    opens[matches.bounds] = True
    starts, ends, _ = matches.spans.T
    padded = np.append(unknown, False)
    is_partial = (padded[starts - 1] & ~opens[starts]) | (padded[ends] & ~opens[ends])
    unknown = unknown | (_label_by_token(replace(matches, spans=matches.spans[is_partial])) >= 0)
    opens[1:-1] |= unknown[1:] != unknown[:-1]
    bounds = np.flatnonzero(opens)
    stretches = replace(matches, bounds=bounds, opens_document=np.zeros(len(bounds) - 1, np.bool_))
    return stretches.select(~unknown[bounds[:-1]] & (np.diff(bounds) > 1))


def _labelled_by(model: Model, matches: Corpus) -> Corpus:
    scorers, tags = model.scorers, model.graph.tags
    passage, given = model.reader.read_tokens(matches.strings(), matches.bounds)
    tokens = np.searchsorted(given.offsets[:, 0], passage.tokens.offsets[:, 0], "right") - 1
    wanted = _label_by_token(matches)[tokens]
    scores = _nudges(model, matches.labels)
    paths = []
    for block in blocks(scorers, passage):
        lattice = lattice_for(scorers, block)
        own, wanted = np.split(wanted, [len(lattice.emissions)])
        lattice.emissions[:] += scores[own]
        paths.append(best_path(lattice))
    spans = model.reader.over_given(read_spans(tags[np.concatenate(paths)], HEAP), passage, given)
    return replace(matches, labels=model.labels, spans=spans)


def _nudges(model: Model, labels: Sequence[str]) -> NDArray[np.float64]:
    """What each state gains at a token that a term of each label matches; last, at any other."""
    tags = model.graph.tags
    anywhere = _INSIDE_GAIN * (tags != OUTSIDE) - _ENTITY_COST * has_place(tags, BEGIN, SINGLE)
    costs = [
        _OUTSIDE_COST * (tags == OUTSIDE)
        + _OTHER_LABEL_COST * (np.array([*model.labels, ""])[label_of(tags)] != label)
        for label in labels
    ]
    return anywhere - np.array([*costs, np.zeros(len(tags))])


def _label_by_token(corpus: Corpus) -> NDArray[np.int32]:
    """-1 outside the spans."""
    starts, ends, labels = corpus.spans.T
    steps = np.zeros(len(corpus.tokens) + 1, np.int32)
    steps[starts] += labels + 1
    steps[ends] -= labels + 1
    return np.cumsum(steps[:-1], dtype=np.int32) - 1
