"""From counts to the tables of a context model, as its family of streams declares."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP
from hmmcore.native.cache import Arrays
from hmmcore.scoring.counts import Counts
from hmmcore.scoring.graph import Graph
from hmmcore.scoring.lexicon import learn_lexicon
from hmmcore.scoring.streams import Column, Family, Stream
from hmmcore.scoring.tables import Evidence, TermLayout, build_table, stored_counts
from hmmcore.scoring.tags import Tags
from hmmcore.scoring.views import CASELESS, character_views, word_views
from hmmcore.text.characters import character_table
from hmmcore.text.tokens import Tokens

Events = NDArray[np.integer]


def derive(family: Family, graph: Graph, counts: Counts) -> Arrays:
    words, marks, tags = counts.items.T
    marks, vocabulary = marks.astype(np.uint8), Tokens.of_strings(counts.vocabulary)
    items = Tokens(vocabulary.codes, vocabulary.offsets[words], np.arange(len(words) + 1))
    if family.reads_words:
        lexicon, spelling = learn_lexicon(counts, items, family.spelling)
        arrays, views = (
            lexicon.named(),
            word_views(items, marks, character_table(), lexicon.words, HEAP),
        )
        views = views if family.reads_case else views[:, :1]
    else:
        arrays, views = (
            {},
            character_views(items, marks, character_table(), family.marks_digits, HEAP),
        )
    views, edges = views.T.copy(), _edges_by_place(graph, tags[counts.trigrams])
    far_from_spans = ~tags[counts.trigrams].any(axis=0)

    def evidence_for(stream: Stream) -> Evidence:
        _require_counted(stream, len(views))
        place = 2 - stream.ahead
        scored = counts.trigrams[place]
        wanted = scored != 0
        if stream.caseless == 0:
            wanted &= marks[scored] != CASELESS
        events = np.flatnonzero(wanted).astype(np.int32)

        def observed(column: Column, events: Events) -> NDArray[np.int64]:
            return views[column.view][counts.trigrams[place + column.offset][events]]

        def spelled(events: Events) -> Floats:
            return spelling[scored[events]]

        def dull(events: Events) -> NDArray[np.bool_]:
            return far_from_spans[events]

        base = spelled if stream.spelled else None
        return Evidence(
            events, counts.times[events].astype(float), observed, edges[place], base, dull
        )

    table, entry_counts = build_table(
        TermLayout.of(family.streams, graph.facets()), evidence_for, family.most_keys
    )
    return arrays | table.named("table") | stored_counts(entry_counts)


def _require_counted(stream: Stream, views: int) -> None:
    if stream.ahead > 1 or any(column.offset < stream.ahead - 2 for column in stream.columns):
        raise ValueError(
            f"“{stream.formula}” reads beyond what is counted: three tokens in a row, of which "
            "at most one is ahead."
        )
    if any(column.view >= views for column in stream.columns):
        raise ValueError(f"“{stream.formula}” reads a view that this kind of token lacks.")


def _edges_by_place(graph: Graph, tags: Tags) -> dict[int, Tags]:
    """The edge into a trigram's last token, and one with the right state for its middle token."""
    some_state = np.full(len(graph.state_after), graph.origin, np.int32)
    some_state[graph.tags[::-1]] = np.arange(len(graph.tags))[::-1]
    second = graph.state_after[tags[0], tags[1]]
    second = np.where(second < 0, graph.origin, second)
    third = graph.state_after[tags[1], tags[2]]
    return {1: graph.edges(some_state[tags[0]], second), 2: graph.edges(second, third)}
