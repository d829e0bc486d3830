"""doccano: `{"text": "…", "label": [[0, 2, "LOC"]]}`, or objects under "entities"."""

from functools import partial
from typing import Any

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.mentions import as_entities, settle
from hmmcore.corpus.records import Annotation, Mention, first_objects, read_records
from hmmcore.corpus.table import Offer

# Its versions and project types name the list differently.
_SPAN_FIELDS = ("label", "entities", "labels", "annotations")


def recognise(document: CorpusText) -> bool:
    return any(
        isinstance(record.get(field), list)
        for record in first_objects(document)
        for field in _SPAN_FIELDS
    )


def parse(document: CorpusText) -> Offer:
    records = settle(document, read_records(document, _read), utf16=True)
    return {"entities": partial(as_entities, document, records)}


def mentions_in(record: dict[str, Any]) -> list[Mention] | None:
    """None if the record has no list of spans. doccano gives back whatever else was imported with
    a text, so the list that it edits wins even when empty: "entities" beside "relations", else
    "label"."""
    fields = ("entities", *_SPAN_FIELDS) if "relations" in record else _SPAN_FIELDS
    lists = [record[field] for field in fields if isinstance(record.get(field), list)]
    # A list of names classifies the whole text.
    spans = next((each for each in lists if not each or not isinstance(each[0], str)), None)
    return None if spans is None else list(map(_mention, spans))


def _read(record: dict[str, Any]) -> list[Annotation]:
    mentions = mentions_in(record)
    if mentions is None and all(record.get(field, "") is not None for field in _SPAN_FIELDS):
        raise LookupError("no list of spans")
    return [Annotation(record["text"] if "text" in record else record["data"], mentions or [])]


def _mention(span: Any) -> Mention:
    if isinstance(span, list):
        return Mention(*span[:3])
    if "start_offset" in span:
        return Mention(span["start_offset"], span["end_offset"], span["label"])
    return Mention(span["start"], span["end"], span["label"], span.get("text"))
