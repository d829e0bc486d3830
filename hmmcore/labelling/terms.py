"""Lists of labelled terms, and where they stand in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from hmmcore.dictionary import MAX_ENTRIES, Dictionary
from hmmcore.dictionary.entries import MAX_LINE_LENGTH, entry_line, read_entries
from hmmcore.dictionary.fields import OTHER_SPELLINGS, read_header
from hmmcore.documents.refusals import naming
from hmmcore.errors import InputError
from hmmcore.labelling.marks import Marked, joined, parted

Terms = Mapping[str, str]
"""Each term's label."""
_HEADER_WITHIN = 5
_GAP = re.compile(r"[\s,;:，：；]+")
_ENDS_IN_NUMBER = re.compile(r'([^\t,;"]*\S) +\d+')
_COUNTED_WORD = re.compile(r"([\u3400-\u9fff]+)[ ,]+(\d+)")
_AFTER_CHINESE = re.compile(r"(.*[\u3400-\u9fff])\s*[,，]\s*([A-Za-z][A-Za-z _-]{2,})")


def terms_in(
    lists: Iterable[tuple[str, str]], labels: Sequence[str] = (), inherited: Sequence[str] = ()
) -> dict[str, str]:
    """Returns the terms of several files, each given as its name and its text."""
    terms: dict[str, str] = {}
    for name, text in lists:
        with naming(name):
            if not (found := read_terms(text.split("\n"), labels, inherited)):
                raise InputError("There are no terms in it.")
        terms |= found
    return terms


def read_terms(
    lines: Iterable[str], labels: Sequence[str] = (), inherited: Sequence[str] = ()
) -> dict[str, str]:
    """Reads lines as in a dictionary file, and returns each term's label.

    `labels` are those that the user named: if there is only one, a term needs none. `inherited`
    are those of a base model. A label is spelled as one of these if it means the same.
    """
    lines = [line.strip("\ufeff \r\n") for line in lines]
    named = {_usual(label): label for label in (*inherited, *labels)}
    spellings = {
        name: named.get(_usual(name), name) for name in OTHER_SPELLINGS if not name.isascii()
    }
    spellings |= {label.casefold(): label for label in (*inherited, *labels)}
    tails = Counter(line.rpartition(", ")[2] for line in lines if ", " in line)
    # With a single label, “Acme, Inc” is likelier to be a term than a term and a new label.
    recurring = [tail for tail, count in tails.items() if count > 1 and len(labels) != 1]
    spellings = {tail.casefold(): tail for tail in recurring if not tail.isdigit()} | spellings
    # A dictionary would write 人名 as PER, so here each label is hidden from it behind a number.
    hidden: dict[str, str] = {}
    counted = sum(bool(_COUNTED_WORD.fullmatch(line)) for line in lines)

    def plain(line: str) -> str:
        if found := _term_and_label(line, spellings):
            term = re.sub(f"^{_COUNTED_WORD.pattern}$", r"\1", found[0])
            return f"{term}\t{hidden.setdefault(found[1], f'L{len(hidden)}')}"
        has_frequency = _COUNTED_WORD.fullmatch(line) and counted > max(1, len(lines) / 2)
        return entry_line(line) if _ENDS_IN_NUMBER.fullmatch(line) and not has_frequency else line

    has_header = any(map(read_header, lines[:_HEADER_WITHIN]))
    entries = read_entries(lines if has_header else map(plain, lines), MAX_ENTRIES)
    last_fields = (_GAP.split(line)[-1].strip('"') for line in lines)
    written = {_usual(name): name for name in dict.fromkeys(last_fields)} | named
    written |= {code: label for label, code in hidden.items()}
    terms, removed = {}, set(entries.removed)
    for index, term in enumerate(entries.words):
        if index in removed:
            continue
        if not (label := entries.labels.get(index)) and len(labels) != 1:
            raise InputError(
                "The term “%(term)s” has no label. Write each term, then a tab or a comma, then "
                "its label.",
                term=term,
            )
        label = written.get(label, label) if label else labels[0]
        terms[term] = spellings.setdefault(label.casefold(), label)
    return terms


def _term_and_label(line: str, spellings: Mapping[str, str]) -> tuple[str, str] | None:
    """A dictionary cannot tell “aspirin drug” from a phrase, but the known labels can."""
    if line.startswith("# ") or len(line) > MAX_LINE_LENGTH:
        return None
    for gap in _GAP.finditer(line, 1):
        if (tail := line[gap.end() :].strip('"')).casefold() in spellings:
            return line[: gap.start()], tail
    found = _AFTER_CHINESE.fullmatch(line)
    return found and (found[1], found[2])


def _usual(label: str) -> str:
    """Returns the label as a dictionary spells it."""
    return OTHER_SPELLINGS.get(label.lower(), label)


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
