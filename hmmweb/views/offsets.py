"""This module finds offsets in the user's own files, which differ from those in the text read.

Reading joins wrapped lines, and puts several files into one text.
"""

from bisect import bisect_right

from hmmcore.documents import DocumentText
from hmmcore.exports import Record
from hmmweb.links.frozen import Result
from hmmweb.workspace.opened_files import KeptDocument
from hmmweb.workspace.query import Query


class OwnFiles:
    """This class moves spans and sentences to their offsets in the files that were opened.

    Only plain text has offsets of its own. With any other file, the text as read stands in.
    """

    def __init__(self, content: DocumentText) -> None:
        self._documents, self._starts = content.documents, [file.start for file in content.files]
        self.are_plain = all(document.kind == "txt" for document in content.documents)
        self.are_several = len(content.documents) > 1

    def in_own_file(self, span: Record) -> Record:
        name, start, end = self._place(span["start"], span["end"])
        return {**span, "start": start, "end": end, "file": name}

    def sentence_in_own_file(self, sentence: Record) -> Record:
        """A span still counts in its sentence's text, which lacks the file's line breaks."""
        offset, spans = sentence["offset"], []
        for span in sentence["spans"]:
            _, start, end = self._place(offset + span["start"], offset + span["end"])
            spans.append({**span, "file_start": start, "file_end": end})
        name, start, _ = self._place(offset, offset + 1)
        return {**sentence, "offset": start, "file": name, "spans": spans}

    def _place(self, start: int, end: int) -> tuple[str, int, int]:
        number = bisect_right(self._starts, start) - 1
        document, opening = self._documents[number], self._starts[number]
        return document.name, *document.file_span(start - opening, end - opening)


def files_of(source: Result) -> OwnFiles | None:
    kept = source.kept if isinstance(source, Query) else None
    return OwnFiles(kept.content) if isinstance(kept, KeptDocument) else None
