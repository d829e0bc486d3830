"""A model's counts, and the scorers that follow from them, each derived when first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hmmcore.inference import Lattice
from hmmcore.native.cache import Arrays, cached_arrays
from hmmcore.scoring import streams
from hmmcore.scoring.context import ContextScorer
from hmmcore.scoring.counts import Counts
from hmmcore.scoring.deriving import derive
from hmmcore.scoring.graph import Graph, graph_for
from hmmcore.scoring.hashing import Index
from hmmcore.scoring.packed.cutter import Cutter, pack_rows, word_scores
from hmmcore.scoring.tags import OUTSIDE
from hmmcore.scoring.textbook import TextbookScorer
from hmmcore.scoring.views import Marks, caseless_marks, digit_marks
from hmmcore.scoring.word_classes import Segmenter, index_classes, word_marks
from hmmcore.tasks import Kind, Language, Task
from hmmcore.text.characters import Codes, character_table, codes_of, fold
from hmmcore.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Scorers:
    task: Task
    kind: Kind
    language: Language
    labels: tuple[str, ...]
    read_counts: Callable[[], Counts]
    """A built-in model reads them from its file each time, so that they take no memory."""
    built_in_file: Path | None = None
    """A built-in model's scores are cached on disk. A user's leave nothing behind."""

    @cached_property
    def graph(self) -> Graph:
        return graph_for(self.task, self.labels, remembers=self.kind == "context")

    @cached_property
    def textbook(self) -> TextbookScorer:
        """(π, A, B) from the counts: the textbook kind's scores, and a summary of any model."""
        graph = graph_for(self.task, self.labels, remembers=False)
        return TextbookScorer.of(graph, self.read_counts(), fold if self.language == "zh" else str)

    @cached_property
    def context(self) -> ContextScorer:
        if self.task == "entities":
            family = streams.CHINESE_ENTITIES if self.language == "zh" else streams.SPACED_ENTITIES
        else:
            family = streams.WORDS if self.task == "words" else streams.TAGS
        arrays = self._cached("scores", lambda: derive(family, self.graph, self.read_counts()))
        return ContextScorer(family, self.graph, arrays, self._segmenter_used(), self._cached)

    @cached_property
    def cutter(self) -> Cutter:
        arrays = self._cached("cutter", lambda: pack_rows(self.context.table, self.context.layout))
        return Cutter(**arrays, table=character_table())

    @cached_property
    def as_segmenter(self) -> Segmenter:
        arrays = self._cached(
            "classes", lambda: index_classes(self.read_counts().lists).named("by")
        )
        return Segmenter(self.cutter, Index.among(arrays, "by"))

    @cached_property
    def word_counts(self) -> dict[str, int]:
        return dict(self.read_counts().lists.get("words", {}))

    @cached_property
    def known(self) -> frozenset[str]:
        """The words of a word model, or the tokens of any other, folded."""
        words = self.word_counts if self.task == "words" else self.read_counts().vocabulary
        return frozenset(fold("\n".join(words)).split("\n"))

    @cached_property
    def span_initials(self) -> Codes:
        """The first character of each token that training saw in a span."""
        counts = self.read_counts()
        inside = counts.items[counts.items[:, 2] != OUTSIDE, 0].tolist()
        return codes_of("".join({counts.vocabulary[word][:1] for word in inside}))

    def marks(self, tokens: Tokens) -> Marks:
        """As training counts them."""
        if segmenter := self._segmenter_used():
            return word_marks(segmenter, tokens)
        return (digit_marks if self.task == "words" else caseless_marks)(tokens, character_table())

    def lattice(self, tokens: Tokens) -> Lattice:
        if self.kind == "textbook":
            return self.textbook.lattice(tokens)
        if self.task == "words":
            moves, emissions = word_scores(*self.cutter, tokens)
            return self.graph.lattice(moves, emissions, tokens.bounds)
        return self.context.lattice(tokens)

    def _segmenter_used(self) -> Segmenter | None:
        from hmmcore.model.loading import load

        wanted = self.task == "entities" and self.language == "zh"
        return load("zh-words").scorers.as_segmenter if wanted else None

    def _cached(self, what: str, derive: Callable[[], Arrays]) -> Arrays:
        if (file := self.built_in_file) is None:
            return derive()
        return cached_arrays(f"{file.stem}-{what}", file.read_bytes(), derive)
