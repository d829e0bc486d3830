"""The readers for models of entities or tags, which read sentences of characters or of words."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.native.arena import HEAP
from hmmcore.native.binding import Unpacked, bound
from hmmcore.pipeline.entry_names import given_names
from hmmcore.pipeline.label_tokens import keep_pictures_outside, read_characters
from hmmcore.pipeline.labeller import Tagger, Tempering, tempering_at
from hmmcore.pipeline.listing import span_parts
from hmmcore.pipeline.passage import FREE, Passage
from hmmcore.pipeline.pins import Pin, Pins
from hmmcore.pipeline.pretokenized import Lines
from hmmcore.pipeline.quick_labels import (
    irregular_in_sentence,
    label_chinese,
    label_spaced,
    tag_characters,
    tag_words,
)
from hmmcore.pipeline.quick_words import SHORT
from hmmcore.pipeline.reader import Analysed, Quick, Reader
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.tags import SINGLE, tag_of, write_tags
from hmmcore.text.characters import (
    Codes,
    character_table,
    codes_of,
    fold,
    text_of,
)
from hmmcore.text.english import token_finder, token_offsets
from hmmcore.text.gaps import JOIN, Gaps, find_gaps
from hmmcore.text.sentences import Prose, paragraphs, split_paragraph, split_sentences
from hmmcore.text.tokens import LONGEST_SEQUENCE, Offsets, Tokens

_MOST_SCORES_A_SEQUENCE = 4_000_000
_NO_GAPS = np.empty(0, np.float32)
_COMMON_WORD = 8.5
"""A word that costs less than this is commoner than one in 5,000."""


@dataclass(frozen=True, eq=False)
class LabelReader(Reader):
    @cached_property
    def longest_sequence(self) -> int:
        edges = int(self.scorers.graph.first_edge[-1])
        return min(LONGEST_SEQUENCE, _MOST_SCORES_A_SEQUENCE // edges)

    def spans(
        self, text: str, dictionary: Dictionary | None = None, pins: Iterable[Pin] = ()
    ) -> list[Span]:
        if dictionary is not None or pins or not self._is_packed or not isinstance(text, str):
            return super().spans(text, dictionary, pins)
        if type(text) is not str:
            return self._spans_by_sentence(text, split_sentences(text))
        if len(text) < SHORT and (whole := self._spans(text, 0, False, None, _NO_GAPS)) is not None:
            return whole
        spans: list[Span] = []
        for start, end in paragraphs(text):
            line = text[start:end]
            found = self._spans(line, start, False, None, _NO_GAPS) if len(line) < SHORT else None
            if found is None:
                found = self._spans_by_sentence(text, split_paragraph(line, start))
            spans += found
        return spans

    def _spans_by_sentence(self, text: str, sentences: list[tuple[int, int]]) -> list[Span]:
        spans: list[Span] = []
        for start, end in sentences:
            if (found := self._sentence(self._spans, text[start:end], start, None)) is None:
                found = [s.shifted(start) for s in super().spans(Prose.sentence(text[start:end]))]
            spans += found
        return spans

    def analyze(
        self, text: str, dictionary: Dictionary | None, pins: Iterable[Pin], temperature: float
    ) -> Analysed:
        is_plain = dictionary is None and not pins and self._is_packed and isinstance(text, str)
        if not is_plain or not (sentences := split_sentences(text)):
            return super().analyze(text, dictionary, pins, temperature)
        parts: list[Analysed] = []
        tempering = tempering_at(temperature)
        for start, end in sentences:
            if (part := self._sentence(self._analysis, text[start:end], start, tempering)) is None:
                sentence = Prose.sentence(text[start:end])
                spans, offsets, *rest = super().analyze(sentence, None, (), temperature)
                part = [span.shifted(start) for span in spans], offsets + start, *rest
            parts.append(part)
        if len(parts) == 1:
            return parts[0]
        lists, *arrays = zip(*parts, strict=True)
        offsets, path, posteriors = map(np.concatenate, arrays)
        return [*chain.from_iterable(lists)], offsets, path, posteriors

    def _sentence(self, loop: Quick, text: str, start: int, tempering: Tempering | None) -> Any:
        """Gives a sentence to a loop, and again with the gaps of `find_gaps` if it declines."""
        if len(text) >= SHORT:
            return None
        if (found := loop(text, start, True, tempering, _NO_GAPS)) is None:
            return loop(text, start, True, tempering, find_gaps(text, codes_of(text)))
        return found

    def tag(self, strings: list[str], names: list[str]) -> list[str]:
        tags = self._tag(strings, "".join(strings), names) if self._is_packed else None
        return super().tag(strings, names) if tags is None else tags

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger.of(self.scorers.context, self.longest_sequence)

    @cached_property
    def _is_packed(self) -> bool:
        return self.scorers.kind == "context"

    @cached_property
    def _fixed(self) -> Unpacked:
        return Unpacked((self.tagger, span_parts(self.scorers.labels), self._for_tokens()))

    @cached_property
    def _tag(self) -> Quick:
        return bound(
            tag_characters if self.reads_characters else tag_words, self._fixed, "", "", ""
        )

    @cached_property
    def _spans(self) -> Quick:
        return self._bound(None)

    @cached_property
    def _analysis(self) -> Quick:
        return self._bound(tempering_at(1.0))

    def _bound(self, tempering: Tempering | None) -> Quick:
        """Returns `label_chinese`, or what takes the same arguments for spaced words."""
        if self.scorers.language == "zh":
            return bound(label_chinese, self._fixed, "", 0, True, tempering, _NO_GAPS)
        irregular_in = bound(irregular_in_sentence, self._fixed, "", True)
        label = bound(label_spaced, self._fixed, "", 0, tempering, "")
        find_tokens = token_finder()

        def quick(line: str, start: int, is_split: bool, tempering: Any, _: Gaps) -> Any:
            if (parts := irregular_in(line, is_split)) is None:
                return None
            return label(line, start, tempering, find_tokens(parts) if parts else [])

        return quick

    @abstractmethod
    def _for_tokens(self) -> object:
        """Returns what the loops of `quick_labels` need to find this model's tokens."""

    def _read(self, text: str, dictionary: Dictionary | None, pins: Pins) -> Passage:
        sentences = np.array(split_sentences(text), np.int64).reshape(-1, 2)
        passage = self._tokens(text, sentences, dictionary, pins)
        starts, labels = passage.tokens.offsets[:, 0].copy(), self.scorers.labels
        places = [span[:2] for span in passage.given]
        rows = starts.searchsorted(places).tolist() if places else []
        for (first, end), span in zip(rows, passage.given, strict=True):
            self._fix(passage, first, end, labels.index(span.label) if span.label in labels else -1)
        for gap, odds in pins.gaps.items():
            if odds:
                passage.gaps[starts.searchsorted(gap) :][:1] = odds
        return self._in_sequences(passage, starts.searchsorted(sentences[:, 0]))

    def _read_tokens(self, tokens: Tokens) -> Passage:
        return self._in_sequences(Passage.free(tokens), tokens.bounds)

    def _in_sequences(self, passage: Passage, sentence_starts: Offsets) -> Passage:
        """Parts a passage into sentences, never inside a pinned span, and a very long one again."""
        length, longest = len(passage.gaps), self.longest_sequence
        if len(sentence_starts) == 1 and not sentence_starts[0] and 0 < length <= longest:
            return passage._replace(tokens=passage.tokens._replace(bounds=np.array([0, length])))
        joined, glued = passage.gaps == JOIN, passage.glued
        starts = sentence_starts[sentence_starts < length]
        bounds = np.unique(np.concatenate([[0, length], starts[~joined[starts]]]))
        extra = []
        for index in np.flatnonzero(np.diff(bounds) > longest).tolist():
            for limit in range(bounds[index] + longest, bounds[index + 1], longest):
                window = slice(limit, limit - longest, -1)
                limit -= int(np.argmin(2 * joined[window] + glued[window]))
                if not joined[limit]:
                    extra.append(limit)
        bounds = np.union1d(bounds, extra).astype(np.int64) if extra else bounds
        return passage._replace(tokens=passage.tokens._replace(bounds=bounds))

    @abstractmethod
    def _tokens(
        self, text: str, sentences: Offsets, dictionary: Dictionary | None, pins: Pins
    ) -> Passage:
        """Returns the text's tokens and its `given` spans, not yet parted into sequences."""

    @abstractmethod
    def _fix(self, passage: Passage, first: int, end: int, label: int) -> None:
        """Forces a label on the tokens from `first` to `end`. -1 is one that the model lacks."""


