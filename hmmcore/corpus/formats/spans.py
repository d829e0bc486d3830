"""Trellis's own results, and Prodigy's: `{"text": "…", "spans": [{"start", "end", "label"}]}`."""

from functools import partial
from typing import Any

import numpy as np

from hmmcore.corpus.document import Document
from hmmcore.corpus.mentions import as_entities, settle
from hmmcore.corpus.records import Mention, Record, first_objects, read_records
from hmmcore.corpus.table import Column, Offer, TokenTable


def recognise(document: Document) -> bool:
    return any(isinstance(record.get("spans"), list) for record in first_objects(document))


def parse(document: Document) -> Offer:
    records = settle(document, read_records(document, _read))
    labels = Column.of(mention.label or "" for record in records for mention in record.mentions)
    if labels.values == [""]:
        return {"words": _spans_as_tokens(records).as_words}
    if any(record.get("task") == "tags" for record in first_objects(document)):
        return {"tags": partial(_spans_as_tokens(records).as_tags, labels)}
    return {"entities": partial(as_entities, document, records)}


def _read(record: dict[str, Any]) -> tuple[str, list[Mention]]:
    return record["text"], [
        Mention(span["start"], span["end"], span.get("label"), span.get("text"))
        for span in record["spans"]
    ]


def _spans_as_tokens(records: list[Record]) -> TokenTable:
    tokens = Column.of(
        record.text[start:end] for record in records for start, end, *_ in record.mentions
    )
    sizes = [len(record.mentions) for record in records]
    lines = np.repeat(np.array([record.line for record in records], np.int32), sizes)
    sentences = np.repeat(np.arange(len(records), dtype=np.int32), sizes)
    return TokenTable(tokens, lines, sentences, np.zeros_like(lines))
