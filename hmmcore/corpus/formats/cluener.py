"""CLUENER: `{"text": "北京…", "label": {"address": {"北京": [[0, 1]]}}}`, ends inclusive."""

from typing import Any

from hmmcore.corpus.records import Mention, Record


def fits(record: dict[str, Any]) -> bool:
    return isinstance(record.get("label"), dict)


def read(record: dict[str, Any]) -> list[Record]:
    mentions = [
        Mention(first, int(last) + 1, label, quote)
        for label, places in record["label"].items()
        for quote, ranges in places.items()
        for first, last in ranges
    ]
    return [Record(record["text"], mentions)]
