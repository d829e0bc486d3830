"""An `OpenedTable` is a kept table with the choices of its page, and what follows from them."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from hmmcore import Collection, Method
from hmmcore.collection.columns import added_columns, tasks_for
from hmmcore.documents import Document
from hmmcore.documents.columns import lost_in_writing, require_format, write_table
from hmmcore.errors import LimitError, Message
from hmmcore.progress import Progress, portion
from hmmcore.tables import Table
from hmmcore.tables.table import cell_text
from hmmweb.settings import current_settings
from hmmweb.store import work
from hmmweb.store.catalog import most_characters
from hmmweb.store.reading import under_caps, write_workbook_back
from hmmweb.store.uploads import KeptUpload
from hmmweb.tables.form import TableForm
from hmmweb.workspace import dictionary_files
from hmmweb.workspace.opened_files import KeptDocument
from hmmweb.workspace.query import Query, Value

SHOWN_ROWS = 4
QUICKLY_READ_BYTES = 500_000


def is_slow_to_open(upload: KeptUpload) -> bool:
    """Return whether a table is large, and its reading has not begun."""
    is_large = (upload.folder / "0").stat().st_size > QUICKLY_READ_BYTES
    return is_large and not (upload.folder / "text").exists()


@dataclass(frozen=True, eq=False)
class OpenedTable:
    kept: KeptDocument
    form: TableForm
    preview: Document
    """This has only the table's first rows, which is all that most requests need."""
    height: int
    file: Path

    @classmethod
    def of(cls, upload: KeptUpload, form: TableForm) -> "OpenedTable":
        kept = KeptDocument(upload, form.reading)
        preview, height, length = kept.loaded(_preview)
        top = _table_of(preview)
        extension = "xlsx" if top.sheet else "tsv" if top.separator == "\t" else "csv"
        is_short = length <= current_settings().max_text_characters
        form = form.fitted(top.columns, str(preview.choices.column), extension, is_short)
        return cls(kept, form, preview, height, kept.file())

    @property
    def top(self) -> Table:
        return _table_of(self.preview)

    @property
    def losses(self) -> list[Message]:
        return lost_in_writing(self.preview, self.form.extension)

    @property
    def first_cells(self) -> list[tuple[str, list[str]]]:
        """Return each column's name with its cells in the first rows."""
        columns = enumerate(self.top.columns)
        return [(name, [cell_text(row[i]) for row in self.top.rows]) for i, name in columns]

    @property
    def table(self) -> Table:
        return _table_of(self.document)

    @cached_property
    def document(self) -> Document:
        return pickle.loads(self.file.read_bytes())

    @property
    def key(self) -> str:
        """Return what tells this column's texts from any others."""
        return f"{self.kept.key} {self.form.column}"

    @cached_property
    def collection(self) -> Collection:
        self._require_affordable()
        return Collection(self.table.texts(self.form.column))

    def worked_out(self, name: str, key: str, make: Callable[[Progress], Value]) -> Value:
        return self.kept.worked_out(name, key, make)

    def query(self, task: str = "words") -> Query:
        form = self.form
        return Query(
            "",
            form.models.get(task, ""),
            task,
            form.entries,
            dictionary_files.texts_of(form.dictionary_ids),
            whole_names=form.whole_names,
            discover=bool(form.discovers),
            choices=form.choices,
            tagger=form.models.get("tags", ""),
            kept=self,
        )

    def methods(self) -> dict[str, Method]:
        """Returns the method of each addition that the form asks for."""
        tasks = tasks_for(self.form.additions, "tags" in self.form.models)
        return {name: self.query(task).method for name, task in tasks.items()}

    def with_additions(self) -> Path:
        form, methods = self.form, self.methods()
        require_format(form.extension)

        def write(path: Path, report: Progress) -> None:
            self._require_affordable()
            middle = 0.5 if form.extension == "xlsx" else 0.8
            analysing, writing = portion(report, 0, middle), portion(report, middle, 1)
            added = added_columns(self.table, form.column, methods, progress=analysing)
            if self.top.sheet and form.extension == "xlsx":
                back, size = partial(write_workbook_back, self.file, added), len(self.document.data)
                path.write_bytes(under_caps(back, size, partial(report, middle)))
                return
            with path.open("wb") as file:
                write_table(self.document, added, form.extension, file, writing)

        reading = form.models, form.entries, form.dictionary_ids, form.discovers, form.whole_names
        choices = form.choices if "keywords" in form.additions else None
        key = self.key, reading, form.additions, form.extension, choices
        return work.result(self.kept.upload, "added", repr(key), write)

    def _require_affordable(self) -> None:
        """Refuses more than the chosen models can read in the time of the usual limit."""
        settings, texts = current_settings(), self.table.texts(self.form.column)
        slowest = min(map(most_characters, ["", *self.form.models.values()]))
        limit = settings.max_table_characters * slowest // (settings.max_text_characters or 1)
        if sum(map(len, texts)) > limit:
            raise LimitError(
                "The table has more than %(limit)s characters. Split it into smaller files.",
                limit=f"{limit:,}",
            )


def _preview(document: Document) -> tuple[Document, int, int]:
    """Return a table cut down to its first rows, its height, and the length of its texts."""
    table = _table_of(document)
    top = replace(table, rows=table.rows[:SHOWN_ROWS])
    column = table.index(str(document.choices.column))
    length = sum(len(cell) for row in table.rows if isinstance(cell := row[column], str))
    return replace(document, content=top, data=b""), len(table.rows), length


def _table_of(document: Document) -> Table:
    assert document.table
    return document.table
