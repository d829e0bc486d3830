"""This module reads the raw text and the terms of `trellis train RAW --dict TERMS`."""

from collections.abc import Sequence

from hmmcore.documents import ReadingChoices
from hmmcore.errors import Message
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.sources import terms_in, texts_in
from hmmweb.commands.corpus_input import read_files
from hmmweb.commands.document_input import tell


def read_lesson(
    paths: Sequence[str], term_paths: Sequence[str], encoding: str | None, inherited: Sequence[str]
) -> Lesson:
    notices: list[Message] = []
    terms = terms_in(read_files(term_paths), inherited=inherited, notices=notices)
    texts = list(texts_in(read_files(paths), ReadingChoices(encoding), notices=notices))
    tell(notices)
    return Lesson.of_terms(texts, terms)
