"""One record is chosen for each example that was annotated more than once.

doccano exports a file for each member of a team, each with every example. Label Studio exports
every annotation of a task.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.records import Record
from hmmcore.errors import Message

Version = tuple[CorpusText, Record]


def chosen(document: CorpusText, records: Sequence[Record]) -> Iterator[Record]:
    """Chooses each example's commonest annotation, then its latest, once all files are read."""
    for record in records:
        versions = document.versions[record.example]
        if len(versions) > 1:
            versions[:] = [_best(versions)]
        if versions[0][1] is record:
            yield record


def _best(versions: list[Version]) -> Version:
    marked = [version for version in versions if version[1].mentions] or versions
    votes = Counter(tuple(record.mentions) for _, record in marked)
    best = max(reversed(marked), key=lambda each: (votes[tuple(each[1].mentions)], each[1].recency))
    marking = {document for document, record in versions if record.mentions}
    for document, record in versions:
        # A file that marks nothing in the example holds a member's untouched copy.
        if record.mentions != best[1].mentions and document in marking:
            message = Message(
                "Annotations of this text disagree. This one has %(spans)s.", spans=_marked(record)
            )
            action = Message("The one with %(spans)s was used.", spans=_marked(best[1]))
            document.note(record.line, message, action, record.row())
    return best


def _marked(record: Record) -> str:
    spans = (f"{record.text[start:end]}/{label}" for start, end, label, _ in record.mentions)
    return "[" + ", ".join(spans)[:200] + "]"
