"""Declares the streams of evidence that each family of context models reads.

It is an autoregressive HMM with several streams. At each token, every stream gives the smoothed
probability of one thing: the state, or something that the state emits, given the tokens around.

    score(states, tokens) = Σₜ Σ_streams weight × log P(outcomeₜ | contextₜ) − span cost × spans

The weights make up for streams that repeat each other's evidence. They and the discounts are the
same for every corpus. `benchmarks/stream_weights.py` fits them on slices of training data.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hmmcore.inference.lattice import Floats
from hmmcore.scoring.graph import FACETS
from hmmcore.scoring.views import VIEWS


class ViewAt(NamedTuple):
    """One view of the token `offset` places after the one being scored."""

    view: int
    offset: int


@dataclass(frozen=True)
class Stream:
    formula: str
    """`outcome | context | less context | …`, in views (`symbol-1`) and the graph's facets."""
    weight: float
    caseless: float | None = None
    """The weight in a sentence whose letter case says nothing. None where there is no such case."""
    discount: float = 0.8
    prior: float = 0.5
    forgets: bool = False
    """Whether the first level drops what it saw only once, which keeps the table small."""
    spelled: bool = False
    """Whether the chain ends in the spelling model."""

    def __post_init__(self) -> None:
        if not self.levels or self.formula.split("|")[0].split() != self.formula.split()[:1]:
            raise ValueError(f"“{self.formula}” must be one outcome, a bar and its contexts.")
        for name in self.outcome, *chain.from_iterable(self.levels):
            if isinstance(name, str) and name not in FACETS:
                raise ValueError(f"In “{self.formula}”, {name} is neither a view nor a facet.")
        for more, less in pairwise(self.levels):
            if any(isinstance(name, ViewAt) and name not in more for name in less):
                raise ValueError(f"In “{self.formula}”, a context reads what the one before lacks.")

    @cached_property
    def outcome(self) -> ViewAt | str:
        return _name(self.formula.split()[0])

    @cached_property
    def levels(self) -> list[tuple[ViewAt | str, ...]]:
        return [tuple(map(_name, given.split())) for given in self.formula.split("|")[1:]]

    @cached_property
    def ahead(self) -> int:
        return max([0, *(column.offset for column in self.columns)])

    @cached_property
    def columns(self) -> list[ViewAt]:
        return [name for name in (self.outcome, *self.levels[0]) if isinstance(name, ViewAt)]


def _name(written: str) -> ViewAt | str:
    name, offset = re.split(r"(?=[-+]|$)", written)[:2]
    return ViewAt(VIEWS.index(name), int(offset or 0)) if name in VIEWS else name


SPELLING = Stream(
    "symbol | type symbol-1 symbol-2 symbol-3 symbol-4 | type symbol-1 symbol-2 symbol-3"
    " | type symbol-1 symbol-2 | type symbol-1 | type |",
    1.0,
)


class Family(NamedTuple):
    streams: tuple[Stream, ...]
    span_cost: float = 0.0
    caseless_span_cost: float = 0.0
    marks_digits: bool = False
    """Whether a token's mark is its place in a number, as for a word model."""
    spelling: Stream = SPELLING
    """What a `spelled` stream ends in: a model of the letters of each type's different words."""
    most_keys: int | None = None
    """A larger table keeps only its strongest look-ups, so that more of it stays in the cache."""
    negligible: float = 0.0
    """A weighted term of at most this size is left out, which saves adding it."""

    @property
    def reads_words(self) -> bool:
        return any(stream.spelled for stream in self.streams)

    @property
    def reads_case(self) -> bool:
        return any(stream.caseless is not None for stream in self.streams)

    @property
    def weights(self) -> Floats:
        """Styles by streams: ordinary sentences, then, where letter case is read, caseless ones."""
        both = [[s.weight for s in self.streams], [s.caseless or 0.0 for s in self.streams]]
        return np.array(both[: 1 + self.reads_case])

    @property
    def span_costs(self) -> Floats:
        return np.array([self.span_cost, self.caseless_span_cost][: 1 + self.reads_case])


