"""Lists of labelled terms, and where they stand in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from hmmcore.dictionary import MAX_ENTRIES, Dictionary
from hmmcore.dictionary.entries import entry_line, read_entries
from hmmcore.errors import InputError
from hmmcore.labelling.marks import Marked, joined, parted

Terms = Mapping[str, str]
"""Each term's label."""
_GAP = re.compile(r"[\s,;:，：]+")


def read_terms(
    lines: Iterable[str], labels: Sequence[str] = (), max_terms: int = MAX_ENTRIES
) -> dict[str, str]:
    """Lines as in a dictionary file. Where there is only one of `labels`, a term needs none."""
    entries, terms = read_entries(lines, max_terms), {}
    tails = Counter(word.rpartition(", ")[2] for word in entries.words if ", " in word)
    # With a single label, “Acme, Inc” is likelier to be a term than a term and a new label.
    recurring = [tail for tail, count in tails.items() if count > 1 and len(labels) != 1]
    spellings: dict[str, str] = {}
    for label in *labels, *entries.labels.values(), *recurring:
        spellings.setdefault(label.casefold(), label)
    removed = set(entries.removed)
    for index, term in enumerate(entries.words):
        if index not in removed:
            given = entries.labels.get(index)
            term, label = (term, given) if given else _with_label(term, spellings, labels)
            terms[term] = spellings[label.casefold()]
    return terms


def _with_label(line: str, spellings: Mapping[str, str], labels: Sequence[str]) -> tuple[str, str]:
    """A dictionary cannot tell “aspirin drug” from a phrase, but the labels can."""
    for gap in _GAP.finditer(line, 1):
        if (tail := line[gap.end() :]).casefold() in spellings:
            return line[: gap.start()], tail
    if len(labels) != 1:
        raise InputError(
            "The term “%(term)s” has no label. Write each term, then a tab or a comma, then its "
            "label.",
            term=line,
        )
    return line, labels[0]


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
