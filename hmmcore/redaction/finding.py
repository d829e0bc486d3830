"""The first step of redaction: everything in a text that somebody might want hidden."""

from collections.abc import Sequence

import numpy as np

from hmmcore.analysis import Span
from hmmcore.collection.method import Method
from hmmcore.collection.texts import Collection
from hmmcore.dictionary.labels import is_person
from hmmcore.errors import InputError
from hmmcore.native.compiled import kernel
from hmmcore.progress import Progress, untold
from hmmcore.redaction.finders.announced import find_announced
from hmmcore.redaction.finders.chinese_streets import find_chinese_streets
from hmmcore.redaction.finders.columns import HeadedCell, with_columns
from hmmcore.redaction.finders.entries import find_entries
from hmmcore.redaction.finders.numbers import SURE, find_numbers
from hmmcore.redaction.finders.online import find_online
from hmmcore.redaction.finders.people import find_people
from hmmcore.redaction.finders.streets import find_streets
from hmmcore.redaction.labels import PERSON
from hmmcore.redaction.searching import SearchableText
from hmmcore.text.tokens import Offsets


def find(
    searched: SearchableText,
    prose: Collection,
    methods: Sequence[Method],
    cells: Sequence[HeadedCell] = (),
    progress: Progress = untold,
) -> list[Span]:
    """Returns spans of every label, in no order. They may overlap.

    The searched text opens with that of `prose`, which the models read. Any rest is code, such as
    a file's links and formulas.
    """
    text = searched.text
    chances, entities = np.zeros(len(text), np.float32), list[Span]()
    for method in methods:
        entities += _read(prose, method, chances, progress)
    named = [span for span in entities if is_person(span.label)]
    found = [span for span in entities if not is_person(span.label)]
    places = sorted(span for span in entities if span.label == "LOC")
    identifiers = [*find_online(searched), *find_numbers(searched), *find_streets(searched, places)]
    if searched.has_chinese:
        identifiers += find_chinese_streets(searched, places)
    found += (span for span in identifiers if span.start < len(prose.text) or _is_no_code(span))
    found += (span for span in find_announced(searched) if span.start < len(prose.text))
    found += find_people(searched, named, chances)
    if methods[0].dictionary is not None:
        found += find_entries(searched, methods[0].dictionary)
    return with_columns(text, found, cells) if cells else found


def _read(prose: Collection, method: Method, chances: np.ndarray, progress: Progress) -> list[Span]:
    """Returns a model's spans, and raises `chances` to its probabilities of a person."""
    if method.model.task != "entities":
        raise InputError("The model %(name)s does not find entities.", name=method.model.name)
    spans: list[Span] = []
    for start, part, _ in prose.parts(method, progress=progress):
        analysis = method.analyze(part)
        for column, state in enumerate(analysis.states):
            if state == PERSON or is_person(state):
                _raise_chances(chances[start:], analysis.offsets, analysis.posteriors, column)
        spans += [span.shifted(start) for span in analysis.spans] if start else analysis.spans
    return spans


@kernel
def _raise_chances(
    chances: np.ndarray, tokens: Offsets, posteriors: np.ndarray, state: int
) -> None:
    for token in range(len(tokens)):
        for at in range(tokens[token, 0], tokens[token, 1]):
            chances[at] = max(chances[at], posteriors[token, state])


def _is_no_code(span: Span) -> bool:
    """Tells an identifier from the like of `@media`, a colour or the points of a drawing."""
    if span.label in ("PHONE", "ID", "CARD", "ACCOUNT"):
        return span.probability == SURE and span.text.strip("+xX").replace("-", "").isdigit()
    return span.label in ("EMAIL", "URL") or (span.label == "HANDLE" and "/" in span.text)
