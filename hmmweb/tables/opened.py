"""A table that a visitor opened, and what is worked out from it, each once for its choices.

The pickles are this server's own work, in the upload's folder, and go when it does.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from hmmcore import Collection, Method
from hmmcore.collection.columns import added_columns, tasks_for
from hmmcore.documents import Document, ReadingChoices, ReadingLimits, read_document
from hmmcore.documents.columns import require_format, write_table
from hmmcore.errors import LimitError
from hmmcore.tables import Table
from hmmcore.tables.progress import Progress, portion
from hmmcore.tables.table import cell_text
from hmmweb.settings import current_settings
from hmmweb.store import uploads, work
from hmmweb.store.catalog import most_characters
from hmmweb.store.uploads import KeptUpload
from hmmweb.tables.form import TableForm
from hmmweb.workspace.opened_files import KeptDocument
from hmmweb.workspace.query import Query, Value

KIND = "table"
SHOWN_ROWS = 4
QUICKLY_READ_BYTES = 500_000


def keep_table(name: str, content: IO[bytes]) -> KeptUpload:
    return uploads.keep(KIND, " ".join(name.split())[-200:], {"data": content})


def is_slow_to_open(upload: KeptUpload) -> bool:
    """Whether it is large, and its reading has not begun."""
    is_large = (upload.folder / "data").stat().st_size > QUICKLY_READ_BYTES
    return is_large and not (upload.folder / "read").exists()


@dataclass(frozen=True, eq=False)
class OpenedTable:
    upload: KeptUpload
    form: TableForm
    top: Table
    """With only its first rows."""
    height: int
    file: Path

    @classmethod
    def of(cls, upload: KeptUpload, form: TableForm) -> "OpenedTable":
        settings = current_settings()
        limits = ReadingLimits(
            settings.max_table_characters, settings.max_table_cells, settings.max_table_bytes
        )

        def write(path: Path, report: Progress) -> None:
            choices = ReadingChoices(form.encoding, None, True, form.sheet, form.header_row)
            data = (upload.folder / "data").read_bytes()
            document = read_document(upload.name, data, choices, limits, report)
            table = document.table
            assert table
            top = replace(table, rows=table.rows[:SHOWN_ROWS])
            # The second is read only where it is needed.
            _dump(path, (top, len(table.rows), table.text_column()), document)

        file = work.result(
            upload, "read", repr((form.sheet, form.encoding, form.header_row)), write
        )
        with file.open("rb") as stream:
            top, height, text_column = pickle.load(stream)
        extension = "xlsx" if top.sheet else "tsv" if top.separator == "\t" else "csv"
        return cls(upload, form.fitted(top.columns, text_column, extension), top, height, file)

    @property
    def first_cells(self) -> list[tuple[str, list[str]]]:
        """Each column's name with its cells in the first rows."""
        columns = enumerate(self.top.columns)
        return [(name, [cell_text(row[i]) for row in self.top.rows]) for i, name in columns]

    @property
    def table(self) -> Table:
        assert self.document.table
        return self.document.table

    @cached_property
    def document(self) -> Document:
        with self.file.open("rb") as stream:
            pickle.load(stream)
            return pickle.load(stream)

    @property
    def key(self) -> str:
        """Tells this column's texts from any others."""
        read = self.top.sheet, self.top.encoding, self.top.header_row
        return repr((self.upload.id, read, self.form.column))

    @cached_property
    def collection(self) -> Collection:
        self._require_affordable()
        return Collection(self.table.texts(self.form.column))

    def worked_out(self, name: str, key: str, make: Callable[[Progress], Value]) -> Value:
        return KeptDocument(self.upload, False).worked_out(name, key, make)

    def query(self, task: str = "words") -> Query:
        form = self.form
        return Query(
            "",
            form.models.get(task, ""),
            task,
            form.entries,
            whole_names=form.whole_names,
            discover=form.discovers,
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
            with path.open("wb") as file:
                write_table(self.document, added, form.extension, file, writing)

        reading = form.models, form.entries, form.discovers, form.whole_names
        choices = form.choices if "keywords" in form.additions else None
        key = self.key, reading, form.additions, form.extension, choices
        return work.result(self.upload, "added", repr(key), write)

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


def _dump(path: Path, *things: Any) -> None:
    with path.open("wb") as file:
        for thing in things:
            pickle.dump(thing, file)