@dataclass(frozen=True, eq=False)
class EntityReader(LabelReader):
    """Reads a language with spaces between its words for a model of entities."""

    def _for_tokens(self) -> object:
        return self.scorers.learned_marks

    def _read(self, text: str, dictionary: Dictionary | None, pins: Pins) -> Passage:
        if dictionary is not None:
            pins = Pins(pins.over(self._entries(text, dictionary, pins)), pins.gaps)
        passage = super()._read(text, None, pins)
        keep_pictures_outside(self.scorers.learned_marks, *passage.tokens[:2], passage[1:4])
        return passage

    def _tokens(
        self, text: str, sentences: Offsets, dictionary: Dictionary | None, pins: Pins
    ) -> Passage:
        return self._parted_at(text, sentences, _edges(pins.spans, pins))._replace(given=pins.spans)

    def _entries(self, text: str, dictionary: Dictionary, pins: Pins) -> list[Span]:
        spelled = {label.lower(): label for label in self.scorers.labels}
        entries = pins.sparing(
            entry._replace(label=spelled.get(entry.label.lower(), entry.label))
            if entry.label not in self.scorers.labels
            else entry
            for entry in dictionary.forced_spans(text)
            if entry.label
        )
        if not (entries or dictionary.removed):
            return []
        # A pin of no strength parts the tokens at each entry's ends, and settles nothing.
        parted = dict.fromkeys(_edges(entries, Pins([], {})), 0.0) | pins.gaps
        free = self._read(text, None, Pins(pins.spans, parted))
        free = free._replace(given=(), findings=dictionary.evidence)
        return given_names(self.scorers, text, free, entries, dictionary, self._is_common)

    def _is_common(self, word: str) -> bool:
        return False

    def _parted_at(self, text: str, sentences: Offsets, edges: list[int]) -> Passage:
        return _passage_of(text, _split_at(token_offsets(text, sentences.tolist()), edges))

    def _fix(self, passage: Passage, first: int, end: int, label: int) -> None:
        write_tags(np.array([[first, end, label]], np.int32), passage.fixed)
        passage.gaps[first:end] = 0
        passage.gaps[first + 1 : end] = JOIN if label >= 0 else 0


