"""Redacting and restoring files, which come back as the same kind of file.

A server does this in a child process, so the module imports no model.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath

from hmmcore.documents import Document, ReadingChoices, ReadingLimits, read_document
from hmmcore.documents.rewriting import Rewritten, Stretch, rewrite, stretches
from hmmcore.documents.rewriting.editor import Edits

_JOINED_WORDS = re.compile("[A-Z][a-z]+[_.-][A-Z][a-z]")


class WholeFiles:
    """Documents with every text in them, seen or not, which can be written again with edits."""

    def __init__(self, documents: Sequence[Document]) -> None:
        every = dict.fromkeys(stretch for document in documents for stretch in stretches(document))
        for document in documents:
            # A model finds nobody in `Jane_Doe_CV`, so it is also given such a name with spaces.
            if _JOINED_WORDS.search(stem := PurePath(document.name).stem):
                every[Stretch(re.sub("[_.-]", " ", stem), "aside")] = None
        self.documents = documents
        self.stretches = sorted(every, key=lambda stretch: stretch.place == "code")
        """Each different stretch stands here once, with all the code last."""
        self.texts = [stretch.text for stretch in self.stretches]

    def rewritten(self, edits: Sequence[Edits]) -> list[Rewritten]:
        """Returns the files with the edits of each stretch made, under names that all differ."""
        edits_of = dict(zip(self.stretches, edits, strict=True))
        files: dict[str, Rewritten] = {}
        for document in self.documents:
            file = rewrite(document, edits_of.__getitem__)
            first, count = PurePath(file.name), 1
            while file.name.casefold() in files:
                count += 1
                file = file._replace(name=f"{first.stem} ({count}){first.suffix}")
            files[file.name.casefold()] = file
        return list(files.values())


def read_whole(
    files: Sequence[tuple[str, bytes]], choices: ReadingChoices, limits: ReadingLimits
) -> WholeFiles:
    """Reads files, each given as its name and its bytes."""
    return WholeFiles([read_document(name, data, choices, limits) for name, data in files])
