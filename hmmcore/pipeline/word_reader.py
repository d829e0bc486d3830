"""The reader for a word model, which reads characters and the gaps between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.dictionary.findings import Findings
from hmmcore.dictionary.removed import cut_removed
from hmmcore.errors import InputError
from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP
from hmmcore.native.binding import Unpacked, bound
from hmmcore.native.cache import Arrays
from hmmcore.pipeline.decoding import best_spans
from hmmcore.pipeline.inner_words import WHOLE, search_stretches
from hmmcore.pipeline.listing import Stretches, span_parts
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.pins import Pin, Pins, contradiction
from hmmcore.pipeline.pretokenized import Lines
from hmmcore.pipeline.quick_words import (
    PIECES,
    SPANS,
    TERMS,
    analyze_short,
    cut_short,
    list_words,
    words_at,
)
from hmmcore.pipeline.reader import Analysed, Quick, Reader, declining
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.packed.cutter import Flags, word_starts
from hmmcore.scoring.tables import UNIT
from hmmcore.scoring.word_costs import costs_of, index_costs, no_costs
from hmmcore.text.characters import Codes, character_table, codes_of, text_of
from hmmcore.text.gaps import CUT, JOIN, Gaps, find_gaps
from hmmcore.text.spacing import spaced
from hmmcore.text.tokens import Tokens, character_tokens


@dataclass(frozen=True, eq=False)
class WordReader(Reader):
    reads_characters = True

    @cached_property
    def with_names_split(self) -> "WordReader":
        return WordReader(self.scorers.with_names_split)

    def cut(self, text: str, dictionary: Dictionary | None, wanted: int = PIECES) -> list[Any]:
        """Lists the pieces of a text, or whatever else of `quick_words` is `wanted`."""
        if dictionary is None:
            words = self.cut_short(text, None, wanted)
        elif isinstance(dictionary, Dictionary) and (matcher := dictionary.unpacked):
            words = self._cut_short_with_entries(text, matcher, wanted)
        else:
            words = None
        return self._listed(text, dictionary, wanted) if words is None else words

    def cut_for_search(self, text: str, dictionary: Dictionary | None) -> list[str]:
        if dictionary is None:
            terms = self._cut_short_for_search(text, None, TERMS)
            return self._listed(text, None, TERMS) if terms is None else terms
        codes = codes_of(text)
        words = words_at(
            character_table(), codes, self._starts(text, codes, dictionary), False, HEAP
        )
        firsts, ends, _ = search_stretches(self._costs, text, codes, words, dictionary)
        return list(map(text.__getitem__, map(slice, firsts.tolist(), ends.tolist())))

    def with_inner_spans(self, words: list[Span], dictionary: Dictionary | None) -> list[Span]:
        strings = [word.text for word in words]
        codes, offsets, _ = Tokens.of_strings(strings)
        given = Stretches(offsets[:, 0].copy(), offsets[:, 1].copy(), np.empty(0, np.int64))
        found = search_stretches(self._costs, "".join(strings), codes, given, dictionary)
        spans, owners = [], given.ends.searchsorted(found.firsts, "right")
        within = np.array(found[:2]) - given.firsts[owners]
        for owner, first, end, kind in np.vstack([owners, within, found.labels]).T.tolist():
            word = words[owner]
            inner = word.start + first, word.start + end, word.text[first:end], None
            spans.append(word if kind == WHOLE else Span(*inner))
        return spans

    def spans(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> list[Span]:
        if dictionary is None and not pins:
            spans = self.cut_short(text, None, SPANS)
            return self._listed(text, None, SPANS) if spans is None else spans
        return super().spans(text, dictionary, pins)

    def analyze(
        self, text: str, dictionary: Dictionary | None, pins: Iterable[Pin], temperature: float
    ) -> Analysed:
        if dictionary is None and not pins and (found := self._analyze_short(text, temperature)):
            return found
        return super().analyze(text, dictionary, pins, temperature)

    def segment(self, text: str, separator: str, dictionary: Dictionary | None) -> str:
        codes = codes_of(text)
        starts = self._starts(text, codes, dictionary)
        return text_of(spaced(codes, character_table(), starts, codes_of(separator)))

    def check_pins(self, text: str, pins: Iterable[Pin]) -> Pins:
        spans, gaps = checked = super().check_pins(text, pins)
        if len(Pins([], gaps).sparing(spans)) < len(spans):
            raise contradiction()
        return checked

    def _read(self, text: str, dictionary: Dictionary | None, pins: Pins) -> Passage:
        codes = codes_of(text)
        gaps = self._weighed_gaps(text, codes, dictionary)
        for span in pins.spans:
            gaps[span.start : span.end], gaps[[span.start, span.end]] = JOIN, CUT
        for gap, odds in pins.gaps.items():
            if odds == JOIN and (text[gap - 1].isspace() or text[gap].isspace()):
                raise InputError("A word cannot be joined to the space beside it.")
            gaps[gap] = odds
        if dictionary is not None and dictionary.removed:
            self._settle(text, codes, gaps, dictionary)
        entries = dictionary.forced_spans(text) if dictionary is not None else []
        given = pins.over(entry._replace(label=None) for entry in entries)
        return word_passage(codes, gaps)._replace(given=given)

    def _read_tokens(self, tokens: Tokens) -> Passage:
        lines = Lines.of(tokens)
        gaps = find_gaps(text_of(lines.codes), lines.codes)
        gaps[lines.inner] = JOIN
        return lines.restored(word_passage(lines.codes, gaps))

    def costs_of(self, words: list[str]) -> Floats:
        """Returns two rows: each word's cost as a whole, and spelled in known words."""
        codes, offsets, _ = Tokens.of_strings(words)
        return costs_of(self._costs, character_table(), codes, offsets)

    def _listed(self, text: str, dictionary: Dictionary | None, wanted: int) -> list[Any]:
        codes, listing = codes_of(text), self._with_costs if wanted == TERMS else _listing()
        starts = self._starts(text, codes, dictionary)
        return list_words(listing, id(text), codes, starts, wanted, HEAP)

    def _starts(self, text: str, codes: Codes, dictionary: Dictionary | None) -> Flags:
        return self._settle(text, codes, self._weighed_gaps(text, codes, dictionary), dictionary)

    def _weighed_gaps(self, text: str, codes: Codes, dictionary: Dictionary | None) -> Gaps:
        gaps = find_gaps(text, codes)
        if dictionary is not None:
            require_dictionary(dictionary)
            dictionary.weigh_gaps(codes, gaps, self._costs)
        return gaps

    def _settle(self, text: str, codes: Codes, gaps: Gaps, dictionary: Dictionary | None) -> Flags:
        """Returns where words start, after writing into `gaps` a cut in each removed word."""
        findings = None if dictionary is None else dictionary.evidence
        removed = None if dictionary is None else dictionary.removed
        while True:
            starts = self._best_starts(codes, gaps, findings)
            if not removed or not cut_removed(removed, self._costs, codes, starts, gaps):
                return starts

    def _best_starts(self, codes: Codes, gaps: Gaps, findings: Findings | None) -> Flags:
        if self.scorers.kind == "context" and not findings:
            return word_starts(*self.scorers.cutter, codes, gaps, HEAP)
        passage, starts = word_passage(codes, gaps)._replace(findings=findings), gaps != JOIN
        firsts = passage.tokens.offsets[:, 0]
        starts[firsts] = False
        starts[firsts[best_spans(self.scorers, passage)[:, 0]]] = True
        return starts

    @cached_property
    def _costs(self) -> HashTable:
        def derive() -> Arrays:
            return index_costs(self.scorers.word_counts).named("costs")

        return HashTable.among(self.scorers.keep("word-costs", derive), "costs")

    @cached_property
    def _with_costs(self) -> Unpacked:
        return Unpacked((span_parts(()), self._costs, character_table()))

    @cached_property
    def cut_short(self) -> Quick:
        """A short cut to `cut` with no dictionary, which saves a tenth of a phrase's time."""
        return self._bound(cut_short, _listing(), None, PIECES)

    @cached_property
    def _cut_short_for_search(self) -> Quick:
        return self._bound(cut_short, self._with_costs, None, TERMS)

    @cached_property
    def _cut_short_with_entries(self) -> Quick:
        return self._bound(cut_short, self._with_costs, Dictionary([]).unpacked, PIECES)

    @cached_property
    def _analyze_short(self) -> Quick:
        graph = self.scorers.graph
        edges = graph.first_source, graph.first_edge, graph.start, graph.stop
        arrays = *edges, graph.tags, graph.continues, graph.shown
        return self._bound(analyze_short, (span_parts(()), arrays), 1.0)

    def _bound(self, loop: Any, fixed: object, *rest: object) -> Quick:
        if self.scorers.kind != "context":
            return declining
        return bound(loop, Unpacked((self.scorers.cutter, fixed)), "", *rest)


@cache
def _listing() -> Unpacked:
    """Returns what `list_words` takes, where it needs no costs of words."""
    return Unpacked((span_parts(()), no_costs(), character_table()))


def word_passage(codes: Codes, gaps: Gaps) -> Passage:
    passage = Passage.free(character_tokens(codes, character_table(), gaps, HEAP))
    # In whole multiples of UNIT, as `cut` takes them, so that the two break ties alike.
    passage.gaps[:] = np.trunc(gaps[passage.tokens.offsets[:, 0]] / UNIT) * UNIT
    passage.gaps[passage.tokens.bounds[:-1]] = 0
    return passage
