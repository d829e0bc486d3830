"""Derives the tables of a context model from its counts, as its family of streams declares."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP
from hmmcore.native.cache import Arrays
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.graph import Graph
from hmmcore.scoring.hashing import HashTable, chunks, narrowed
from hmmcore.scoring.lexicon import learn_lexicon
from hmmcore.scoring.streams import Family, Stream, ViewAt
from hmmcore.scoring.tables import Evidence, TermLayout, build_table, stored_counts
from hmmcore.scoring.views import CASELESS, character_views, word_views
from hmmcore.text.characters import character_table
from hmmcore.text.tokens import Tokens

Events = NDArray[np.integer]


def derive(family: Family, graph: Graph, counts: TrigramCounts, classes: HashTable) -> Arrays:
    words, marks, tags = counts.items.T
    marks, vocabulary = marks.astype(np.uint8), Tokens.of_strings(counts.vocabulary)
    items = Tokens(vocabulary.codes, vocabulary.offsets[words], np.arange(len(words) + 1))
    if family.reads_words:
        lexicon, spelling = learn_lexicon(counts, items, family.spelling, classes)
        arrays = lexicon.named()
        views = word_views(items, marks, character_table(), lexicon.words, classes, HEAP)
        views = views if family.reads_case else views[:, :1]
    else:
        arrays = {}
        views = character_views(items, marks, character_table(), family.marks_digits, HEAP)
    # There are millions of trigrams, so they are kept in the fewest bytes that hold them.
    trigrams, times, tags = narrowed(counts.trigrams), narrowed(counts.times), narrowed(tags)
    del counts
    views, far_from_spans = views.T.copy(), ~tags[trigrams].any(axis=0)
    edges_at = cache(partial(_edges_at, graph, tags, trigrams))

    def evidence_for(stream: Stream) -> Evidence:
        _require_counted(stream, len(views))
        place = 2 - stream.ahead
        scored = trigrams[place]
        wanted = scored != 0
        if stream.caseless == 0:
            wanted &= (marks != CASELESS)[scored]
        events = np.flatnonzero(wanted).astype(np.int32)

        def observed(column: ViewAt, events: Events) -> NDArray[np.int64]:
            return views[column.view].take(trigrams[place + column.offset].take(events))

        def spelled(events: Events) -> Floats:
            return spelling[scored[events]]

        def dull(events: Events) -> NDArray[np.bool_]:
            return far_from_spans[events]

        base = spelled if stream.spelled else None
        return Evidence(events, times, observed, edges_at(place), base, dull)

    table, entry_counts = build_table(
        TermLayout.of(family.streams, graph.facets()),
        evidence_for,
        family.most_keys,
        family.negligible,
    )
    return arrays | table._asdict() | stored_counts(entry_counts)


def _require_counted(stream: Stream, views: int) -> None:
    if stream.ahead > 1 or any(column.offset < stream.ahead - 2 for column in stream.columns):
        raise ValueError(
            f"“{stream.formula}” reads beyond what is counted: three tokens in a row, of which "
            "at most one is ahead."
        )
    if any(column.view >= views for column in stream.columns):
        raise ValueError(f"“{stream.formula}” reads a view that this kind of token lacks.")


def _edges_at(graph: Graph, tags: np.ndarray, trigrams: np.ndarray, place: int) -> np.ndarray:
    """Returns the edge into each trigram's token at `place`. For the middle one, whose edge the
    trigram does not settle, it is some edge into the right state."""
    some_state = np.full(len(graph.state_after), graph.origin, np.int32)
    some_state[graph.tags[::-1]] = np.arange(len(graph.tags))[::-1]
    edges = np.empty(trigrams.shape[1], np.min_scalar_type(-int(graph.first_edge[-1]) - 1))
    for part in chunks(len(edges)):
        first, middle, last = tags[trigrams[:, part]]
        state = graph.state_after[first, middle]
        state[state < 0] = graph.origin
        ends = (
            (some_state[first], state) if place == 1 else (state, graph.state_after[middle, last])
        )
        edges[part] = graph.edges(*ends)
    return edges
