"""Trellis's own results, and Prodigy's: `{"text": "…", "spans": [{"start", "end", "label"}]}`."""

from functools import partial
from typing import Any

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.formats import doccano
from hmmcore.corpus.mentions import as_entities, settled_records
from hmmcore.corpus.records import Mention, Record, first_objects
from hmmcore.corpus.table import Offer, StringColumn, TokenTable
from hmmcore.corpus.versions import chosen


def fits(record: dict[str, Any]) -> bool:
    return isinstance(record.get("spans"), list)


def parse(document: CorpusText) -> Offer:
    records = settled_records(document, _read, utf16=False)
    if {mention.label for record in records for mention in record.mentions} == {None}:
        return {"words": lambda: _spans_as_tokens(document, records)[0].as_words()}
    if any(record.get("task") == "tags" for record in first_objects(document)):
        return {"tags": lambda: TokenTable.as_tags(*_spans_as_tokens(document, records))}
    return {"entities": partial(as_entities, document, records)}


def _read(record: dict[str, Any]) -> list[Record]:
    """An export that was corrected in doccano has the corrections beside its stale `spans`."""
    mentions = [
        Mention(span["start"], span["end"], span.get("label"), span.get("text"))
        for span in record["spans"]
    ]
    edited = doccano.mentions_in(record) if record.keys() & {"label", "relations"} else None
    if edited is None or [each[:3] for each in edited] == [each[:3] for each in mentions]:
        return [Record(record["text"], mentions)]
    # doccano numbers its records. Without a number, either list may be the one that was edited.
    doubtful = [] if "id" in record else [Record(record["text"], mentions)]
    return [*doubtful, Record(record["text"], edited, recency=1)]


def _spans_as_tokens(
    document: CorpusText, records: list[Record]
) -> tuple[TokenTable, StringColumn]:
    records = list(chosen(document, records))
    labels = StringColumn.of(
        mention.label or "" for record in records for mention in record.mentions
    )
    tokens = StringColumn.of(
        record.text[start:end] for record in records for start, end, *_ in record.mentions
    )
    sentences = [(len(record.mentions), record.line, 0) for record in records]
    return TokenTable.of_sentences(tokens, sentences), labels
