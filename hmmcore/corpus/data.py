"""A `Corpus` holds labelled sentences as flat arrays, whatever file they came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.tasks import Task
from hmmcore.text.vocabulary import intern


class Sentence(NamedTuple):
    """A sentence has tokens, and spans over them as (first token, one past the last, label).

    For words the tokens are characters and the label is None. For tags every token is a span.
    """

    tokens: Sequence[str]
    spans: Sequence[tuple[int, int, str | None]]
    opens_document: bool = False


@dataclass(frozen=True, eq=False)
class Corpus:
    task: Task
    vocabulary: Sequence[str]
    tokens: NDArray[np.int32]
    """The tokens are indices into `vocabulary`, sentence after sentence."""
    bounds: NDArray[np.int64]
    """Where each sentence starts in `tokens`, then the end of the last. No sentence is empty."""
    opens_document: NDArray[np.bool_]
    """Each sentence has a flag. All are false if the file marks no documents."""
    labels: tuple[str, ...]
    """The labels are sorted. A corpus of words has none."""
    spans: NDArray[np.int32]
    """Each row is (start, end, index into `labels` or 0 for a word). They are sorted and apart."""
    scheme: str = "BIO"

    @classmethod
    def from_sentences(
        cls, task: Task, sentences: Iterable[Sentence], scheme: str = "BIO"
    ) -> "Corpus":
        token_ids: dict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        bounds, opens_document = [0], []
        spans: list[tuple[int, int, str | None]] = []
        for sentence in sentences:
            if not sentence.tokens:
                continue
            offset = len(tokens)
            spans += [(offset + start, offset + end, label) for start, end, label in sentence.spans]
            tokens += map(token_ids.__getitem__, sentence.tokens)
            bounds.append(len(tokens))
            opens_document.append(sentence.opens_document)
        labels = tuple(sorted({label for _, _, label in spans if label is not None}))
        label_ids = {None: 0} | {label: index for index, label in enumerate(labels)}
        rows = [(start, end, label_ids[label]) for start, end, label in spans]
        return cls(
            task,
            list(token_ids),
            np.array(tokens, np.int32),
            np.array(bounds, np.int64),
            np.array(opens_document, np.bool_),
            labels,
            np.array(rows, np.int32).reshape(-1, 3),
            scheme,
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Sentence:
        start, end = self.bounds[index : index + 2].tolist()
        first, last = np.searchsorted(self.spans[:, 0], np.array([start, end], np.int32))
        labels: Sequence[str | None] = self.labels or (None,)
        return Sentence(
            [self.vocabulary[token] for token in self.tokens[start:end].tolist()],
            [(a - start, b - start, labels[c]) for a, b, c in self.spans[first:last].tolist()],
            bool(self.opens_document[index]),
        )

    def counts(self) -> dict[str, int]:
        return {"sentences": len(self), "tokens": len(self.tokens), "spans": len(self.spans)}

    def label_counts(self) -> Counter[str]:
        uses = np.bincount(self.spans[:, 2], minlength=len(self.labels)).tolist()
        return Counter(dict(zip(self.labels, uses, strict=False)))

    def span_sentences(self) -> NDArray[np.intp]:
        """Returns the number of the sentence that each span is in."""
        return np.searchsorted(self.bounds, self.spans[:, 0], "right") - 1

    def strings(self) -> list[str]:
        return np.array(self.vocabulary, object)[self.tokens].tolist()

    def span_texts(self) -> list[str]:
        strings = self.strings()
        return ["".join(strings[start:end]) for start, end, _ in self.spans.tolist()]

    def select(self, keep: NDArray[np.bool_]) -> "Corpus":
        """Returns the sentences flagged in `keep`, with the same vocabulary and labels."""
        if keep.all():
            return self
        lengths = np.diff(self.bounds)
        kept_tokens = np.repeat(keep, lengths)
        spans = self.spans[kept_tokens[self.spans[:, 0]]]
        spans[:, :2] -= np.cumsum(~kept_tokens, dtype=np.int32)[spans[:, :1]]
        document = np.cumsum(self.opens_document)[keep]
        return replace(
            self,
            tokens=self.tokens[kept_tokens],
            bounds=np.concatenate([[0], np.cumsum(lengths[keep])]),
            opens_document=np.diff(document, prepend=0) > 0,
            spans=spans,
        )

    def blocks(self, size: int) -> Iterator["Corpus"]:
        """Yields runs of whole sentences of about `size` tokens, for work that must stay small."""
        marks = np.searchsorted(self.bounds, np.arange(0, len(self.tokens), size))
        edges = np.union1d(marks, [len(self)])
        span_edges = np.searchsorted(self.spans[:, 0], self.bounds[edges].astype(np.int32))
        for (first, last), (start, end) in zip(pairwise(edges), pairwise(span_edges), strict=True):
            offset = self.bounds[first]
            yield replace(
                self,
                tokens=self.tokens[offset : self.bounds[last]],
                bounds=self.bounds[first : last + 1] - offset,
                opens_document=self.opens_document[first:last],
                spans=self.spans[start:end] - np.array([offset, offset, 0], np.int32),
            )

    def by_characters(self) -> "Corpus":
        """Makes each character a token, since that is how Chinese models read a text."""
        sizes = np.fromiter(map(len, self.vocabulary), np.int32)
        if (sizes == 1).all():
            return self
        characters, spellings = intern("".join(self.vocabulary))
        lengths = sizes[self.tokens]
        starts = np.zeros(len(lengths) + 1, np.int32)
        np.cumsum(lengths, out=starts[1:])
        spelling_starts = np.cumsum(sizes, dtype=np.int32) - sizes
        places = np.repeat(spelling_starts[self.tokens] - starts[:-1], lengths)
        places += np.arange(len(places), dtype=np.int32)
        spans = self.spans.copy()
        spans[:, :2] = starts[spans[:, :2]]
        bounds = starts[self.bounds].astype(np.int64)
        return replace(
            self, vocabulary=characters, tokens=spellings[places], bounds=bounds, spans=spans
        )


def relabel(corpus: Corpus, mapping: Mapping[str, str | None]) -> Corpus:
    """Rename labels. One mapped to None or "O" loses its spans; one not mentioned stays."""
    if mapping.keys().isdisjoint(corpus.labels):
        return corpus
    labels, spans = relabel_spans(corpus.labels, corpus.spans, mapping)
    return replace(corpus, labels=labels, spans=spans[spans[:, 2] >= 0])


def relabel_spans(
    labels: Sequence[str], spans: NDArray[np.int32], mapping: Mapping[str, str | None]
) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """Returns the new labels, sorted, and the spans with indices into them, or -1 if dropped."""
    dropped = {label for label in labels if label in mapping and mapping[label] in (None, "O")}
    renamed = {label: mapping.get(label) or label for label in labels if label not in dropped}
    kept = tuple(sorted(set(renamed.values())))
    ranks = {label: rank for rank, label in enumerate(kept)}
    indices = [ranks[renamed[label]] if label in renamed else -1 for label in labels]
    return kept, _with_labels(spans, indices)


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """Joins corpora of one task, one after another, in the scheme of the first."""
    if len(corpora) == 1:
        return corpora[0]
    vocabulary, ids = intern(chain.from_iterable(corpus.vocabulary for corpus in corpora))
    labels = tuple(sorted({label for corpus in corpora for label in corpus.labels}))
    tokens, bounds, spans = [], [np.zeros(1, np.int64)], []
    offset = 0
    for corpus in corpora:
        tokens.append(ids[corpus.tokens])
        ids = ids[len(corpus.vocabulary) :]
        bounds.append(corpus.bounds[1:] + offset)
        spans.append(_with_labels(corpus.spans, [labels.index(name) for name in corpus.labels]))
        spans[-1][:, :2] += offset
        offset += len(corpus.tokens)
    return Corpus(
        corpora[0].task,
        vocabulary,
        np.concatenate(tokens),
        np.concatenate(bounds),
        np.concatenate([corpus.opens_document for corpus in corpora]),
        labels,
        np.concatenate(spans),
        corpora[0].scheme,
    )


def _with_labels(spans: NDArray[np.int32], indices: Sequence[int]) -> NDArray[np.int32]:
    spans = spans.copy()
    spans[:, 2] = np.array(indices or [0], np.int32)[spans[:, 2]]
    return spans
