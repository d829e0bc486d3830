"""Texts on their way through the three steps of redaction: finding, deciding and replacing."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import add
from typing import TYPE_CHECKING, Any

from hmmcore.analysis import Span
from hmmcore.collection.method import Method
from hmmcore.collection.texts import Collection
from hmmcore.progress import Progress, untold
from hmmcore.redaction.deciding import Choices, Decided, decide
from hmmcore.redaction.finders.columns import HeadedCell
from hmmcore.redaction.finding import find
from hmmcore.redaction.keys import Edit, Key, edited
from hmmcore.redaction.replacing import BLACK, key_to, merged, stand_ins, with_names_joined
from hmmcore.redaction.searching import SearchableText

if TYPE_CHECKING:
    from hmmcore.redaction.files import WholeFiles


@dataclass(frozen=True)
class Redaction:
    """`redact` returns this. For a list of texts, `text` and `spans` have an item for each."""

    text: Any
    spans: Any = field(repr=False)
    """What was hidden, as spans in the original."""
    key: Key = field(repr=False)
    edits: list[list[Edit]] = field(repr=False)
    """Each text's edits say what was put in the place of its spans."""

    def restore(self, answer: Any) -> Any:
        """Puts the hidden things back in any text, or list of texts, that holds the stand-ins."""
        if isinstance(answer, str):
            return self.key.restore(answer)
        texts = list(answer)
        return list(map(edited, texts, self.key.edits(texts)))


class SecretTexts:
    """Texts that are redacted as one, so that a person in any of them is hidden in all.

    The last `code` of them are no prose but links, formulas and the like, which no model reads.
    `headings` has, for each text that is a table's cell, the name of its column.
    """

    def __init__(self, texts: Sequence[str], code: int = 0, headings: Sequence[str] = ()) -> None:
        self.texts, self._headings = texts, headings
        self.whole = Collection(texts[0] if len(texts) == 1 else texts)
        self.prose = Collection(texts[: len(texts) - code]) if code else self.whole
        self.ends = list(map(add, self.whole.starts, map(len, texts)))
        self.searched = SearchableText(self.whole.text)

    @classmethod
    def in_files(cls, files: "WholeFiles") -> "SecretTexts":
        code = sum(stretch.place == "code" for stretch in files.stretches)
        return cls(files.texts, code, [stretch.heading for stretch in files.stretches])

    def find(self, methods: Sequence[Method], progress: Progress = untold) -> list[Span]:
        """Returns everything that could be hidden, whatever the user's choices."""
        cells = zip(self.whole.starts, self.ends, self._headings, strict=False)
        headed = [HeadedCell(*cell) for cell in cells if cell[2]]
        return find(self.searched, self.prose, methods, headed, progress)

    def decide(self, found: Sequence[Span], choices: Choices) -> Decided:
        breaks = zip(self.ends, self.whole.starts[1:], strict=False)
        decided = decide(self.searched, found, choices, breaks)
        return merged(self.searched.text, decided, choices.decisions)

    def replace(
        self, decided: Decided, black_out: bool = False, earlier: Key | None = None
    ) -> Redaction:
        """Returns the redacted texts and their spans as lists, with an item for each text.

        The stand-ins of an `earlier` key keep their meaning, and the new key has them too.
        """
        earlier = earlier or Key()
        hidden, headings = with_names_joined(self.searched.text, decided)
        chosen = {} if black_out else stand_ins(self.searched, hidden, headings, earlier)
        spans: list[list[Span]] = [[] for _ in self.texts]
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for span, heading in zip(hidden, headings, strict=True):
            number = bisect_right(self.whole.starts, span.start) - 1
            span = span.shifted(-self.whole.starts[number]) if number else span
            spans[number].append(span)
            edits[number].append((span.start, span.end, chosen.get(heading, BLACK)))
        redacted = list(map(edited, self.texts, edits))
        key = Key() if black_out else key_to(chosen, self.texts, edits, redacted, earlier)
        return Redaction(redacted, spans, key, edits)

    def stand_ins_by_start(self, decided: Decided) -> list[tuple[int, str]]:
        """Returns where each stand-in of `replace` starts, without the work of making a key."""
        hidden, headings = with_names_joined(self.searched.text, decided)
        chosen = stand_ins(self.searched, hidden, headings, Key())
        return [(span.start, chosen[name]) for span, name in zip(hidden, headings, strict=True)]
