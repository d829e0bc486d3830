"""The raw text and the terms of `trellis train RAW --dict TERMS`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hmmweb.commands.corpus_input import read_files

if TYPE_CHECKING:
    from hmmcore.labelling.lesson import Lesson


def read_lesson(
    paths: Sequence[str], term_paths: Sequence[str], encoding: str | None, inherited: Sequence[str]
) -> "Lesson":
    from hmmcore.documents import ReadingChoices
    from hmmcore.labelling.lesson import Lesson
    from hmmcore.labelling.sources import terms_in, texts_in

    terms = terms_in(read_files(term_paths), inherited=inherited)
    return Lesson.of_terms(list(texts_in(read_files(paths), ReadingChoices(encoding))), terms)
