"""doccano: `{"text": "…", "label": [[0, 2, "LOC"]]}`, or objects under "entities"."""

from typing import Any

from hmmcore.corpus.records import Mention, Record

# Its versions and project types name the list differently.
_SPAN_FIELDS = ("label", "entities", "labels", "annotations")


def fits(record: dict[str, Any]) -> bool:
    return any(isinstance(record.get(field), list) for field in _SPAN_FIELDS)


def mentions_in(record: dict[str, Any]) -> list[Mention] | None:
    """Returns a record's spans, or None if it has no list of them.

    doccano gives back whatever else was imported with a text, so the list that it edits wins even
    when empty: "entities" beside "relations", else "label".
    """
    fields = ("entities", *_SPAN_FIELDS) if "relations" in record else _SPAN_FIELDS
    lists = [record[field] for field in fields if isinstance(record.get(field), list)]
    # A list of names classifies the whole text.
    spans = next((each for each in lists if not each or not isinstance(each[0], str)), None)
    return None if spans is None else list(map(_mention, spans))


def read(record: dict[str, Any]) -> list[Record]:
    mentions = mentions_in(record)
    if mentions is None and all(record.get(field, "") is not None for field in _SPAN_FIELDS):
        raise LookupError("no list of spans")
    return [Record(record["text"] if "text" in record else record["data"], mentions or [])]


def _mention(span: Any) -> Mention:
    if isinstance(span, list):
        return Mention(*span[:3])
    if "start_offset" in span:
        return Mention(span["start_offset"], span["end_offset"], span["label"])
    return Mention(span["start"], span["end"], span["label"], span.get("text"))