WORDS = Family(
    (
        Stream(
            "symbol | previous symbol-1 symbol-2 | previous symbol-1 | previous | previous_closes",
            1.0,
            discount=0.85,
            forgets=True,
        ),
        Stream(
            "closes | previous symbol symbol-1 symbol-2 | previous symbol symbol-1"
            " | previous symbol | previous_closes symbol | previous_closes",
            1.0,
            discount=0.72,
            prior=1.5,
            forgets=True,
        ),
        Stream("closes | previous symbol-1 symbol-2 | previous symbol-1 | previous", 0.45),
    ),
    span_cost=-0.3,
    marks_digits=True,
    most_keys=400_000,
)

_sparing = partial(Stream, discount=0.92, prior=2.0, forgets=True)
# For `zh-news`, which counts corpora of several standards and gains nothing from looking ahead.
MIXED_ENTITIES = Family(
    (
        Stream(
            "state | previous symbol-1 symbol-2 | previous symbol-1 | previous",
            0.22,
            discount=0.6,
            prior=0.15,
        ),
        Stream("state | previous mark-1 mark-2 | previous mark-1 | previous", 0.19, discount=0.7),
        Stream("state | previous symbol-1 mark-1 | previous mark-1 | previous", 0.08),
        Stream("state | previous", 0.12),
        _sparing("symbol | state symbol-1 symbol-2 | state symbol-1 | state |", 0.175),
        _sparing("symbol | state previous symbol-1 | state symbol-1 | state |", 0.135),
        Stream("symbol | state previous | state | type |", 0.06),
        _sparing(
            "mark | state previous mark-1 mark-2 | state previous mark-1 | state mark-1 | state",
            0.21,
        ),
        _sparing("symbol-1 | state mark | state |", 0.095),
    ),
    span_cost=-0.25,
    most_keys=1_500_000,
    negligible=0.02,
)


def _reweighted(family: Family, weights: list[float], span_cost: float, *more: Stream) -> Family:
    """Gives the family's streams other weights, drops those with none, and adds `more`."""
    pairs = zip(family.streams, weights, strict=True)
    kept = (replace(stream, weight=weight) for stream, weight in pairs if weight)
    return family._replace(streams=(*kept, *more), span_cost=span_cost)


# A user's corpus is smaller, so the last streams keep what they saw only once.
CHINESE_ENTITIES = MIXED_ENTITIES._replace(
    streams=(
        *MIXED_ENTITIES.streams[:-2],
        *(replace(stream, forgets=False) for stream in MIXED_ENTITIES.streams[-2:]),
        _sparing("symbol+1 | state symbol | state |", 0.07, forgets=False),
    ),
    span_cost=-0.1,
    negligible=0.0,
)

# For the models that observe `WHOLE_NAME_CLASSES`, so that they keep their answers.
WHOLE_NAME_ENTITIES = _reweighted(
    MIXED_ENTITIES,
    [0.24, 0.215, 0, 0.12, 0.175, 0.135, 0.06, 0.225, 0.095],
    -0.25,
    _sparing("symbol+1 | state mark | state |", 0.06),
)._replace(most_keys=1_200_000, negligible=0.0)

# For the models that observe `SPLIT_NAME_CLASSES`, whose temperatures were fitted to these.
SPLIT_NAME_ENTITIES = Family(
    (
        Stream(
            "state | previous symbol-1 symbol-2 | previous symbol-1 | previous",
            0.26,
            discount=0.7,
            prior=0.1,
        ),
        Stream("state | previous symbol-1 mark-1 | previous mark-1 | previous", 0.16),
        Stream("state | previous mark-1 mark-2 | previous mark-1 | previous", 0.22),
        Stream(
            "symbol | state symbol-1 symbol-2 | state symbol-1 | state |",
            0.22,
            discount=0.6,
            forgets=True,
        ),
        Stream("symbol | tag | type |", 0.13),
        Stream("mark | state mark-1 mark-2 | state mark-1 | state", 0.11, discount=0.9),
        Stream(
            "mark | state symbol-1 mark-1 | state mark-1 | state",
            0.23,
            discount=0.9,
            prior=1.5,
            forgets=True,
        ),
        Stream("symbol+1 | state symbol | state |", 0.09),
    ),
    span_cost=-0.5,
)

