"""A project's labels, which can be renamed, merged and removed without touching a sentence."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from hmmcore.errors import InputError, LimitError
from hmmcore.labelling.marks import Mark, relabelled
from hmmweb.settings import current_settings

LONGEST_LABEL = 40
_SEPARATOR = re.compile(r"[,;，；、\n\t]")


@dataclass(frozen=True)
class Labels:
    """Marks, terms and the base use *keys*, which never change: the name that a label first had.

    So an open tab and a model in training stay right. Merged labels are keys of one name.
    """

    names: Mapping[str, str | None]
    """Each key's present name, or None for a label that was removed."""

    @cached_property
    def keys(self) -> dict[str, str]:
        """Each name's key, in the order of the number keys."""
        keys: dict[str, str] = {}
        for key, name in self.names.items():
            if name:
                keys.setdefault(name, key)
        return keys

    def named(self, marks: Iterable[Mark]) -> list[Mark]:
        return relabelled(marks, self.names)

    def named_terms(self, terms: Mapping[str, str]) -> dict[str, str]:
        """Returns each term with the name of its label in place of the key, unless it is gone."""
        return {term: name for term, key in terms.items() if (name := self.names[key])}

    def keyed(self, marks: Iterable[Mark]) -> list[Mark]:
        return relabelled(marks, self.keys)

    def current(self, marks: Iterable[Mark]) -> list[Mark]:
        """Returns the marks with one key for each name, so that equal marks compare equal."""
        return self.keyed(self.named(marks))

    def spelling(self, name: str) -> str:
        return self.same_but_for_case(checked_name(name))

    def same_but_for_case(self, name: str) -> str:
        """A corpus reader takes “Drug” and “DRUG” for one label, so a project does too."""
        return next((known for known in self.keys if known.casefold() == name.casefold()), name)

    def added(self, *names: str) -> "Labels":
        labels = self
        for name in names:
            if (name := labels.spelling(name)) not in labels.keys:
                key = name
                while key in labels.names:  # A removed label's marks still have its key.
                    key += "′"
                labels = Labels({**labels.names, key: name}).within_limit()
        return labels

    def merged_by(self, key: str, name: str) -> str | None:
        """Returns the name of the other label that this renaming would merge with, if any."""
        name = self.spelling(name)
        return name if name in self.keys and self.names.get(key) not in (name, None) else None

    def renamed(self, key: str, name: str | None) -> "Labels":
        """Renames a label. Another label's name merges the two, and None removes it."""
        if not (old := self.names.get(key)):
            raise InputError("That label has been removed.")
        if name is not None:
            name = checked_name(name) if self.spelling(name) == old else self.spelling(name)
        return Labels({k: name if known == old else known for k, known in self.names.items()})

    def within_limit(self) -> "Labels":
        if len(self.keys) > (limit := current_settings().max_entity_types):
            raise LimitError("A project can have at most %(limit)s labels.", limit=limit)
        return self


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_LABEL or not name.isprintable():
        raise InputError("A label is a name of 1 to %(limit)s characters.", limit=LONGEST_LABEL)
    if name == "O":
        raise InputError("“O” stands for what is outside any entity. Choose another label.")
    return name


def typed_names(text: str) -> list[str]:
    """Splits labels at commas and the like. Spaces part “DRUG DISEASE”, but not “Job title”."""
    is_spaced = not _SEPARATOR.search(text) and text == text.upper()
    names = text.split() if is_spaced else _SEPARATOR.split(text)
    return [checked_name(name) for name in names if name.strip()]
