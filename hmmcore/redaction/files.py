"""Redacting and restoring files, which come back as the same kind of file.

A server does this in a child process, so the module imports no model.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath

from hmmcore.documents import Document, ReadingChoices, ReadingLimits, read_document
from hmmcore.documents.rewriting import Edit, Rewritten, Stretch, rewrite, stretches

_JOINED_WORDS = re.compile("[A-Z][a-z]+[_.-][A-Z][a-z]")


def read_whole(
    files: Sequence[tuple[str, bytes]], choices: ReadingChoices, limits: ReadingLimits
) -> tuple[list[Document], list[Stretch]]:
    """Reads files, each a name and its bytes, and returns them with what `stretches_in` gives."""
    documents = [read_document(name, data, choices, limits) for name, data in files]
    return documents, stretches_in(documents)


def stretches_in(documents: Sequence[Document]) -> list[Stretch]:
    """Returns each different stretch of text in some files once, with all the code last."""
    every = dict.fromkeys(stretch for document in documents for stretch in stretches(document))
    for document in documents:
        # A model finds nobody in `Jane_Doe_CV`, so it is also given such a name with spaces.
        if _JOINED_WORDS.search(stem := PurePath(document.name).stem):
            every[Stretch(re.sub("[_.-]", " ", stem), "aside")] = None
    return sorted(every, key=lambda stretch: stretch.place == "code")


def rewritten(
    documents: Sequence[Document],
    every: Sequence[Stretch],
    edits: Sequence[list[tuple[int, int, str]]],
) -> list[Rewritten]:
    """Returns the files with the edits of each stretch made, under names that all differ."""
    own = dict(zip(every, edits, strict=True))
    files: dict[str, Rewritten] = {}
    for document in documents:
        file = rewrite(document, lambda stretch: [Edit(*edit) for edit in own[stretch]])
        first, count = PurePath(file.name), 1
        while file.name.casefold() in files:
            count += 1
            file = file._replace(name=f"{first.stem} ({count}){first.suffix}")
        files[file.name.casefold()] = file
    return list(files.values())
