"""A document or table that a visitor opens is kept, with everything that is worked out from it.

The pickles here are this server's own work. They lie in the upload's folder, and go when it does.
"""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from werkzeug.datastructures import FileStorage

from hmmcore import Collection
from hmmcore.collection.decisions import Decision, Decisions
from hmmcore.collection.outline import chapters_of
from hmmcore.documents import DocumentText, read_document
from hmmcore.progress import Progress
from hmmcore.text.sentences import Prose
from hmmweb.store import uploads, work
from hmmweb.store.reading import read_files, reading_limits, under_caps
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace.memory import Memory, Value, digest_of
from hmmweb.workspace.reading_form import ALL_GUESSED, ReadingForm

DOCUMENT, TABLE = "document", "table"
LONGEST_EDITABLE = 100_000
"""A text box gets at most this many characters, since a browser takes seconds to lay out more."""
LONGEST_NAME = 200

_loaded = Memory(8)


def keep(kind: str, files: Sequence[FileStorage]) -> KeptUpload:
    names = [" ".join(str(file.filename).split())[-LONGEST_NAME:] for file in files]
    streams = {str(number): file.stream for number, file in enumerate(files)}
    return uploads.keep(kind, names[ALL_GUESSED.order_of(names)[0]], streams, names=names)


def key_of(upload_id: str, reading: ReadingForm) -> str:
    """Return what tells the text of a kept file, read in one way, from every other text."""
    return f"{upload_id}.{digest_of(reading)[:16]}"


@dataclass(frozen=True)
class KeptDocument:
    upload: KeptUpload
    reading: ReadingForm = ALL_GUESSED
    wait: bool = False
    """Unless this is set, long work raises `UnfinishedError` to tell its progress."""

    @property
    def key(self) -> str:
        return key_of(self.upload.id, self.reading)

    @cached_property
    def content(self) -> DocumentText:
        return self.loaded(lambda content: content)

    @property
    def collection(self) -> Collection:
        content = self.content
        chapters = chapters_of(content.text, content.headings, content.files)
        # Footnotes follow the last chapter in the text, but are no part of it.
        parts = content.parts if chapters else ()
        return Collection(content.text, sorted([*chapters, *parts], key=lambda each: each.start))

    def loaded(self, part: Callable[[Any], Value]) -> Value:
        """Return a part of what `file` holds. Only that part stays in memory."""
        return _loaded.recall(self.key, lambda: part(pickle.loads(self.file().read_bytes())))

    def file(self) -> Path:
        """Return the pickle of what was read: a `DocumentText`, or a table's `Document`."""
        write = partial(_write_pickle, self._read)
        return work.result(self.upload, "text", self.key, write, self.wait, takes_turn=False)

    def worked_out(self, name: str, key: str, make: Callable[[Progress], Value]) -> Value:
        """Return what `make` gives, which is made once for each key, whichever worker asks."""
        file = work.result(self.upload, name, key, partial(_write_pickle, make), self.wait)
        return pickle.loads(file.read_bytes())

    def saved_decisions(self) -> Decisions:
        """Return the decisions, which belong to the file, so that every tab has the same."""
        return tuple(map(Decision._make, self.upload.recall("decisions", ())))

    def change_decisions(self, change: Callable[[Decisions], Decisions]) -> None:
        with FileLock(self.upload.folder / "decisions.lock", mode=0o600):
            self.upload.remember("decisions", change(self.saved_decisions()))

    def _read(self, report: Progress) -> Any:
        names, choices = self.upload.details["names"], self.reading.choices
        order, meanwhile = self.reading.order_of(names), partial(report, 0)
        files = [(names[n], (self.upload.folder / str(n)).read_bytes()) for n in order]
        if self.upload.kind == TABLE:
            choices, limits = replace(choices, as_table=True), reading_limits(has_table=True)
            read = partial(read_document, *files[0], choices, limits)
            return under_caps(read, len(files[0][1]), meanwhile)
        content = read_files(files, choices, meanwhile)
        text = Prose(content.text)
        _ = text.sentences  # They are stored with it.
        return replace(content, text=text)


def _write_pickle(make: Callable[[Progress], Any], path: Path, report: Progress) -> None:
    path.write_bytes(pickle.dumps(make(report)))
