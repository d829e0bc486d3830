"""A model's counts, and the scorers that follow from them, each derived when first needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hmmcore.inference import Lattice
from hmmcore.native.arena import HEAP
from hmmcore.native.cache import Arrays
from hmmcore.scoring.context import ContextScorer
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.deriving import derive
from hmmcore.scoring.english_classes import no_classes
from hmmcore.scoring.graph import Graph, graph_for
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.packed.cutter import Cutter, word_scores
from hmmcore.scoring.streams import Family
from hmmcore.scoring.surnames import split_names
from hmmcore.scoring.tags import MIDDLE, OUTSIDE, has_place, label_of
from hmmcore.scoring.textbook import TextbookScorer
from hmmcore.scoring.views import Marks, caseless_marks, digit_marks
from hmmcore.scoring.word_marks import Segmenter, word_marks
from hmmcore.tasks import Kind, Language, Task
from hmmcore.text.characters import PAIRS, Codes, character_table, fold, is_picture
from hmmcore.text.tokens import Tokens

Keeper = Callable[[str, Callable[[], Arrays]], Arrays]
"""Takes a name and a function that derives arrays, and gives those arrays, perhaps from disk."""

_NO_IDENTIFIERS = frozenset(
    ("PER", "LOC", "ORG", "MISC", "OFFICE", "BOOK", "DATE", "TIME", "MONEY", "QUANTITY")
)


def keep_nothing(what: str, derive: Callable[[], Arrays]) -> Arrays:
    return derive()


@dataclass(frozen=True, eq=False)
class Scorers:
    task: Task
    kind: Kind
    language: Language
    labels: tuple[str, ...]
    read_counts: Callable[[], TrigramCounts]
    """Gives the counts. A built-in model reads its file each time, so that they take no memory."""
    family: Family
    segmenter: Callable[[], Segmenter] | None = None
    """Gives the words whose boundaries and classes are this model's marks."""
    keep: Keeper = keep_nothing
    splits_names: bool = False
    english_classes: Callable[[], Arrays] = no_classes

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
        classes = self.english_classes()

        def derive_packed() -> Arrays:
            index = HashTable.among(classes, "classes")
            arrays = derive(self.family, self.graph, self.read_counts(), index)
            return ContextScorer(self.family, self.graph, arrays).with_packed(self.task == "words")

        arrays = self.keep("scores", derive_packed) | classes
        return ContextScorer(self.family, self.graph, arrays, self.segmenter and self.segmenter())

    @cached_property
    def cutter(self) -> Cutter:
        return Cutter(self.context.arrays["pilots"], self.context.arrays["rows"], character_table())

    @cached_property
    def with_names_split(self) -> "Scorers":
        if self.splits_names:
            return self
        read_counts, keep = self.read_counts, self.keep
        return replace(
            self,
            splits_names=True,
            read_counts=lambda: split_names(read_counts()),
            keep=lambda what, derive: keep(f"split-{what}", derive),
        )

    @cached_property
    def word_counts(self) -> dict[str, int]:
        return dict(self.read_counts().lists.get("words", {}))

    @cached_property
    def known(self) -> frozenset[str]:
        """The words of a word model, or the tokens of any other, folded."""
        words = self.word_counts if self.task == "words" else self.read_counts().vocabulary
        return frozenset(fold("\n".join(words)).split("\n"))

    @cached_property
    def learned_marks(self) -> Codes:
        """The pictures, brackets and quotation marks that training saw in a span.

        A pair that it saw only in the middle of Chinese companies' names has only its opening mark.
        The digit 0 comes last if the model has labels of its own, which an identifier may have.
        """

        def derive() -> Arrays:
            counts = self.read_counts()
            words, _, tags = counts.items[counts.items[:, 2] != OUTSIDE].T
            initials = np.array([word[:1] for word in counts.vocabulary], object)[words]
            in_company = np.isin(np.array(self.labels)[label_of(tags)], ["ORG"])
            in_company &= has_place(tags, MIDDLE) & (self.language == "zh")
            seen, elsewhere = (
                set(fold("".join(each))) for each in (initials, initials[~in_company])
            )
            marks = [*filter(is_picture, map(ord, set(initials)))]
            for pair in zip(PAIRS[::2], PAIRS[1::2], strict=True):
                for mark, among in zip(pair, (seen, elsewhere), strict=True):
                    marks += [ord(mark)] * (not among.isdisjoint(fold("".join(pair))))
            marks += [ord("0")] * (not _NO_IDENTIFIERS.issuperset(self.labels))
            return {"marks": np.array([0, *marks], np.uint32)}

        return self.keep("marks", derive)["marks"]

    def marks(self, tokens: Tokens) -> Marks:
        """Returns each token's mark, as training counts it."""
        if self.segmenter:
            return word_marks(self.segmenter(), tokens, HEAP)
        mark = digit_marks if self.family.marks_digits else caseless_marks
        return mark(tokens, character_table(), HEAP)

    def lattice(self, tokens: Tokens) -> Lattice:
        if self.kind == "textbook":
            return self.textbook.lattice(tokens)
        if self.task == "words":
            moves, emissions = word_scores(*self.cutter, tokens, HEAP)
            return self.graph.lattice(moves, emissions, tokens.bounds)
        return self.context.lattice(tokens)
