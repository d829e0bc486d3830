"""A `TableForm` is what the form of a table's page says."""

from dataclasses import asdict, dataclass, replace

from flask import request

from hmmcore.collection.method import USUAL_MODELS
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace import dictionary_files
from hmmweb.workspace.query import plain_newlines
from hmmweb.workspace.reading_form import ReadingForm
from hmmweb.workspace.word_choices import WordChoices


@dataclass(frozen=True)
class TableForm:
    """A choice that is an empty string or None is left to be guessed."""

    reading: ReadingForm
    column: str
    models: dict[str, str]
    """Each task has its model here, unless the usual one serves."""
    entries: str
    dictionary_ids: tuple[str, ...]
    discovers: bool | None
    whole_names: bool
    choices: WordChoices
    additions: tuple[str, ...]
    extension: str
    group_by: str
    word: str
    """The rows that hold this word are shown."""
    group: int | None
    listed: str
    """The word was chosen in this view."""

    @classmethod
    def of_request(cls, upload: KeptUpload) -> "TableForm":
        """Return the form that was posted, or else the form as the table was last left."""
        if request.method != "POST" and (left := upload.recall("form")):
            choices = WordChoices(**left["choices"] | {"pos": tuple(left["choices"]["pos"])})
            lists = {name: tuple(left[name]) for name in ("dictionary_ids", "additions")}
            return cls(
                **left | lists | {"reading": ReadingForm(**left["reading"]), "choices": choices}
            )
        posted = cls._posted()
        upload.remember_options("form", asdict(replace(posted, word="", group=None)))
        return posted

    @classmethod
    def _posted(cls) -> "TableForm":
        form = request.form
        typed = plain_newlines(form.get("dictionary", ""))
        is_open_choice = request.method != "POST" or form.get("discover") == "guess"
        return cls(
            ReadingForm().as_requested(),
            form.get("column", ""),
            {task: name for task in USUAL_MODELS if (name := form.get(f"{task}_model"))},
            *dictionary_files.as_pressed(typed, dictionary_files.ids_in_form()),
            None if is_open_choice else "discover" in form,
            "split_names" not in form,
            WordChoices.in_form(form, request.files),
            tuple(form.getlist("add")) or (() if form.get("extension") else ("words",)),
            form.get("extension", ""),
            form.get("group_by", ""),
            form.get("word", ""),
            request.values.get("group", type=int),
            "keywords" if form.get("listed") == "keywords" else "counts",
        )

    def fitted(
        self, columns: tuple[str, ...], text_column: str, extension: str, is_short: bool
    ) -> "TableForm":
        """Return the form with every choice made, and none that was meant for another sheet."""
        return replace(
            self,
            column=self.column if self.column in columns else text_column,
            group_by=self.group_by if self.group_by in columns else "",
            discovers=is_short if self.discovers is None else self.discovers,
            extension=self.extension or extension,
        )

    @property
    def has_options(self) -> bool:
        return bool(self.models or self.entries or self.dictionary_ids or not self.whole_names)
