"""Raw text is labelled here from the few places where a term matches. The rest is unknown, not O.

1. A token is *name-like* by how much commoner it is in the terms than in the unmatched text.
2. The sentences with the most matched tokens for each unmatched name-like one are nearly fully
   labelled. They are the *seed*, from which a first model is counted. In English it also
   has every stretch without a word that is name-like or stands where matches do.
3. That model labels every sentence, on the condition that each match lies in some entity: a term
   may well be part of a longer name. An entity that is unlike the terms is taken back. A new model
   is counted from those labels, and so on. This is Viterbi training, which is Baum-Welch with the
   best path in place of the expected counts.

Names stand out from the words around them. Chinese terms that are ordinary nouns, such as foods or
diseases, do not, and a bold model would take every noun for one. They get a cautious `Approach`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.data import Corpus, concatenate, relabel
from hmmcore.dictionary.labels import AMOUNTS
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.scoring.tags import BEGIN, END, OUTSIDE, SINGLE, has_place, label_of
from hmmcore.tasks import Language
from hmmcore.training.steering import (
    Flags,
    any_within,
    in_spans,
    labelled_by,
    steered,
    with_spans_of,
)

ROUNDS = 2
# Above either, an unmatched word is unknown. All these were set on slices of training files.
_NAME_LIKE, _NAMES_PLACE = 1.4, 0.05
_SEED_SHARE, _FEWEST_SEEDS = 0.1, 3
# In nats. The seed misses entities, and takes the terms inside a long name for several names. So
# each token gains a little for being in an entity, and each entity costs a little.
_INSIDE_GAIN, _ENTITY_COST = 0.3, 1.2
_OTHER_LABEL_COST, _OUTSIDE_COST = 3.0, 30.0
_LONGEST = 1.3
"""An entity may be this many times as long as the longest term of its label."""
_CLAUSE_MARKS = frozenset("，。；！？,;!?")
_NAME_SHARE = 0.5


class Approach(NamedTuple):
    plain_share: float
    """The share of the sentences, the least name-like, that join the seed if nothing matches."""
    edge_cost: float
    """What it costs, in nats, for an entity to reach past either end of a match."""


_BOLD, _CAUTIOUS = Approach(0, 0.5), Approach(0.3, 3)


@dataclass(frozen=True, eq=False)
class Filling:
    matches: Corpus
    """The raw text, with a span wherever a term stands. It has at least one."""
    known: Corpus
    """Fully labelled phrases, which are counted in every round."""
    language: Language
    train_on: Callable[[Corpus], Model]

    def filled(self) -> Corpus:
        """Returns the text with every entity that the HMM finds in it, followed by `known`."""
        is_cautious = self.language == "zh" and not self._are_names
        plain_share, edge_cost = _CAUTIOUS if is_cautious else _BOLD
        found = _seed(self.matches, self.language, plain_share)
        for _ in range(ROUNDS):
            model = self.train_on(concatenate([found, self.known]))
            gains = _gains(self.matches.labels, model.labels, edge_cost)
            found = self._like_the_terms(steered(model, self.matches, gains))
        return concatenate([found, self.known])

    @cached_property
    def _are_names(self) -> bool:
        """Says whether the built-in model takes a fair share of the different terms for names."""
        matches, found = self.matches, labelled_by(load("zh-news"), self.matches)
        is_name = any_within(matches.spans, in_spans(relabel(found, dict.fromkeys(AMOUNTS))))
        by_term = dict(zip(matches.span_texts(), is_name.tolist(), strict=True))
        return sum(by_term.values()) >= _NAME_SHARE * len(by_term)

    def _like_the_terms(self, found: Corpus) -> Corpus:
        """Takes back each entity that is too long, splits a word or has unusual punctuation.

        Otherwise one such entity would teach the next round to find longer ones. The matches inside
        it stay.
        """
        matches = self.matches
        terms = concatenate([matches, self.known])
        longest = dict.fromkeys(terms.labels, 0)
        for start, end, label in terms.spans.tolist():
            longest[terms.labels[label]] = max(longest[terms.labels[label]], end - start)
        # A label that no term has comes from a base or from a person, which know its lengths.
        limits = np.ceil([_LONGEST * longest.get(label, np.inf) for label in found.labels])
        in_terms = {terms.vocabulary[t] for t in np.unique(terms.tokens[in_spans(terms)])}
        is_foreign = np.array(
            [
                token in _CLAUSE_MARKS or not (token in in_terms or any(map(str.isalnum, token)))
                for token in found.vocabulary
            ]
        )
        starts, ends, labels = found.spans.T
        is_alike = ends - starts <= limits[labels]
        is_alike &= ~any_within(found.spans, is_foreign[found.tokens]) | np.isinf(limits[labels])
        if self.language == "zh":
            is_alike &= np.isin(starts, self._word_edges) & np.isin(ends, self._word_edges)
        return with_spans_of(replace(found, spans=found.spans[is_alike]), matches)

    @cached_property
    def _word_edges(self) -> NDArray[np.int32]:
        words = load("zh-words").predict(self.matches).spans
        return np.union1d(words[:, :2], self.matches.spans[:, :2])


def surest_labels(model: Model, raw: Corpus) -> Corpus:
    """Labels raw text without terms, and keeps the surer half of the sentences with an entity."""
    spans, probabilities = model.predict(raw)
    raw = replace(raw, labels=model.labels, spans=spans)
    homes = raw.span_sentences()
    counts = np.bincount(homes, minlength=len(raw))
    sureness = np.bincount(homes, probabilities, len(raw)) / np.maximum(counts, 1)
    least = np.median(sureness[counts > 0]) if len(spans) else np.inf
    return raw.select(sureness >= least)


def _seed(matches: Corpus, language: Language, plain_share: float) -> Corpus:
    inside = in_spans(matches)
    likeness = np.where(inside, 0, _name_likeness(matches, inside))
    firsts = matches.bounds[:-1]
    suspicion = np.add.reduceat(likeness**2 / (likeness**2 + 1), firsts)
    merit = np.add.reduceat(inside, firsts, dtype=int) / (suspicion + 1)
    chosen = merit >= np.quantile(merit[merit > 0], 1 - _SEED_SHARE)
    homes = matches.span_sentences()
    for label in range(len(matches.labels)):  # A rare label needs its examples too.
        own = np.unique(homes[matches.spans[:, 2] == label])
        count = max(_FEWEST_SEEDS, int(len(own) * _SEED_SHARE / 2))
        chosen[own[np.argsort(-merit[own], kind="stable")[:count]]] = True
    density = suspicion / np.diff(matches.bounds)
    seed = matches.select(chosen | (merit == 0) & (density < np.quantile(density, plain_share)))
    if language == "zh":
        return seed
    # A few sentences hold most of the common characters, but few of the common words.
    unknown = (likeness > _NAME_LIKE) | (~inside & (_matched_in_its_place(matches) > _NAMES_PLACE))
    return concatenate([seed, _stretches_without(matches, unknown)])


def _matched_in_its_place(matches: Corpus) -> NDArray[np.float64]:
    """Says of each token how often a match stands beside its neighbours, taking the rarer side."""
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
    """Returns P(token | terms) / P(token | unmatched text) at each token.

    The ratio is smoothed by that of the tokens with the same shape and about the same frequency,
    because without capitals, rarity is the sign of a name.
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
    """Makes a sentence of each stretch that has no unknown token.

    A match beside an unknown token is left out too, since it may be part of a longer name.
    """
    opens = np.zeros(len(unknown) + 1, np.bool_)
    opens[matches.bounds] = True
    starts, ends, _ = matches.spans.T
    padded = np.append(unknown, False)
    is_partial = (padded[starts - 1] & ~opens[starts]) | (padded[ends] & ~opens[ends])
    unknown = unknown | in_spans(replace(matches, spans=matches.spans[is_partial]))
    opens[1:-1] |= unknown[1:] != unknown[:-1]
    bounds = np.flatnonzero(opens)
    stretches = replace(matches, bounds=bounds, opens_document=np.zeros(len(bounds) - 1, np.bool_))
    return stretches.select(~unknown[bounds[:-1]] & (np.diff(bounds) > 1))


def _gains(given: Sequence[str], labels: Sequence[str], edge_cost: float) -> NDArray[np.float64]:
    """Tabulates what `steered` adds to each tag of `labels`, by the tag that the matches give."""
    match, tag = np.ogrid[: 1 + 4 * len(given), : 1 + 4 * len(labels)]
    opens, closes = has_place(tag, BEGIN, SINGLE), has_place(tag, END, SINGLE)
    at_a_match = (
        _OUTSIDE_COST * (tag == OUTSIDE)
        + _OTHER_LABEL_COST * (np.array(given)[label_of(match)] != np.array(labels)[label_of(tag)])
        + edge_cost * (has_place(match, BEGIN, SINGLE) & ~opens)
        + edge_cost * (has_place(match, END, SINGLE) & ~closes)
    )
    return _INSIDE_GAIN * (tag != OUTSIDE) - _ENTITY_COST * opens - (match != OUTSIDE) * at_a_match
