"""Sentences as a person labels them: a text, and marks that count its code points."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from hmmcore.analysis import Span
from hmmcore.corpus.data import Corpus
from hmmcore.corpus.pieces import Mark, Place, parted_at, sentence_of
from hmmcore.model import Model
from hmmcore.tasks import Language, Task
from hmmcore.text.english import tokenize
from hmmcore.text.sentences import language_of, split_sentences

LONGEST_SENTENCE = 500
_PART = re.compile(
    rf"(?s).{{1,{LONGEST_SENTENCE}}}$|.{{100,{LONGEST_SENTENCE - 1}}}[,;，；、\s]"
    rf"|.{{{LONGEST_SENTENCE}}}"
)
_LINE_BREAK = re.compile(r"[^\S\n]*+\n\s*+")
_CHINESE_PIECE = regex.compile(r"(?:[A-Za-z]\p{M}*)+|[0-9]+(?!\p{M})|(?!\s)\X")


class Marked(NamedTuple):
    text: str
    marks: Sequence[Mark]
    """The marks are in order, and do not overlap."""

    def record(self) -> dict[str, Any]:
        """Returns the text and its spans in the form that exports and templates take."""
        spans = (Span(a, b, self.text[a:b], label)._asdict() for a, b, label in self.marks)
        return {"text": self.text, "spans": list(spans)}


def sentences_in(texts: Iterable[str]) -> list[str]:
    """Returns each different sentence once, on one line. A very long one comes in parts."""
    whole = (text[start:end] for text in texts for start, end in split_sentences(text))
    parts = (part.strip() for line in whole for part in _PART.findall(_LINE_BREAK.sub(" ", line)))
    return list(dict.fromkeys(filter(None, parts)))


def main_language(texts: Sequence[str]) -> Language:
    return language_of("\n".join(texts[:: 1 + len(texts) // 500]))


def pieces(sentence: Marked, task: Task, language: Language) -> list[Place]:
    """Finds what a person can choose: words, or Chinese characters, numbers and Latin words."""
    text, marks = sentence
    if task == "tags":
        return [mark[:2] for mark in marks]
    whole = (
        [m.span() for m in _CHINESE_PIECE.finditer(text)] if language == "zh" else tokenize(text)
    )
    return parted_at(whole, (edge for mark in marks for edge in mark[:2]))


def corpus_of(sentences: Iterable[Marked], task: Task, language: Language) -> Corpus:
    return Corpus.from_sentences(task, (sentence_of(*each, task, language) for each in sentences))


def relabelled(marks: Iterable[Mark], names: Mapping[str, str | None]) -> list[Mark]:
    """Renames the marks' labels, and drops the marks whose label has no new name."""
    return [
        (start, end, label and names[label])
        for start, end, label in marks
        if label is None or names.get(label)
    ]


def occurrences(phrase: str, text: str, places: Sequence[Place]) -> Iterator[Place]:
    """Finds where the phrase is made of whole pieces."""
    starts, ends = {start for start, _ in places}, {end for _, end in places}
    found = (match.span() for match in re.finditer(re.escape(phrase), text))
    return ((start, end) for start, end in found if start in starts and end in ends)


def cleared(sentence: Marked, start: int, end: int, task: Task) -> list[Mark]:
    """Clears a stretch of marks. An entity that reaches into it goes; a word keeps its rest."""
    text, kept = sentence.text, list[Mark]()
    for first, last, label in sentence.marks:
        if last <= start or end <= first:
            kept.append((first, last, label))
        elif task == "words":
            before, after = text[first:start].rstrip(), text[end:last].lstrip()
            kept += [(first, first + len(before), None)] * bool(before)
            kept += [(last - len(after), last, None)] * bool(after)
    return kept


def with_mark(sentence: Marked, mark: Mark, task: Task) -> Marked:
    return Marked(sentence.text, sorted([*cleared(sentence, *mark[:2], task), mark]))


def marked_by(model: Model, texts: Sequence[str]) -> list[Marked]:
    text, starts = joined(texts)
    return parted(texts, starts, ((span.start, span.end, span.label) for span in model.spans(text)))


def joined(texts: Sequence[str]) -> tuple[str, list[int]]:
    """Joins the sentences so that none runs on into the next, and says where each starts."""
    starts = list(accumulate((len(text) + 2 for text in texts), initial=0))
    return "\n\n".join(texts), starts[:-1]


def parted(texts: Sequence[str], starts: Sequence[int], marks: Iterable[Mark]) -> list[Marked]:
    """Gives each mark of a `joined` text back to its sentence."""
    own: list[list[Mark]] = [[] for _ in texts]
    for start, end, label in marks:
        index = bisect_right(starts, start) - 1
        if end - starts[index] <= len(texts[index]):
            own[index].append((start - starts[index], end - starts[index], label))
    return list(map(Marked, texts, own))
