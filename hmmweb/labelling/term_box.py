"""The box in which a project's terms are edited as lines of text.

The box is a copy, and the project may change while it is open: a label is renamed, or another tab
saves. So the box carries a *stamp* of what it was drawn from, and saving it undoes neither.
"""

import json
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from flask import request

from hmmcore.dictionary.entries import entry_line
from hmmweb.database import transaction
from hmmweb.http.bodies import parse_json
from hmmweb.labelling import forms, projects
from hmmweb.labelling.projects import Project


class TermBox(NamedTuple):
    lines: str
    stamp: str


class SavedTerms(NamedTuple):
    total: int
    removed: int
    was_outdated: bool
    """Whether the terms had changed since the box was drawn. Then none is removed."""


def draw(project: Project) -> TermBox:
    terms = projects.terms_of(project)
    lines = (entry_line(term, label=name) for term, name in _named(terms, project).items())
    return TermBox("\n".join(lines), json.dumps([_checksum(terms), project.labels.keys]))


def save(project: Project) -> SavedTerms:
    """Stores the posted box and files as the project's terms."""
    match parse_json(request.form.get("stamp") or "null"):
        case [int(checksum), dict(keys)]:
            present_names = {name: project.labels.names.get(str(key)) for name, key in keys.items()}
        case _:
            checksum, present_names = None, {}
    typed = forms.terms_in_form(list(dict.fromkeys([*present_names, *project.labels.keys])))
    terms = {term: name for term, old in typed.items() if (name := present_names.get(old, old))}
    with transaction():
        stored = projects.terms_of(project)
        before, was_outdated = _named(stored, project), checksum not in (None, _checksum(stored))
        if was_outdated:
            terms = before | terms
        projects.replace_terms(project, terms)
    return SavedTerms(len(terms), len(before.keys() - terms.keys()), was_outdated)


def _named(terms: Mapping[str, str], project: Project) -> dict[str, str]:
    return {term: name for term, key in terms.items() if (name := project.labels.names[key])}


def _checksum(terms: Mapping[str, str]) -> int:
    return zlib.crc32(json.dumps(terms).encode())
