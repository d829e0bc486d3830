"""This module reads the raw text and the terms of `trellis train RAW --dict TERMS`."""

from collections.abc import Sequence
from itertools import chain

from hmmcore.documents import ReadingChoices
from hmmcore.documents.lists import read_list
from hmmcore.documents.several import read_collection
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.terms import terms_in
from hmmweb.commands.corpus_input import read_files
from hmmweb.commands.notices import tell


def read_lesson(
    paths: Sequence[str], term_paths: Sequence[str], encoding: str | None, inherited: Sequence[str]
) -> Lesson:
    lists = {name: read_list(name, data) for name, data in read_files(term_paths)}
    terms = terms_in(((name, listed.text) for name, listed in lists.items()), inherited=inherited)
    raw = read_collection(read_files(paths), ReadingChoices(encoding))
    tell(*chain(*(listed.notices for listed in lists.values()), raw.notices))
    return Lesson.of_terms([text for each in raw.documents for text in each.texts], terms)
