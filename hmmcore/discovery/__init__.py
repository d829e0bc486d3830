"""Reading a document as a whole, to learn its own words and names."""

from collections.abc import Iterable

from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.findings import Finding
from hmmcore.discovery.names import find_names
from hmmcore.discovery.proposals import Progress, propose
from hmmcore.discovery.words import find_words
from hmmcore.pipeline.label_readers import TagReader
from hmmcore.pipeline.reader import Reader


def one_text(texts: str | Iterable[str]) -> str:
    return texts if isinstance(texts, str) else "\n\n".join(texts)


def part_of(progress: Progress | None, start: float, share: float) -> Progress:
    """For a step that begins at `start` and is this `share` of the whole."""
    return lambda done: progress(min(start + share * done, 1.0)) if progress else None


def find(
    reader: Reader,
    temperature: float,
    text: str,
    dictionary: Dictionary | None,
    progress: Progress | None,
) -> list[Finding]:
    if isinstance(reader, TagReader) and reader.word_reader:
        reader = reader.word_reader()
    passage = reader.read(text, dictionary)._replace(findings=None)
    seen = propose(reader.scorers, text, passage, temperature, part_of(progress, 0, 1))
    learn = find_words if reader.scorers.task == "words" else find_names
    return learn(reader.scorers, text, passage, seen)
