"""This module reads the options of a redaction from the page's form or from a JSON body."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from hmmcore.collection.method import Method
from hmmcore.dictionary import Dictionary
from hmmcore.redaction.deciding import Choices
from hmmcore.redaction.labels import USUAL
from hmmcore.redaction.redacting import choices_for, labels_of, methods_for
from hmmweb.http.bodies import field, strings
from hmmweb.settings import current_settings
from hmmweb.workspace.query import Query, plain_newlines


class RedactionOptions(NamedTuple):
    """The fields are the arguments of `hmmcore.redact`, but the dictionary is its text."""

    care: str = "normal"
    hide: Sequence[str] = ()
    show: Sequence[str] = ()
    keep: Sequence[str] = ()
    dictionary: str = ""
    model: str = ""
    black_out: bool = False

    @classmethod
    def in_json(cls, body: Mapping[str, Any]) -> "RedactionOptions":
        hide, show, keep, entries = (
            strings(body, name) for name in ("hide", "show", "keep", "dictionary")
        )
        care, model = field(body, "care", str, "normal"), field(body, "model", str, "")
        black_out = field(body, "black_out", bool, False)
        return cls(care, hide, show, keep, "\n".join(entries), model, black_out)

    @classmethod
    def in_form(cls, form: MultiDict[str, str]) -> "RedactionOptions":
        """Reads the form, which has a ticked box for each label that is hidden."""
        ticked = form.getlist("hide")
        return cls(
            care=form.get("care", "normal"),
            hide=tuple(label for label in ticked if label not in USUAL),
            show=tuple(label for label in USUAL if label not in ticked),
            dictionary=plain_newlines(form.get("dictionary", "")),
            model=form.get("model", ""),
            black_out="black_out" in form,
        )

    @property
    def labels(self) -> list[str]:
        """The labels that can be hidden with this model."""
        return labels_of(self._replace(dictionary="").methods(""))

    def hides(self, label: str) -> bool:
        return label in self.hide or (label in USUAL and label not in self.show)

    def methods(self, text: str) -> list[Method]:
        """Returns the ways to read a text, which a `Query` holds to the server's limits."""
        # A query would remember the dictionary, whose entries are secrets here.
        lines, limit = self.dictionary.split("\n"), current_settings().max_dictionary_entries
        model = Query(text, self.model or "auto").model
        return methods_for(model, Dictionary((), limit, [lines]) if any(lines) else None)

    def choices(self, methods: list[Method]) -> Choices:
        return choices_for(methods, self.hide, self.show, self.keep, self.care)
