"""Lists of labelled terms, and where they stand in a text."""

from collections.abc import Iterable, Mapping, Sequence

from hmmcore.dictionary import MAX_ENTRIES, Dictionary
from hmmcore.dictionary.entries import entry_line, read_entries
from hmmcore.errors import InputError
from hmmcore.labelling.marks import Marked, joined, parted

Terms = Mapping[str, str]
"""Each term's label."""


def read_terms(
    lines: Iterable[str], labels: Sequence[str] = (), max_terms: int = MAX_ENTRIES
) -> dict[str, str]:
    """Lines as in a dictionary file. Where there is only one of `labels`, a term needs none."""
    entries, terms = read_entries(lines, max_terms), {}
    spellings = {label.casefold(): label for label in labels}
    for index, term in enumerate(entries.words):
        label = entries.labels.get(index)
        if label is None:
            term, label = _with_known_label(term, spellings)
        terms[term] = spellings.setdefault(label.casefold(), label) if labels else label
    return terms


def _with_known_label(line: str, spellings: Mapping[str, str]) -> tuple[str, str]:
    """A dictionary cannot tell “aspirin drug” from a phrase, but the labels can."""
    for folded, label in spellings.items():
        term = line[: -len(label)]
        if line[-len(label) :].casefold() == folded and term != (
            bare := term.rstrip(" ,;:，：\u3000")
        ):
            return bare, label
    if len(spellings) != 1:
        raise InputError(
            "The term “%(term)s” has no label. Write each term, then a tab or a comma, then its "
            "label.",
            term=line,
        )
    return line, next(iter(spellings.values()))


def matched(texts: Sequence[str], terms: Terms) -> list[Marked]:
    """The terms are found as a dictionary's entries are."""
    # By number, since a dictionary would take a label such as “n” for a part of speech.
    labels = sorted(set(terms.values()))
    numbers = {label: number for number, label in enumerate(labels)}
    dictionary = Dictionary(
        entry_line(term, label=f"L{numbers[label]}") for term, label in terms.items()
    )
    text, starts = joined(texts)
    found = dictionary.forced_spans(text)
    return parted(texts, starts, ((s.start, s.end, labels[int(str(s.label)[1:])]) for s in found))
