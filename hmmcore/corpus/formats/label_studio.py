"""This reads Label Studio's two exports, JSON and JSON-MIN."""

import re
from collections.abc import Iterator
from typing import Any

from hmmcore.corpus.records import Mention, Record
from hmmcore.errors import InputError

_ADDRESS = re.compile(r"/(data|storage-data|tasks)/.+|(https?|s3|gs|azure-blob)://\S+")


def fits(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) or bool(_regions(record))


def read(task: dict[str, Any]) -> list[Record]:
    if isinstance(task.get("data"), dict):
        annotations = [_annotation(task["data"], *each) for each in _finished(task)]
    else:
        regions, number = _regions(task), task.get("annotation_id")
        sign_of_work = task.get("annotation_id", task.get("annotator", True))
        is_done = regions or sign_of_work not in ("", None)
        annotations = [_annotation(task, regions, number)] if is_done else []
    if not annotations or _is_skipped(task):
        raise InputError("The task was skipped, or is not annotated yet.")
    return annotations


def _annotation(fields: dict[str, Any], regions: list[dict[str, Any]], number: Any) -> Record:
    mentions = [
        Mention(region["start"], region["end"], label, region.get("text"))
        for region in regions
        for label in region["labels"] or [None]
    ]
    text = _text(fields, mentions)
    if _ADDRESS.fullmatch(text) and not any(each.quote and each.quote in text for each in mentions):
        raise InputError(
            "The task has the address of a file in place of its text. Put the text itself in the "
            "task, or import it into Label Studio as a list of tasks."
        )
    return Record(text, mentions, number if isinstance(number, int) else 0)


def _finished(task: dict[str, Any]) -> Iterator[tuple[list[dict[str, Any]], Any]]:
    """Returns the regions and id of each annotation, or of those marked as ground truth."""
    annotations = task.get("annotations") or task.get("completions") or []
    done = [annotation for annotation in annotations if not _is_skipped(annotation)]
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        values = [result.get("value", {}) for result in annotation["result"]]
        yield [value for value in values if "labels" in value], annotation.get("id")


def _is_skipped(annotation: dict[str, Any]) -> bool:
    """Older versions of Label Studio say “skipped” for “was_cancelled”."""
    return annotation.get("was_cancelled") is True or annotation.get("skipped") is True


def _regions(task: dict[str, Any]) -> list[dict[str, Any]]:
    """JSON-MIN keeps the regions under whatever name the project gave its labels."""
    lists = [value for value in task.values() if isinstance(value, list)]
    return [
        item for items in lists for item in items if isinstance(item, dict) and "labels" in item
    ]


def _text(fields: dict[str, Any], mentions: list[Mention]) -> str:
    """Finds the text's field, which each project names itself, by the quotes in the spans."""
    if "text" in fields:
        return fields["text"]
    quote = next((mention.quote for mention in mentions if mention.quote), "")
    texts = [
        value
        for name, value in fields.items()
        if isinstance(value, str) and name not in ("annotator", "created_at", "updated_at")
    ]
    return max(texts, key=lambda text: (quote in text, len(text)))
