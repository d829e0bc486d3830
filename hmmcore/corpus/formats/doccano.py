"""doccano: `{"text": "…", "label": [[0, 2, "LOC"]]}`, or objects under "entities"."""

from functools import partial
from typing import Any

from hmmcore.corpus.document import Document
from hmmcore.corpus.mentions import as_entities, settle
from hmmcore.corpus.records import Mention, first_objects, read_records
from hmmcore.corpus.table import Offer

# Its versions and project types name the list differently.
_SPAN_FIELDS = ("entities", "label", "labels", "annotations")


def recognise(document: Document) -> bool:
    return any(
        isinstance(record.get(field), list)
        for record in first_objects(document)
        for field in _SPAN_FIELDS
    )


def parse(document: Document) -> Offer:
    records = settle(document, read_records(document, _read), utf16=True)
    return {"entities": partial(as_entities, document, records)}


def _read(record: dict[str, Any]) -> tuple[str, list[Mention]]:
    lists = [record[field] for field in _SPAN_FIELDS if field in record]
    spans = next(filter(None, lists), lists[0]) or []
    return record["text"] if "text" in record else record["data"], list(map(_mention, spans))


def _mention(span: Any) -> Mention:
    if isinstance(span, list):
        return Mention(*span[:3])
    if "start_offset" in span:
        return Mention(span["start_offset"], span["end_offset"], span["label"])
    return Mention(span["start"], span["end"], span["label"], span.get("text"))