@dataclass(frozen=True, eq=False)
class ChineseEntityReader(EntityReader):
    word_reader: Callable[[], WordReader]
    reads_characters = True

    def _is_common(self, word: str) -> bool:
        return self.word_reader().costs_of([word])[0, 0] < _COMMON_WORD

    def _parted_at(self, text: str, sentences: Offsets, edges: list[int]) -> Passage:
        passage = _characters(text, codes_of(text))
        if edges:
            passage.glued[np.isin(passage.tokens.offsets[:, 0], edges)] = False
        return passage

    def _read_tokens(self, tokens: Tokens) -> Passage:
        lines = Lines.of(tokens)
        passage = _characters(text_of(lines.codes), lines.codes)
        starts = passage.tokens.offsets[:, 0]
        passage.glued[lines.inner[starts]] = True
        firsts = lines.origins[starts].searchsorted(tokens.offsets[tokens.bounds[1:-1], 0])
        return lines.restored(self._in_sequences(passage, firsts))


@dataclass(frozen=True, eq=False)
class TagReader(LabelReader):
    word_reader: Callable[[], WordReader] | None = None
    """Gives the reader that finds the words, in a language without spaces."""

    @cached_property
    def with_names_split(self) -> "TagReader":
        whole = self.word_reader
        return TagReader(self.scorers, whole and (lambda: whole().with_names_split))

    def _for_tokens(self) -> object:
        return self.word_reader and self.word_reader().scorers.cutter

    def _tokens(
        self, text: str, sentences: Offsets, dictionary: Dictionary | None, pins: Pins
    ) -> Passage:
        if self.word_reader:
            words = self.word_reader().spans(text, dictionary, [(*s[:2], None) for s in pins.spans])
            offsets = np.array([word[:2] for word in words], np.int64).reshape(-1, 2)
        else:
            offsets = token_offsets(text, sentences.tolist())
        offsets = _split_at(offsets, _edges(pins.spans, pins))
        entries = self._entries(text, offsets, dictionary) if dictionary is not None else []
        return _passage_of(text, offsets)._replace(given=pins.over(entries))

    def _entries(self, text: str, words: Offsets, dictionary: Dictionary) -> list[Span]:
        """Returns the words whose tag the dictionary sets.

        A forced entry always sets it, and one with a frequency only for a word that the model never
        saw.
        """
        spans = []
        for start, end in words.tolist():
            word = text[start:end]
            tag = dictionary.tag_of(word, forced_only=fold(word) in self.scorers.known)
            if tag in self.scorers.labels:
                spans.append(Span(start, end, word, tag, None, "dictionary"))
        return spans

    def _fix(self, passage: Passage, first: int, end: int, label: int) -> None:
        passage.fixed[first:end] = tag_of(label, SINGLE) if label >= 0 else FREE


def _edges(given: list[Span], pins: Pins) -> list[int]:
    return [edge for span in given for edge in span[:2]] + list(pins.gaps)


def _passage_of(text: str, offsets: Offsets) -> Passage:
    return Passage.free(Tokens(codes_of(text), offsets, np.array([0, len(offsets)])))


def _characters(text: str, codes: Codes) -> Passage:
    offsets, constraints = read_characters(character_table(), codes, find_gaps(text, codes), HEAP)
    return Passage(Tokens(codes, offsets, np.array([0, len(offsets)])), *constraints)


def _split_at(offsets: Offsets, edges: list[int]) -> Offsets:
    if not edges or not len(offsets):
        return offsets
    cuts = np.unique(edges)
    around = offsets[(np.searchsorted(offsets[:, 0], cuts) - 1).clip(0)]
    cuts = cuts[(around[:, 0] < cuts) & (cuts < around[:, 1])]
    return np.sort(np.concatenate([offsets, np.column_stack([cuts, cuts])]), axis=0)
