"""A project's terms are edited in a box, as lines of text.

The box is a copy, and the project may change while it is open: a label is renamed, or another tab
saves. So the box carries a *stamp* of what it was drawn from, and saving it undoes neither.
"""

import json
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from flask import flash, request
from flask_babel import gettext, ngettext

from hmmcore.dictionary.entries import entry_line
from hmmweb.database.connection import transaction
from hmmweb.http.bodies import parse_json
from hmmweb.labelling import forms, projects
from hmmweb.labelling.projects import Project


class TermBox(NamedTuple):
    lines: str
    stamp: str


def draw(project: Project) -> TermBox:
    terms = projects.terms_of(project)
    lines = (
        entry_line(term, label=name) for term, name in project.labels.named_terms(terms).items()
    )
    return TermBox("\n".join(lines), json.dumps([_checksum(terms), project.labels.keys]))


def save(project: Project) -> None:
    """Stores the posted box and files as the project's terms, and says what changed."""
    checksum: int | None
    match parse_json(request.form.get("stamp") or "null"):
        case [int(checksum), dict(keys)]:
            present_names = {name: project.labels.names.get(str(key)) for name, key in keys.items()}
        case _:
            checksum, present_names = None, {}
    typed = forms.terms_in_form(list(dict.fromkeys([*present_names, *project.labels.keys])))
    terms = {term: name for term, old in typed.items() if (name := present_names.get(old, old))}
    with transaction():
        stored = projects.terms_of(project)
        before = project.labels.named_terms(stored)
        if was_outdated := checksum not in (None, _checksum(stored)):
            terms = before | terms
        projects.replace_terms(project, terms)
    flash(ngettext("There is now %(num)s term.", "There are now %(num)s terms.", len(terms)))
    if removed := len(before.keys() - terms.keys()):
        flash(ngettext("%(num)s term was removed.", "%(num)s terms were removed.", removed))
    if was_outdated:
        flash(gettext("The terms had changed since the box was filled, so none was removed."))


def _checksum(terms: Mapping[str, str]) -> int:
    return zlib.crc32(json.dumps(terms).encode())
