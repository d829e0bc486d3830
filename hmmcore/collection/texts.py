"""Texts that are read as one: the chapters of a book, several files, or the rows of a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from hmmcore.analysis import Span
from hmmcore.collection.index import Index
from hmmcore.collection.mentions import Mentions
from hmmcore.collection.method import Method
from hmmcore.collection.outline import Outline, chapters_of, page_edges
from hmmcore.collection.parts import PART_CHARACTERS, part_edges, pins_within
from hmmcore.documents import Section
from hmmcore.frequencies.words import require_known_tags, tagged_spans
from hmmcore.pipeline.pins import Pin
from hmmcore.progress import Progress, portion, untold
from hmmcore.text.sentences import Prose

_BETWEEN = "\n\n"
_DISCOVERY_SHARE = 0.7


class Collection:
    """One text, texts by their names, or a list of rows. All offsets count in `text`.

    Several texts are joined by an empty line, and `starts` says where each begins. Names are the
    titles of chapters. For one text, `chapters` may be given, and else its headings are looked for.
    """

    def __init__(
        self,
        texts: str | Mapping[str, str] | Iterable[str],
        chapters: Sequence[Section] | None = None,
    ) -> None:
        self.has_rows = not isinstance(texts, str | Mapping)
        names = list(texts) if isinstance(texts, Mapping) else []
        own = [texts] if isinstance(texts, str) else list(texts.values() if names else texts)  # type: ignore[attr-defined]
        self.text = Prose.of(texts if isinstance(texts, str) else _BETWEEN.join(own))
        self.starts = list(accumulate((len(t) + len(_BETWEEN) for t in own[:-1]), initial=0))
        self._chapters = list(map(Section, names, self.starts)) or chapters

    @cached_property
    def chapters(self) -> Sequence[Section]:
        return chapters_of(self.text) if self._chapters is None else self._chapters

    @cached_property
    def page_edges(self) -> list[int]:
        return page_edges(self.text, self.chapters)

    @cached_property
    def outline(self) -> Outline:
        """The pages, paragraphs and chapters. Each row counts as one paragraph."""
        if self.has_rows:
            return Outline([0, len(self.text)], self.starts, [Section("1", 0)], has_chapters=False)
        return Outline.of(self.text, self.chapters)

    def index(self, method: Method | None = None, progress: Progress = untold) -> Index:
        """Reads all the texts, and lists their words or names."""
        method, share = method or Method(), _DISCOVERY_SHARE if method and method.discover else 0
        method = method.learn(self.text, portion(progress, 0, share))
        return method.index(self.mentions(method, (), portion(progress, share, 1)), self.outline)

    def mentions(
        self, method: Method, pins: Sequence[Pin] = (), progress: Progress = untold
    ) -> Mentions:
        """Finds every span. Words that will be filtered by part of speech get their tags."""
        method = method.learn(self.text)
        tags_words = method.model.task != "entities" and bool(method.keep.pos)
        if tags_words:
            require_known_tags(method.counter, method.keep)

        def read(text: str, own: Sequence[Pin]) -> list[Span] | list[str]:
            if tags_words:
                return tagged_spans(text, method.counter, method.dictionary, own)
            if method.model.task == "words" and not own:
                return method.model.cut(text, method.dictionary)
            return method.spans(text, own)

        parts = self.parts(method, pins, progress)
        return Mentions.gather(self.text, ((at, read(text, own)) for at, text, own in parts))

    def parts(
        self, method: Method, pins: Sequence[Pin] = (), progress: Progress = untold
    ) -> Iterator[tuple[int, str, Sequence[Pin]]]:
        """Yields the start, text and pins of parts that `method` reads as it does the whole."""
        text = self.text
        if len(text) <= PART_CHARACTERS:
            progress(0)
            yield 0, text, pins
            return
        method.model.check_pins(text, pins)  # A faulty one may lie in no part.
        if self.has_rows:  # A table's sentences would take longer to find than its words.
            breaks = ((start - len(_BETWEEN), start) for start in self.starts)
        else:
            breaks = ((end, start) for (_, end), (start, _) in pairwise(text.sentences))
        for start, end in pairwise(part_edges(text, breaks, method.dictionary, pins)):
            progress(start / len(text))
            part = text[start:end] if self.has_rows else text.excerpt(start, end)
            yield start, part, pins_within(pins, start, end)
