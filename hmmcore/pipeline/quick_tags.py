"""The best path of a context model, from a list of tokens to their tags in one compiled call.

It runs the steps of `decoding` on the packed integers, as calls cost more than a sentence does.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy import uintp

from hmmcore.errors import InputError
from hmmcore.inference import Lattice
from hmmcore.inference.lattice import Indices
from hmmcore.inference.recursions import viterbi
from hmmcore.inference.semirings import NEVER, BestInIntegers
from hmmcore.native.binding import Fixed, bound, contents
from hmmcore.native.compiled import holding_gil, inlined, kernel
from hmmcore.native.strings import OBJECT, address, as_object, read_codes, read_offsets, take_items
from hmmcore.pipeline.decoding import best_spans
from hmmcore.pipeline.label_readers import LabelReader
from hmmcore.pipeline.reader import Reader
from hmmcore.scoring.context import Scores, write_emissions
from hmmcore.scoring.graph import Graph, open_sequence
from hmmcore.scoring.lexicon import Lexicon
from hmmcore.scoring.observing import observe
from hmmcore.scoring.packed.lanes import LANE_ZERO, Lanes, sum_rows
from hmmcore.scoring.tags import Tags, glue, mark_neighbours, write_tags
from hmmcore.scoring.word_marks import Segmenter
from hmmcore.text.characters import SPACE, Codes, character_table, kind_of
from hmmcore.text.gaps import JOIN, mark_gaps
from hmmcore.text.tokens import Offsets, Tokens


class IntegerGraph(NamedTuple):
    first_source: Indices
    first_edge: Indices
    start: Tags
    stop: Tags
    tags: Tags

    @classmethod
    def of(cls, graph: Graph) -> "IntegerGraph":
        start, stop = np.maximum([graph.start, graph.stop], NEVER).astype(np.int32)
        return cls(graph.first_source, graph.first_edge, start, stop, graph.tags)


def tagger(reader: Reader, names: list[str]) -> Callable[[Iterable[str]], list[str]]:
    """`names` are indexed by `mark_neighbours`."""
    scorers, longest, in_one_call = reader.scorers, 0, None
    if scorers.kind == "context" and isinstance(reader, LabelReader):
        scorer, longest = scorers.context, reader.longest_sequence
        graph = IntegerGraph.of(scorers.graph)
        fixed = graph, scorer.scores, character_table(), scorer.segmenter, scorer.lexicon
        in_one_call = bound(tag_plainly, fixed, OBJECT, OBJECT, OBJECT)

    def tag(tokens: Iterable[str]) -> list[str]:
        if isinstance(tokens, str) and not reader.reads_characters:
            raise TypeError("`tag` takes a list of tokens. For raw text, use `analyze`.")
        strings = list(tokens)
        joined, length = "".join(strings), len(strings)
        if not all(strings):
            raise InputError("A token to tag is empty.")
        if in_one_call and 0 < length <= longest and (tags := in_one_call(strings, joined, names)):
            return tags
        passage, given = reader.read_tokens(strings, np.unique([0, length]))
        spans = reader.over_given(best_spans(scorers, passage), passage, given)
        numbers = mark_neighbours(write_tags(spans, np.zeros(length, np.int32)))
        return [names[number] for number in numbers.tolist()]

    return tag


@holding_gil
def tag_plainly(fixed: Fixed, strings: list[str], joined: str, names: list[str]) -> list[str]:
    """`joined` is the text of `strings`, and `fixed` holds the first arguments of `_best_tags`."""
    graph, scores, table, segmenter, lexicon = contents(fixed)
    codes, offsets = read_codes(address(joined)), read_offsets(address(strings))
    tags = _best_tags(graph, scores, table, segmenter, lexicon, codes, offsets)
    return as_object(take_items(address(names), tags))


@kernel
def _best_tags(
    graph: IntegerGraph,
    scores: Scores,
    table: Codes,
    segmenter: Segmenter | None,
    lexicon: Lexicon | None,
    codes: Codes,
    offsets: Offsets,
) -> Tags:
    """None at all for Chinese whose tokens are not plain single characters."""
    length = len(offsets)
    gaps, path = np.zeros(length + 1, np.float32), np.empty(length, np.int32)
    if segmenter is not None:
        for t in range(length):
            if offsets[t, 1] != t + 1 or kind_of(table, codes[t]) == SPACE:
                return path[:0]
        if mark_gaps(codes, table, gaps):
            return path[:0]
    tokens = Tokens(codes, offsets, np.array([0, length]))
    views, styles, spellings = observe(table, segmenter, lexicon, tokens)
    lanes = sum_rows(scores.packed, np.int64(styles[0]), views, length)
    emissions = np.empty((length, len(graph.tags)), np.int32)
    write_emissions(scores, styles[0], lanes, spellings, emissions)
    _charge_for_leaving(lanes, len(scores.sources), emissions)
    open_sequence(scores.opening_edges, lanes, emissions, 0)
    for t in range(1, length):
        if gaps[t] == JOIN:
            glue(graph.tags, emissions, t, NEVER)
    in_turn = np.arange(length).astype(np.uint32)
    lattice = Lattice(*graph[:4], lanes, in_turn, emissions, in_turn, tokens.bounds, (), ())
    viterbi(BestInIntegers(), lattice, np.empty_like(emissions), path, np.empty(1, np.int32))
    for t in range(length):
        path[t] = graph.tags[path[t]]
    return mark_neighbours(path)


@inlined
def _charge_for_leaving(lanes: Lanes, edges: int, emissions: Tags) -> None:
    """On the state left, which gives every path the same total as on the moves out of it."""
    leaving = uintp(edges + emissions.shape[1])
    for t in range(len(lanes) - 1):
        for j in range(emissions.shape[1]):
            emissions[t, j] += np.int32(lanes[t + 1, leaving + uintp(j)]) - LANE_ZERO
