"""Text as a word model reads it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.dictionary.findings import Findings
from hmmcore.dictionary.matching import Matcher, weigh_gaps
from hmmcore.dictionary.removed import cut_removed
from hmmcore.errors import InputError
from hmmcore.inference.lattice import Floats
from hmmcore.native.binding import Fixed, bound, contents
from hmmcore.native.cache import Arrays
from hmmcore.native.compiled import holding_gil
from hmmcore.native.strings import (
    INTERNED,
    OBJECT,
    address,
    as_object,
    list_pieces,
    new_list,
    read_codes,
    split_at,
)
from hmmcore.pipeline.decoding import best_spans
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.pins import Pin, Pins, contradiction
from hmmcore.pipeline.pretokenized import Lines
from hmmcore.pipeline.reader import Reader
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.packed.cutter import Flags, scratch_for, word_starts, word_starts_in
from hmmcore.scoring.tables import UNIT
from hmmcore.scoring.word_costs import costs_of, index_costs
from hmmcore.text.characters import Codes, character_table, codes_of, text_of
from hmmcore.text.gaps import CUT, JOIN, Gaps, find_gaps, mark_gaps
from hmmcore.text.spacing import spaced
from hmmcore.text.tokens import Tokens, character_tokens

SHORT = 10_000
"""A longer text is cut in steps that leave other threads free to run."""


@dataclass(frozen=True, eq=False)
class WordReader(Reader):
    reads_characters = True

    @cached_property
    def with_names_split(self) -> "WordReader":
        return WordReader(self.scorers.with_names_split)

    def cut(self, text: str, dictionary: Dictionary | None) -> list[str]:
        if type(text) is str and len(text) < SHORT:
            if dictionary is None and (words := self._cut_plainly(text, None)):
                return words
            if (
                isinstance(dictionary, Dictionary)
                and not (dictionary.evidence or dictionary.removed)
                and (words := self._cut_with_entries(text, dictionary.matcher))
            ):
                return words
        codes = codes_of(text)
        return split_at(text, codes, self._starts(text, codes, dictionary))

    def segment(self, text: str, separator: str, dictionary: Dictionary | None) -> str:
        codes = codes_of(text)
        return spaced(codes, self._starts(text, codes, dictionary), separator)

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
        """Two rows: each one's cost as a word of the model's, and spelled in the cheapest ones."""
        codes, offsets, _ = Tokens.of_strings(words)
        return costs_of(self._costs, character_table(), codes, offsets)

    def _starts(self, text: str, codes: Codes, dictionary: Dictionary | None) -> Flags:
        return self._settle(text, codes, self._weighed_gaps(text, codes, dictionary), dictionary)

    def _weighed_gaps(self, text: str, codes: Codes, dictionary: Dictionary | None) -> Gaps:
        gaps = find_gaps(text, codes)
        if dictionary is not None:
            require_dictionary(dictionary)
            dictionary.weigh_gaps(codes, gaps, self._costs)
        return gaps

    def _settle(self, text: str, codes: Codes, gaps: Gaps, dictionary: Dictionary | None) -> Flags:
        """Where words start, once `gaps` has a cut in each removed word that would come out."""
        if dictionary is None:
            return self._best_starts(codes, gaps, None)
        while True:
            starts = self._best_starts(codes, gaps, dictionary.evidence)
            if not dictionary.removed or not cut_removed(
                dictionary.removed, self._costs, codes, starts, gaps
            ):
                return starts

    def _best_starts(self, codes: Codes, gaps: Gaps, findings: Findings | None) -> Flags:
        if self.scorers.kind == "context" and not findings:
            return word_starts(*self.scorers.cutter, codes, gaps)
        passage, starts = word_passage(codes, gaps)._replace(findings=findings), gaps != JOIN
        firsts = passage.tokens.offsets[:, 0]
        starts[firsts] = False
        starts[firsts[best_spans(self.scorers, passage)[:, 0]]] = True
        return starts

    @cached_property
    def _costs(self) -> Index:
        def derive() -> Arrays:
            return index_costs(self.scorers.word_counts).named("costs")

        return Index.among(self.scorers.keep("word-costs", derive), "costs")

    @cached_property
    def _cut_plainly(self) -> Callable[..., list[str]]:
        return self._in_one_call(None)

    @cached_property
    def _cut_with_entries(self) -> Callable[..., list[str]]:
        return self._in_one_call(Dictionary([]).matcher)

    def _in_one_call(self, like: Matcher | None) -> Callable[..., list[str]]:
        if self.scorers.kind != "context":
            return lambda *_: []
        fixed = *self.scorers.cutter, scratch_for(SHORT), *INTERNED, like and self._costs
        return bound(cut_plainly, fixed, OBJECT, like)


def word_passage(codes: Codes, gaps: Gaps) -> Passage:
    passage = Passage.free(character_tokens(codes, gaps))
    # In whole multiples of UNIT, as `cut` takes them, so that the two break ties alike.
    passage.gaps[:] = np.trunc(gaps[passage.tokens.offsets[:, 0]] / UNIT) * UNIT
    passage.gaps[passage.tokens.bounds[:-1]] = 0
    return passage


@holding_gil
def cut_plainly(fixed: Fixed, text: str, matcher: Matcher | None) -> list[str]:
    """`find_gaps`, `word_starts` and `split_at` in one call, as a call costs more than a phrase.

    `fixed` holds a `Cutter`, scratch that is long enough and that the GIL guards, INTERNED, and
    with a `matcher` the costs of words. No words come back if the text needs `find_gaps`.
    """
    pilots, rows, table, scratch, interned, strings, costs = contents(fixed)
    codes = read_codes(address(text))
    gaps = np.empty(len(codes) + 1, np.float32)
    if mark_gaps(codes, table, gaps):
        return as_object(new_list(0))
    if matcher is not None:
        weigh_gaps(matcher, costs, table, codes, gaps)
    starts = word_starts_in(pilots, rows, table, codes, gaps, scratch)
    return as_object(list_pieces(interned, strings, address(text), codes, starts))
