"""What the table page's form says."""

from dataclasses import dataclass, replace

from flask import request

from hmmcore.collection.method import USUAL_MODELS
from hmmweb.workspace.opened_files import read_dictionary
from hmmweb.workspace.query import plain_newlines
from hmmweb.workspace.word_choices import WordChoices


@dataclass(frozen=True)
class TableForm:
    """An empty string or None leaves a choice to be recognised."""

    sheet: str
    encoding: str
    header_row: int | None
    column: str
    models: dict[str, str]
    """By task."""
    entries: str
    discovers: bool
    whole_names: bool
    choices: WordChoices
    additions: tuple[str, ...]
    extension: str
    group_by: str
    word: str
    """Whose rows are shown."""
    group: int | None
    listed: str
    """The view that the word was chosen in."""

    @classmethod
    def of_request(cls) -> "TableForm":
        form = request.form
        typed = filter(None, [form.get("held_dictionary"), form.get("dictionary")])
        if request.args.get("remove") == "dictionary":
            typed = filter(None, [form.get("dictionary")])
        file = request.files.get("dictionary_file")
        added = [read_dictionary(file, None)[0]] if file else []
        return cls(
            form.get("sheet", ""),
            form.get("table_encoding", ""),
            form.get("header_row", type=int),
            form.get("column", ""),
            {task: name for task in USUAL_MODELS if (name := form.get(f"{task}_model"))},
            plain_newlines("\n".join([*added, *typed])),
            "discover" in form or request.method != "POST",
            "split_names" not in form,
            WordChoices.in_form(form, request.files),
            tuple(form.getlist("add")) or (() if form.get("extension") else ("words",)),
            form.get("extension", ""),
            form.get("group_by", ""),
            form.get("word", ""),
            request.values.get("group", type=int),
            "keywords" if form.get("listed") == "keywords" else "counts",
        )

    def fitted(self, columns: tuple[str, ...], text_column: str, extension: str) -> "TableForm":
        """With every choice made, and none that was meant for another sheet."""
        return replace(
            self,
            column=self.column if self.column in columns else text_column,
            group_by=self.group_by if self.group_by in columns else "",
            extension=self.extension or extension,
        )

    @property
    def has_options(self) -> bool:
        reading = self.encoding or self.header_row is not None
        return bool(reading or self.models or self.entries or not self.whole_names)
