"""Files opened on the first page. A short one goes into the form, and a long one is kept."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from werkzeug.datastructures import FileStorage

from hmmcore import Collection
from hmmcore.collection.decisions import Decision, Decisions
from hmmcore.collection.outline import chapters_of
from hmmcore.documents import DocumentText, ReadingChoices, ReadingLimits, read_collection
from hmmcore.errors import InputError
from hmmcore.text.encodings import decode
from hmmcore.text.sentences import Prose
from hmmweb.settings import current_settings
from hmmweb.store import uploads, work
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace.memory import Memory, digest_of
from hmmweb.workspace.query import plain_newlines

DOCUMENT, DICTIONARY = "document", "dictionary"
LONGEST_EDITABLE = 100_000
"""Characters. A browser takes seconds to lay out a textarea that holds a novel."""

Value = TypeVar("Value")
_loaded = Memory(8)


@dataclass(frozen=True)
class KeptDocument:
    upload: KeptUpload
    wait: bool
    """Whether to wait for long work, or else let `UnfinishedError` tell its progress."""

    @classmethod
    def keep(cls, files: Sequence[FileStorage], encoding: str | None) -> "KeptDocument":
        names = [str(file.filename) for file in files]
        streams = {str(number): file.stream for number, file in enumerate(files)}
        return cls(uploads.keep(DOCUMENT, names[0], streams, names=names, encoding=encoding), False)

    @property
    def content(self) -> DocumentText:
        names, encoding = self.upload.details["names"], self.upload.details["encoding"]
        limit = current_settings().max_text_characters

        def read(report: work.Report) -> DocumentText:
            def file(number: int) -> tuple[str, bytes]:
                report(number / len(names))
                return names[number], (self.upload.folder / str(number)).read_bytes()

            files = map(file, range(len(names)))
            content = read_collection(files, ReadingChoices(encoding), ReadingLimits(limit))
            text = Prose(content.text)
            _ = text.sentences  # Stored with it.
            return replace(content, text=text)

        return self.worked_out("text", "", read)

    @property
    def key(self) -> str:
        return self.upload.id

    @property
    def collection(self) -> Collection:
        content = self.content
        return Collection(content.text, chapters_of(content.text, content.headings, content.files))

    def worked_out(self, name: str, key: str, make: Callable[[work.Report], Value]) -> Value:
        """What `make` gives, made once for each key, whichever worker asks."""

        def write(path: Path, report: work.Report) -> None:
            path.write_bytes(pickle.dumps(make(report)))

        def load() -> Any:
            return pickle.loads(work.result(self.upload, name, key, write, self.wait).read_bytes())

        return _loaded.recall(digest_of(self.upload.id, name, key), load)

    def saved_decisions(self) -> Decisions:
        """They belong to the file, so every tab that has it open has the same."""
        return tuple(map(Decision._make, self.upload.recall("decisions", ())))

    def change_decisions(self, change: Callable[[Decisions], Decisions]) -> None:
        with FileLock(self.upload.folder / "decisions.lock", mode=0o600):
            self.upload.remember("decisions", change(self.saved_decisions()))


def read_dictionary(file: FileStorage, encoding: str | None) -> tuple[str, str]:
    """Its lines as one text, and its encoding."""
    try:
        entries, encoding = decode(file.read(), encoding)
    except InputError as error:
        raise InputError("%(file)s: %(cause)s", file=file.filename, cause=error) from None
    if not entries.strip():
        raise InputError("The file %(name)s is empty.", name=file.filename)
    return plain_newlines(entries).rstrip(), encoding


def keep_dictionary(name: str, entries: str) -> KeptUpload:
    files = {"entries": BytesIO(entries.encode())}
    return uploads.keep(DICTIONARY, name, files, lines=entries.count("\n") + 1)


def kept_entries(upload: KeptUpload) -> str:
    return _loaded.recall(upload.id, lambda: (upload.folder / "entries").read_bytes().decode())
