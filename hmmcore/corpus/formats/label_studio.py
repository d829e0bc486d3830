"""Label Studio's two exports, JSON and JSON-MIN."""

from functools import partial
from typing import Any

from hmmcore.corpus.document import Document
from hmmcore.corpus.mentions import as_entities, settle
from hmmcore.corpus.records import Mention, first_objects, read_records
from hmmcore.corpus.table import Offer
from hmmcore.errors import InputError


def recognise(document: Document) -> bool:
    return any(
        isinstance(task.get("data"), dict) or _regions(task) for task in first_objects(document)
    )


def parse(document: Document) -> Offer:
    records = settle(document, read_records(document, _read))
    return {"entities": partial(as_entities, document, records)}


def _read(task: dict[str, Any]) -> tuple[str, list[Mention]]:
    if isinstance(task.get("data"), dict):
        fields, regions = task["data"], _annotated_regions(task)
    else:
        fields, regions = task, _regions(task)
    mentions = [
        Mention(region["start"], region["end"], label, region.get("text"))
        for region in regions
        for label in region["labels"] or [None]
    ]
    return _text(fields, mentions), mentions


def _annotated_regions(task: dict[str, Any]) -> list[dict[str, Any]]:
    """Those of the annotation marked as ground truth, or else of the last one."""
    annotations = task.get("annotations") or task.get("completions") or []
    done = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not done:
        raise InputError("The task was skipped, or is not annotated yet.")
    chosen = next((annotation for annotation in done if annotation.get("ground_truth")), done[-1])
    values = [result.get("value", {}) for result in chosen["result"]]
    return [value for value in values if "labels" in value]


def _regions(task: dict[str, Any]) -> list[dict[str, Any]]:
    """JSON-MIN keeps them under whatever name the project gave its labels."""
    lists = [value for value in task.values() if isinstance(value, list)]
    return [
        item for items in lists for item in items if isinstance(item, dict) and "labels" in item
    ]


def _text(fields: dict[str, Any], mentions: list[Mention]) -> str:
    """The project names this field too. It is the one that has the quoted text."""
    if "text" in fields:
        return fields["text"]
    quote = next((mention.quote for mention in mentions if mention.quote), "")
    texts = [
        value
        for name, value in fields.items()
        if isinstance(value, str) and name not in ("annotator", "created_at", "updated_at")
    ]
    return max(texts, key=lambda text: (quote in text, len(text)))
