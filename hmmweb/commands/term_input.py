"""The raw text and the terms of `trellis train RAW --dict TERMS`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hmmcore.documents import ReadingChoices
from hmmcore.errors import Message
from hmmweb.commands.corpus_input import read_files
from hmmweb.commands.document_input import tell

if TYPE_CHECKING:
    from hmmcore.labelling.lesson import Lesson


def read_lesson(
    paths: Sequence[str], term_paths: Sequence[str], encoding: str | None, inherited: Sequence[str]
) -> "Lesson":
    from hmmcore.labelling.lesson import Lesson
    from hmmcore.labelling.sources import terms_in, texts_in

    notices: list[Message] = []
    terms = terms_in(read_files(term_paths), inherited=inherited, notices=notices)
    texts = list(texts_in(read_files(paths), ReadingChoices(encoding), notices=notices))
    tell(notices)
    return Lesson.of_terms(texts, terms)