ENGLISH_ENTITIES = Family(
    (
        Stream("state | previous symbol-1 symbol-2 | previous symbol-1 | previous", 0.21, 0.37),
        Stream("state | previous shape-1 | previous", 0.2, 0.0),
        Stream("state | cluster-1 |", 0.1, 0.16),
        Stream("symbol | state symbol-1 | state | type", 0.125, 0.17, spelled=True),
        Stream("symbol | state | type |", 0.075, 0.12),
        Stream("case | state case-1 symbol | state case-1 | state", 0.47, 0.0),
        Stream("shape | type role | type", 0.225, 0.0),
        # It tells the comma in SMITH, JOHN from the one in Alice, Bob.
        Stream("case-1 | state symbol | state", 0.16, 0.135, discount=0.5, prior=0.1),
        Stream("ending | type |", 0.1, 0.21),
        Stream("lists | state", 0.175, 0.09),
        Stream("role | state case | state", 0.16, 0.0),
        Stream("role | state role-1 | state", 0.13, 0.22),
        Stream("cluster | state case | state | type |", 0.17, 0.0),
        Stream("cluster | state | type |", 0.01, 0.12),
        Stream("symbol-1 | state case | state | type |", 0.13, 0.0),
        Stream("symbol+1 | state symbol | state | type |", 0.07, 0.08, forgets=True),
    ),
    span_cost=1.1,
    caseless_span_cost=1.1,
    most_keys=400_000,
)

# For the models of earlier releases, which observe no English word classes.
SPACED_ENTITIES = Family(
    (
        Stream("state | previous symbol-1 symbol-2 | previous symbol-1 | previous", 0.25, 0.42),
        Stream("state | previous shape-1 | previous", 0.18, 0.0),
        Stream("symbol | state symbol-1 | state | type", 0.15, 0.22, spelled=True),
        Stream("symbol | state previous | state | type |", 0.11, 0.15),
        Stream("symbol | type opening | opening", 0.28, 0.0),
        Stream("case | state case-1 symbol | state case-1 | state", 0.45, 0.0),
        Stream("commonness | state case | state", 0.25, 0.0),
        Stream("shape | tag | type", 0.18, 0.0),
        Stream("beginning | type |", 0.04, 0.12),
        Stream("ending | type |", 0.05, 0.12),
        Stream("lists | state lists-1 | state", 0.25, 0.24),
        Stream("symbol-1 | state case | state | type |", 0.13, 0.0),
        Stream("symbol+1 | state symbol | state | type |", 0.06, 0.06, forgets=True),
        Stream("symbol+1 | state case | state | type |", 0.05, 0.0),
    ),
    span_cost=0.9,
    caseless_span_cost=1.0,
    most_keys=400_000,
)

TAGS = Family(
    (
        Stream("state | previous symbol-1 | previous", 0.8, 0.8, forgets=True),
        Stream("symbol | state symbol-1 | state", 0.6, 0.6, forgets=True, spelled=True),
        Stream("shape | state", 0.5, 0.0),
        Stream("symbol+1 | state symbol | state |", 0.3, 0.3, forgets=True),
    )
)

ENGLISH_TAGS = Family((*TAGS.streams, Stream("cluster | state |", 0.5, 0.5)))

# No stream here ties a move to the tokens, which would make each of some 2,000 a score of its own.
CHINESE_TAGS = Family(
    (
        Stream("state | previous", 0.5),
        Stream("state | symbol-1 |", 0.3, forgets=True),
        Stream("symbol | state symbol-1 | state", 0.6, forgets=True, spelled=True),
        Stream("symbol+1 | state symbol | state |", 0.3, forgets=True),
    ),
    spelling=Stream("symbol | type symbol-1 | type |", 1.0),
    most_keys=130_000,
)
