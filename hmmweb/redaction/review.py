"""A `Review` has the files that are kept while their owner checks what is hidden in them.

All of it is in the upload's folder, even the files' names, so closing the upload deletes it all.
The key is never stored: it is worked out from the files and the decisions whenever it is needed.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from io import BytesIO
from operator import itemgetter
from pathlib import PurePath
from typing import Any

from hmmcore.analysis import Span
from hmmcore.collection.decisions import Decision, Decisions
from hmmcore.collection.index import Index
from hmmcore.collection.method import Method
from hmmcore.documents.rewriting import Rewritten
from hmmcore.progress import Progress
from hmmcore.redaction.deciding import Decided, left_showing
from hmmcore.redaction.files import WholeFiles, read_whole
from hmmcore.redaction.keys import Edit
from hmmcore.redaction.replacing import BLACK, index_of
from hmmcore.redaction.secret_texts import Redaction, SecretTexts
from hmmweb.redaction.options import RedactionOptions
from hmmweb.store import uploads
from hmmweb.store.reading import read_files, under_caps
from hmmweb.store.uploads import KeptUpload
from hmmweb.workspace.memory import digest_of
from hmmweb.workspace.opened_files import KeptDocument
from hmmweb.workspace.query import while_wanted
from hmmweb.workspace.reading_form import ReadingForm

KIND = "redaction"
MOST_STEPS_BACK = 30

File = tuple[str, bytes]
"""A file's name and its bytes."""


def keep_for_review(files: Sequence[File]) -> KeptUpload:
    """Keeps files under a name that tells only their kinds, since a file's name may be a secret."""
    kinds = dict.fromkeys(PurePath(name).suffix[1:6].lower() for name, _ in files)
    name = f"{len(files)} × {', '.join(kind for kind in kinds if kind.isascii())}"
    streams = {str(number): BytesIO(data) for number, (_, data) in enumerate(files)}
    upload = uploads.keep(KIND, name, streams)
    upload.remember("names", [name for name, _ in files])
    return upload


def rewritten_under_caps(
    files: WholeFiles, edits: list[list[Edit]], report: Progress = while_wanted
) -> list[Rewritten]:
    size = sum(len(document.data) for document in files.documents)
    return under_caps(partial(files.rewritten, edits), size, partial(report, 0))


@dataclass(frozen=True)
class Review:
    kept: KeptDocument
    options: RedactionOptions

    @classmethod
    def of(cls, upload: KeptUpload, wait: bool = False) -> "Review":
        options = RedactionOptions._make(upload.recall("options", RedactionOptions()))
        return cls(KeptDocument(upload, ReadingForm(**upload.recall("reading", {})), wait), options)

    @property
    def names(self) -> list[str]:
        return self.kept.upload.recall("names", [])

    @cached_property
    def decisions(self) -> Decisions:
        return self.kept.saved_decisions()

    @property
    def can_step_back(self) -> bool:
        return bool(self.kept.upload.recall("history"))

    def decide(self, change: Callable[[Decisions], Decisions]) -> None:
        upload = self.kept.upload

        def remembering(before: Decisions) -> Decisions:
            if (after := change(before)) != before:
                history = [*upload.recall("history", ()), before]
                upload.remember("history", history[-MOST_STEPS_BACK:])
            return after

        self.kept.change_decisions(remembering)

    def step_back(self) -> None:
        """Takes back the last press, and so brings back any decision that it overruled."""
        upload = self.kept.upload

        def earlier(now: Decisions) -> Decisions:
            *history, last = upload.recall("history") or [now]
            upload.remember("history", history)
            return tuple(map(Decision._make, last))

        self.kept.change_decisions(earlier)

    @cached_property
    def content(self) -> WholeFiles:
        def read(report: Progress) -> WholeFiles:
            folder = self.kept.upload.folder
            files = [(name, (folder / str(at)).read_bytes()) for at, name in enumerate(self.names)]
            return read_files(files, self.kept.reading.choices, lambda: report(0), read_whole)

        return self.kept.worked_out("text", self.kept.key, read)

    @cached_property
    def secrets(self) -> SecretTexts:
        return SecretTexts.in_files(self.content)

    @cached_property
    def methods(self) -> list[Method]:
        return self.options.methods(self.secrets.whole.text)

    @cached_property
    def found(self) -> list[Span]:
        key = digest_of(self.kept.key, self.options.model, self.options.dictionary)
        secrets, methods = self.secrets, self.methods

        def find(report: Progress) -> list[tuple[Any, ...]]:
            """Returns the spans' columns, which a book's next request loads in half the time."""
            return list(zip(*secrets.find(methods, report), strict=True))

        return list(map(Span._make, zip(*self.kept.worked_out("found", key, find), strict=True)))

    @cached_property
    def decided(self) -> Decided:
        choices = self.options.choices(self.methods)._replace(decisions=self.decisions)
        return self.secrets.decide(self.found, choices)

    @cached_property
    def hidden(self) -> Index:
        return index_of(self.decided)

    @cached_property
    def left(self) -> Decided:
        """The doubtful names that are not hidden."""
        return left_showing(self.found, self.decided, len(self.secrets.whole.text))

    @cached_property
    def done(self) -> Redaction:
        return self.secrets.replace(self.decided, self.options.black_out)

    def stand_in_at(self, offset: int) -> str:
        if self.options.black_out:
            return BLACK
        return self._stand_ins[bisect_right(self._stand_ins, offset, key=itemgetter(0)) - 1][1]

    @cached_property
    def _stand_ins(self) -> list[tuple[int, str]]:
        return self.secrets.stand_ins_by_start(self.decided)

    @property
    def files(self) -> list[Rewritten]:
        write = partial(rewritten_under_caps, self.content, self.done.edits)
        key = digest_of(self.kept.key, self.options, self.decisions)
        return self.kept.worked_out("output", key, write)
